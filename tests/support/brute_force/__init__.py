"""A second scorer, written from docs/goals.md, and random small episodes on which to compare the two."""
