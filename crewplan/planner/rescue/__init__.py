"""`pacv`'s skills for search and rescue."""
