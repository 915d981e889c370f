"""Sharing out the work among the robots."""
