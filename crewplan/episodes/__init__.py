"""One episode: its settings, loop, checkpoint and stored record, and the registry of worlds."""
