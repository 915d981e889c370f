"""The household world's suites, scoring and oracle."""
