"""Drone missions: legs, routes, volumes in space and time, and planning again in flight."""
