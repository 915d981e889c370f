"""The rescue world's suites, scoring and oracle."""
