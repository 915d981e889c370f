"""Worker processes, which need no `__main__` guard in a user's script and end with their parent."""

import os
import signal
import sys
import time
from threading import Thread
from typing import Any

from loky import ProcessPoolExecutor

from crewplan.core.collector import collect_seldom

#: Each worker has one core, so the numerical libraries' own threads would only compete.
_ENVIRONMENT = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
#: These are the parent's to handle, though a terminal or a batch system sends them to every process.
_STOPS = (signal.SIGINT, signal.SIGTERM)
_LOOK_EVERY_S = 0.5


class ProcessPool(ProcessPoolExecutor):  # type: ignore[misc]
    """Its processes start with its first task."""

    def __init__(self, count: int) -> None:
        super().__init__(count, env=_ENVIRONMENT, initializer=_prepare, initargs=(os.getpid(),))

    def submit(self, *task: Any) -> Any:
        """A process inherits the blocked signals, so one that comes while it starts cannot end it."""
        if sys.platform == "win32":
            return super().submit(*task)
        before = signal.pthread_sigmask(signal.SIG_BLOCK, _STOPS)
        try:
            return super().submit(*task)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _prepare(parent: int) -> None:
    for stop in _STOPS:
        signal.signal(stop, signal.SIG_IGN)
    collect_seldom()
    Thread(target=_end_with, args=(parent,), daemon=True).start()


def _end_with(parent: int) -> None:
    """A run that was killed leaves no worker behind, to write beside the run that takes it up."""
    while os.getppid() == parent:
        time.sleep(_LOOK_EVERY_S)
    os._exit(1)
