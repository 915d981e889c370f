"""The `teamwork` benchmark: its generator, deadlines and solutions. See docs/teamwork.md."""
