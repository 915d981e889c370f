"""Judging a goal over a whole episode."""
