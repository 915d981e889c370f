"""What each robot did to which objects in one step."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from crewplan.core.briefing import Vocabulary
from crewplan.core.goals.bans import DEED_FOR_STATE, MOVE, POUR, PUT, THROW
from crewplan.core.goals.deeds import deed_of
from crewplan.core.steps import Outcome
from crewplan.core.things import Thing

Things = Mapping[str, Thing]


@dataclass(frozen=True, slots=True)
class Deed:
    """An action on objects that succeeded."""

    robot: str
    action: str
    #: The words by which a ban's `do` names it.
    words: tuple[str, ...]
    #: The id of what the action named or, for a put, of what took the load.
    target: str | None
    #: The ids of what it was done to: a load with all that it holds, a switch with what it works.
    objects: frozenset[str]
    #: For a put, all that the load came to be in or on, from the innermost.
    places: tuple[str, ...] = ()


def deeds_in(
    outcomes: Mapping[str, Outcome], before: Things, after: Things, vocabulary: Vocabulary
) -> Iterator[Deed]:
    """Robots act in turn within a step, so each deed is read with things where the one before left them."""
    place_of: dict[str, str | None] = {}
    for robot, outcome in outcomes.items():
        verb = vocabulary.verb(outcome.action.partition("(")[0]) if outcome.success else None
        if not (verb and (do := deed_of(verb))):
            continue
        if not place_of:
            place_of = {key: thing.place for key, thing in before.items()}
            holds = {thing.held_by: key for key, thing in before.items() if thing.held_by}
        target, words, places = outcome.target, [do], tuple[str, ...]()
        held = holds.get(robot)
        objects = set(filter(None, [target, target and after[target].controls]))
        if do == MOVE and target:
            objects, place_of[target] = _with_contents(target, place_of), None
        elif do == PUT and held:
            place = _landing(held, target, verb.ability is not None, after, place_of)
            objects, place_of[held] = _with_contents(held, place_of), place
            target, places = target and place, tuple(_outwards(place, place_of))
        elif verb.hand == "full" and held:
            objects |= {held} if after[held].held_by == robot else _with_contents(held, place_of)
        elif target and after[target].cut_up and do in ("slice", "break"):
            place_of |= {key: place_of[target] for key, thing in after.items() if thing.cut_from == target}
            words = ["slice", "break"] if "broken" in after[target].states else words  # An egg is cracked.
        deed = Deed(robot, outcome.action, tuple(words), target, frozenset(objects), places)
        yield deed
        if do in (THROW, POUR):
            yield from _side_effects(deed, before, after)
        if do == THROW and held:
            place_of[held] = _landing(held, None, False, after, place_of)
            load, floor = (
                frozenset(_with_contents(held, place_of)),
                tuple(_outwards(place_of[held], place_of)),
            )
            yield replace(deed, words=(PUT,), objects=load, places=floor)


def _side_effects(deed: Deed, before: Things, after: Things) -> Iterator[Deed]:
    """A throw or a pour also counts as what it breaks, fills or empties."""
    for key in sorted(deed.objects & before.keys()):
        gained = sorted((after[key].states - before[key].states) & DEED_FOR_STATE.keys())
        yield from (replace(deed, words=(DEED_FOR_STATE[each],), objects=frozenset({key})) for each in gained)


def _landing(
    load: str, target: str | None, is_place: bool, after: Things, place_of: Mapping[str, str | None]
) -> str | None:
    """Where a load was put. Another robot may have taken it from there in the same step."""
    if after[load].place:
        return after[load].place
    if target is None:
        return next((key for key, thing in after.items() if thing.kind == "Floor"), None)
    return target if is_place else place_of.get(target)


def _outwards(key: str | None, place_of: Mapping[str, str | None]) -> Iterator[str]:
    while key:
        yield key
        key = place_of.get(key)


def _with_contents(load: str, place_of: Mapping[str, str | None]) -> set[str]:
    found = latest = {load}
    while latest := {key for key, place in place_of.items() if place in latest} - found:
        found = found | latest
    return found
