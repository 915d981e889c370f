"""Driving a team of robots over a floor, all at once."""
