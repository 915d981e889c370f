"""Keeping to what the user has forbidden."""
