"""One episode as a piece of work that can go to any thread, process or machine, and always has an outcome."""

import ctypes
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from threading import Thread

from crewplan.core.actions import Action
from crewplan.core.errors import InputError
from crewplan.core.model import StopRunError
from crewplan.core.records import NO_MODEL, ModelCall, Result
from crewplan.episodes.loop import EpisodeLoop, Watcher, blank_result, describe
from crewplan.episodes.models import model_label
from crewplan.episodes.planner_spec import Entrant
from crewplan.episodes.registry import open_environment
from crewplan.episodes.run_folder import NotRun
from crewplan.episodes.scoring import model_use
from crewplan.episodes.settings import EpisodeSettings
from crewplan.planner.llm.client import ModelClient

#: A time limit of this many seconds has room for loading the simulator, or even compiling it.
_AMPLE_S = 300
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


def play_job(
    job: Job, client: ModelClient | None = None, opened: Callable[[EpisodeLoop], None] = lambda loop: None
) -> Played | NotRun:
    try:
        try:
            loop = EpisodeLoop(job.settings, job.entrant, client, Watcher())
        except InputError as error:
            return NotRun(episode=job.settings.name, reason=str(error))
        opened(loop)
        record = loop.play(job.checkpoint)
        return Played(record.result, record.model_dump_json() if job.keep_record else None)
    except StopRunError:
        raise
    except Exception as error:
        model = model_label(client, job.entrant)
        return _lost(job, model, reason=f"the episode failed: {describe(error)}", excused=True)


def warm_up(job: Job) -> None:
    """Take a step in the job's world, once in a process, so that a short limit times the episode alone."""
    warm, name = _warm_environments(), job.settings.conditions.env
    if name in warm or job.time_limit_s is None or job.time_limit_s >= _AMPLE_S:
        return
    # The episode itself will meet whatever fails here, and report it.
    with suppress(Exception), closing(open_environment(job.settings, omniscient=False)) as env:
        env.start()
        env.step(dict.fromkeys(env.robots, Action("Explore")))
        warm.add(name)


@cache
def _warm_environments() -> set[str]:
    return set()


def play_in_time(job: Job, client: ModelClient | None) -> Played | NotRun:
    """For where there is no process to end: the episode has a thread, which is interrupted."""
    if job.time_limit_s is None:
        return play_job(job, client)
    warm_up(job)
    outcome: Future[Played | NotRun] = Future()
    loops: list[EpisodeLoop] = []

    def play() -> None:
        try:
            outcome.set_result(play_job(job, client, loops.append))
        except BaseException as error:
            outcome.set_exception(error)

    thread = Thread(target=play, daemon=True)
    thread.start()
    try:
        in_time = wait([outcome], job.time_limit_s).done
    finally:
        if not outcome.done():
            _interrupt(thread)
    if in_time:
        return outcome.result()
    return overran(
        job, model_label(client, job.entrant), [call for loop in loops for call in loop.model_calls]
    )


def _interrupt(thread: Thread) -> None:
    """It stops at its next line of Python. Left to run, it would slow the others, and spend on a model."""
    ctypes.pythonapi.PyThreadState_SetAsyncExc(
        ctypes.c_ulong(thread.ident or 0), ctypes.py_object(KeyboardInterrupt)
    )


def died(job: Job, model: str) -> Played:
    cost_usd = 0.0 if model == NO_MODEL else None  # What it had spent went with it.
    return _lost(job, model, reason="the process that played it died", cost_usd=cost_usd, **_FAILED)


def overran(job: Job, model: str, calls: Sequence[ModelCall] = ()) -> Played:
    reason = f"it ran past the time limit of {job.time_limit_s:g} s, which --time-limit sets"
    return _lost(job, model, reason=reason, wall_s=job.time_limit_s, **model_use(calls), **_FAILED)


def _lost(job: Job, model: str, **ending: object) -> Played:
    return Played(blank_result(job.settings, job.entrant, model).model_copy(update=ending))
