"""A shift: many instructions in a row, in one home that keeps changing. Each is an episode."""
