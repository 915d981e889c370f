"""Parsing where things go, and telling that from where they are."""

from dataclasses import replace

from crewplan.core.things import CONTAINERS
from crewplan.planner.household.reader.cursor import Cursor
from crewplan.planner.household.reader.heads import IN_OR_ON, WITH_DRAWERS, bare_thing, room, starts_thing
from crewplan.planner.household.reader.phrases import place, thing
from crewplan.planner.household.reader.refusals import refusal
from crewplan.planner.household.reader.syntax import Noun
from crewplan.planner.household.reader.words import Name

TOWARDS = "to, into, onto, (in|on|over) to, to the (top|inside) of"
AWAY = """away, (back|) where (it belongs|they belong|it goes|they go),
    (in|to|into) (its|their) (proper|usual|right|appropriate|) (place|places|spot|spots|positions)"""

_ANY_PLACE = f"{TOWARDS}, {IN_OR_ON}"
_HOLLOW = CONTAINERS | {"BathtubBasin", "Bowl", "GarbageCan", "SinkBasin"}
#: A table can be told from others by which of these it stands next to.
_TABLE_BY = {"Bed": "SideTable", "Sofa": "SideTable", "ArmChair": "SideTable", "Television": "TVStand"}
_WITH_A_TOP = ("Fridge", "Microwave", "Safe")
_BESIDE = ("next to", "beside")
_WIDE = ("CounterTop", "Floor")


def destination(cursor: Cursor, things: list[Noun], start: int) -> list[Noun]:
    """Parse where the things go: a chain of places, or none for "away". The clause began at `start`."""
    cursor.pass_over("manner")
    if exact := _on_top(cursor) or _beside(cursor, things) or _room(cursor, things):
        return [exact]
    away = cursor.take(AWAY)
    together = cursor.take("together")
    cursor.take("down, back, over, up")
    before = cursor.at
    if things[-1].contents and cursor.take_comma() and not cursor.sees(_ANY_PLACE):
        cursor.back_to(before)
    first = place(cursor, _ANY_PLACE) or _there(cursor)
    if first is None:
        if away and not together and not cursor.sees(f"from, {_ANY_PLACE}"):
            return []
        if cursor.sees("from") or any(noun.near for noun in things):
            raise refusal("relation", cursor.since(start) if cursor.sees("and") else cursor.rest(start))
        if cursor.at_stop or cursor.sees("and, but, then"):
            raise refusal("nowhere", cursor.since(start))
        if cursor.take(_ANY_PLACE) and not cursor.sees("the (left|right), front"):
            bare_thing(cursor)  # it fails, and says why
        raise cursor.fault(start=start)
    if not away and first.preposition in ("in", "on") and cursor.take(AWAY):  # "everything on the sofa away"
        _take_from(cursor, things, first, start)
        return []
    if first.on and first.on.preposition.startswith(("from", "off", "out")):  # "to the bed from the desk"
        if not first.preposition.endswith("to"):
            raise refusal("two_places", cursor.since(start))
        _take_from(cursor, things, first.on, start)
        first.on = None
    second = place(cursor, _ANY_PLACE)
    chain = _two_places(cursor, things, first, second, start) if second else [first]
    _check_neighbours(cursor, things, chain[0], start)
    if together and chain[0].means_all:
        raise refusal("unread", cursor.since(start))
    return [_drawer_of(cursor, noun) for noun in chain]


def _on_top(cursor: Cursor) -> Noun | None:
    start = cursor.at
    if cursor.take("on (the|) top of") and starts_thing(cursor):
        noun = thing(cursor)
        if noun.kind in _WITH_A_TOP and cursor.ends_clause:
            return replace(noun, relation="on_top")
    cursor.back_to(start)
    return None


def _beside(cursor: Cursor, things: list[Noun]) -> Noun | None:
    """With no other place given, "next to the toaster" says where things go, and not which are meant."""
    start, last = cursor.at, things[-1]
    mark = place(cursor, ", ".join(_BESIDE)) if last.is_pronoun else last.near
    is_plain = mark and mark.preposition in _BESIDE and not (mark.near or mark.means_all or mark.is_pronoun)
    if mark and is_plain and _is_finished(cursor):
        last.near = None
        return replace(mark, relation="next_to")
    cursor.back_to(start)
    return None


def _room(cursor: Cursor, things: list[Noun]) -> Noun | None:
    """Parse "to the bedroom". A closing "in the bedroom" has been read as part of the last thing."""
    start, last, where = cursor.at, things[-1], Noun(relation="room")
    if cursor.house and cursor.take("(to|into|in) the") and room(cursor, where) and _is_finished(cursor):
        return where
    cursor.back_to(start)
    if not things[1:] and last.text.casefold().endswith(f" in the {last.room}") and _is_finished(cursor):
        where.room, last.room = last.room, None
        return where
    return None


def _is_finished(cursor: Cursor) -> bool:
    """Whether no destination can follow, as one does in "the mug by the sink, into the box"."""
    start = cursor.at
    cursor.take_comma()
    goes_on = cursor.sees(_ANY_PLACE)
    cursor.back_to(start)
    return cursor.ends_clause and not goes_on


def _there(cursor: Cursor) -> Noun | None:
    start = cursor.at
    if word := cursor.take("(in|on|) there"):
        return Noun(word, "it", preposition=word)
    if (word := cursor.take("in, inside")) and (cursor.pass_over("manner") or cursor.ends_clause):
        return Noun(word, "it", preposition=word)
    cursor.back_to(start)
    return None


def _two_places(cursor: Cursor, things: list[Noun], first: Noun, second: Noun, start: int) -> list[Noun]:
    """Settle "on the desk into the box", "in a bowl on the table" and "in a drawer in the desk"."""
    carrier, fitted = cursor.lexicon.is_carrier(first.name.kinds), first.kind in ("Drawer", "Shelf")
    onward = second.preposition.endswith("to")
    if carrier and first.is_indefinite:
        return [first, second]
    if not onward:
        if carrier and second.kind not in _HOLLOW and not first.on:
            first.on = second
            return [first]
        if fitted and second.kind in WITH_DRAWERS and not first.near:
            first.near = second
            return [first]
    whole = all(noun.role == "anything" for noun in things)
    off_a_surface = first.preposition == "on" and second.preposition == "in" and second.kind in _HOLLOW
    from_first = onward or whole or (off_a_surface and not (carrier or fitted))
    if not from_first or first.preposition.endswith("to"):
        raise refusal("two_places", cursor.since(start))
    _take_from(cursor, things, first, start)
    return [second]


def _take_from(cursor: Cursor, things: list[Noun], source: Noun, start: int) -> None:
    if any(noun.on or noun.but or noun.is_pronoun for noun in things):
        raise refusal("two_places", cursor.since(start))
    for noun in things:
        noun.on = source


def _check_neighbours(cursor: Cursor, things: list[Noun], where: Noun, start: int) -> None:
    """Refuse "next to" wherever it may say where to put a thing, and not which thing or place is meant."""
    landmarks = [noun.near for noun in things if noun.near]
    clear = not landmarks or where.kind in _HOLLOW or where.preposition.endswith("to")
    if where.near:
        landmarks.append(where.near)
        part = where.near.preposition not in ("by", "near", "next to", "beside")
        clear &= part or where.kind in _HOLLOW or (where.near.kind in _TABLE_BY and where.kind not in _WIDE)
    if not clear or any(mark.is_pronoun or cursor.lexicon.is_portable(mark.name.kinds) for mark in landmarks):
        raise refusal("relation", cursor.since(start))
    if where.near and where.near.kind in _TABLE_BY and {"DiningTable", "SideTable"} <= {*where.name.kinds}:
        kinds = tuple(dict.fromkeys((_TABLE_BY[where.near.kind], *where.name.kinds)))
        where.name = Name(kinds, where.name.also, plural=where.name.plural)


def _drawer_of(cursor: Cursor, noun: Noun) -> Noun:
    """Read "in the desk" as in one of its drawers."""
    if noun.kind not in ("Desk", "Dresser", "SideTable") or not noun.preposition.startswith("in"):
        return noun
    cursor.assume(f'Took "{noun.preposition} {noun.text}" to mean in the drawer nearest to it.')
    return Noun(noun.text, name=Name(("Drawer",), noun.name.kinds), determiner="a", near=noun)
