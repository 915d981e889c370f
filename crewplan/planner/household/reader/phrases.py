"""Parsing noun phrases: "all the dirty mugs on the table", "a bowl with a watch in it"."""

from dataclasses import replace
from typing import cast

from crewplan.core.things import CONTAINERS, OPPOSITE, PIECES_OF, RoomKind
from crewplan.planner.household.reader.cursor import Cursor
from crewplan.planner.household.reader.refusals import refusal
from crewplan.planner.household.reader.syntax import Noun
from crewplan.planner.household.reader.words import Name, load, table

MOST_OF_ONE_THING = 50

IN_OR_ON = "in, inside (of|), within, on, upon, atop, on (the|) top of"
_FROM = "from (inside|in|on|off|the top of|on top of|), off (of|), out (of|from)"
_THAT_IS = "(that|which) (is|are)"
_NEAR = "by, near, next to, beside, (nearest|closest) (to|)"
_ANYTHING = "(every|any) thing, everything, anything, whatever (is|), things, items, objects, stuff"
WITH_DRAWERS = ("CoffeeTable", "Desk", "DiningTable", "Dresser", "SideTable", "TVStand")
_PIECE = "slice, slices, piece, pieces, wedge, wedges"
#: Robots can put things only inside these.
_NO_TOP = CONTAINERS | {"BathtubBasin", "Bowl", "Cup", "GarbageCan", "Mug", "Pot", "SinkBasin", "Toaster"}


def things(cursor: Cursor, *, placed: bool = True, joiner: str = "and") -> list[Noun]:
    """Parse a list of things. With `placed`, "on the table" says where they are, and not where they go."""
    found = [thing(cursor, placed=placed)]
    end, complete = cursor.at, 1
    while True:
        comma, joined = cursor.take_comma(), cursor.take(joiner)
        if not ((comma or joined) and starts_thing(cursor)):
            break
        found.append(_continuing(found[-1], thing(cursor, placed=placed)))
        if joined:
            end, complete = cursor.at, len(found)
    cursor.back_to(end)  # commas alone make no list: what follows one may be a correction
    *others, last = found[:complete]
    for noun in others:
        if not (noun.is_pronoun or noun.on or noun.room):
            noun.on, noun.room, noun.unchecked_room = last.on, last.room, last.unchecked_room
    if others and last.but:
        raise refusal("exception", last.text)
    return [*others, last]


def thing(cursor: Cursor, *, placed: bool = False) -> Noun:
    """Parse one noun phrase, with all that says which one is meant."""
    start = cursor.at
    noun = bare_thing(cursor)
    while not noun.is_pronoun and not noun.but and _narrow(cursor, noun, placed):
        pass
    noun.text = cursor.since(start)
    if noun.room and noun.kind == "Floor":
        raise refusal("room", noun.text)
    return noun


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


def place(cursor: Cursor, prepositions: str) -> Noun | None:
    """Parse a place with one of the prepositions, if one lies ahead."""
    start = cursor.at
    preposition = cursor.take(prepositions)
    if not (preposition and starts_thing(cursor)):
        cursor.back_to(start)
        return None
    noun = thing(cursor)
    noun.preposition = preposition
    check_top(noun.name.kinds, noun, cursor.since(start))
    return noun


def check_top(kinds: tuple[str, ...], noun: Noun, text: str) -> None:
    """Refuse "on the fridge", which would become "in the fridge"."""
    on_top = noun.preposition.startswith(("on", "upon", "atop", "off", "from o")) or "top" in noun.preposition
    if on_top and _NO_TOP & {*kinds[:1]}:
        raise refusal("on_top", text)


def source(cursor: Cursor) -> Noun | None:
    return place(cursor, _FROM)


def _continuing(earlier: Noun, noun: Noun) -> Noun:
    """In "all the dirty cups and mugs", the first words hold for the mugs too."""
    if noun.determiner or noun.number or noun.role != "thing":
        return noun
    if earlier.number or earlier.which or earlier.looks:
        raise refusal("unread", f"{earlier.text} and {noun.text}")
    return replace(
        noun,
        determiner=earlier.determiner,
        states=noun.states or earlier.states,
        room=noun.room or earlier.room,
    )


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
    elif _room(cursor, noun):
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
        _room(cursor, noun)
        cursor.at = end
    if name.kinds[:1] and name.kinds[0] in WITH_DRAWERS and not (name.plural or noun.looks):
        whole, text = name, cursor.since(first)
        if cursor.sees("drawer, drawers, shelf, shelves"):  # "the desk drawer"
            name = cursor.take_name() or name
            noun.near = Noun(text, name=whole, determiner="the", preposition="of")
    noun.name, noun.which = name, "middle" if name.section == "central" else noun.which
    return True


def _room(cursor: Cursor, noun: Noun) -> bool:
    start = cursor.at
    room = cursor.pick("rooms")
    if room and cursor.house:
        if room not in cursor.house:
            raise refusal("no_room", cursor.since(start))
        noun.room = cast(RoomKind, room)
    elif room:
        noun.unchecked_room = room
        cursor.assume(f'Took "{cursor.since(start)}" to be the one room that there is.')
    return bool(room)


def _narrow(cursor: Cursor, noun: Noun, placed: bool) -> bool:
    """Parse one phrase that follows a noun and says which is meant."""
    start = cursor.at
    relative = cursor.take(_THAT_IS)
    if _in_room(cursor, noun):
        return True
    if not noun.on and (where := source(cursor) or (place(cursor, IN_OR_ON) if placed or relative else None)):
        noun.on = where
    elif not noun.near and (where := place(cursor, _NEAR) or _part_of(cursor, noun)):
        noun.near = where
    elif relative and (state := cursor.pick("states")) and state in OPPOSITE:
        noun.states.append(state)
        noun.determiner = noun.determiner if noun.means_all else "the"
    else:
        cursor.back_to(start)
        return _contents(cursor, noun) or _exceptions(cursor, noun)
    return True


def _in_room(cursor: Cursor, noun: Noun) -> bool:
    start = cursor.at
    if cursor.take("in the (middle|center|centre) of") and not noun.which:
        if cursor.take("the") and (cursor.take("room") or _room(cursor, noun)):
            noun.which = "middle"
            return True
    elif cursor.take("in (every|each) room, in the (whole|) house"):
        noun.determiner = "all"
        return True
    elif not cursor.house and cursor.take("in (the|this) room, in here"):
        return True
    elif not noun.room and cursor.take("(in|from) the") and _room(cursor, noun):
        if not (cursor.take_name() or cursor.sees("'s")):  # "in the kitchen sink" is no room
            return True
        noun.room, noun.unchecked_room = None, ""
    cursor.back_to(start)
    return False


def _part_of(cursor: Cursor, noun: Noun) -> Noun | None:
    """ "The drawer of the desk" is the one nearest to it."""
    start = cursor.at
    whole = place(cursor, "of") if noun.kind in ("Drawer", "Shelf", "StoveKnob") else None
    if whole and whole.kind not in (*WITH_DRAWERS, "StoveBurner"):
        raise refusal("unread", cursor.since(start))
    return whole


def _contents(cursor: Cursor, noun: Noun) -> bool:
    start = cursor.at
    fillable = cursor.lexicon.able(noun.name.kinds, "fill")
    if fillable and noun.is_indefinite and not noun.liquid and cursor.take("(full|) of, (filled|) with"):
        noun.liquid = cursor.pick("liquids")
        if noun.liquid:
            cursor.take("in it, inside")
            return True
        cursor.back_to(start)
    if noun.contents or not cursor.lexicon.is_carrier(noun.name.kinds):
        return False
    word = cursor.take("with, containing, holding, that (has|contains)")
    if word and starts_thing(cursor):
        noun.contents = [bare_thing(cursor)]
        inside = cursor.take("(in|on|inside|inside of) (it|them)")
        if not inside and cursor.take("inside") and starts_thing(cursor):
            cursor.back_to(cursor.at - 1)
        # "The plate with the mug" may mean both of them.
        if inside or word != "with" or noun.is_indefinite:
            return True
        noun.contents = []
    cursor.back_to(start)
    return False


def _exceptions(cursor: Cursor, noun: Noun) -> bool:
    start = cursor.at
    if noun.means_all and cursor.take("except (for|), but, apart from, other than") and starts_thing(cursor):
        noun.but = things(cursor, placed=False)
        if not cursor.sees("stay, stays"):
            return True
        noun.but = []
    cursor.back_to(start)
    return False
