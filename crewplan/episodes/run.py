"""`crewplan.run`: one instruction in one room."""

from collections.abc import Callable, Iterable
from html import escape
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from pydantic import Field

from crewplan.core.errors import InputError
from crewplan.core.files import check_arguments, check_data, locate
from crewplan.core.questions import Ask
from crewplan.core.records import EpisodeRecord, Result
from crewplan.episodes.conditions import DEFAULT_ENV, Conditions, given_options
from crewplan.episodes.fingerprint import stable_settings
from crewplan.episodes.loop import EpisodeLoop, Watcher
from crewplan.episodes.models import choose_model, connect
from crewplan.episodes.planner_spec import PlannerChoice, PlannerSpec, choose_planner
from crewplan.episodes.registry import bare_case, check_conditions, env_of_scene, world_of
from crewplan.episodes.run_folder import RUN_FILE, RunInfo, load_info, record_path
from crewplan.episodes.run_writer import RunWriter
from crewplan.episodes.settings import EpisodeSettings
from crewplan.planner.llm.settings import ModelSettings
from crewplan.planner.registry import is_built_in_planner


class Episode(Result):
    """A result's fields, with the whole record and the file that it was written to."""

    record: EpisodeRecord = Field(repr=False, exclude=True)
    path: Path | None = Field(None, exclude=True)

    def _repr_html_(self) -> str:
        """In a notebook, the replay. The frame keeps its scripts and styles apart from the notebook's."""
        page = resolve_name("crewplan:replay_html")(self.record)  # The viewer is a layer above.
        return (
            '<iframe title="Replay" sandbox="allow-scripts allow-downloads" width="100%" height="760" '
            f'style="border: 0" srcdoc="{escape(page)}"></iframe>'
        )


def run(
    instruction: str,
    scene: str | Path | None = None,
    *,
    robots: int = 2,
    planner: PlannerChoice = "pacv",
    seed: int = 0,
    max_steps: int | None = None,
    model: str | ModelSettings | None = None,
    api_base: str | None = None,
    out: Path | str | None = None,
    watcher: Watcher | None = None,
    answers: Ask | None = None,
    conditions: Conditions | None = None,
    **options: Any,
) -> Episode:
    """Have a team carry out `instruction`. Nothing is written unless `out` names a folder.

    Any field of `Conditions` can also be given as a keyword, such as `feedback="reason"`.
    The scene, environment and step limit follow from each other; with none given it is FloorPlan1.
    `answers` is called with each `Question` of the team's, and returns one of its options, or None.
    Bad input raises `InputError`. A refusal, or a planner's crash, is told by `status` and `reason`.
    """
    check_order(instruction, answers)
    spec = choose_planner(planner)
    if spec.privileged:
        raise InputError(f"{spec.name} needs a task's goal, so it runs only on a suite, with `bench`")
    given = {"env": env_of_scene(scene)} | given_options(options | {"conditions": conditions})
    conditions = check_data(Conditions, given)
    if "clock" not in given and _runs_free(conditions, spec, out):
        conditions = check_data(Conditions, given | {"clock": "free"})
    conditions = conditions.with_world_file()
    check_conditions(conditions)
    spec.check_world(conditions)
    limit = {} if max_steps is None else {"max_steps": max_steps}
    case = bare_case(world_of(conditions), conditions, scene, instruction=instruction, **limit)
    settings = check_arguments(
        EpisodeSettings, case=case, conditions=conditions, planner=spec.name, robots=robots, seed=seed
    )
    model_settings = choose_model(model, api_base=api_base)
    loop = EpisodeLoop(settings, spec, connect(model_settings, [spec]), watcher or Watcher(), answers)
    record, path = play_and_keep(loop, model_settings, out)
    return Episode(**dict(record.result), record=record, path=path)


def check_order(instruction: str, answers: Ask | None) -> None:
    if not str(instruction).strip():
        raise InputError('the instruction is empty. Try "put the mug in the sink"')
    if not (answers is None or callable(answers)):
        raise InputError("answers should be a function, such as lambda question: question.options[0]")


def _runs_free(conditions: Conditions, spec: PlannerSpec, out: Path | str | None) -> bool:
    """Whether the clock is free by default. A run that began in lockstep goes on in it."""
    if out is not None and (locate(out) / RUN_FILE).is_file():
        return load_info(locate(out)).settings.get("clock") == "free"
    return conditions.env == DEFAULT_ENV and is_built_in_planner(spec.name)


def play_and_keep(
    loop: EpisodeLoop,
    model: ModelSettings | None,
    out: Path | str | None,
    attachments: Callable[[EpisodeRecord], Iterable[tuple[str, str]]] = lambda record: (),
) -> tuple[EpisodeRecord, Path | None]:
    """The record, and where it is kept if there is an `out`. An attachment is a file's name and text."""
    if out is None:
        return loop.play(), None
    settings = stable_settings(loop.settings)
    conditions = settings.pop("conditions")
    info = RunInfo(settings=settings | conditions, model=model.model_dump(mode="json") if model else None)
    with RunWriter(locate(out), info) as writer:
        record = loop.play(writer.checkpoint(loop.settings.name))
        for name, text in attachments(record):
            writer.attach(name, text)
        writer.add(record.result, record.model_dump_json())
    return record, record_path(writer.folder, record.result)
