"""What a team knows, from its robots' observations and from nothing else."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

from crewplan.core.observations import Observation, Sighting
from crewplan.core.things import CONTAINERS, PIECES_OF, Area, RoomKind, State
from crewplan.geometry.relations import room_at


@dataclass(frozen=True)
class Knowledge:
    """A belief as one robot can tell it to another: the first and last sighting of each object, by step."""

    sightings: tuple[tuple[int, Sighting], ...]


class Belief:
    """The robots' sightings, merged so that the newest wins."""

    def __init__(self, rooms: tuple[Area, ...] = (), looked_in: Iterable[str] = ()) -> None:
        """`looked_in` names the containers that the team saw inside during earlier orders."""
        self._looked_in = frozenset(looked_in)
        self._rooms = rooms
        #: Simulated seconds since the start.
        self.time_s = 0.0
        #: Whether every object was shown at the start, so that there is nothing to search for.
        self.knows_all = False
        #: The share of the floor that the team can and has yet to look at.
        self.unexplored = 1.0
        self.robots: Mapping[str, Observation] = {}
        self.things: dict[str, Sighting] = {}
        #: Each object as it was first seen, which is what an instruction speaks of.
        self.first: dict[str, Sighting] = {}
        #: Objects that were not where they had been seen. They are not among `things` until seen again.
        self.missing: dict[str, Sighting] = {}
        #: Robots that have broken down.
        self.lost: set[str] = set()
        #: Objects that are as `things` has them only on one robot's word, which another is to check.
        self.unconfirmed: set[str] = set()
        #: What has been seen to go wrong: a thing was moved by no robot, an action had to be taken twice,
        #: or a thing was of another type than it seemed.
        self.mishaps: set[Literal["moved", "slipped", "mistaken"]] = set()
        #: In how many steps each object has been seen under its name.
        self.sightings: Counter[str] = Counter()
        #: The objects that the latest messages put in another place.
        self.said_to_have_moved: set[str] = set()
        self._examined: set[str] = set()
        self._acted: dict[str, Observation] = {}
        self._names: dict[str, str] = {}
        self._last_in: dict[tuple[str, str], int] = {}
        self._first_at: dict[str, int] = {}
        self._seen_at: dict[str, int] = {}
        self._by_kind: defaultdict[str, list[str]] = defaultdict(list)
        self._arrivals: dict[str, int] = {}

    def update(self, observations: Mapping[str, Observation]) -> None:
        self.robots = observations
        self.unexplored = max((seen.unexplored for seen in observations.values()), default=0.0)
        for robot, observation in observations.items():
            self._take_in_action(observation, self._acted.get(robot))
            if observation.last_action:
                self._acted[robot] = observation
        self.time_s = max((seen.time_s for seen in observations.values()), default=self.time_s)
        merged: dict[str, Sighting] = {}
        for observation in observations.values():
            stamp = observation.stamp
            for sighting in observation.seen:
                # Robots that see the same thing share one sighting of it.
                if merged.get(sighting.name) is not sighting:
                    merged[sighting.name] = sighting
                    self._merge(stamp, sighting)
        self.sightings.update(merged.keys())

    def _take_in_action(self, now: Observation, before: Observation | None) -> None:
        action = now.last_action
        target = self.things.get(action.args[0]) if action and action.args and now.success else None
        if action is None or target is None:
            return
        self._examined.add(target.id)
        if target.kind in CONTAINERS or "pickup" in target.abilities:
            self._examined.update(seen.id for seen in now.seen if seen.place == target.name)
        if action.verb != "NavigateTo" and before and before.last_action == action:
            self.mishaps.add("slipped")

    def was_examined(self, name: str) -> bool:
        """Whether a robot has had a close look at the object, which leaves no doubt of its type."""
        return self.things[name].id in self._examined

    def last_seen(self, name: str) -> int:
        return self._seen_at[name]

    def knowledge(self) -> Knowledge:
        return Knowledge(
            tuple(
                entry
                for name, thing in self.things.items()
                for entry in ((self._first_at[name], self.first[name]), (self._seen_at[name], thing))
            )
        )

    def learn(self, knowledge: Knowledge) -> None:
        for step, told in knowledge.sightings:
            sighting, own = told, self.things.get(told.name)
            # The teller may not know the burner of a knob, or the whole of a slice.
            if own and ((own.controls and not told.controls) or (own.cut_from and not told.cut_from)):
                sighting = replace(told, controls=own.controls, cut_from=own.cut_from)
            self._merge(step, sighting)
            if own and self.things.get(told.name, own).place != own.place:
                self.said_to_have_moved.add(told.name)

    def is_fresh(self, name: str) -> bool:
        """Whether some robot saw the object in the last step."""
        return self._seen_at[name] == self.now

    def mislay(self, name: str) -> None:
        """The object is not where it was seen, and so neither is what it held."""
        for gone in [name, *(thing.name for thing in self.contents(name))]:
            self.missing[gone] = self.things.pop(gone)
        self.mishaps.add("moved")

    def retract(self, before: Sighting, state: str | None, step: int) -> None:
        """A report was false: the object is as it was before, and has not been in the state claimed."""
        self._last_in.pop((before.name, state or ""), None)
        self._merge(step, before)

    def lose(self, robots: set[str]) -> None:
        """These robots have left the team. Each has set down its load, unless that is seen in its hand."""
        self.lost = robots
        for name, thing in self.things.items() if robots else ():
            if thing.held_by in robots and not self.is_fresh(name):
                self.things[name] = replace(thing, held_by=None)

    def _merge(self, step: int, sighting: Sighting) -> None:
        name = sighting.name
        known_as = self._names.get(sighting.id, name)
        for state in sighting.states:
            if step >= self._last_in.get((name, state), 0):
                self._last_in[name, state] = step
        if self.things.get(name) is sighting and known_as == name and step >= self._seen_at[name]:
            self._seen_at[name] = step
            return
        if step < self._first_at.get(name, step + 1):
            self.first[name], self._first_at[name] = sighting, step
        if step < self._seen_at.get(known_as, 0) + (known_as in self.missing):
            return
        if known_as != name:  # a closer look has shown it to be of another type
            self.things.pop(known_as, None)
            self.mishaps.add("mistaken")
            # That look may come only with picking it up, so where it began is in the mistaken sighting.
            began = self.first[known_as]
            self.first[name] = replace(sighting, box=began.box, place=began.place, held_by=began.held_by)
            self._first_at[name] = self._first_at[known_as]
        elif (old := self.things.get(name)) and _has_jumped(old, sighting):
            self.mishaps.add("moved")
        self.missing.pop(known_as, None)
        if name not in self._arrivals:
            self._arrivals[name] = len(self._arrivals)
            self._by_kind[sighting.kind].append(name)
        self._names[sighting.id], self.things[name], self._seen_at[name] = name, sighting, step

    @property
    def now(self) -> int:
        """The stamp of the latest observations. `last_seen` is in the same terms."""
        return next(iter(self.robots.values())).stamp

    @property
    def free_clock(self) -> bool:
        """Whether robots finish their actions one by one, so that seconds count and steps do not."""
        return any(seen.decisions is not None for seen in self.robots.values())

    @property
    def step(self) -> int:
        """How much of the step limit has been used."""
        return max((observation.step for observation in self.robots.values()), default=0)

    @property
    def looked_round(self) -> bool:
        return self.knows_all or self.unexplored == 0

    def was_ever(self, name: str, state: State) -> bool:
        # A false claim is struck out, but that does not undo what was seen at first.
        return (name, state) in self._last_in or (name in self.first and state in self.first[name].states)

    def was_since_seeing(self, name: str, state: State, other: str) -> bool:
        """Whether an object has been in a state since `other` was last seen."""
        return self._last_in.get((name, state), -1) > self._seen_at[other]

    def was_seen_since_finding(self, name: str, other: str) -> bool:
        return self._seen_at[name] >= self._first_at[other]

    def is_in_room(self, name: str, room: RoomKind) -> bool:
        """Whether an object is in such a room of a house. Outside a house there is only the one room."""
        return not self._rooms or room_at(self.things[name].box.ground, self._rooms) == room

    def supports(self, name: str) -> list[Sighting]:
        """What an object is in or on, from the innermost outwards."""
        return list(chain_of(name, self.things))

    def hosts(self, name: str) -> list[Sighting]:
        """The supports that can hide, heat or chill an object: all but those that it is on top of."""
        chain = [self.things[name], *self.supports(name)]
        return [outer for inner, outer in pairwise(chain) if not inner.on_top]

    def contents(self, name: str) -> list[Sighting]:
        """What is in or on an object, however deep."""
        things = self.things
        return [
            t for t in things.values() if t.place and any(s.name == name for s in chain_of(t.name, things))
        ]

    def first_supports(self, name: str) -> list[Sighting]:
        return list(chain_of(name, self.first))

    def carrier(self, name: str) -> str | None:
        """The robot that holds the object, or holds what it is in."""
        return [self.things[name], *self.supports(name)][-1].held_by

    def of_kinds(self, kinds: Iterable[str]) -> list[Sighting]:
        """The objects of some types, in the order that they were first seen."""
        names = [name for kind in set(kinds) for name in self._by_kind.get(kind, ()) if name in self.things]
        return [self.things[name] for name in sorted(names, key=self._arrivals.__getitem__)]

    def pieces(self, name: str) -> list[Sighting]:
        if (kind := PIECES_OF.get(self.things[name].kind)) is None:
            return []
        return [thing for thing in self.of_kinds([kind]) if thing.cut_from == name]

    def shut_in(self) -> set[str]:
        """The names of the objects that are behind a closed door."""
        # Most things lie straight on open furniture.
        places = {name for name, thing in self.things.items() if thing.place or is_shut(thing)}
        inner = [name for name, thing in self.things.items() if thing.place in places]
        return {name for name in inner if any(map(is_shut, self.hosts(name)))}

    def unopened(self) -> list[Sighting]:
        """The containers that nobody has seen inside."""
        things = [] if self.knows_all else self.of_kinds(CONTAINERS)
        shut = (thing for thing in things if is_shut(thing) and thing.name not in self._looked_in)
        return [thing for thing in shut if not self.was_ever(thing.name, "open")]


def is_shut(thing: Sighting) -> bool:
    return thing.kind in CONTAINERS and "closed" in thing.states


def _has_jumped(old: Sighting, new: Sighting) -> bool:
    """Whether a thing has gone from one place to another, and was in no hand between."""
    return old.place != new.place and None not in (old.place, new.place) and old.box != new.box


def chain_of(name: str, things: Mapping[str, Sighting]) -> Iterator[Sighting]:
    """What an object is in or on, from the innermost outwards."""
    passed = {name}
    # Sightings of different ages could form a loop.
    while (place := things[name].place) in things and place not in passed:
        passed.add(name := str(place))
        yield things[name]
