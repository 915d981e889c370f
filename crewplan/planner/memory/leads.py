"""What a memory suggests in a household. It orders searches and choices, and never enters the belief."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from crewplan.core.actions import Action
from crewplan.core.facts import DeadEnd, Fact, LookedIn, ObjectAt
from crewplan.core.things import Point
from crewplan.planner.belief import Belief, is_shut
from crewplan.planner.memory.recorder import contents_of

#: One look round serves for all remembered points within this many metres.
_SAME_LOOK = 1.0


class Leads:
    def __init__(self, facts: Sequence[Fact], belief: Belief) -> None:
        self._belief = belief
        places = [fact for fact in facts if isinstance(fact, ObjectAt)]
        #: By type and id, the likelier place first: where it was left, unless it tends to be put back.
        self._places: defaultdict[str, dict[str, list[ObjectAt]]] = defaultdict(dict)
        for place in sorted(places, key=lambda place: (not place.returns, place.fact != "left")):
            self._places[place.kind].setdefault(place.thing, []).append(place)
        self._looked_in = {fact.thing for fact in facts if isinstance(fact, LookedIn)}
        self._dead_ends = [fact for fact in facts if isinstance(fact, DeadEnd)]
        self._names: dict[str, str] = {}
        self._looked_from: list[Point] = []

    def refresh(self) -> None:
        """Update the leads from the latest step's belief."""
        if self._places or self._dead_ends:
            self._names = {thing.id: name for name, thing in self._belief.things.items()}

    def containers(self, kinds: Sequence[str]) -> set[str]:
        """The containers in sight that held a thing of these types which has yet to be seen."""
        return {
            self._names[place.inside] for place in self._next_places(kinds) if place.inside in self._names
        }

    def was_without(self, name: str, kinds: Sequence[str]) -> bool:
        """Whether a container has been searched before, with no thing of these types ever found."""
        return self._belief.things[name].id in self._looked_in and not any(map(self._places.get, kinds))

    def steer(self, actions: Mapping[str, Action], sought: Sequence[Sequence[str]]) -> dict[str, Action]:
        """Send those who would explore to the nearest remembered points, one for each thing sought."""
        steered = dict(actions)
        robots = self._belief.robots
        explorers = [r for r, action in actions.items() if action == Action("Explore") and not robots[r].busy]
        left = list(sought)
        while options := [
            (math.dist(self._belief.robots[robot].position, spot), robot, spot, index)
            for robot in explorers
            for index, kinds in enumerate(left)
            for spot in self._spots(kinds)
        ]:
            _, robot, spot, index = min(options)
            steered[robot] = Action("Explore", tuple(map(str, spot)))
            self._looked_from.append(spot)
            explorers.remove(robot)
            del left[index]
        return steered

    def dead_ends(self) -> Iterator[tuple[Action, str | None, bool]]:
        """Yield each dead end on an object seen, what was held, and whether sight confirms it."""
        for fact in self._dead_ends:
            name, held = self._names.get(fact.thing), self._names.get(fact.held or "")
            if name is None or (fact.held and held is None):
                continue
            action = Action(fact.verb, (name,))
            hidden = is_shut(self._belief.things[name]) and not self._belief.was_ever(name, "open")
            if fact.why != "no_room" or hidden:
                yield action, held, False
            elif set(fact.contents) <= set(contents_of(name, self._belief)):
                yield action, held, True

    def _spots(self, kinds: Sequence[str]) -> list[Point]:
        """Where to look for things of these types that lay in the open, or in a container not seen yet."""
        return [place.spot for place in self._next_places(kinds) if place.inside not in self._names]

    def _next_places(self, kinds: Sequence[str]) -> Iterator[ObjectAt]:
        """For each remembered thing that has not been seen, the best place that has not been tried."""
        for kind in kinds:
            for thing, places in self._places.get(kind, {}).items():
                if thing not in self._names:
                    yield from [place for place in places if not self._was_tried(place)][:1]

    def _was_tried(self, place: ObjectAt) -> bool:
        if container := self._names.get(place.inside or ""):
            return self._belief.was_ever(container, "open")
        return any(math.dist(place.spot, spot) < _SAME_LOOK for spot in self._looked_from)
