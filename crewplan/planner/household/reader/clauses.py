"""Parsing one order: a verb and what it acts on, or a goal such as "the keys belong in the safe"."""

from crewplan.core.things import CONTAINERS, PERSON
from crewplan.planner.household.reader.cursor import Cursor
from crewplan.planner.household.reader.heads import IN_OR_ON, bare_thing, starts_thing
from crewplan.planner.household.reader.phrases import place, source, things
from crewplan.planner.household.reader.places import AWAY, TOWARDS, destination
from crewplan.planner.household.reader.refusals import refusal
from crewplan.planner.household.reader.spills import letting_go, liquid, pour
from crewplan.planner.household.reader.syntax import Clause, Noun
from crewplan.planner.household.reader.words import Name

#: Verbs that name their means: the state that each brings about, and the appliance.
_BY_MEANS = {"microwave": ("hot", "Microwave"), "toast": ("cooked", "Toaster")}
_PLACE_OF = {"discard": "GarbageCan", "refrigerate": "Fridge"}
_PARTICLES = {
    "sliced": "up, (up|) (in|into) (slices|pieces)",
    "hot": "up",
    "cold": "down",
    "filled": "up",
    "empty": "out",
    "open": "up",
}
_LAMPS = ("DeskLamp", "FloorLamp")
_LONGEST_WAIT = 3600


def order(cursor: Cursor, gerund: bool = False) -> list[Clause]:
    """Parse one order, which may stand for several clauses."""
    start = cursor.at
    if not gerund and cursor.take("go (and|)") and not cursor.sees_verb():
        cursor.back_to(start)
    verb = cursor.pick("verbs", gerund)
    if verb == "dirty" and not cursor.sees("the, a, an, it, them"):  # "dirty plates go in the sink"
        cursor.back_to(start)
        verb = ""
    if not verb and (gerund or not starts_thing(cursor)):
        raise cursor.fault("statement")
    clauses = _after_verb(cursor, verb, start) if verb else _goal(cursor, start)
    for clause in clauses:
        clause.text = cursor.since(start)
    # "the mug in the sink and the pan on the stove"
    while verb in ("put", "drop", "filled") and _is_gapped(cursor):
        start = cursor.at
        clauses += _after_verb(cursor, verb, start)
        clauses[-1].text = cursor.since(start)
    return clauses


def named(cursor: Cursor, text: str, *kinds: str, determiner: str = "the") -> Noun:
    """Make the noun that a verb implies."""
    known = tuple(kind for kind in kinds if kind in cursor.lexicon.kinds)
    return Noun(text, name=Name(known), determiner=determiner)


def _is_gapped(cursor: Cursor) -> bool:
    start = cursor.at
    if (cursor.take_comma() | bool(cursor.take("and"))) and starts_thing(cursor):
        after = cursor.at
        things(cursor, placed=False)
        if cursor.sees(f"{IN_OR_ON}, {TOWARDS}, with, away"):
            cursor.back_to(after)
            return True
    cursor.back_to(start)
    return False


def _after_verb(cursor: Cursor, verb: str, start: int) -> list[Clause]:
    cursor.pass_over("manner")
    match verb:
        case "put" | "put_away" | "gather" | "store" | "throw" | "clear" | "discard" | "refrigerate" | "rid":
            return [_put(cursor, verb, start)]
        case "drop":
            return [_put(cursor, verb, start)]
        case "hold" | "fetch":
            return [_take(cursor, verb, start)]
        case "bring":
            return [Clause("put", things(cursor), places=[named(cursor, "me", PERSON)])]
        case "visit":
            return [Clause("visit", things(cursor))]
        case "repeat":
            return [Clause("repeat", things(cursor))]
        case "ensure":
            return _ensure(cursor, start)
        case "examine":
            return _examine(cursor, start)
        case "pour":
            return [pour(cursor, start)]
        case "darken" | "make_coffee" | "make_toast":
            return _idiom(cursor, verb, start)
        case "other_means":
            raise refusal("means", cursor.rest(start))
    return _change(cursor, verb, start)


def _put(cursor: Cursor, verb: str, start: int) -> Clause:
    if verb == "clear":
        return _clear(cursor, things(cursor), start)
    if verb in ("put", "drop") and start and cursor.sees(f"{IN_OR_ON}, {TOWARDS}"):
        nouns = [Noun(cursor.since(start), "it")]  # "take a pen and put in the box"
    else:
        nouns = things(cursor, placed=verb in ("discard", "refrigerate", "rid"))
    if verb in ("throw", "drop") and (fall := letting_go(cursor, verb, nouns)):
        return fall
    if verb == "gather" and cursor.ends_clause:
        return Clause("fetch", nouns)
    if verb == "put_away" and cursor.sees("on"):  # it may say where they are, or where they go
        if nouns[1:] or nouns[0].role != "anything" or nouns[0].on or nouns[0].but:
            raise refusal("two_places", cursor.rest(start))
        nouns[0].on = place(cursor, "on (top of|)")
        if nouns[0].on is None:
            raise cursor.fault(start=start)
    if verb == "rid" and all(noun.role == "anything" for noun in nouns):
        cursor.assume(f'Took "{cursor.since(start)}" to mean putting things away.')
        return Clause("put", nouns)
    if verb == "rid" or (verb == "throw" and not cursor.sees("away from") and cursor.take("away, out")):
        verb = "discard"
    if verb in _PLACE_OF:
        if verb == "discard" and (where := place(cursor, "in, into")) and where.kind != "GarbageCan":
            raise refusal("two_places", cursor.since(start))
        for noun in nouns:  # "dispose of the egg in the bin"
            noun.on = (
                None
                if noun.on and noun.on.kind == _PLACE_OF[verb] and noun.on.preposition == "in"
                else noun.on
            )
        return Clause("put", nouns, places=[named(cursor, cursor.since(start), _PLACE_OF[verb])])
    if verb in ("store", "put_away") and not cursor.sees(f"{IN_OR_ON}, {TOWARDS}, {AWAY}, together"):
        if any(noun.near for noun in nouns):
            raise refusal("relation", cursor.since(start))
        return Clause("put", nouns)
    places = destination(cursor, nouns, start)
    if verb == "throw" and not (places and places[0].kind != "Floor"):
        raise refusal("means", cursor.since(start))
    return Clause("put", nouns, places=places)


def _clear(cursor: Cursor, nouns: list[Noun], start: int) -> Clause:
    """Parse "clear the table" or "clear the books off the table"."""
    for index, noun in enumerate(nouns):
        if not noun.on and (noun.role != "thing" or cursor.lexicon.is_portable(noun.name.kinds)):
            raise refusal("which_things", cursor.since(start))
        if noun.role == "thing" and not cursor.lexicon.is_portable(noun.name.kinds):
            nouns[index] = Noun(f"everything on {noun.text}", "anything", on=noun)
    cursor.take("off, out, up")
    return Clause("put", nouns, places=destination(cursor, nouns, start) if cursor.sees(TOWARDS) else [])


def _take(cursor: Cursor, verb: str, start: int) -> Clause:
    nouns = things(cursor)
    lifted = not cursor.sees("out (of|from)") and cursor.take("up, out")
    if lifted and (where := source(cursor)):
        for noun in nouns:
            noun.on = noun.on or where
    if cursor.take("to me"):
        return Clause("put", nouns, places=[named(cursor, "me", PERSON)])
    if cursor.sees(f"{TOWARDS}, back to"):
        return Clause("put", nouns, places=destination(cursor, nouns, start))
    return Clause("hold" if verb == "hold" else "fetch", nouns)


def _change(cursor: Cursor, verb: str, start: int) -> list[Clause]:
    """Parse what follows a verb such as "slice" or "turn"."""
    nouns = things(cursor)
    if verb == "empty" and all(noun.kind in CONTAINERS - {"Box"} for noun in nouns):
        return [_clear(cursor, nouns, start)]
    state, means = _BY_MEANS.get(verb, (verb, ""))
    if verb in ("switch", "closed"):
        state = (
            cursor.take("on, off, back (on|off)" if verb == "switch" else "off").removeprefix("back ") or verb
        )
    if state == "switch":
        raise cursor.fault("on_or_off", start)
    cursor.take(_PARTICLES.get(state, ""))
    clause = Clause("make", nouns, state=state, means=means)
    if state == "filled" and cursor.take("with (some|)"):
        clause.liquid = liquid(cursor, start)
    if state == "sliced":
        cursor.pass_over("blade")
    if state in ("on", "open"):
        clause.seconds = _duration(cursor)
    return [*_read_means(cursor, clause, start), clause]


def _duration(cursor: Cursor) -> int | None:
    start = cursor.at
    if cursor.take("for"):
        number = cursor.take(cursor.word) if cursor.word.isdecimal() else cursor.pick("numbers")
        if number and (unit := cursor.pick("seconds")):
            if not 0 < int(number) * int(unit) <= _LONGEST_WAIT:
                raise refusal("duration", cursor.since(start), most=_LONGEST_WAIT)
            return int(number) * int(unit)
    cursor.back_to(start)
    return None


def _read_means(cursor: Cursor, clause: Clause, start: int) -> list[Clause]:
    """Tell "heat the mug in the microwave" from "heat the mug on the table". Return what must come first."""
    where = clause.things[-1].on
    if where is None or clause.state in ("open", "closed", "on", "off", "empty"):
        return []
    if clause.state == "clean" and where.preposition.startswith("off"):  # "clean the dishes off the table"
        raise refusal("unread", cursor.since(start))
    is_tool = where.kind in ("CoffeeMachine", "Fridge", "Microwave", "SinkBasin", "StoveBurner", "Toaster")
    is_tool |= where.is_pronoun or cursor.lexicon.is_carrier(where.name.kinds)
    if where.preposition.startswith(("from", "out", "off")) or not is_tool:
        return []
    for noun in clause.things:
        noun.on = None if noun.on is where else noun.on
    single = not any(noun.means_all for noun in clause.things)
    if single and (clause.state, where.kind) == ("clean", "SinkBasin"):
        first, clause.things = (
            clause.things,
            [Noun(cursor.since(start), "them" if clause.things[1:] else "it")],
        )
        return [Clause("put", first, places=[where])]
    if not single or where.is_narrowed or where.is_pronoun or clause.means not in ("", where.kind):
        raise refusal("means", cursor.since(start))
    clause.means = where.kind
    return []


def _examine(cursor: Cursor, start: int) -> list[Clause]:
    """To examine a thing by a lamp is to hold it with the lamp on."""
    noun = bare_thing(cursor)
    noun.on = source(cursor)
    if cursor.take("(by|in|under|with) the light (of|from), by, under, with, using, in") and starts_thing(
        cursor
    ):
        lamp = bare_thing(cursor)
        cursor.take("(turned|) on")
        if lamps := [kind for kind in lamp.name.kinds if kind in _LAMPS]:
            lamp.name = Name(tuple(lamps), lamp.name.also)
            return [Clause("make", [lamp], state="on"), Clause("hold", [noun])]
    raise refusal("question", cursor.rest(start))


def _idiom(cursor: Cursor, verb: str, start: int) -> list[Clause]:
    text = cursor.since(start)
    if verb == "darken":
        if cursor.house:
            raise refusal("room", text)
        return [
            Clause("make", [named(cursor, text, "LightSwitch", *_LAMPS[::-1], determiner="all")], state="off")
        ]
    if not cursor.refers_back_later:  # a dish has several parts, so "it" could not stand for one
        return [Clause("prepare", [Noun(verb.removeprefix("make_"))])]
    if verb == "make_toast":
        return [Clause("make", [named(cursor, text, "Bread")], state="cooked", means="Toaster")]
    mug = named(cursor, text, "Mug", determiner="a")
    return [Clause("make", [mug], state="filled", liquid="coffee")]


def _ensure(cursor: Cursor, start: int) -> list[Clause]:
    nouns = things(cursor)
    if not cursor.take("(is|are) (all|both|)"):
        raise cursor.fault(start=start)
    return [_outcome(cursor, nouns, start)]


def _goal(cursor: Cursor, start: int) -> list[Clause]:
    """Parse a statement that can only be an order. "The egg should be in the fridge" may be a hint."""
    nouns = things(cursor)
    if cursor.take("belong, belongs, go, goes, (need|needs|have|has) to go, (should|must) go"):
        if cursor.sees(IN_OR_ON) or cursor.sees("into, onto"):
            return [Clause("put", nouns, places=destination(cursor, nouns, start))]
    elif cursor.take("(need|needs) to be"):
        return [_outcome(cursor, nouns, start)]
    raise refusal("statement", cursor.rest(start))


def _outcome(cursor: Cursor, nouns: list[Noun], start: int) -> Clause:
    """Parse the state or the place that things are to end in."""
    before = cursor.at
    cursor.take("turned, switched")
    if (state := cursor.pick("states") or cursor.take("on, off")) and not starts_thing(cursor):
        return Clause("make", nouns, state=state)
    cursor.back_to(before)
    cursor.take("put, moved, placed")
    return Clause("put", nouns, places=destination(cursor, nouns, start))
