"""A memory's facts in words, for people."""

from collections.abc import Mapping, Sequence

from crewplan.core.facts import DeadEnd, Entry, LookedIn, ObjectAt, Visit
from crewplan.core.text import counted

_WHY = {
    "no_room": "it had no room",
    "hazard": "a hazard rule refused it",
    "unreachable": "no robot could get there",
    "kept_failing": "it kept failing",
}
_ORDER = (Visit, DeadEnd, ObjectAt, LookedIn)


def rows(entries: Sequence[Entry]) -> list[list[str]]:
    """Each fact and its origins: the visits, the dead ends, where things are, and the containers searched."""
    kinds = {entry.fact.thing: entry.fact.kind for entry in entries if not isinstance(entry.fact, Visit)}
    ordered = sorted(entries, key=lambda e: (_ORDER.index(type(e.fact)), getattr(e.fact, "kind", "")))
    return [[_in_words(entry, kinds), ", ".join(entry.origins)] for entry in ordered]


def _in_words(entry: Entry, kinds: Mapping[str, str]) -> str:
    def name(thing: str) -> str:
        return f"{kinds.get(thing, 'thing')} #{thing[:4]}"

    match fact := entry.fact:
        case Visit():
            actions = f"{fact.worked} actions done, {fact.failed} failed"
            return f"visit {entry.visit}: {counted(fact.steps, 'step')}, {actions}"
        case DeadEnd():
            held = f" with {name(fact.held)}" if fact.held else ""
            return f"dead end: {fact.verb}({name(fact.thing)}){held}: {_WHY[fact.why]}"
        case ObjectAt():
            place = f"in/on {name(fact.place)}" if fact.place else f"near {fact.spot}"
            return f"{name(fact.thing)} {fact.fact} {place}"
        case LookedIn():
            return f"looked in {name(fact.thing)}"
