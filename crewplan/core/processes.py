"""Worker processes, which need no `__main__` guard in a user's script and end with their parent."""

import os
import signal
import sys
import time
from contextlib import suppress
from functools import partial
from threading import Thread
from typing import Any

import psutil
from loky import ProcessPoolExecutor

from crewplan.core.collector import collect_seldom

#: Each worker has one core, so the numerical libraries' own threads would only compete.
_ENVIRONMENT = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
#: These are the parent's to handle, though a terminal or a batch system sends them to every process.
_STOPS = (signal.SIGINT, signal.SIGTERM)
_LOOK_EVERY_S = 0.5


class ProcessPool(ProcessPoolExecutor):  # type: ignore[misc]
    """A loky pool whose workers leave interrupts to their parent. They start with the first task."""

    def __init__(self, count: int) -> None:
        super().__init__(count, env=_ENVIRONMENT, initializer=_prepare, initargs=(os.getpid(),))

    def submit(self, *task: Any) -> Any:
        _hold_stops(True)  # A new process inherits this, so a signal cannot end it while it starts.
        try:
            return super().submit(*task)
        finally:
            _hold_stops(False)


def _prepare(parent: int) -> None:
    # A planner's own children would inherit SIG_IGN. A handler ends at exec, and is taken away after a fork.
    _handle_stops(lambda *_: None)
    if sys.platform != "win32":
        os.register_at_fork(
            before=partial(_hold_stops, True),
            after_in_parent=partial(_hold_stops, False),
            after_in_child=partial(_handle_stops, signal.SIG_DFL),
        )
    collect_seldom()
    Thread(target=_end_with, args=(parent,), daemon=True).start()


def _handle_stops(handler: Any) -> None:
    for stop in _STOPS:
        signal.signal(stop, handler)
    _hold_stops(False)


def _hold_stops(held: bool) -> None:
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_BLOCK if held else signal.SIG_UNBLOCK, _STOPS)


def _end_with(pid: int) -> None:
    """Exit once the parent has, so that a killed run leaves no worker to write beside its next try."""
    with suppress(psutil.NoSuchProcess):
        parent = psutil.Process(pid)  # On Windows, os.getppid() stays the same when the parent dies.
        while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
            time.sleep(_LOOK_EVERY_S)
    os._exit(1)
