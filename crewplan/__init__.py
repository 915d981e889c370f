"""Robot teams that carry out long tasks from one sentence."""
