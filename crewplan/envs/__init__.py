"""The worlds that robots act in."""
