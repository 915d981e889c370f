"""What the simulator lets a robot go by: all that its team has seen, or only what it saw or was told."""

import math
from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from crewplan.core.actions import ActionFailedError
from crewplan.core.observations import Sighting
from crewplan.core.things import Thing, supports
from crewplan.envs.household.sensing.names import unknown_name
from crewplan.envs.household.sensing.survey import Survey
from crewplan.envs.household.sensing.vision import Vision, carrier
from crewplan.envs.household.state import GONE, SLICED, HouseholdState

#: A thing that has shifted by less than this, in metres, is still where it was seen.
_SAME_SPOT = 0.1


class Knowledge:
    """What the whole team has seen. In a centralised run, all robots share one."""

    def __init__(self, world: HouseholdState, survey: Survey) -> None:
        self._world, self.survey = world, survey
        #: The name of each known thing, by id, in the order learned.
        self.names = world.names.of

    @property
    def expected(self) -> Vision:
        """Sight lines to where things are believed to be."""
        return self._world.expected

    def target(self, name: str, robot: str) -> Thing:
        """Return the thing that a robot means by a name, where it is believed to be."""
        return self._world.target(name, robot)

    def close_look(self, thing_id: str) -> list[str]:
        return self._world.close_look(thing_id)

    def check_there(self, thing_id: str) -> None:
        """Fail if a thing has been moved, though a teammate may know where to."""

    def in_order(self, keys: Container[str]) -> Iterator[str]:
        """Yield the known ones among some ids, in the order learned."""
        return filter(keys.__contains__, self.names)

    def describe(self, keys: Container[str], sightings: Mapping[str, Sighting]) -> tuple[Sighting, ...]:
        return tuple(map(sightings.__getitem__, self.in_order(keys)))


class Memory(NamedTuple):
    """A thing as some robot saw it, and in which step."""

    step: int
    name: str
    thing: Thing
    #: The id of the furniture that it was in or on, however deep; for a load, that it was taken from.
    furniture: str | None


class OwnKnowledge(Knowledge):
    """What one robot saw or was told, in a decentralised run."""

    def __init__(self, world: HouseholdState, survey: Survey, robot: str) -> None:
        super().__init__(world, survey)
        self._robot, self.names = robot, {}
        self._ids: dict[str, str] = {}
        self._memories: dict[str, Memory] = {}
        self._expected: tuple[Vision, dict[str, Thing], Vision] | None = None

    @property
    def expected(self) -> Vision:
        true, outdated = self._world.vision, {k: self._believed(k) for k in self.names if self._has_moved(k)}
        if not outdated:
            return true
        if self._expected is None or self._expected[:2] != (true, outdated):
            self._expected = true, outdated, Vision(self._world.room, self._world.things | outdated, true)
        return self._expected[2]

    def target(self, name: str, robot: str) -> Thing:
        if (key := self._ids.get(name.casefold())) is None:
            raise unknown_name(name, self.names.values())
        if self._memories[key].thing.cut_up:
            raise ActionFailedError(SLICED)
        return self._believed(key) if self._has_moved(key) else self._world.things[key]

    def close_look(self, thing_id: str) -> list[str]:
        return [] if self._has_moved(thing_id) else super().close_look(thing_id)

    def check_there(self, thing_id: str) -> None:
        if self._has_moved(thing_id):
            raise ActionFailedError(GONE)

    def describe(self, keys: Container[str], sightings: Mapping[str, Sighting]) -> tuple[Sighting, ...]:
        return tuple(self._with_known_links(key, sightings[key]) for key in self.in_order(keys))

    def see(self, things: Iterable[Thing], step: int) -> None:
        world, memories = self._world, {}
        for thing in things:
            under = (each.id for each in supports(thing, world.things) if "pickup" not in each.abilities)
            name, earlier = world.names.of[thing.id], self._memories.get(thing.id)
            furniture = next(under, earlier.furniture if earlier else None)
            memories[name.casefold()] = Memory(step, name, thing, furniture)
        self.learn(memories)

    def recall(self, words: Iterable[str]) -> dict[str, Memory]:
        """Return what the robot knows of each thing that is named among some words, in lower case."""
        return {word: self._memories[self._ids[word]] for word in words if word in self._ids}

    def learn(self, memories: Mapping[str, Memory]) -> None:
        """Take in what `recall` gave. Of two memories of a thing, the newer is kept."""
        for word, memory in memories.items():
            key = self._ids[word] = self._ids[memory.name.casefold()] = memory.thing.id
            if key not in self._memories or memory.step >= self._memories[key].step:
                self._memories[key], self.names[key] = memory, memory.name
        owner = self._world.room.owner
        self.survey.add_furniture(owner[m.thing.id] for m in memories.values() if m.thing.id in owner)

    def _has_moved(self, key: str) -> bool:
        then, now = self._memories[key].thing, self._world.things[key]
        if "pickup" in now.abilities and (holder := carrier(now, self._world.things)):
            return holder != self._robot
        return then is not now and (
            (then.place, then.on_top, then.cut_up) != (now.place, now.on_top, now.cut_up)
            or math.dist(then.box.ground, now.box.ground) > _SAME_SPOT
        )

    def _believed(self, key: str) -> Thing:
        """Put a thing where it was last known to be. What it lay on may have moved too, unless furniture."""
        memory = self._memories[key]
        return replace(memory.thing, place=memory.furniture, held_by=None)

    def _with_known_links(self, key: str, seen: Sighting) -> Sighting:
        if not (seen.cut_from or seen.controls):
            return seen
        thing, name_of = self._world.things[key], self.names.get
        return replace(seen, cut_from=name_of(thing.cut_from or ""), controls=name_of(thing.controls or ""))
