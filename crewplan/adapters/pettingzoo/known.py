"""The objects that a team has seen, each in a slot that it keeps for the episode."""

from collections.abc import Iterable

from crewplan.core.errors import InputError
from crewplan.core.observations import Observation, Sighting


class Known:
    def __init__(self, slots: int) -> None:
        self._slots = slots
        #: The latest sighting of each object, by name, in the order first seen.
        self.latest: dict[str, Sighting] = {}

    def take_in(self, observations: Iterable[Observation]) -> None:
        self.latest.update((each.name, each) for observation in observations for each in observation.seen)
        if len(self.latest) > self._slots:
            raise InputError(
                f"the team has seen {len(self.latest)} objects, and there are slots for {self._slots}. "
                "Raise max_objects"
            )

    def names(self, kind: str | None) -> list[str]:
        return (
            [name for name, each in self.latest.items() if each.kind == kind] if kind else list(self.latest)
        )
