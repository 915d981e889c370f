"""What the suites of all worlds share: finding one, the conditions that it pins, and the default format."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any, Protocol, runtime_checkable

from pydantic import ConfigDict, Field, ValidationError, create_model

from crewplan.benchmarks.sources import CaseSource, Request, source_named
from crewplan.core.errors import InputError, UnknownNameError, as_listed
from crewplan.core.files import Document, FileModel, OneOrMore, check_data, first_repeat, locate
from crewplan.core.text import counted
from crewplan.core.validation import diagnose
from crewplan.episodes.conditions import DEFAULT_ENV, Conditions
from crewplan.episodes.registry import check_conditions, is_built_in, world_of
from crewplan.episodes.settings import DEFAULT_SCENE, Case, TeamSize, Text

BUILT_IN = Path(__file__).with_name("suites")


class SuiteHeader(Conditions):
    """The keys that any suite may have. Its conditions hold unless a run gives others."""

    name: Text | None = None
    #: How many seeds are played unless `--seeds` is given, and the gap from each to the next, from 0 on.
    seeds: Annotated[int, Field(ge=1, le=100_000)] = 1
    seed_step: Annotated[int, Field(ge=1, le=1_000_000)] = 1
    #: The size of the team unless `--robots` is given.
    robots: TeamSize = 2
    #: The code that makes its cases, in place of `tasks`.
    source: Text | None = None


class _HeaderAlone(SuiteHeader):
    model_config = ConfigDict(extra="ignore")


class _Task(FileModel):
    """Its other keys are the fields of the world's case."""

    model_config = ConfigDict(extra="allow")

    id: Text
    scenes: Annotated[list[Text], Field(min_length=1), OneOrMore] = [DEFAULT_SCENE]


class _DefaultFormat(SuiteHeader):
    tasks: Annotated[list[_Task], Field(min_length=1)]


class WrongWorldError(InputError):
    """A run names a world that cannot play the suite."""


@runtime_checkable
class HasSuiteFormat(Protocol):
    """A world whose suites are not in the default format."""

    def read_cases(self, document: Document, conditions: Conditions) -> Iterable[Case]:
        """The checked cases of a suite's file, whose format extends `SuiteHeader`."""


@dataclass(frozen=True)
class Suite:
    name: str
    cases: tuple[Case, ...]
    #: Those that it pins, with those that the run gave laid over them.
    conditions: Conditions
    seeds: int
    seed_step: int
    robots: int = 2

    def outline(self) -> str:
        tiers = Counter(case.tier for case in self.cases)
        by_tier = ", ".join(f"{count} in tier {tier}" for tier, count in tiers.items())
        tasks = counted(len({case.task for case in self.cases}), "task")
        size = f"{tasks}, {counted(len(self.cases) * self.seeds, 'episode')}"
        return size if list(tiers) == [None] else f"{size}: {by_tier}"


def suite_names() -> list[str]:
    return sorted(path.stem for path in BUILT_IN.glob("*.yaml"))


def locate_suite(name: str | Path, folder: Path = Path()) -> Path:
    """The file of a built-in suite, or a path taken from `folder`."""
    if str(name).casefold() in suite_names():
        return BUILT_IN / f"{str(name).casefold()}.yaml"
    path = locate(name, folder)
    if not (path.suffix or os.path.exists(path)):  # noqa: PTH110 (Path.exists raises for a long name)
        raise UnknownNameError("suite", str(name), suite_names())
    return path


def describe_suite(name: str) -> str:
    """A built-in suite's line in `crewplan list`."""
    source = read_header(Document.read(locate_suite(name))).source
    return source_named(source).ABOUT if source else load_suite(name).outline()


def load_suite(
    name: str | Path, data: Sequence[Path] = (), split: str | None = None, **conditions: Any
) -> Suite:
    return read_suite(Document.read(locate_suite(name)), check_data(Conditions, conditions), data, split)


def read_suite(
    document: Document, given: Conditions, data: Sequence[Path] = (), split: str | None = None
) -> Suite:
    """Check a suite in the format of its world, to be played under the conditions that a run has `given`."""
    header = read_header(document)
    pinned = header.given(document.path.parent)
    conditions = Conditions(**pinned | given.given())
    with document.at("env"):
        own = Conditions(env=pinned.get("env", DEFAULT_ENV)).with_world_file()
        world = world_of(own)
    conditions = conditions.with_world_file()
    for key in sorted(pinned.keys() - given.given().keys()):
        with document.at(key):
            check_conditions(conditions.only(key))
    name = header.name or document.path.stem
    if world_of(conditions).case_type is not world.case_type:
        # A suite that names no world may be for a plug-in, which `--env` names.
        if "env" in pinned or document.path.parent == BUILT_IN or is_built_in(conditions.env):
            raise WrongWorldError(
                f"{name} is a suite for {own.env}, so it cannot be played in {conditions.env}"
            )
        world = world_of(conditions)
    with document.at("source"):
        source = source_named(header.source) if header.source else None
    request = _request(name, source, Request(conditions, tuple(data), split))
    if source:
        mix = getattr(document.parse(_format_of(source)), "mix", None)
        with document.at("mix") if mix else nullcontext():
            cases: Iterable[Case] = list(source.list_cases(replace(request, mix=mix)))
    elif isinstance(world, HasSuiteFormat):
        cases = world.read_cases(document, conditions)
    else:
        cases = _default_cases(document, world.case_type)
    return Suite(name, tuple(cases), conditions, header.seeds, header.seed_step, header.robots)


def _format_of(source: CaseSource) -> type[SuiteHeader]:
    """A generator's suite may have a `mix`, in the generator's own format."""
    mix = getattr(source, "MIX", None)
    return create_model("Suite", __base__=SuiteHeader, mix=(mix | None, None)) if mix else SuiteHeader


def _request(name: str, source: CaseSource | None, asked: Request) -> Request:
    """Refuse `data` or a `split` that the suite has no use for, and spell the split as the source does."""
    if asked.data and not (source and source.TAKES_DATA):
        raise InputError(f"{name} has its own tasks. Leave --data out")
    if asked.split is None:
        return asked
    if not (source and source.SPLITS):
        raise InputError(f"{name} has no splits. Leave --split out")
    is_short = asked.split.casefold() == "val" and "validation" in source.SPLITS
    return replace(asked, split="validation" if is_short else as_listed("split", asked.split, source.SPLITS))


def read_header(document: Document) -> SuiteHeader:
    return document.parse(_HeaderAlone) if isinstance(document.data, dict) else SuiteHeader()


def check_ids(document: Document, ids: list[str]) -> None:
    if (index := first_repeat(ids)) is not None:
        raise document.error(("tasks", index, "id"), f"two tasks have the id {ids[index]!r}")


def _default_cases(document: Document, case_type: type[Case]) -> Iterator[Case]:
    tasks = document.parse(_DefaultFormat).tasks
    check_ids(document, [task.id for task in tasks])
    for index, task in enumerate(tasks):
        repeats = Counter[str]()
        fields = task.model_extra or {}
        if taken := fields.keys() & {"task", "scene", "file", "variant", "flaw", "turn"}:
            raise document.error(("tasks", index, min(taken)), "unknown key. A task has `id` and `scenes`")
        for scene in task.scenes:
            repeats[scene.casefold()] += 1
            data = fields | {"task": task.id, "scene": scene, "variant": repeats[scene.casefold()]}
            try:
                yield case_type.model_validate(data)
            except ValidationError as error:
                location, problem = diagnose(error, data, case_type)
                raise document.error(("tasks", index, *location), problem) from None
