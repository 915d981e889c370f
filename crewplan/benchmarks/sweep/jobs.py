"""One episode as a job that can go to any thread, process or machine, and always has an outcome."""

from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

from crewplan.core.actions import Action
from crewplan.core.errors import InputError
from crewplan.core.model import StopRunError
from crewplan.core.plugins import Sources, pinned
from crewplan.core.records import NO_MODEL, ModelCall, Result
from crewplan.core.time_limit import TimeLimitReached, call_within
from crewplan.episodes.checksums import Checksums, check_unchanged
from crewplan.episodes.loop import EpisodeLoop, Watcher, blank_result, describe
from crewplan.episodes.models import model_label
from crewplan.episodes.planner_spec import PlannerSpec
from crewplan.episodes.registry import open_environment
from crewplan.episodes.run_folder import NotRun
from crewplan.episodes.scoring import model_use
from crewplan.episodes.settings import EpisodeSettings
from crewplan.planner.llm.client import ModelClient

#: A time limit of this many seconds has room for loading the simulator, or even compiling it.
AMPLE_S = 300
_FAILED = {"success": False, "transport_rate": 0.0, "coverage": 0.0}
#: The environments that have taken a step in this process.
_warm: set[str] = set()


@dataclass(frozen=True)
class Job:
    settings: EpisodeSettings
    planner: PlannerSpec
    #: The user's Python files, and the checksum of the scene's file, as they were when the run began.
    sources: Sources
    checksums: Checksums
    keep_record: bool
    checkpoint: Path | None
    time_limit_s: float | None


@dataclass(frozen=True)
class Played:
    result: Result
    #: The record as JSON. It travels with the result, so that one process writes all results.
    record: str | None = None


Outcome = Played | NotRun


def play_job(
    job: Job, client: ModelClient | None = None, opened: Callable[[EpisodeLoop], None] = lambda loop: None
) -> Outcome:
    """Play the episode with no time limit. Only `StopRunError` and interrupts are raised."""
    try:
        with pinned(dict(job.sources)):
            try:
                loop = EpisodeLoop(job.settings, job.planner, client, Watcher())
            except InputError as error:
                return NotRun(episode=job.settings.name, reason=str(error))
            finally:
                check_unchanged(job.checksums)  # After the scene is read, so that no edit can come between.
            opened(loop)
            record = loop.play(job.checkpoint)
        return Played(record.result, record.model_dump_json() if job.keep_record else None)
    except StopRunError:
        raise
    except Exception as error:
        model = model_label(client, job.planner)
        return _lost(job, model, reason=f"the episode failed: {describe(error)}", excused=True)


def play_in_time(job: Job, client: ModelClient | None) -> Outcome:
    """Play the episode in this process, within its time limit."""
    if job.time_limit_s is None:
        return play_job(job, client)
    warm_up(job)
    loops: list[EpisodeLoop] = []
    try:
        return call_within(job.time_limit_s, lambda: play_job(job, client, loops.append))
    except TimeLimitReached:
        return overran(job, model_label(client, job.planner), loops[0].model_calls if loops else ())


def warm_up(job: Job) -> None:
    """Take a step in the job's world, once in a process, so that a short limit times the episode alone."""
    name = job.settings.conditions.env
    if name in _warm or job.time_limit_s is None or job.time_limit_s >= AMPLE_S:
        return
    with (
        suppress(Exception),  # The episode itself will meet whatever fails here, and report it.
        pinned(dict(job.sources)),
        closing(open_environment(job.settings, omniscient=False)) as env,
    ):
        env.start()
        env.step(dict.fromkeys(env.robots, Action("Explore")))
        _warm.add(name)


def died(job: Job, model: str) -> Played:
    cost_usd = 0.0 if model == NO_MODEL else None  # What it had spent went with it.
    return _lost(job, model, reason="the process that played it died", cost_usd=cost_usd, **_FAILED)


def overran(job: Job, model: str, calls: Sequence[ModelCall] = ()) -> Played:
    reason = f"it ran past the time limit of {job.time_limit_s:g} s, which --time-limit sets"
    return _lost(job, model, reason=reason, wall_s=job.time_limit_s, **model_use(calls), **_FAILED)


def _lost(job: Job, model: str, **ending: object) -> Played:
    with pinned(dict(job.sources)):
        return Played(blank_result(job.settings, job.planner, model).model_copy(update=ending))
