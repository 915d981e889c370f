"""Plain frozen types that every other part shares."""
