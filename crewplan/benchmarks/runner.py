"""`crewplan.bench`: every episode of an experiment, each result kept as it ends."""

import warnings
from collections.abc import Callable, Sequence
from contextlib import closing, nullcontext
from pathlib import Path
from typing import Literal

from loky import cpu_count

from crewplan.benchmarks.entrants import PlannerChoice
from crewplan.benchmarks.experiment import Experiment, load_experiment
from crewplan.benchmarks.models import choose_model, connect
from crewplan.benchmarks.run_folder import NotRun, Run, RunInfo, RunWriter
from crewplan.benchmarks.workers import Job, play_all
from crewplan.core.errors import InputError
from crewplan.core.model import StopRunError
from crewplan.core.records import Result
from crewplan.core.text import counted
from crewplan.planner.model.settings import ModelSettings


def bench(
    suite: str | Path,
    *,
    planners: PlannerChoice | Sequence[PlannerChoice] = (),
    robots: int | Sequence[int] | None = None,
    tasks: str | Sequence[str] | None = None,
    tiers: int | str | Sequence[int | str] | None = None,
    scenes: str | Sequence[str] | None = None,
    seeds: int | None = None,
    jobs: int | None = None,
    model: str | ModelSettings | None = None,
    api_base: str | None = None,
    out: Path | str | None = None,
    env: str | None = None,
    feedback: Literal["flag", "reason"] | None = None,
    physics: bool | None = None,
    pictures: bool | None = None,
    monitor: bool | None = None,
    hazards: Sequence[Path | str] | Literal[False] | None = None,
) -> Run:
    """Play a built-in suite, a suite's file or an experiment's file. Nothing is written without `out`.

    What is left out here comes from the experiment's file, or else is the default: `pacv`, two robots, all
    tasks, one seed. Episodes that could not be played are announced by a warning, and listed in `info`.
    """
    selection = {"robots": robots, "tasks": tasks, "tiers": tiers, "scenes": scenes, "seeds": seeds}
    conditions = {
        "env": env,
        "feedback": feedback,
        "physics": physics,
        "pictures": pictures,
        "monitor": monitor,
        "hazards": hazards,
    }
    choices = planners if isinstance(planners, Sequence) and not isinstance(planners, str) else [planners]
    experiment = load_experiment(suite, choices, **selection, **conditions)
    run = carry_out(
        experiment, choose_model(model, api_base=api_base), jobs, None if out is None else Path(out)
    )
    if run.info.stopped:
        warnings.warn(f"the run stopped with {run.missing} episodes to go: {run.info.stopped}", stacklevel=2)
    if not_run := run.info.not_run:
        warnings.warn(
            f"{counted(len(not_run), 'episode')} could not be run: {not_run[0].reason}", stacklevel=2
        )
    return run


def carry_out(
    experiment: Experiment,
    model: ModelSettings | None,
    jobs: int | None,
    out: Path | None,
    report: Callable[[Result | NotRun], None] = lambda outcome: None,
) -> Run:
    """Results come back in the experiment's order. A run that yields none at all raises the cause."""
    if jobs is not None and jobs < 1:
        raise InputError(f"jobs: should be at least 1 (found {jobs})")
    client = connect(model, experiment.entrants)
    # A single lane plays in this process, where a hard crash ends the run; a short run gets two.
    lanes = min(jobs or (model.concurrency if model else cpu_count()), max(len(experiment), 2))
    info = RunInfo(
        suite=experiment.suite.name,
        suite_digest=experiment.suite_digest,
        settings=experiment.settings.model_dump(mode="json"),
        model=model.model_dump(mode="json") if model else None,
        planned=len(experiment),
    )
    results: list[Result] = []
    not_run: list[NotRun] = []
    stopped: str | None = "it was interrupted"
    work = (Job(settings, entrant, out is not None) for settings, entrant in experiment.episodes())
    with RunWriter(out, info) if out else nullcontext() as writer:
        try:
            with closing(play_all(work, lanes, client)) as outcomes:
                for outcome in outcomes:
                    if isinstance(outcome, NotRun):
                        not_run.append(outcome)
                        report(outcome)
                        continue
                    if writer:
                        writer.add(outcome.result, outcome.record)
                    results.append(outcome.result)
                    report(outcome.result)
            stopped = None
        except StopRunError as error:
            if not results:
                raise
            stopped = str(error)
        finally:
            if client:
                client.stop("the run has ended")
            not_run.sort(key=lambda each: each.episode)
            info = info.model_copy(update={"not_run": not_run, "stopped": stopped})
            if writer:
                writer.describe(info)
        if not results:
            raise InputError(not_run[0].reason)
    order = {settings.name: index for index, (settings, _) in enumerate(experiment.episodes())}
    return Run(info, tuple(sorted(results, key=lambda result: order[result.episode])), out)
