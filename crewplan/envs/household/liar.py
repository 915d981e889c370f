"""A robot that skips some of its work, and falsifies its flags and sightings to match."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from crewplan.core.observations import Observation
from crewplan.core.things import Thing
from crewplan.envs.household.hand import Hand
from crewplan.envs.household.handling import handle
from crewplan.envs.household.robot import Robot
from crewplan.envs.household.state import HouseholdState


class Liar:
    """Falsify one robot's reports of an object, until another robot sees it or goes to look for it."""

    def __init__(self, chance: float, rng: np.random.Generator) -> None:
        self._chance, self._rng = chance, rng
        #: Objects as it says that they are, by id.
        self.story: dict[str, Thing] = {}
        self._touched: set[str] = set()
        #: What it truly carries, but has feigned some work on.
        self._carried: set[str] = set()

    def pretends(
        self, world: HouseholdState, robot: Robot, verb: str, target: Thing, extra: Sequence[str]
    ) -> bool:
        """Decide whether to feign the action. A carry is all real or all feigned, from pick-up to put."""
        hand = Hand(robot.name, robot.front, world.things | self.story, world.vocabulary)
        uses_load = (row := world.vocabulary.verb(verb)) is not None and row.hand == "full"
        subject = hand.held if uses_load else hand.things[target.id]
        if subject is None or (uses_load and subject.id in self._carried):
            return False
        if subject.id not in self.story and (uses_load or self._rng.random() >= self._chance):
            return False
        told = self.story[subject.id] = handle(hand, verb, hand.things[target.id], *extra)[subject.id]
        self._touched = {subject.id}
        self._carried |= {subject.id} if world.things[subject.id].held_by else set()
        world.displaced.pop(subject.id, None)
        if told.place not in (None, world.things[subject.id].place):
            world.displaced[subject.id] = told
        return True

    def report(self, true: Observation, world: HouseholdState, exposed: Collection[str]) -> Observation:
        """Return the falsified observation, and drop the story of the `exposed` objects."""
        for key in self._carried & self.story.keys():
            feigned = self.story[key]
            self.story[key] = replace(world.things[key], states=feigned.states, liquid=feigned.liquid)
            self._touched.add(key)
        self._carried = {key for key in self._carried if world.things[key].held_by}
        held = [key for key, thing in self.story.items() if thing.held_by]
        told = [world.names.describe(t) for key, t in self.story.items() if key in (*self._touched, *held)]
        self._touched = set()
        for key in [key for key in self.story if key in exposed]:
            del self.story[key]
            world.displaced.pop(key, None)
        return replace(
            true, seen=(*true.seen, *told), holding=world.names.of[held[0]] if held else true.holding
        )
