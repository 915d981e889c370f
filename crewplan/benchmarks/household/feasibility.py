"""Finding the goals that no team could meet, before any is tried."""

from collections.abc import Mapping, Sequence

from crewplan.benchmarks.household.progress import Things, find_all, subjects, wholes_of
from crewplan.core.briefing import Vocabulary
from crewplan.core.errors import InputError, UnknownNameError, as_listed
from crewplan.core.goals import Clause, Clear, Make, Put
from crewplan.core.things import HOLDERS, PIECES_OF, State, Thing, supports
from crewplan.envs.household.handling import cut
from crewplan.envs.household.setup import receptacles_in

_HEATERS = ("CoffeeMachine", "Microwave", "StoveBurner", "Toaster")
_APPLIANCES_FOR: Mapping[State, tuple[str, ...]] = {"cold": ("Fridge",), "hot": _HEATERS, "cooked": _HEATERS}


def check_name(name: str, things: Things, vocabulary: Vocabulary) -> None:
    """A name is any type, whether or not the room has one, or the id of one of its objects."""
    if not find_all([name], things):
        as_listed(*(("object id", name, things) if "|" in name else ("type", name, vocabulary.kinds)))


def check_clause(clause: Clause, things: Things, vocabulary: Vocabulary) -> None:
    if isinstance(clause, Clear):
        _receptacles([clause.clear], things, vocabulary)
        return
    if isinstance(clause, Make) and clause.state not in vocabulary.states:
        raise UnknownNameError("state", clause.state, vocabulary.states)
    things = _with_pieces(things, vocabulary)
    places = _receptacles(clause.places, things, vocabulary) if isinstance(clause, Put) else []
    for name in _names(clause):
        check_name(name, things, vocabulary)
        able = subjects(name, clause, things)
        if not able and find_all([name], things):
            raise InputError(f"{name} cannot be {'picked up' if isinstance(clause, Put) else clause.state}")
        if clause.count != "all" and len(able) < clause.count:
            raise InputError(f"the goal needs {clause.count} {name}, and the room has {len(able) or 'none'}")
        if able and isinstance(clause, Put) and not any(_takes(p, t) for p in places for t in able):
            raise InputError(f"{' or '.join(clause.places)} cannot hold {name}")
    needed = _APPLIANCES_FOR.get(clause.state, ()) if isinstance(clause, Make) else ()
    if needed and not find_all(needed, things):
        raise InputError(f"the room has no {' or '.join(needed)} to do that with")


def check_pair(first: Clause, second: Clause, things: Things, vocabulary: Vocabulary) -> None:
    """Refuse two clauses that ask for the same objects to be in two states, or in two places."""
    if isinstance(first, Clear):
        first, second = second, first
    if isinstance(first, Clear):
        return
    if isinstance(second, Clear):
        if isinstance(first, Put) and _ids(first.places, things) <= _ids([second.clear], things):
            raise InputError(f"the goal both clears {second.clear} and puts things there")
        return
    if not _exclude_each_other(first, second, things, vocabulary):
        return
    for one, other in ((one, other) for one in _names(first) for other in _names(second)):
        pools = [{thing.id for thing in subjects(*each, things)} for each in ((one, first), (other, second))]
        counts = [first.count, second.count]
        wanted = sum(
            len(pool) if count == "all" else count for pool, count in zip(pools, counts, strict=True)
        )
        if all(pools) and wanted > len(pools[0] | pools[1]) and not _can_be_divided(pools[0], counts, things):
            raise InputError(f"two clauses of the goal ask for {one} in ways that cannot both hold")


def _exclude_each_other(
    first: Put | Make, second: Put | Make, things: Things, vocabulary: Vocabulary
) -> bool:
    if isinstance(first, Make) and isinstance(second, Make):
        return vocabulary.states[first.state] == second.state
    if isinstance(first, Put) and isinstance(second, Put):
        places = [find_all(clause.places, things) for clause in (first, second)]
        if any("pickup" in place.abilities for place in places[0] + places[1]):
            return False  # One place can be carried into the other.
        around = [{outer.id for p in each for outer in (p, *supports(p, things))} for each in places]
        return around[0].isdisjoint(around[1])
    return False


def _can_be_divided(pool: set[str], counts: Sequence[object], things: Things) -> bool:
    """One piece stands for its whole under a numeric count, so slices can be in two places."""
    return "all" not in counts and any(things[each].kind in PIECES_OF for each in pool)


def _receptacles(names: list[str], things: Things, vocabulary: Vocabulary) -> list[Thing]:
    for name in names:
        check_name(name, things, vocabulary)
    found = find_all(names, things)
    if not found:
        raise InputError(f"the room has no {' or '.join(names)}")
    if not (places := receptacles_in(found, things)):
        raise InputError(f"{' or '.join(names)} cannot hold things")
    return places


def _takes(place: Thing, thing: Thing) -> bool:
    taken = HOLDERS.get(place.kind)
    if taken is None or (
        place.kind == "StoveBurner" and "pickup" in thing.abilities
    ):  # In a pot, if need be.
        return place.id != thing.id
    return thing.kind in taken or PIECES_OF.get(thing.kind) in taken


def _with_pieces(things: Things, vocabulary: Vocabulary) -> Things:
    """The room, and the pieces that slicing could add to it."""
    wholes = [whole for kind in PIECES_OF.values() for whole in wholes_of(kind, things) if not whole.cut_up]
    return {piece.id: piece for whole in wholes for piece in cut(whole, vocabulary)} | dict(things)


def _names(clause: Put | Make) -> list[str]:
    return clause.put if isinstance(clause, Put) else clause.make


def _ids(names: list[str], things: Things) -> set[str]:
    return {thing.id for thing in find_all(names, things)}
