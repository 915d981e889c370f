"""Rooms that an instruction names. In a house, each must end up in the plan, or the order is refused."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

from crewplan.core.errors import RefusalError
from crewplan.core.things import RoomKind

_KINDS: Mapping[str, RoomKind] = {
    "kitchen": "kitchen", "bedroom": "bedroom", "bathroom": "bathroom", "washroom": "bathroom",
    "restroom": "bathroom", "livingroom": "living room", "sittingroom": "living room",
    "familyroom": "living room", "lounge": "living room",
}  # fmt: skip
_ROOM = r"(?:(?:living|sitting|family|dining|bed|bath|wash|rest) ?)?room|kitchen|lounge|office|hallway"
_ANY = re.compile(rf"\b({_ROOM}|(?<=in )here)s?\b")
#: "In the kitchen, put the mug in the sink" may be about the mug, the sink or both.
_FRONTED = re.compile(rf"(?:^|[.,:] |\b(?:and|then) )(?:in|inside) (?:the |our |my )?({_ROOM})s?\b")
_WHERE = re.compile(
    r"(?:(?:that|which) (?:is|are) )?(?:in|inside|from|of|out of) "
    rf"(?:the |an? |our |my |(?P<every>every|each|any|all|both) (?:of )?(?:the )?)?(?P<room>{_ROOM})s?"
)


@dataclass(eq=False)
class NamedRoom:
    """One naming of a room. It has no kind if it narrows nothing: "in every room", "a kitchen knife"."""

    kind: RoomKind | None


def room_in_phrase(text: str) -> NamedRoom | None:
    """For a phrase that says no more than where something is: "in the bedroom"."""
    if not (match := _WHERE.fullmatch(text)):
        return None
    kind = _kind(match["room"])
    return NamedRoom(kind) if kind or (match["every"] and match["room"] == "room") else None


def room_before_noun(text: str, *, in_its_name: bool, portable: bool) -> NamedRoom | None:
    """For "the bedroom lamp", and for nouns that have a room `in_its_name`, such as "kitchen table"."""
    if not (match := _ANY.match(text)):
        return None
    kind = None if in_its_name and portable else _kind(match[1])
    return NamedRoom(kind) if kind or in_its_name else None


def is_room(text: str) -> bool:
    return _ANY.fullmatch(text) is not None


def check_rooms(text: str, used: Iterable[NamedRoom], house: Collection[RoomKind]) -> None:
    """Refuse unless every room in the text was `used`, and is in the house."""
    named, used = _ANY.findall(text), list(dict.fromkeys(used))
    for kind in (room.kind for room in used):
        if kind and kind not in house:
            raise RefusalError(f"this house has no {kind}")
    if (fronted := _FRONTED.search(text)) or len(named) > len(used):
        kinds = [room.kind for room in used]
        loose = fronted[1] if fronted else next((w for w in named if _kind(w) not in kinds), named[-1])
        raise RefusalError(
            f'I cannot tell what "{loose}" applies to. Name a kitchen, living room, bedroom or bathroom '
            'with the thing that is in it, as in "the lamp in the bedroom" or "the kitchen counter"'
        )


def _kind(words: str) -> RoomKind | None:
    return _KINDS.get(words.replace(" ", ""))
