"""When faults strike in a household, and what they do."""

import math
from collections.abc import Iterator, Sequence
from functools import cache, partial
from typing import Literal

import numpy as np

from crewplan.core.faults import Faults
from crewplan.core.things import CONTAINERS, HOLDERS, PERSON, Point, Thing
from crewplan.envs.household.liar import Liar
from crewplan.envs.household.placement import free_spot, lack_of_room, set_down
from crewplan.envs.household.sensing.vision import is_easy_to_reach
from crewplan.envs.household.state import HouseholdState

#: The first breakdown or move comes in steps 2 to 5, the next in 6 to 9, and so on: early enough to matter.
_FIRST_STEP, _SPACING = 2, 4
#: The chance that a person who stops moves a thing, and how far they reach for it, in metres.
_MEDDLING, _ARMS_LENGTH = 0.25, 1.0
_ARMS, _CAMERAS, _PEOPLE, _BREAKDOWNS, _RADIO, _LIES, _WALKERS = range(7)


class FaultInjector:
    """Each kind of fault has a generator of its own, so turning one on leaves the others' luck alone."""

    def __init__(self, faults: Faults, seed: int, robots: int, case: str) -> None:
        self._faults = faults
        # Without the case, all of a suite's episodes would lose the same robot and slip at the same turns.
        self._luck = cache(partial(_stream, [seed, *case.encode()]))
        self.radio_luck = self._luck(_RADIO)
        #: The step in which each robot breaks down, by its index.
        self.breakdowns: dict[int, int] = {}
        if faults.robot_loss:
            lost = self._luck(_BREAKDOWNS).permutation(robots)[: min(faults.robot_loss, robots - 1)].tolist()
            self.breakdowns = dict(zip(lost, _steps(self._luck(_BREAKDOWNS), len(lost)), strict=True))
        self._moves = list(_steps(self._luck(_PEOPLE), faults.object_moves)) if faults.object_moves else []
        #: By the robot's index.
        self.liars: dict[int, Liar] = {}
        if faults.false_claims:
            lies = self._luck(_LIES)
            self.liars[int(lies.integers(robots))] = Liar(faults.false_claims, lies)

    def slip(self) -> Literal["reported", "silent"] | None:
        """How an action on an object goes wrong, if it does."""
        if not (self._faults.action_failure or self._faults.silent_failure):
            return None
        luck = self._luck(_ARMS).random(2)
        if luck[0] < self._faults.action_failure:
            return "reported"
        return "silent" if luck[1] < self._faults.silent_failure else None

    def noticed(self, sights: dict[str, int]) -> dict[str, int]:
        if not self._faults.missed_sighting:
            return sights
        luck = self._luck(_CAMERAS).random(len(sights)) >= self._faults.missed_sighting
        return {key: tick for (key, tick), kept in zip(sights.items(), luck, strict=True) if kept}

    def taken_for(self, thing: Thing, world: HouseholdState) -> str:
        """The type that a camera gives a thing from afar."""
        if not self._faults.mistaken_sighting or not _is_small(thing):
            return thing.kind
        if self._luck(_CAMERAS).random() >= self._faults.mistaken_sighting:
            return thing.kind
        return str(
            self._luck(_CAMERAS).choice(sorted({t.kind for t in world.things.values() if _is_small(t)}))
        )

    def move_something(self, step: int, world: HouseholdState, wanted: Sequence[str | None]) -> str | None:
        """Someone moves a thing that lies in the open: one that a robot is `wanted` for, if there is one."""
        if not self._moves or self._moves[0] > step:
            return None
        loose = _loose(world)
        choices = [thing for thing in loose if thing.id in wanted] or loose
        if not choices:
            return None
        self._moves.pop(0)
        return _move(choices[self._luck(_PEOPLE).integers(len(choices))], world, self._luck(_PEOPLE))

    def move_in_passing(self, stop: Point, world: HouseholdState) -> str | None:
        """A person who has stopped may take a thing that lies beside them, and put it somewhere else."""
        if self._luck(_WALKERS).random() >= _MEDDLING:
            return None
        near = [thing for thing in _loose(world) if math.dist(thing.box.ground, stop) <= _ARMS_LENGTH]
        return (
            _move(near[self._luck(_WALKERS).integers(len(near))], world, self._luck(_WALKERS))
            if near
            else None
        )


def _stream(entropy: list[int], number: int) -> np.random.Generator:
    """One of the generators that `spawn` would give. Most episodes need few, and each is slow to make."""
    return np.random.default_rng(np.random.SeedSequence(entropy, spawn_key=[number]))


def _loose(world: HouseholdState) -> list[Thing]:
    things = world.things
    return [
        t for t in things.values() if t.place and "pickup" in t.abilities and _is_surface(things[t.place])
    ]


def _move(thing: Thing, world: HouseholdState, rng: np.random.Generator) -> str | None:
    things, cells = world.things, world.room.floor.cells
    surfaces = [place for place in things.values() if _is_surface(place) and place.id != thing.place]
    for index in rng.permutation(len(surfaces)).tolist():
        place, beside = surfaces[index], cells[rng.integers(len(cells))]
        at = tuple(beside.tolist()) if place.kind == "Floor" else free_spot(place, things, beside)
        moved = set_down(thing, place, at, things)
        if not lack_of_room(thing, place, things) and is_easy_to_reach(moved[0], things, world.room):
            world.displace(moved)
            return f"someone moved {world.names.of.get(thing.id, thing.kind)} to the {place.kind}"
    return None


def _steps(rng: np.random.Generator, count: int) -> Iterator[int]:
    return (_FIRST_STEP + _SPACING * turn + int(rng.integers(_SPACING)) for turn in range(count))


def _is_small(thing: Thing) -> bool:
    return (
        "pickup" in thing.abilities and "receptacle" not in thing.abilities and "sliced" not in thing.states
    )


def _is_surface(thing: Thing) -> bool:
    enclosed = thing.kind in CONTAINERS or thing.kind in HOLDERS or thing.kind == PERSON
    return "receptacle" in thing.abilities and "pickup" not in thing.abilities and not enclosed
