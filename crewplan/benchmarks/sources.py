"""Suites whose cases are made by code, from the user's copy of a data set or by a generator."""

from collections.abc import Iterable
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Protocol

from crewplan.core.errors import as_listed
from crewplan.episodes.conditions import Conditions
from crewplan.episodes.settings import Case

#: The module behind each value of a suite's `source`. It is imported only when that suite is used.
_MODULES = {
    "alfred": "crewplan.benchmarks.outside.alfred",
    "eb-alfred": "crewplan.benchmarks.outside.eb_alfred",
    "safe-agent-bench": "crewplan.benchmarks.outside.safe_agent_bench",
    "teamwork": "crewplan.benchmarks.teamwork.source",
}


@dataclass(frozen=True)
class Request:
    """What a run asks of a source."""

    conditions: Conditions
    data: tuple[Path, ...] = ()
    #: One of the source's `SPLITS`, or None for its default.
    split: str | None = None
    #: The suite's `mix`, checked against the source's `MIX` model, for a source that has one.
    mix: object = None


class CaseSource(Protocol):
    """A module that lists a suite's cases. A long list should be of `LazyCase`s."""

    #: Its line in `crewplan list`.
    ABOUT: str
    SPLITS: tuple[str, ...]
    TAKES_DATA: bool

    def list_cases(self, request: Request) -> Iterable[Case]: ...


def source_named(name: str) -> CaseSource:
    return import_module(_MODULES[as_listed("source", name, _MODULES)])
