"""What an episode needs of a world: `World`. The other protocols are abilities that a world may add."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol, TypeVar, runtime_checkable

from crewplan.core.briefing import Note, Planner
from crewplan.core.goals.goal import Goal
from crewplan.core.records import EpisodeRecord
from crewplan.core.steps import Environment, StepReport
from crewplan.core.things import Scene
from crewplan.episodes.conditions import Conditions
from crewplan.episodes.settings import Case, EpisodeSettings, OwnCase

#: Fields of a `Result`.
Figures = dict[str, Any]
Row = dict[str, str | int]

_GivenCase = TypeVar("_GivenCase", bound=Case, contravariant=True)


class World(Protocol[OwnCase]):
    """A kind of environment. It must also be `Scored`, or `Measured`, or both."""

    #: Worlds with the same type of case play each other's suites.
    case_type: type[OwnCase]

    def open(self, settings: EpisodeSettings[OwnCase], *, omniscient: bool) -> Environment:
        """Make one episode's environment. Raises `InputError` if the scene cannot hold the team."""


class Scorer(Protocol):
    """Follows one episode. Results and rewards both come from it, so they cannot disagree."""

    def update(self, report: StepReport) -> None:
        """Take in one step."""

    def progress(self) -> float:
        """The share of the task that is met so far. It is the `transport_rate`, and 1 is success."""


@runtime_checkable
class DetailedScorer(Scorer, Protocol):
    def figures(self) -> Figures:
        """Further fields of the result, such as `coverage`."""


@runtime_checkable
class Listening(Protocol):
    """A scorer that also needs the start of the episode, and the planner's answers."""

    def begin(self, start: StepReport) -> None: ...

    def hear(self, notes: Sequence[Note]) -> None: ...


@runtime_checkable
class Scored(Protocol[_GivenCase]):
    def scorer(self, case: _GivenCase, scene: Scene) -> Scorer | None:
        """A scorer at the start of an episode, or None if the case has no goal."""


@runtime_checkable
class Measured(Protocol[_GivenCase]):
    def measure(self, case: _GivenCase, record: EpisodeRecord) -> Figures:
        """Figures that need the whole record. They replace the default ones of motion."""


@runtime_checkable
class ChecksConditions(Protocol):
    def check(self, conditions: Conditions) -> None:
        """Raise `InputError` for what would fail every episode. Without this, every option is refused."""


@runtime_checkable
class HasOracle(Protocol[_GivenCase]):
    def oracle(self, case: _GivenCase, scene: Scene) -> Planner:
        """A planner that is given the goal."""


@runtime_checkable
class HasHazards(Protocol[_GivenCase]):
    def hazard_check(self, case: _GivenCase, conditions: Conditions) -> Callable[[Goal], str | None]:
        """The planner's `Briefing.hazard_in`. It must hold nothing of the scene or the goal."""


@runtime_checkable
class TellsGoal(Protocol[_GivenCase]):
    def goal_to_tell(self, case: _GivenCase, scene: Scene) -> "Goal":
        """The case's goal for `Briefing.goal`, with no fact of the scene in it."""


@runtime_checkable
class Resumable(Protocol):
    def resume(self, settings: EpisodeSettings[Any], snapshot: Any) -> Any:
        """Make an environment for a `Crew`, which goes on from a snapshot that an earlier one took."""


@runtime_checkable
class HasTeam(Protocol):
    @property
    def team(self) -> Callable[..., Any]:
        """The class that gives `pacv` its skills in this world. Planners find it in `Briefing.team`."""


@dataclass(frozen=True)
class SceneSheet:
    """One scene, as `crewplan scenes NAME` shows it."""

    heading: str
    rows: list[Row]
    data: dict[str, Any]


@runtime_checkable
class HasScenes(Protocol):
    def case_fields(self, scene: str | Path | None, conditions: Conditions) -> dict[str, Any]:
        """What a scene, or the default one, gives to the case of a bare instruction."""

    def scene_rows(self) -> list[Row]: ...

    def scene_sheet(self, name: str) -> SceneSheet: ...
