"""`crewplan.bench`: play every episode of an experiment, and keep each result as it ends."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from itertools import takewhile
from pathlib import Path
from typing import Any

from crewplan.benchmarks.household.shift.handover import Handover
from crewplan.benchmarks.sweep.cluster import Cluster
from crewplan.benchmarks.sweep.executors import local_executors, play_all
from crewplan.benchmarks.sweep.experiment import TIME_LIMIT_S, Experiment, load_experiment
from crewplan.benchmarks.sweep.jobs import Job
from crewplan.core.errors import InputError
from crewplan.core.files import locate
from crewplan.core.model import StopRunError
from crewplan.core.records import EpisodeRecord, Result
from crewplan.core.text import counted
from crewplan.episodes.conditions import Conditions
from crewplan.episodes.fingerprint import stable_options
from crewplan.episodes.models import choose_model, connect
from crewplan.episodes.planner_spec import PlannerChoice
from crewplan.episodes.run_folder import NotRun, Run, RunInfo, load_run
from crewplan.episodes.run_writer import RunWriter
from crewplan.planner.llm.settings import ModelSettings


def bench(
    suite: str | Path,
    *,
    planners: PlannerChoice | Sequence[PlannerChoice] = (),
    jobs: int | None = None,
    model: str | ModelSettings | None = None,
    api_base: str | None = None,
    out: Path | str | None = None,
    scheduler: str | None = None,
    time_limit: float | None = None,
    conditions: Conditions | None = None,
    **options: Any,
) -> Run:
    """Play a built-in suite, a suite's file or an experiment's file. Nothing is written without `out`.

    `options` are the keys of an experiment's file: `robots`, `tasks`, `tiers`, `scenes`, `seeds`, `sample`,
    `data`, `split`, and the fields of `Conditions`.

    What is left out here comes from the experiment's file, or else is the default: `pacv`, two robots, all
    tasks, one seed. Episodes that could not be played are announced by a warning, and listed in `info`.
    """
    choices = planners if isinstance(planners, Sequence) and not isinstance(planners, str) else [planners]
    experiment = load_experiment(suite, choices, time_limit, conditions=conditions, **options)
    folder = None if out is None else locate(out)
    model = choose_model(model, api_base=api_base)
    run = carry_out(experiment, model, jobs, folder, scheduler=scheduler, time_limit=time_limit)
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
    *,
    scheduler: str | None = None,
    time_limit: float | None = None,
) -> Run:
    """Play the experiment, and return its results in order. If there are none at all, raise the cause."""
    if jobs is not None and jobs < 1:
        raise InputError(f"jobs: should be at least 1 (found {jobs})")
    # A model's requests have time-outs of their own, and a slow model may need hours.
    time_limit = time_limit or (None if model else TIME_LIMIT_S)
    # On a cluster each worker makes its own client, with the keys of its own machine.
    client = None if scheduler and model else connect(model, experiment.planners)
    info = RunInfo(
        suite=experiment.suite.name,
        suite_digest=experiment.suite_digest,
        files=experiment.file_digests,
        settings=stable_options(experiment.settings),
        model=model.model_dump(mode="json") if model else None,
        planned=len(experiment),
    )
    not_run: list[NotRun] = []
    stopped: str | None = "it was interrupted"
    with ExitStack() as stack:
        if scheduler:
            executors = stack.enter_context(closing(Cluster(scheduler, experiment, model))).executors(jobs)
        else:
            executors = local_executors(experiment, client, jobs, stack)
        writer = stack.enter_context(RunWriter(out, info, repeatable=True)) if out else None
        results = list(writer.finished if writer else ())
        for result in results:
            report(result)
        handover, finished, played = Handover(results, out), {result.episode for result in results}, 0

        def work() -> Iterator[Job]:
            for settings, spec in experiment.episodes(but_for=finished):
                checkpoint = writer.checkpoint(settings.name) if writer else None
                keep_record = bool(writer or settings.case.turn)
                file = settings.case.file
                checksums = {file: experiment.scene_checksums[file]} if file else {}
                settings = handover.prepare(settings)
                yield Job(settings, spec, experiment.sources, checksums, keep_record, checkpoint, time_limit)

        try:
            for outcome in stack.enter_context(closing(play_all(work(), executors))):
                if isinstance(outcome, NotRun):
                    not_run.append(outcome)
                    report(outcome)
                    continue
                # What a folder has is not held in memory too, so a long run does not grow.
                if writer:
                    writer.add(outcome.result, outcome.record)
                else:
                    results.append(outcome.result)
                if outcome.result.position and outcome.record:
                    handover.ended(EpisodeRecord.model_validate_json(outcome.record))
                played += 1
                report(outcome.result)
            stopped = None
        except StopRunError as error:
            if not (results or played):
                raise
            stopped = str(error)
        finally:
            if client:
                client.stop("the run has ended")
            not_run.sort(key=lambda each: each.episode)
            info = info.model_copy(update={"not_run": not_run, "stopped": stopped})
            if writer:
                writer.describe(info)
        if not (results or played):
            raise InputError(not_run[0].reason)
        if out and played:
            results = list(load_run(out))
    return Run(info, _in_order(results, experiment), out)


def _in_order(results: list[Result], experiment: Experiment) -> tuple[Result, ...]:
    left, ordered = {result.episode: result for result in results}, []
    for name in takewhile(lambda _: left, experiment.names()):
        if name in left:
            ordered.append(left.pop(name))
    return (*ordered, *left.values())
