"""The objects that a team has seen, each in a slot that it keeps for the episode."""

from collections.abc import Iterable

from crewplan.core.errors import InputError
from crewplan.core.observations import Observation, Sighting


class Known:
    def __init__(self, slots: int) -> None:
        self._slots = slots
        #: The latest sighting of each object, by name, in the order first seen.
        self.latest: dict[str, Sighting] = {}
        #: Counts from 0.
        self.slot: dict[str, int] = {}
        #: Grows when an object is added, or changes its type or abilities.
        self.revision = 0
        #: How often one that had a slot has done so.
        self.changes = 0
        self._names: dict[str | None, list[str]] = {}

    def take_in(self, observations: Iterable[Observation]) -> list[Sighting]:
        """Return the sightings that are new."""
        latest = self.latest
        new = {s.name: s for each in observations for s in each.seen if latest.get(s.name) is not s}
        for name, sighting in new.items():
            old = latest.get(name)
            if old is None or old.kind != sighting.kind or old.abilities != sighting.abilities:
                self.slot.setdefault(name, len(self.slot))
                self.revision, self.changes = self.revision + 1, self.changes + (old is not None)
                self._names = {}
        latest.update(new)
        if len(latest) > self._slots:
            raise InputError(
                f"the team has seen {len(latest)} objects, and there are slots for {self._slots}. "
                "Raise max_objects"
            )
        return list(new.values())

    def names(self, kind: str | None) -> list[str]:
        if kind not in self._names:
            self._names[kind] = [name for name, each in self.latest.items() if kind in (None, each.kind)]
        return self._names[kind]
