"""A lane that plays in a process of its own, so that a crash or a hang costs one episode."""

import os
import signal
import time
from pickle import PicklingError
from threading import Thread

from loky import BrokenProcessPool, ProcessPoolExecutor

from crewplan.benchmarks.jobs import Job, Played, died, overran, play_job, warm_up
from crewplan.benchmarks.models import NO_MODEL
from crewplan.benchmarks.run_folder import NotRun
from crewplan.core.collector import collect_seldom
from crewplan.core.errors import InputError

#: Each worker has one core, so the numerical libraries' own threads would only compete.
_ENVIRONMENT = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
_LOOK_EVERY_S = 0.5


class Worker:
    """Its process starts with its first job. The pool holds no other, which the death would take along."""

    def __init__(self) -> None:
        self._open()

    def play(self, job: Job) -> Played | NotRun:
        try:
            if not self._is_warm:
                self._pool.submit(warm_up, job).result()
                self._is_warm = True
            outcome: Played | NotRun = self._pool.submit(play_job, job).result(job.time_limit_s)
        except PicklingError:
            raise InputError(f"{job.entrant.name} cannot be sent to a worker process. Use one job") from None
        except (TimeoutError, BrokenProcessPool) as error:
            self.close()
            self._open()
            return (overran if isinstance(error, TimeoutError) else died)(job, NO_MODEL)
        return outcome

    def close(self) -> None:
        self._pool.shutdown(kill_workers=True)

    def _open(self) -> None:
        self._pool = ProcessPoolExecutor(1, env=_ENVIRONMENT, initializer=_prepare, initargs=(os.getpid(),))
        self._is_warm = False


def _prepare(parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Interrupts are the parent's to handle.
    collect_seldom()
    Thread(target=_end_with, args=(parent,), daemon=True).start()


def _end_with(parent: int) -> None:
    """A run that was killed leaves no worker behind, to write beside the run that takes it up."""
    while os.getppid() == parent:
        time.sleep(_LOOK_EVERY_S)
    os._exit(1)
