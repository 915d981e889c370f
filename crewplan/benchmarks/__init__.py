"""Suites, scoring, the oracle, the runner and statistics."""
