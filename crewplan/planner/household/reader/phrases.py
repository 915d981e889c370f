"""Parsing lists of things, and what follows a noun to say which: "on the table", "with a watch in it"."""

from dataclasses import replace

from crewplan.core.things import CONTAINERS, OPPOSITE
from crewplan.planner.household.reader.cursor import Cursor
from crewplan.planner.household.reader.heads import IN_OR_ON, WITH_DRAWERS, bare_thing, room, starts_thing
from crewplan.planner.household.reader.refusals import refusal
from crewplan.planner.household.reader.syntax import Noun

_FROM = "from (inside|in|on|off|the top of|on top of|), off (of|), out (of|from)"
_THAT_IS = "(that|which) (is|are)"
_NEAR = "by, near, next to, beside, (nearest|closest) (to|)"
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
        if cursor.take("the") and (cursor.take("room") or room(cursor, noun)):
            noun.which = "middle"
            return True
    elif cursor.take("in (every|each) room, in the (whole|) house"):
        noun.determiner = "all"
        return True
    elif not cursor.house and cursor.take("in (the|this) room, in here"):
        return True
    elif not noun.room and cursor.take("(in|from) the") and room(cursor, noun):
        if not (cursor.take_name() or cursor.sees("'s")):  # "in the kitchen sink" is no room
            return True
        noun.room, noun.unchecked_room = None, ""
    cursor.back_to(start)
    return False


def _part_of(cursor: Cursor, noun: Noun) -> Noun | None:
    """Parse "of the desk" after "the drawer", which is then the one nearest to it."""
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
