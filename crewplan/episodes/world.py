"""What the runner needs of an environment. The loop, the record and the statistics are the same for all."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from crewplan.core.briefing import Planner
from crewplan.core.files import Document
from crewplan.core.records import EpisodeRecord
from crewplan.core.steps import Environment, Outcome
from crewplan.core.things import Scene, Thing
from crewplan.episodes.conditions import Conditions
from crewplan.episodes.settings import Case, EpisodeSettings

if TYPE_CHECKING:
    from crewplan.benchmarks.suite import Suite

#: Fields of a `Result`.
Figures = dict[str, Any]
Row = dict[str, str | int]


@dataclass(frozen=True)
class SceneSheet:
    """One scene, as `crewplan scenes NAME` shows it."""

    heading: str
    rows: list[Row]
    data: dict[str, Any]


class World(Protocol):
    #: The vocabulary's world. Environments that share it play each other's suites.
    name: str

    def check(self, conditions: Conditions) -> None:
        """Raise now whatever would fail every episode."""

    def open(self, settings: EpisodeSettings, *, omniscient: bool) -> Environment:
        """Raises `InputError` if the scene cannot hold the team."""

    def case_fields(self, scene: str | Path | None) -> dict[str, Any]:
        """What a scene, or the default one, gives to the `Case` of a bare instruction."""

    def suite(self, document: Document) -> "Suite": ...

    def oracle(self, case: Case, scene: Scene) -> Planner: ...

    def motion(self, record: EpisodeRecord) -> Figures: ...

    def progress(self, record: EpisodeRecord, case: Case, work: Sequence[Outcome]) -> Figures:
        """The figures that need a goal, or none if the case has no goal. `work` is what succeeded."""

    def share_done(self, case: Case, start: Scene, now: Mapping[str, Thing]) -> float: ...

    def scene_rows(self) -> list[Row]: ...

    def scene_sheet(self, name: str) -> SceneSheet: ...
