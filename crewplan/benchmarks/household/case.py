"""A household task in one scene."""

from collections.abc import Sequence
from dataclasses import replace

from pydantic import Field

from crewplan.core.briefing import RulesName, Vocabulary
from crewplan.core.builds import Build
from crewplan.core.faults import Faults
from crewplan.core.files import FileModel
from crewplan.core.goals.bans import Never
from crewplan.core.goals.clauses import Clauses
from crewplan.core.goals.goal import Goal, selectors_of
from crewplan.core.setup import Change, time_of
from crewplan.core.things import PERSON, Scene, Thing
from crewplan.envs.household.extension import NO_EXTENSION, Extension
from crewplan.envs.household.person import person_in
from crewplan.envs.household.scenes.houses.generator import with_seed
from crewplan.envs.household.scenes.library import find_scene
from crewplan.envs.household.setup import find, set_up, things_to_come
from crewplan.episodes.settings import Case, Text


class NewOrder(FileModel):
    """What the person says during an episode, and the goal as told from then on: by default, the real one."""

    at_s: float = Field(gt=0, le=86_400)
    says: Text
    told: Clauses | None = None


class HouseholdCase(Case):
    setup: list[Change] = []
    #: None for a bare instruction.
    goal: Clauses | None = None
    may_change: list[str] = []
    #: Clauses that must first come true in this order, and what must never happen.
    order: Clauses = ()
    never: Never = ()
    #: Conditions whose share is the `transport_rate`, in place of that of the goal's parts.
    checklist: list[Clauses] = []
    faults: Faults = Field(default_factory=Faults)
    team: list[Build] = []
    #: The content of the file that `--extend` named.
    extension: Extension = Field(default_factory=lambda: NO_EXTENSION)
    rules: RulesName = "thor"
    #: What `--tell goal` gives in place of `goal`, where the instruction leaves something out or changes.
    told: Clauses | None = None
    new_orders: list[NewOrder] = []
    #: At least this many people walk about.
    people: int = 0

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
        return self.prepared(scene)

    def prepared(self, scene: Scene) -> Scene:
        """Return the scene after the set-up, with a person if there is no goal or the goal names one."""
        scene = set_up(scene, self.setup, self.extension, self.rules)
        if (self.goal is None or self.names_person()) and not find(PERSON, scene.things):
            return replace(scene, things=(*scene.things, person_in(scene)))
        return scene

    def names_person(self) -> bool:
        selectors = (each for _, part in self.whole_goal().walk() for _, each in selectors_of(part))
        names = {name.casefold() for selector in selectors for each in selector.walk() for name in each.type}
        return PERSON.casefold() in names

    def is_timed(self) -> bool:
        """Whether the set-up changes anything during the episode."""
        return any(map(time_of, self.setup))

    def things_to_come(self, scene: Scene) -> list[Thing]:
        return things_to_come(scene, self.setup, self.extension, self.rules)
