"""The settings that fix one episode, as plain data that can go to any process and into the record."""

import hashlib
import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any, Generic

from pydantic import Field, SerializeAsAny, ValidationInfo, field_validator, model_validator
from typing_extensions import TypeVar

from crewplan.core.builds import ROBOT_NAMES, Build
from crewplan.core.errors import InputError
from crewplan.core.files import FileModel
from crewplan.core.questions import Person
from crewplan.core.timing import Timing
from crewplan.episodes.conditions import Conditions

DEFAULT_SCENE = "default"
MAX_STEPS = 40
MOST_STEPS = 10_000

Text = Annotated[str, Field(min_length=1, max_length=10_000)]
StepLimit = Annotated[int, Field(ge=1, le=MOST_STEPS)]
TeamSize = Annotated[int, Field(ge=1, le=len(ROBOT_NAMES))]


class Turn(FileModel):
    """An episode's place in a shift."""

    position: int
    #: How many things people move before it.
    moves: int


class Case(FileModel):
    """One task in one scene. Each world adds its own fields, such as a goal."""

    task: str | None = None
    tier: int | str | None = None
    scene: str
    #: Where the scene is read from, unless it is built in.
    file: Path | None = None
    #: Counts from 1 where a task lists a scene more than once.
    variant: int = 1
    instruction: Text
    max_steps: StepLimit = MAX_STEPS
    #: The episode ends once the team has had this many failed actions.
    max_failures: StepLimit | None = None
    #: Whether the episode ends as soon as its goal holds.
    stop_at_success: bool = False
    #: Why the goal cannot be scored in this scene, if it cannot.
    flaw: str | None = None
    turn: Turn | None = None
    #: Answers the team's questions.
    person: Person | None = None
    timing: Timing | None = None
    #: The size of the team that it is made for, which takes the place of the run's.
    robots: TeamSize | None = None

    def scene_for(self, seed: int) -> str:
        """The name of the scene that an episode with this seed plays."""
        return self.scene

    def builds(self) -> Sequence[Build]:
        """What the robots can do, dealt out in turn. With none, each can do everything."""
        return ()

    def fleet_size(self) -> int | None:
        """How many robots the case brings with it, if it does."""
        return self.robots


class LazyCase(Case):
    """Stands for a case in a long suite. It has what choosing and naming episodes need, and no more.

    `EpisodeSettings` puts the whole case in its place.
    """

    instruction: str = ""
    #: Changes whenever the case that `make` returns would, so that a run can tell whether it may go on.
    version: str = ""
    make: Callable[[], Case] = Field(exclude=True)

    def whole(self) -> Case:
        """Make the case, under this one's names. If that raises `InputError`, the case has a flaw."""
        names = self.model_dump(include={"task", "tier", "scene", "variant", "robots"})
        try:
            return self.make().model_copy(update=names)
        except InputError as error:
            return Case(**names, instruction="none", flaw=str(error))


OwnCase = TypeVar("OwnCase", bound=Case, default=Case)


class EpisodeSettings(FileModel, Generic[OwnCase]):
    # Before `case`, whose class may be in the file that unpickling the conditions loads.
    conditions: Conditions = Field(default_factory=Conditions)
    case: SerializeAsAny[OwnCase]
    planner: str
    robots: TeamSize
    seed: Annotated[int, Field(ge=0, lt=2**63)]

    @field_validator("robots", mode="wrap")
    @classmethod
    def _any_fleet(cls, robots: Any, check: Any, info: ValidationInfo) -> Any:
        """A case that brings its own robots may have any number."""
        own = info.data["case"].fleet_size() if "case" in info.data else None
        return own or check(robots)

    @model_validator(mode="before")
    @classmethod
    def _seed_the_scene(cls, given: Any) -> Any:
        if isinstance(given, dict) and isinstance(case := given.get("case"), Case):
            case = case.whole() if isinstance(case, LazyCase) else case
            scene = case.scene_for(given.get("seed", 0))
            return given | {"case": case.model_copy(update={"scene": scene})}
        return given

    @property
    def name(self) -> str:
        return episode_name(self.case, self.robots, self.seed, self.planner)

    @property
    def home(self) -> str:
        """The key of its memories. In a shift, each team changes a home of its own."""
        return self.name.partition(".")[2] if self.case.turn else self.case.scene

    @property
    def world_seed(self) -> int:
        """The environment's seed, which differs between the episodes of a shift."""
        return self.seed << 32 | self.case.turn.position if self.case.turn else self.seed


def episode_name(case: Case, robots: int, seed: int, planner: str) -> str:
    """Join the task, scene, team size, seed and planner into a file name that is unique in a run."""
    scene = case.scene_for(seed) + (f"-{case.variant}" if case.variant > 1 else "")
    robots = case.robots or robots
    return f"{_slug(case.task or 'run')}.{_slug(scene)}.r{robots}.s{seed}.{_slug(planner)}"


@lru_cache(maxsize=4096)
def _slug(text: str) -> str:
    slug = re.sub(r"[^\w-]+", "-", text, flags=re.ASCII)[-60:].strip("-")
    return text if slug == text else f"{slug}-{hashlib.sha256(text.encode()).hexdigest()[:6]}".lstrip("-")
