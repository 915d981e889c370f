"""Planners from the literature, rebuilt from their descriptions with prompts of our own."""
