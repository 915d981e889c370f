"""A household task in one scene."""

from collections.abc import Sequence

from pydantic import Field

from crewplan.core.briefing import RulesName, Vocabulary
from crewplan.core.builds import Build
from crewplan.core.faults import Faults
from crewplan.core.goals.bans import Never
from crewplan.core.goals.clauses import Clauses
from crewplan.core.goals.goal import Goal
from crewplan.core.setup import Change
from crewplan.core.things import Scene
from crewplan.envs.household.extension import NO_EXTENSION, Extension
from crewplan.envs.household.scenes.houses.generator import with_seed
from crewplan.envs.household.scenes.library import find_scene
from crewplan.envs.household.setup import set_up
from crewplan.episodes.settings import Case


class HouseholdCase(Case):
    setup: list[Change] = []
    #: None for a bare instruction.
    goal: Clauses | None = None
    may_change: list[str] = []
    #: Clauses that must first come true in this order, and what must never happen.
    order: Clauses = ()
    never: Never = ()
    faults: Faults = Field(default_factory=Faults)
    team: list[Build] = []
    #: The content of the file that `--extend` named.
    extension: Extension = Field(default_factory=lambda: NO_EXTENSION)
    rules: RulesName = "thor"

    def vocabulary(self) -> Vocabulary:
        return self.extension.vocabulary(self.rules)

    def whole_goal(self) -> Goal:
        return Goal.model_construct(goal=self.goal or (), order=self.order, never=self.never)

    def scene_for(self, seed: int) -> str:
        """A generated house with no seed in its name takes the episode's."""
        return self.scene if self.file else with_seed(self.scene, seed)

    def builds(self) -> Sequence[Build]:
        return self.team

    def build_scene(self) -> Scene:
        scene = find_scene(self.file or self.scene, self.extension)
        return set_up(scene, self.setup, self.extension, self.rules)
