"""Python's cycle collector, tuned for processes that crewplan owns."""

import atexit
import gc


def collect_seldom() -> None:
    """Imports and records make many objects and few cycles, so the default pace mostly wastes time."""
    gc.set_threshold(100_000, 10, 10)
    atexit.register(gc.freeze)  # The last collection would only delay the exit.
