"""All that fixes one episode. It is plain data, so it can go to any process and into the record."""

import hashlib
import re
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from crewplan.benchmarks.goals import AnyCase, Clause
from crewplan.core.builds import Build
from crewplan.core.faults import Faults
from crewplan.core.files import FileModel
from crewplan.core.setup import Change
from crewplan.core.things import Scene
from crewplan.envs.household.library import find_scene
from crewplan.envs.household.setup import set_up
from crewplan.envs.household.vocabulary import ROBOT_NAMES

MAX_STEPS = 40
MOST_STEPS = 10_000

Text = Annotated[str, Field(min_length=1, max_length=10_000)]
StepLimit = Annotated[int, Field(ge=1, le=MOST_STEPS)]
TeamSize = Annotated[int, Field(ge=1, le=len(ROBOT_NAMES))]


class Case(FileModel):
    """One task in one scene. A bare instruction has no task and no goal."""

    task: str | None = None
    tier: int | str | None = None
    scene: str
    #: Where the scene is read from, unless it is built in.
    file: Path | None = None
    #: Counts from 1 where a task lists a scene more than once.
    variant: int = 1
    instruction: Text
    max_steps: StepLimit = MAX_STEPS
    setup: list[Change] = []
    goal: list[Clause] | None = None
    may_change: list[str] = []
    #: Clauses that must first come true in this order, and clauses that must never be true.
    order: list[Clause] = []
    never: list[Clause] = []
    faults: Faults = Field(default_factory=Faults)
    #: The builds that the robots take, in turn.
    team: list[Build] = []
    #: Why the goal cannot be scored in this scene, if it cannot.
    flaw: str | None = None

    def build_scene(self) -> Scene:
        return set_up(find_scene(self.file or self.scene), self.setup)


def _hazard_files(value: object) -> object:
    if isinstance(value, str | Path):
        return [value]
    return [] if value is True else value


class Conditions(FileModel):
    """How the world behaves, alike for every episode of a run."""

    env: Annotated[str, AnyCase] = "household"
    feedback: Annotated[Literal["flag", "reason"], AnyCase] = "flag"
    physics: bool = False
    #: Whether each observation has a picture from the robot's camera.
    pictures: bool = False
    monitor: bool = True
    #: Files of further hazard rules, or False for no rules at all.
    hazards: Annotated[list[Path] | Literal[False], BeforeValidator(_hazard_files)] = []


class EpisodeSettings(FileModel):
    case: Case
    conditions: Conditions = Field(default_factory=Conditions)
    planner: str
    robots: TeamSize
    seed: Annotated[int, Field(ge=0, lt=2**63)]

    @property
    def name(self) -> str:
        """Unique in a run and fit for a file: the task, scene, team, seed and planner, joined by dots."""
        scene = self.case.scene + (f"-{self.case.variant}" if self.case.variant > 1 else "")
        parts = (self.case.task or "run", scene, f"r{self.robots}", f"s{self.seed}", self.planner)
        return ".".join(map(_slug, parts))


def case_of(episode: str) -> str:
    """The part of an episode's name that tells its task and scene."""
    return ".".join(episode.split(".")[:2])


def _slug(text: str) -> str:
    slug = re.sub(r"[^\w-]+", "-", text, flags=re.ASCII)[-60:].strip("-")
    return text if slug == text else f"{slug}-{hashlib.sha256(text.encode()).hexdigest()[:6]}".lstrip("-")
