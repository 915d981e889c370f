"""Playing many episodes at once: on processes, or on threads where they share a model client."""

import signal
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, wait
from dataclasses import dataclass
from pathlib import Path
from pickle import PicklingError
from queue import SimpleQueue
from threading import Event, Lock, Thread

from loky import BrokenProcessPool, ProcessPoolExecutor

from crewplan.benchmarks.entrants import Entrant
from crewplan.benchmarks.episode import EpisodeLoop, Watcher, blank_result, describe
from crewplan.benchmarks.models import NO_MODEL, model_label
from crewplan.benchmarks.run_folder import NotRun
from crewplan.benchmarks.settings import EpisodeSettings
from crewplan.core.collector import collect_seldom
from crewplan.core.errors import InputError
from crewplan.core.model import StopRunError
from crewplan.core.records import Result
from crewplan.planner.model.client import ModelClient

#: Each worker has one core, so the numerical libraries' own threads would only compete.
_WORKER_ENVIRONMENT = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
#: A worker with nothing to do ends by itself, so that a killed run leaves none behind.
_IDLE_S = 20
_FAILED = {"success": False, "transport_rate": 0.0, "coverage": 0.0}


@dataclass(frozen=True)
class Job:
    settings: EpisodeSettings
    entrant: Entrant
    keep_record: bool
    checkpoint: Path | None = None
    time_limit_s: float | None = None


@dataclass(frozen=True)
class Played:
    result: Result
    #: The record as JSON. It travels with the result, so that one process writes all results.
    record: str | None = None


Outcomes = Generator[Played | NotRun, None, None]


def play_job(job: Job, client: ModelClient | None = None) -> Played | NotRun:
    try:
        try:
            loop = EpisodeLoop(job.settings, job.entrant, client, Watcher())
        except InputError as error:
            return NotRun(episode=job.settings.name, reason=str(error))
        record = loop.play(job.checkpoint)
        return Played(record.result, record.model_dump_json() if job.keep_record else None)
    except StopRunError:
        raise
    except Exception as error:
        model = model_label(client, job.entrant)
        return _lost(job, model, reason=f"the episode failed: {describe(error)}", excused=True)


def play_in_time(job: Job, client: ModelClient | None) -> Played | NotRun:
    """For where there is no process to end: a thread that overruns is left behind."""
    if job.time_limit_s is None:
        return play_job(job, client)
    outcome: Future[Played | NotRun] = Future()

    def play() -> None:
        try:
            outcome.set_result(play_job(job, client))
        except BaseException as error:
            outcome.set_exception(error)

    Thread(target=play, daemon=True).start()
    if not wait([outcome], job.time_limit_s).done:
        return _overran(job, model_label(client, job.entrant))
    return outcome.result()


def play_all(jobs: Iterable[Job], lanes: int, client: ModelClient | None) -> Outcomes:
    """Each job's outcome, as it ends. Jobs are drawn one at a time, so there can be any number of them.

    After a `StopRunError` no new job starts; it is raised once those under way have been handed over.
    """
    if lanes == 1:
        return (play_in_time(job, client) for job in jobs)
    if client:
        return on_threads(jobs, [lambda job: play_in_time(job, client)] * lanes)
    return _on_processes(jobs, lanes)


def _on_processes(jobs: Iterable[Job], count: int) -> Outcomes:
    workers = [_Worker() for _ in range(count)]
    try:
        yield from on_threads(jobs, [worker.play for worker in workers])
    finally:
        for worker in workers:
            worker.close()


def on_threads(jobs: Iterable[Job], lanes: list[Callable[[Job], Played | NotRun]]) -> Outcomes:
    waiting, drawing, stop = iter(jobs), Lock(), Event()
    ended: SimpleQueue[Played | NotRun | None] = SimpleQueue()
    errors: list[BaseException] = []

    def work(play: Callable[[Job], Played | NotRun]) -> None:
        try:
            while not stop.is_set():
                with drawing:
                    job = next(waiting, None)
                if job is None:
                    break
                ended.put(play(job))
        except BaseException as error:
            errors.append(error)
            stop.set()
        ended.put(None)

    try:
        for play in lanes:
            # As daemons, lanes that wait on a server do not hold up the exit after an interrupt.
            Thread(target=work, args=(play,), daemon=True).start()
        for _ in lanes:
            yield from iter(ended.get, None)
    finally:
        stop.set()
    if errors:
        raise errors[0]


class _Worker:
    """A process in a pool of its own, so that its death costs only the episode that it was playing."""

    def __init__(self) -> None:
        self._pool = self._new_pool()

    def play(self, job: Job) -> Played | NotRun:
        try:
            outcome: Played | NotRun = self._pool.submit(play_job, job).result(job.time_limit_s)
        except TimeoutError:
            self.close()
            self._pool = self._new_pool()
            return _overran(job, NO_MODEL)
        except PicklingError:
            raise InputError(f"{job.entrant.name} cannot be sent to a worker process. Use one job") from None
        except BrokenProcessPool:
            self._pool = self._new_pool()
            return died(job, NO_MODEL)
        return outcome

    def close(self) -> None:
        self._pool.shutdown(kill_workers=True)

    @staticmethod
    def _new_pool() -> ProcessPoolExecutor:
        return ProcessPoolExecutor(1, timeout=_IDLE_S, env=_WORKER_ENVIRONMENT, initializer=_prepare_worker)


def _prepare_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Interrupts are the parent's to handle.
    collect_seldom()


def died(job: Job, model: str) -> Played:
    return _lost(job, model, reason="the process that played it died", **_FAILED)


def _overran(job: Job, model: str) -> Played:
    return _lost(job, model, reason=f"it ran past the time limit of {job.time_limit_s:g} s", **_FAILED)


def _lost(job: Job, model: str, **ending: object) -> Played:
    return Played(blank_result(job.settings, job.entrant, model).model_copy(update=ending))
