"""What one robot may tell another: names, types and states from closed lists, and numbers."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from crewplan.core.briefing import Briefing
from crewplan.core.observations import Sighting
from crewplan.core.things import LIQUIDS, MATERIALS
from crewplan.planner.belief import Knowledge

_NAME, _ID = re.compile(r"([A-Za-z]+)_[0-9]{1,4}"), re.compile(r"[0-9a-f]{12}")


@dataclass(frozen=True)
class StatusMessage:
    step: int
    knowledge: Knowledge
    #: The object that the sender is working on.
    claim: str | None
    busy: bool
    #: The objects that it has chosen where the plan leaves a choice, by group.
    choices: Mapping[int, tuple[str, ...]]
    #: Whether it has hold of its claim, for another robot to lift.
    helping: bool = False


class MessageFilter:
    """Refuses a message that has a word from outside those lists, since its sightings reach prompts."""

    def __init__(self, briefing: Briefing) -> None:
        self._kinds, self._robots = briefing.vocabulary.kinds, briefing.robots
        self._states, self._abilities = set(briefing.vocabulary.states), briefing.vocabulary.abilities
        #: Each message repeats the last, so what has passed is remembered, by identity.
        self._passed: dict[int, Sighting] = {}

    def admits(self, message: StatusMessage) -> bool:
        names = [message.claim, *(name for chosen in message.choices.values() for name in chosen)]
        fresh = {id(seen): seen for _, seen in message.knowledge.sightings if id(seen) not in self._passed}
        if admitted := all(map(self._is_name, names)) and all(map(self._is_typed, fresh.values())):
            self._passed |= fresh
        return admitted

    def _is_typed(self, seen: Sighting) -> bool:
        return (
            all(map(self._is_name, (seen.name, seen.place, seen.cut_from, seen.controls)))
            and seen.kind in self._kinds
            and seen.held_by in (None, *self._robots)
            and seen.states <= self._states
            and seen.materials.issubset(MATERIALS)
            and seen.liquid in (None, *LIQUIDS)
            and seen.abilities <= self._abilities
            and _ID.fullmatch(seen.id) is not None
            and not seen.details
        )

    def _is_name(self, name: str | None) -> bool:
        return name is None or ((found := _NAME.fullmatch(name)) is not None and found[1] in self._kinds)
