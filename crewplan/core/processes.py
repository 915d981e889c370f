"""Worker processes, which need no `__main__` guard in a user's script and end with their parent."""

import os
import signal
import time
from threading import Thread

from loky import ProcessPoolExecutor

from crewplan.core.collector import collect_seldom

#: Each worker has one core, so the numerical libraries' own threads would only compete.
_ENVIRONMENT = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
_LOOK_EVERY_S = 0.5


def process_pool(count: int) -> ProcessPoolExecutor:
    """Its processes start with its first task."""
    return ProcessPoolExecutor(count, env=_ENVIRONMENT, initializer=_prepare, initargs=(os.getpid(),))


def _prepare(parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Interrupts are the parent's to handle.
    collect_seldom()
    Thread(target=_end_with, args=(parent,), daemon=True).start()


def _end_with(parent: int) -> None:
    """A run that was killed leaves no worker behind, to write beside the run that takes it up."""
    while os.getppid() == parent:
        time.sleep(_LOOK_EVERY_S)
    os._exit(1)
