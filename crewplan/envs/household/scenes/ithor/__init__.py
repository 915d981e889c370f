"""Turning AI2-THOR's object metadata into scenes."""
