"""What a team knows, from its robots' observations and from nothing else."""

from collections.abc import Iterator, Mapping

from crewplan.core.observations import Observation, Sighting
from crewplan.core.things import CONTAINERS, State


class Belief:
    """Each robot's latest sighting of each object, and their merger, in which the newest wins."""

    def __init__(self) -> None:
        self.robots: Mapping[str, Observation] = {}
        self.by_robot: dict[str, dict[str, tuple[int, Sighting]]] = {}
        self.things: dict[str, Sighting] = {}
        #: Each object as it was first seen, which is what an instruction speaks of.
        self.first: dict[str, Sighting] = {}
        self._last_in: dict[tuple[str, str], int] = {}
        self._seen_at: dict[str, int] = {}

    def update(self, observations: Mapping[str, Observation]) -> None:
        self.robots = observations
        for robot, observation in observations.items():
            own = self.by_robot.setdefault(robot, {})
            for sighting in observation.seen:
                own[sighting.name] = observation.step, sighting
                self._merge(observation.step, sighting)

    def _merge(self, step: int, sighting: Sighting) -> None:
        self.first.setdefault(sighting.name, sighting)
        self.things[sighting.name], self._seen_at[sighting.name] = sighting, step
        for state in sighting.states:
            self._last_in[sighting.name, state] = step

    @property
    def step(self) -> int:
        return max(observation.step for observation in self.robots.values())

    @property
    def looked_round(self) -> bool:
        return all(observation.unexplored == 0 for observation in self.robots.values())

    def was_ever(self, name: str, state: State) -> bool:
        return (name, state) in self._last_in

    def was_since_seeing(self, name: str, state: State, other: str) -> bool:
        """Whether an object has been in a state since `other` was last seen."""
        return self._last_in.get((name, state), -1) > self._seen_at[other]

    def supports(self, name: str) -> list[Sighting]:
        """What an object is in or on, from the innermost outwards."""
        return list(_chain(name, self.things))

    def first_supports(self, name: str) -> list[Sighting]:
        return list(_chain(name, self.first))

    def carrier(self, name: str) -> str | None:
        """The robot that holds the object, or holds what it is in."""
        return [self.things[name], *self.supports(name)][-1].held_by

    def pieces(self, name: str) -> list[Sighting]:
        return [thing for thing in self.things.values() if thing.cut_from == name]

    def unopened(self) -> list[Sighting]:
        """The containers that nobody has seen inside."""
        things = self.things.values()
        return [thing for thing in things if is_shut(thing) and not self.was_ever(thing.name, "open")]


def is_shut(thing: Sighting) -> bool:
    return thing.kind in CONTAINERS and "closed" in thing.states


def _chain(name: str, things: Mapping[str, Sighting]) -> Iterator[Sighting]:
    passed = {name}
    # Sightings of different ages could form a loop.
    while (place := things[name].place) in things and place not in passed:
        passed.add(name := str(place))
        yield things[name]
