"""How far a room's true state meets a goal."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from crewplan.core.goals import Clause, Clear, Make, Put
from crewplan.core.things import OPPOSITE, PIECES_OF, State, Thing, ability_for, supports
from crewplan.envs.household.setup import find

Things = Mapping[str, Thing]


@dataclass(frozen=True)
class Part:
    """One object and its place or state."""

    #: The object's id, or its type while it does not exist.
    subject: str
    holds: bool
    acted_on: bool


def goal_parts(
    goal: Sequence[Clause], start: Things, end: Things, acted_on: Collection[str] = ()
) -> list[Part]:
    """Where a count leaves a choice of objects, those that have come furthest are taken."""
    touched = {_origin(end[target]) for target in acted_on}.union(acted_on)
    parts: list[Part] = []
    for clause in goal:
        if isinstance(clause, Clear):
            left = lying_on(clause.clear, end)
            lain = sorted(lying_on(clause.clear, start) | left)
            parts += [Part(subject, subject not in left, subject in touched) for subject in lain]
        else:
            options = [_counted(clause, test, end, touched) for test in _tests(clause, end)]
            parts += max(options, key=lambda option: sum(part.holds for part in option))
    return parts


def count_disturbed(goal: Sequence[Clause], may_change: Sequence[str], start: Things, end: Things) -> int:
    """Objects that end in another place or state, though neither the goal nor `may_change` covers them."""
    names, covered = list(may_change), set[str]()
    for clause in goal:
        if isinstance(clause, Clear):
            names.append(clause.clear)
            covered |= lying_on(clause.clear, start)
        else:
            names += [*clause.put, *clause.places] if isinstance(clause, Put) else clause.make
    covered |= {_origin(thing) for thing in find_all(names, end)}
    covered |= {thing.id for thing in start.values() if thing.controls in covered}
    # A lit burner is its knob's doing, and a running basin its tap's.
    covered |= {thing.controls for thing in start.values() if thing.controls}
    return sum(
        (before.place, before.held_by, before.states) != (after.place, after.held_by, after.states)
        for before, after in ((thing, end[thing.id]) for thing in start.values())
        if before.id not in covered and before.cut_from not in covered
    )


def find_all(names: Iterable[str], things: Things) -> list[Thing]:
    return [thing for name in names for thing in find(name, things.values())]


def lying_on(name: str, things: Things) -> set[str]:
    """The ids of what could be picked up from a surface. Pieces go by their whole's id."""
    surfaces = {thing.id for thing in find(name, things.values())}
    return {
        _origin(thing)
        for thing in things.values()
        if "pickup" in thing.abilities and _is_in(thing, surfaces, things)
    }


def subjects(name: str, clause: Put | Make, things: Things) -> list[Thing]:
    """What `name` stands for in a clause: "open every cabinet" does not mean those with no door."""
    return [thing for thing in find(name, things.values()) if _is_able(thing, clause, things)]


def meant(name: str, clause: Put | Make, things: Things) -> list[Thing]:
    """The subjects, and under a `put` of all what cannot be lifted too, though no team can move that."""
    every = isinstance(clause, Put) and clause.count == "all"
    return find(name, things.values()) if every else subjects(name, clause, things)


def wholes_of(name: str, things: Things) -> list[Thing]:
    """What slicing would turn into pieces of the type `name`."""
    return [thing for thing in things.values() if PIECES_OF.get(thing.kind, "").casefold() == name.casefold()]


def _is_able(thing: Thing, clause: Put | Make, things: Things) -> bool:
    if isinstance(clause, Put):
        return "pickup" in thing.abilities or thing.cut_up
    if ability_for(clause.state) in thing.abilities or clause.state in thing.states:
        return True
    if clause.state in ("on", "off"):
        return any(switch.controls == thing.id for switch in things.values())
    return clause.state == "cooked" and thing.kind in ("Bread", "Egg")  # Their pieces cook.


def _tests(clause: Put | Make, things: Things) -> list[Callable[[Thing], bool]]:
    """Each way in which the clause could be met, as a test of one thing."""
    if isinstance(clause, Make):
        return [lambda thing: _has_state(thing, clause.state)]

    def within(places: set[str]) -> Callable[[Thing], bool]:
        return lambda thing: _is_in(thing, places, things)

    places = [place.id for place in find_all(clause.places, things)]
    return [within({place}) for place in places] if clause.together else [within(set(places))]


def _counted(
    clause: Put | Make, test: Callable[[Thing], bool], things: Things, touched: set[str]
) -> list[Part]:
    def holds(thing: Thing) -> bool:
        if not thing.cut_up or (isinstance(clause, Make) and clause.state in ("sliced", "broken")):
            return test(thing)
        pieces = (test(piece) for piece in things.values() if piece.cut_from == thing.id)
        return all(pieces) if clause.count == "all" else any(pieces)

    parts: list[Part] = []
    for name in clause.put if isinstance(clause, Put) else clause.make:
        found = [Part(each.id, holds(each), each.id in touched) for each in meant(name, clause, things)]
        found.sort(key=lambda part: (part.holds, part.acted_on), reverse=True)
        wanted = (len(found) or len(wholes_of(name, things))) if clause.count == "all" else clause.count
        parts += found[:wanted] + [Part(name, holds=False, acted_on=False)] * (wanted - len(found))
    return parts


def _has_state(thing: Thing, state: State) -> bool:
    return OPPOSITE[state] not in thing.states if state == "off" else state in thing.states


def _is_in(thing: Thing, places: Collection[str], things: Things) -> bool:
    return any(support.id in places for support in supports(thing, things))


def _origin(thing: Thing) -> str:
    return thing.cut_from or thing.id
