"""Where to look for what has not been seen."""
