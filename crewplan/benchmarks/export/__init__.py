"""Chat data for training, from suites and runs."""
