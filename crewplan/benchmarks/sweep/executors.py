"""Play jobs in this process, in worker processes or on a Dask cluster, and yield outcomes as they end."""

from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import ExitStack, closing
from functools import partial
from pickle import PicklingError
from queue import SimpleQueue
from threading import Event, Lock, Semaphore

from loky import BrokenProcessPool, cpu_count

from crewplan.benchmarks.sweep.experiment import Experiment
from crewplan.benchmarks.sweep.jobs import (
    AMPLE_S,
    Job,
    Outcome,
    died,
    overran,
    play_in_time,
    play_job,
    warm_up,
)
from crewplan.core.errors import InputError
from crewplan.core.processes import ProcessPool
from crewplan.core.records import NO_MODEL
from crewplan.core.time_limit import in_thread
from crewplan.episodes.registry import THOR
from crewplan.planner.llm.client import ModelClient

#: Plays one job at a time, and waits for its outcome.
Executor = Callable[[Job], Outcome]


def local_executors(
    experiment: Experiment, client: ModelClient | None, jobs: int | None, stack: ExitStack
) -> list[Executor]:
    """Worker processes; or this process, to share a model's client, or for one job with no user's file."""
    if experiment.conditions.memory or any(case.turn for case in experiment.cases):
        jobs = 1  # Each episode starts from what the one before has left.
    elif experiment.conditions.env == THOR:
        jobs = jobs or 1  # Each job starts a game engine of its own.
    # A lone episode still gets two executors, and with them a process.
    count = min(jobs or (client.settings.concurrency if client else cpu_count()), max(len(experiment), 2))
    if client or (count == 1 and not experiment.sources):
        return [partial(play_in_time, client=client)] * count
    return [stack.enter_context(closing(_Worker())).play for _ in range(count)]


def play_all(jobs: Iterable[Job], executors: Sequence[Executor]) -> Generator[Outcome, None, None]:
    """Yield each job's outcome as it ends. Jobs are drawn one at a time, so there can be any number.

    A single executor draws a job only when the last outcome has been dealt with. After an error no new job
    starts, and the error is raised once the jobs under way have been yielded.
    """
    if len(executors) == 1:
        yield from map(executors[0], jobs)
        return
    waiting, drawing, stop = iter(jobs), Lock(), Event()
    ended: SimpleQueue[Outcome | None] = SimpleQueue()
    # On a slow disk, outcomes would otherwise pile up in memory, where a kill loses them.
    room = Semaphore(2 * len(executors))

    def work(play: Executor) -> None:
        try:
            while room.acquire() and not stop.is_set():
                with drawing:
                    job = next(waiting, None)
                if job is None:
                    break
                ended.put(play(job))
        finally:
            stop.set()
            ended.put(None)

    try:
        threads = [in_thread(partial(work, play)) for play in executors]
        for _ in threads:
            for outcome in iter(ended.get, None):
                yield outcome
                room.release()
    finally:
        stop.set()
        room.release(len(executors))
    for thread in threads:
        thread.result()


class _Worker:
    """One process, replaced after a crash or a hang. It has a pool to itself, since a death ends a pool."""

    def __init__(self) -> None:
        self._pool, self._is_warm = ProcessPool(1), False

    def play(self, job: Job) -> Outcome:
        try:
            if not self._is_warm:
                self._pool.submit(warm_up, job).result(AMPLE_S)
                self._is_warm = True
            outcome: Outcome = self._pool.submit(play_job, job).result(job.time_limit_s)
        except PicklingError:
            raise InputError(f"{job.planner.name} cannot be sent to a worker process. Use one job") from None
        except (TimeoutError, BrokenProcessPool) as error:
            self.close()
            self._pool, self._is_warm = ProcessPool(1), False
            return (overran if isinstance(error, TimeoutError) else died)(job, NO_MODEL)
        return outcome

    def close(self) -> None:
        self._pool.shutdown(kill_workers=True)
