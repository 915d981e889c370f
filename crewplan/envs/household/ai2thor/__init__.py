"""The household world in AI2-THOR itself."""
