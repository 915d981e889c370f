"""The episodes of a run's folder or of a suite, each as a function that makes its examples."""

import logging
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Literal

from crewplan.benchmarks.export.actions import action_examples
from crewplan.benchmarks.export.example import Example, UnfitError
from crewplan.benchmarks.export.goals import goal_examples, models_plan
from crewplan.benchmarks.suite import suite_names
from crewplan.benchmarks.sweep.experiment import load_experiment
from crewplan.core.errors import InputError
from crewplan.core.files import check_data
from crewplan.core.records import EpisodeRecord, Result
from crewplan.episodes.conditions import Conditions, names_file
from crewplan.episodes.registry import THOR, world_of
from crewplan.episodes.run_folder import Run, load_run
from crewplan.episodes.scoring import stored_case
from crewplan.episodes.settings import EpisodeSettings

Kind = Literal["goal", "action", "call"]
#: Returns an episode's examples, or raises `UnfitError`.
Maker = Callable[[], list[Example]]


@dataclass(frozen=True)
class Wanted:
    kind: Kind
    short_prompt: bool
    #: Whether to take the episodes that failed, too.
    failures: bool


def from_suite(name: str, wanted: Wanted, selection: Mapping[str, Any]) -> Iterator[Maker]:
    experiment = load_experiment(name, **selection)
    if wanted.kind != "goal":
        raise InputError(
            f"a suite has goals alone. For {wanted.kind}s, `bench` it and export the run's folder"
        )
    _warn_if_held_out(experiment.suite.name, experiment.settings.model_dump())
    return (partial(_of_task, settings, wanted) for settings, _ in experiment.episodes())


def from_run(folder: Path, wanted: Wanted) -> Iterator[Maker]:
    run = load_run(folder)
    _warn_if_held_out(run.info.suite, run.info.settings)
    return (partial(_of_episode, run, result, wanted) for result in run)


def _warn_if_held_out(suite: str | None, settings: Mapping[str, Any]) -> None:
    """A built-in suite is all for scoring, but for its training split."""
    folders = {Path(path).name for path in settings.get("data") or ()}
    split = settings.get("split")
    if split == "train" or folders == {"train"} or not (split or suite in suite_names()):
        return
    part = f"The {split} split of {suite}" if split else f"The suite {suite}"
    logging.getLogger("crewplan").warning(
        "%s is for scoring, so a model that is trained on this data cannot be fairly scored on it. "
        "Export a suite's --split train instead.",
        part,
    )


def _of_task(settings: EpisodeSettings, wanted: Wanted) -> list[Example]:
    return goal_examples(settings, wanted.short_prompt)


def _of_episode(run: Run, result: Result, wanted: Wanted) -> list[Example]:
    # A bare instruction has no score, so the team's word is all there is.
    succeeded = result.status == "done" if result.success is None else result.success
    if not (succeeded or wanted.failures):
        raise UnfitError("not a success; --all keeps these")
    try:
        record = run.record(result)
    except InputError:
        raise UnfitError("its record is missing or damaged") from None
    if wanted.kind == "call":
        return _calls(record)
    if wanted.kind == "action":
        return action_examples(record, _settings(record, to_play=True))
    return goal_examples(_settings(record, to_play=False), wanted.short_prompt, models_plan(record))


def _calls(record: EpisodeRecord) -> list[Example]:
    """A picture is recorded as its digest alone, so a call that had any is of no use."""
    calls = (call for call in record.model_calls if call.error is None)
    texts = (call for call in calls if all(isinstance(each["content"], str) for each in call.messages))
    if not (examples := [Example.answered(call.messages, call.reply) for call in texts if call.reply]):
        raise UnfitError("no accepted reply to a prompt of text alone")
    return examples


def _settings(record: EpisodeRecord, to_play: bool) -> EpisodeSettings[Any]:
    conditions = check_data(Conditions, record.settings["conditions"])
    if names_file(conditions.env) or (to_play and names_file(conditions.controller or "")):
        raise UnfitError("its world or controller is in a file, and a file that a record names is never run")
    if to_play and conditions.env == THOR:
        raise UnfitError("played in AI2-THOR, which cannot be replayed exactly")
    case = stored_case(record, world_of(conditions).case_type)
    given = record.result.model_dump(include={"planner", "robots", "seed"})
    return EpisodeSettings.model_validate(given | {"case": case, "conditions": conditions})
