"""Replay pages, reports and 3D pictures."""
