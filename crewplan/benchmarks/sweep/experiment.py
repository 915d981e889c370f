"""An experiment: which episodes of a suite to play, with which planners, under which conditions."""

import hashlib
import re
import sys
from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import product
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from crewplan.benchmarks.suite import BUILT_IN, Suite, WrongWorldError, locate_suite, read_suite
from crewplan.benchmarks.sweep.sample import sample_episodes
from crewplan.core.errors import InputError, as_listed
from crewplan.core.files import AnyCase, Document, OneOrMore, check_arguments, locate
from crewplan.core.plugins import Sources, pinned
from crewplan.core.time_limit import TimeLimitReached, call_within
from crewplan.episodes.checksums import Checksums, checksums_of
from crewplan.episodes.conditions import Conditions, given_options
from crewplan.episodes.fingerprint import cases_digest
from crewplan.episodes.planner_spec import PlannerChoice, PlannerSpec, choose_planner
from crewplan.episodes.registry import check_conditions
from crewplan.episodes.settings import Case, EpisodeSettings, TeamSize, episode_name

#: How long an episode with no model may take, in seconds.
TIME_LIMIT_S = 600
_LONGEST_LIMIT_S = 1_000_000
#: The least time that a planner gets to load, since its first import is slow.
_LOADING_S = 5

_Choices = Annotated[list[str], OneOrMore]


class ExperimentFile(Conditions):
    """Paths are taken from the file's own folder. An empty `tasks`, `tiers` or `scenes` means all."""

    suite: str
    #: The user's copy of the data set that the suite plays, and the part of the suite to play.
    data: Annotated[list[Path], OneOrMore] = []
    split: Annotated[str, AnyCase] | None = None
    planners: Annotated[list[str], Field(min_length=1), OneOrMore] = ["pacv"]
    robots: Annotated[list[TeamSize], Field(min_length=1), OneOrMore] = [2]
    tasks: _Choices = []
    tiers: _Choices = []
    scenes: _Choices = []
    seeds: Annotated[int, Field(ge=1, le=100_000)] = 1
    #: Play only this many episodes with each planner and team size.
    sample: Annotated[int, Field(ge=1, le=1_000_000)] | None = None


@dataclass(frozen=True)
class Experiment:
    settings: ExperimentFile
    suite: Suite
    cases: tuple[Case, ...]
    planners: tuple[PlannerSpec, ...]
    conditions: Conditions
    #: The user's Python files: planners, their parts and worlds.
    sources: Sources = field(default_factory=dict)

    def __len__(self) -> int:
        episodes = min(len(self.cases) * self.settings.seeds, self.settings.sample or sys.maxsize)
        return len(self.planners) * len(self.settings.robots) * episodes

    def seeded_cases(self) -> Iterable[tuple[int, Case]]:
        """What each planner and team size plays."""
        seeds = range(0, self.settings.seeds * self.suite.seed_step, self.suite.seed_step)
        if self.settings.sample:
            return sample_episodes(self.cases, seeds, self.settings.sample)
        return product(seeds, self.cases)

    def names(self) -> Iterator[str]:
        return (episode_name(case, robots, seed, each.name) for seed, case, robots, each in self._grid())

    def episodes(self, but_for: Container[str] = ()) -> Iterator[tuple[EpisodeSettings, PlannerSpec]]:
        for name, (seed, case, robots, spec) in zip(self.names(), self._grid(), strict=True):
            if name not in but_for:
                fixed = {"case": case, "conditions": self.conditions, "robots": robots, "seed": seed}
                yield EpisodeSettings.model_validate(fixed | {"planner": spec.name}), spec

    def _grid(self) -> Iterator[tuple[int, Case, int, PlannerSpec]]:
        """Planners take turns on each episode, so a run that stops early still compares like with like."""
        teams = list(product(self.settings.robots, self.planners))
        return ((seed, case, *team) for seed, case in self.seeded_cases() for team in teams)

    @cached_property
    def suite_digest(self) -> str:
        return cases_digest(self.suite.cases)

    @cached_property
    def scene_checksums(self) -> Checksums:
        return checksums_of({case.file for case in self.cases if case.file})

    @property
    def file_digests(self) -> dict[str, str | None]:
        """A checksum of each of the user's files, beside the suite, that decides the results."""
        digests = {f"rules {path}": digest for path, digest in self.conditions.checksums.items()}
        digests |= {
            f"scene {case.scene}": self.scene_checksums[case.file] for case in self.cases if case.file
        }
        for file, source in self.sources.items():
            users = [each.name for each in self.planners if f"{file}:" in each.name]
            # A planner's own file is filed under its name, and a part's under both names.
            names = [f"planner {name}" + f", {file}" * (not name.startswith(f"{file}:")) for name in users]
            digests |= dict.fromkeys(names or [f"world {file}"], hashlib.sha256(source.text).hexdigest())
        return digests


def load_experiment(
    source: str | Path,
    planners: Sequence[PlannerChoice] = (),
    time_limit: float | None = None,
    **options: Any,
) -> Experiment:
    """Check a suite or an experiment's file in full. The other arguments override the file's settings."""
    if time_limit is not None and not 0 < time_limit <= _LONGEST_LIMIT_S:
        raise InputError(
            f"time-limit: should be above 0 and at most {_LONGEST_LIMIT_S} s (found {time_limit})"
        )
    with pinned({}) as sources:
        return replace(_load(source, planners, time_limit, given_options(options)), sources=sources)


def _load(
    source: str | Path, planners: Sequence[PlannerChoice], time_limit: float | None, options: dict[str, Any]
) -> Experiment:
    document = Document.read(locate_suite(source))
    is_experiment = isinstance(document.data, dict) and bool({"suite", "planners"} & document.data.keys())
    written = _from_file(document) if is_experiment else {"suite": str(source)}
    overridden = {*options, *(["planners"] if planners else [])}

    def blame(*location: str | int) -> AbstractContextManager[None]:
        from_file = is_experiment and location[0] in written.keys() - overridden
        return document.at(*location) if from_file else nullcontext()

    settings = check_arguments(ExperimentFile, **written | options)
    specs: dict[str, PlannerSpec] = {}
    for index, choice in enumerate(planners or settings.planners):
        with blame("planners", index):
            spec = _load_planner(choice, max(time_limit or TIME_LIMIT_S, _LOADING_S))
            if specs.setdefault(spec.name.casefold(), spec) is not spec:
                raise InputError(f"two planners are called {spec.name}. Name each once")
    with blame("suite"):
        suite_file = Document.read(locate_suite(settings.suite)) if is_experiment else document
    given = Conditions(**settings.given())
    if "env" in given.model_fields_set:
        with blame("env"):
            check_conditions(given.only("env").with_world_file())
    try:
        suite = read_suite(suite_file, given, [*map(locate, settings.data)], settings.split)
    except WrongWorldError:
        with blame("env"):
            raise
    conditions = suite.conditions
    for key in given.given():
        with blame(key):
            check_conditions(conditions.only(key))
    check_conditions(conditions)
    for spec in specs.values():
        spec.check_world(conditions)
    cases = suite.cases
    for key in ("task", "tier", "scene"):
        with blame(f"{key}s"):
            cases = _select(cases, key, getattr(settings, f"{key}s"))
    robots = list(dict.fromkeys(settings.robots)) if "robots" in settings.model_fields_set else [suite.robots]
    if cases[0].robots and ("robots" in options or robots != [suite.robots]):
        with blame("robots"):
            raise InputError(
                f"each task of {suite.name} brings its own team. Leave --robots out, or use a `mix`"
            )
    teams = sum(not each.privileged for each in specs.values()) * len(robots)
    if conditions.memory and teams > 1 and not all(case.turn for case in cases):
        raise InputError(
            "with one memory, each planner or team would learn from the others' tries at the same episode. "
            "Give each a run and a memory of its own"
        )
    final = conditions.given() | {
        "seeds": settings.seeds if "seeds" in settings.model_fields_set else suite.seeds,
        "planners": [each.name for each in specs.values()],
        "robots": robots,
    }
    return Experiment(settings.model_copy(update=final), suite, cases, tuple(specs.values()), conditions)


def _load_planner(choice: PlannerChoice, seconds: float) -> PlannerSpec:
    try:
        return call_within(seconds, partial(choose_planner, choice))
    except TimeLimitReached:
        raise InputError(
            f"cannot make the planner {choice!r}: its file or its __init__ still ran after {seconds:g} s. "
            "Mend it, or raise --time-limit"
        ) from None


def _from_file(document: Document) -> dict[str, Any]:
    file, folder = document.parse(ExperimentFile), document.path.parent
    with document.at("suite"):
        suite = locate_suite(file.suite, folder)
    located = {
        "suite": file.suite if suite.parent == BUILT_IN else str(suite),
        "planners": [_locate_files(spec, folder) for spec in file.planners],
        "data": [locate(path, folder) for path in file.data],
        **file.given(folder),
    }
    return {key: located.get(key, getattr(file, key)) for key in file.model_fields_set}


def _locate_files(spec: str, folder: Path) -> str:
    """Take the files of a planner and of its parts from `folder`."""
    name, bracket, settings = spec.rpartition("[") if spec.endswith("]") else (spec, "", "")
    settings = re.sub(r"(?<==)[^=,]+\.py(?=:)", lambda file: str(locate(file[0].strip(), folder)), settings)
    return (str(locate(name, folder)) if ".py:" in name else name) + bracket + settings


def _select(cases: tuple[Case, ...], key: str, wanted: list[str]) -> tuple[Case, ...]:
    offered = {str(getattr(case, key)).casefold(): str(getattr(case, key)) for case in cases}
    if wanted and all(getattr(case, key) is None for case in cases):
        raise InputError(f"this suite has no {key}s to choose from")
    chosen = {as_listed(key, name, offered.values()).casefold() for name in wanted} or offered.keys()
    return tuple(case for case in cases if str(getattr(case, key)).casefold() in chosen)
