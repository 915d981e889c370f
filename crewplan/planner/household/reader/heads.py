"""Parsing a noun phrase as far as its noun: "all the dirty mugs", "two slices of bread"."""

from dataclasses import replace
from typing import cast

from crewplan.core.things import PIECES_OF, RoomKind
from crewplan.planner.household.reader.cursor import Cursor
from crewplan.planner.household.reader.refusals import refusal
from crewplan.planner.household.reader.syntax import Noun
from crewplan.planner.household.reader.words import Name, load, table

MOST_OF_ONE_THING = 50
IN_OR_ON = "in, inside (of|), within, on, upon, atop, on (the|) top of"
_ANYTHING = "(every|any) thing, everything, anything, whatever (is|), things, items, objects, stuff"
WITH_DRAWERS = ("CoffeeTable", "Desk", "DiningTable", "Dresser", "SideTable", "TVStand")
_PIECE = "slice, slices, piece, pieces, wedge, wedges"


def starts_thing(cursor: Cursor) -> bool:
    """Whether a noun phrase lies ahead. In "water the plant" and "switch off the lamp", none does."""
    start = cursor.at
    is_verb = cursor.pick("verbs") and (cursor.sees("on, off, up") or _head(cursor) is not None)
    cursor.back_to(start)
    found = not is_verb and _head(cursor) is not None
    cursor.back_to(start)
    return found


def bare_thing(cursor: Cursor) -> Noun:
    """Parse a noun phrase as far as its noun."""
    start = cursor.at
    noun = _head(cursor)
    if noun is None:
        raise cursor.fault("noun", start)
    noun.text = cursor.since(start)
    if noun.role == "thing" and not noun.name.kinds:
        raise refusal("absent", noun.text)
    if noun.number is not None and not 0 < noun.number <= MOST_OF_ONE_THING:
        raise refusal("number", noun.text, most=MOST_OF_ONE_THING)
    if noun.role == "anything" and (noun.room or noun.unchecked_room):  # "the kitchen things"
        raise refusal("which_things", noun.text)
    if (
        noun.determiner == "both" and not noun.name.plural and cursor.sees("and")
    ):  # "both the mug and the pan"
        noun.determiner, noun.number = "the", None
    if noun.name.plural and noun.determiner in ("a", "some") and not noun.number:
        raise refusal("number", noun.text, most=MOST_OF_ONE_THING)
    return noun


def _head(cursor: Cursor) -> Noun | None:
    if role := cursor.pick("pronouns"):
        return Noun(role="it" if role == "it" else "them")
    start = cursor.at
    noun = Noun(determiner=cursor.pick("determiners"))
    if noun.determiner in ("another", "other") and (cursor.take("one") or cursor.sees(IN_OR_ON)):
        return replace(noun, role="one")
    if noun.determiner == "both":
        noun.number = 2
    if noun.determiner == "whose" or (noun.determiner == "all" and cursor.pick("determiners") == "whose"):
        _look(cursor, noun, start)
    if cursor.word.isdecimal():
        noun.number = int(cursor.take(cursor.word))
    elif number := cursor.pick("numbers"):
        noun.number = int(number)
        noun.determiner = "" if cursor.take("of the") and not noun.determiner else noun.determiner
    while not _name(cursor, noun):
        if not _adjective(cursor, noun):
            return None
    return noun


def _adjective(cursor: Cursor, noun: Noun) -> bool:
    start = cursor.at
    if state := cursor.pick("states"):
        noun.states.append(state)
    elif not (noun.which or noun.looks) and (which := cursor.pick("which")):
        noun.which = which
    elif cursor.take(load("grammar")["passed_over"]["look"]):
        _look(cursor, noun, start)
    elif room(cursor, noun):
        cursor.take("'s")
    else:
        return False
    after = cursor.at
    if (cursor.take_comma() or cursor.take("and")) and (cursor.word,) not in table("states"):
        cursor.back_to(after)
    return True


def _look(cursor: Cursor, noun: Noun, start: int) -> None:
    noun.looks.append(cursor.since(start).casefold())
    cursor.assume(f'Passed over "{cursor.since(start)}", {load("grammar")["passed_over_because"]["look"]}.')


def _name(cursor: Cursor, noun: Noun) -> bool:
    start = cursor.at
    is_named = cursor.take_name() is not None
    cursor.back_to(start)
    if not is_named and cursor.take(_ANYTHING + ", thing, item, object" * (noun.determiner == "all")):
        noun.role = "anything"
        return True
    piece = cursor.take(_PIECE)
    if piece and not cursor.take("of (the|a|an|)"):
        noun.role, noun.name = "piece", Name(plural=piece.endswith("s"))
        return True
    measure = "" if piece else cursor.take(load("nouns")["measures"])
    first = cursor.at
    name = cursor.take_name()
    # "Glass" is a look in "the glass table", and "orange" in "the orange mug".
    is_look = cursor.at == first + 1 and (cursor.since(first).casefold(),) in table("passed_over")
    if name is None or (is_look and starts_thing(cursor) and not cursor.at_new_line):
        cursor.back_to(start)
        return False
    piece = piece or (cursor.take(_PIECE) if {*name.kinds} & PIECES_OF.keys() and not name.plural else "")
    if piece:
        pieces = tuple(PIECES_OF.get(kind, kind) for kind in name.kinds[:1])
        if not pieces or not {*pieces} <= {*PIECES_OF.values()}:
            raise refusal("unread", cursor.since(start))
        noun.role, name = "piece", Name(pieces, plural=piece.endswith("s"))
    elif measure:
        name = replace(name, plural=measure.split()[0].endswith("s"))
    elif cursor.house and not cursor.lexicon.is_portable(name.kinds):  # "the kitchen table"
        end, cursor.at = cursor.at, start
        room(cursor, noun)
        cursor.at = end
    if name.kinds[:1] and name.kinds[0] in WITH_DRAWERS and not (name.plural or noun.looks):
        whole, text = name, cursor.since(first)
        if cursor.sees("drawer, drawers, shelf, shelves"):  # "the desk drawer"
            name = cursor.take_name() or name
            noun.near = Noun(text, name=whole, determiner="the", preposition="of")
    noun.name, noun.which = name, "middle" if name.section == "central" else noun.which
    return True


def room(cursor: Cursor, noun: Noun) -> bool:
    """Parse the name of a room, if one lies ahead, as where the noun is."""
    start = cursor.at
    kind = cursor.pick("rooms")
    if kind and cursor.house:
        if kind not in cursor.house:
            raise refusal("no_room", cursor.since(start))
        noun.room = cast(RoomKind, kind)
    elif kind:
        noun.unchecked_room = kind
        cursor.assume(f'Took "{cursor.since(start)}" to be the one room that there is.')
    return bool(kind)
