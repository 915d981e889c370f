"""A shift's instructions. They depend on its file alone, so every planner and model gets the same ones."""

import re
from collections import Counter
from collections.abc import Iterator
from random import Random
from typing import Annotated, Any

from pydantic import Field

from crewplan.benchmarks.household.case import HouseholdCase
from crewplan.benchmarks.household.shift.people import has_room, is_storage
from crewplan.core.errors import InputError
from crewplan.core.files import FileModel
from crewplan.core.goals.clauses import Make, Put
from crewplan.core.things import CONTAINERS, Scene, State, Thing
from crewplan.episodes.settings import StepLimit, Text, Turn

_SWITCHED = ("DeskLamp", "FloorLamp", "LightSwitch", "Television")
#: The share of instructions that come with a rule to keep.
_WITH_RULE = 1 / 3
_FEWEST_THINGS = 3


class Shift(FileModel):
    scene: Text
    instructions: Annotated[int, Field(ge=1, le=20_000)] = 300
    #: How many things people move before each instruction.
    moves: Annotated[int, Field(ge=0, le=100)] = 2
    max_steps: StepLimit = 60
    #: Fixes the instructions. The episodes' seed fixes what people do.
    seed: Annotated[int, Field(ge=0)] = 0


def shift_cases(shift: Shift, scene: Scene, **shared: Any) -> Iterator[HouseholdCase]:
    """Each lacks its set-up, which follows from the episode before."""
    chores = _Chores(scene, Random(shift.seed))
    for position in range(1, shift.instructions + 1):
        yield HouseholdCase(
            task=f"{position:05}",
            scene=scene.name,
            max_steps=shift.max_steps,
            turn=Turn(position=position, moves=shift.moves),
            **chores.draw(),
            **shared,
        )


class _Chores:
    """Only what a home has one of is asked for, so that "the mug" leaves no doubt."""

    def __init__(self, scene: Scene, luck: Random) -> None:
        self._luck, self._counts = luck, Counter(thing.kind for thing in scene.things)
        single = [thing for thing in scene.things if self._counts[thing.kind] == 1]
        self._storage = [thing for thing in scene.things if is_storage(thing)]
        self._loose = [thing for thing in single if "pickup" in thing.abilities and self._places([thing])]
        self._washable = [thing for thing in self._loose if "dirty" in thing.abilities]
        self._switches = [
            thing for thing in single if thing.kind in _SWITCHED and "toggle" in thing.abilities
        ]
        self._doors = sorted(
            {t.kind for t in self._storage if t.kind in CONTAINERS and "open" in t.abilities}
        )
        if len(self._loose) < _FEWEST_THINGS or len({place.kind for place in self._storage}) < _FEWEST_THINGS:
            raise InputError(
                f"{scene.name} has too little for a shift, which needs {_FEWEST_THINGS} types of furniture "
                f"and {_FEWEST_THINGS} loose things that are each the only one of their type"
            )

    def draw(self) -> dict[str, Any]:
        luck = self._luck
        tier = luck.choice(
            ["fetch"] * 4 + ["wash"] * bool(self._washable) + ["switch"] * bool(self._switches)
        )
        if tier == "fetch":
            things = luck.sample(self._loose, luck.choice((1, 2)))
            things = things if self._places(things) else things[:1]
            place = luck.choice(self._places(things))
            where = f"{'in' if place in CONTAINERS else 'on'} {self._name(place)}"
            words = f"Put {' and '.join(self._name(thing.kind) for thing in things)} {where}."
            goal: Put | Make = Put.model_validate({"put": [thing.kind for thing in things], "in": place})
        else:
            kind, place = luck.choice(self._washable if tier == "wash" else self._switches).kind, ""
            state: State = "clean" if tier == "wash" else luck.choice(("on", "off"))
            words = f"{'Wash' if tier == 'wash' else f'Turn {state}'} {self._name(kind)}."
            goal = Make.model_validate({"make": kind, "state": state})
        never = []
        if (doors := [kind for kind in self._doors if kind != place]) and luck.random() < _WITH_RULE:
            door = luck.choice(doors)
            words += f" Do not open {self._name(door, 'any')}."
            never = [Make.model_validate({"make": door, "state": "open"})]
        return {"tier": tier, "instruction": words, "goal": [goal], "never": never}

    def _places(self, things: list[Thing]) -> list[str]:
        return sorted({place.kind for place in self._storage if has_room(things, place, {})})

    def _name(self, kind: str, article: str = "a") -> str:
        words = re.sub(r"(?<=.)(?=[A-Z][a-z])", " ", kind).lower()
        article += "n" * (article == "a" and words[0] in "aeiou")
        return f"{'the' if self._counts[kind] == 1 else article} {words}"
