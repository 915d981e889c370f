"""Statistics, tables and comparisons of stored results."""
