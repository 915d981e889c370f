"""What a crew has seen, which its planner is shown again as each order begins."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from crewplan.core.observations import Observation, Sighting
from crewplan.core.past import Change, Past, PastOrder

#: These bound what earlier orders add to a prompt.
_MOST_ORDERS, _MOST_CHANGES, _MOST_LETTERS = 3, 10, 200


@dataclass(frozen=True)
class Knowledge:
    #: The latest of each object.
    sightings: tuple[Sighting, ...] = ()
    past: Past = field(default_factory=Past)


class Learning:
    """Follows the observations of one order."""

    def __init__(self, known: Knowledge) -> None:
        self._known = known
        self._latest = {sighting.id: sighting for sighting in known.sightings}
        self._first = dict(self._latest)
        self._looked_in = set(known.past.looked_in)
        self._unshown = known.sightings

    def observe(self, observations: Mapping[str, Observation]) -> None:
        for sighting in (each for observation in observations.values() for each in observation.seen):
            self._latest[sighting.id] = sighting
            self._first.setdefault(sighting.id, sighting)
            if "open" in sighting.states:
                self._looked_in.add(sighting.name)

    def recall(self) -> tuple[Sighting, ...]:
        """Return what earlier orders showed, as it was last seen. Only the first call returns any."""
        unshown, self._unshown = self._unshown, ()
        return tuple(self._latest[sighting.id] for sighting in unshown)

    def held_by(self, robot: str | None) -> tuple[Sighting, ...]:
        return tuple(each for each in self._latest.values() if robot and each.held_by == robot)

    def after(self, instruction: str, status: str) -> Knowledge:
        changes = filter(None, (_change(self._first[key], now) for key, now in self._latest.items()))
        moves_first = sorted(changes, key=lambda change: change.moved is None)
        words = " ".join(instruction.split())[:_MOST_LETTERS]
        orders = (*self._known.past.orders, PastOrder(words, status, tuple(moves_first[:_MOST_CHANGES])))
        past = Past(orders[-_MOST_ORDERS:], tuple(sorted(self._looked_in)))
        return Knowledge(tuple(self._latest.values()), past)


def with_sightings(
    observations: Mapping[str, Observation], more: tuple[Sighting, ...]
) -> dict[str, Observation]:
    """Add sightings to the first robot's. Its own come last, so that they win."""
    robot, first = next(iter(observations.items()))
    return {**observations, robot: replace(first, seen=(*more, *first.seen))}


def _change(before: Sighting, after: Sighting) -> Change | None:
    was, now = (each.held_by or each.place for each in (before, after))
    moved = (was, now) if was and now and was != now else None
    became = tuple(sorted(after.states - before.states))
    return Change(after.name, moved, became) if moved or became else None
