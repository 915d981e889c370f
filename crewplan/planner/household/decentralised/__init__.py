"""`pacv` with no coordinator."""
