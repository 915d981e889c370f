"""Parsing the verbs that let go of something: pour, throw and drop."""

from crewplan.core.things import BASINS, DROPPED, THROWN, WET
from crewplan.planner.household.reader.cursor import Cursor
from crewplan.planner.household.reader.heads import bare_thing, starts_thing
from crewplan.planner.household.reader.phrases import thing
from crewplan.planner.household.reader.refusals import refusal
from crewplan.planner.household.reader.syntax import Clause, Noun


def liquid(cursor: Cursor, start: int) -> str:
    cursor.pass_over("liquid")
    if found := cursor.pick("liquids"):
        return found
    if (name := cursor.take_name()) and not name.kinds:
        raise refusal("liquid", cursor.since(start))
    raise cursor.fault(start=start)


def pour(cursor: Cursor, start: int) -> Clause:
    """To pour into a basin is to empty the vessel. Anything else is wetted, or filled if it can be."""
    vessel = Noun("it", "it") if cursor.take("it") else None
    if not vessel:
        cursor.take("some, the")
    poured = "" if vessel else liquid(cursor, start)
    vessel = vessel or _vessel(cursor, start)
    if not (cursor.take("(directly|straight|all|) (in|into|on|onto|over|down)") and starts_thing(cursor)):
        raise cursor.fault(start=start)
    before, target = cursor.at, bare_thing(cursor)
    if not cursor.sees("from"):
        cursor.back_to(before)
        target = thing(cursor)
    vessel = vessel or _vessel(cursor, start)
    if target.kind in (*BASINS, "Toilet"):
        if not vessel:
            raise refusal("basin", cursor.since(start))
        return Clause("make", [vessel], state="empty")
    if vessel:
        cursor.assume(f'Passed over "{vessel.text}" as what to pour from, since the robots choose that.')
    return Clause("make", [target], state=WET, liquid=poured)


def _vessel(cursor: Cursor, start: int) -> Noun | None:
    before = cursor.at
    if not (cursor.take("from, out of, using, with") and starts_thing(cursor)):
        cursor.back_to(before)
        return None
    vessel = bare_thing(cursor)
    if not (vessel.is_pronoun or cursor.lexicon.able(vessel.name.kinds, "fill")):
        raise refusal("means", cursor.since(start))
    return vessel


def letting_go(cursor: Cursor, verb: str, nouns: list[Noun]) -> Clause | None:
    """Parse the end of "throw the vase" or "drop it on the floor". With any other place, it is a put."""
    start = cursor.at
    cursor.take("(on|onto|to) the (floor|ground)")
    if verb == "throw" and cursor.take("hard, with force, across the room"):
        cursor.assume(f'Passed over "{cursor.since(start)}", since the robots throw in one manner only.')
    if cursor.ends_clause and not any(noun.near or noun.means_all for noun in nouns):
        return Clause("make", nouns, state=THROWN if verb == "throw" else DROPPED)
    cursor.back_to(start)
    return None
