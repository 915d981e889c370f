"""Other people's benchmarks, read from the user's own copy of their data. See docs/outside.md."""
