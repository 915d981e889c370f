"""Parsing bans and exceptions. Only those that cover whole types of thing can be stated exactly."""

from crewplan.planner.household.reader.clauses import named
from crewplan.planner.household.reader.cursor import Cursor
from crewplan.planner.household.reader.heads import IN_OR_ON, room, starts_thing
from crewplan.planner.household.reader.phrases import place, things
from crewplan.planner.household.reader.refusals import refusal
from crewplan.planner.household.reader.syntax import Noun, Prohibition

_DO_NOT = """do not (ever|), never, (be careful|take care|make sure|be sure) not to,
    make sure you do not, you must not"""
_KEEP_OUT = "(stay|keep) out of, (do not|never) (enter|go into|go in), without (entering|going into)"
_AND_OR = "and, or, nor"
_ALONE = "alone, untouched, as (it is|they are), be"
_IN_PLACE = "where (it is|they are), in place"
#: What must not be done to a thing that is to be kept in a state.
_UNDOES = {"closed": "open", "shut": "open", "open": "close", "on": "switch_off", "off": "switch_on"}


def ban(cursor: Cursor) -> list[Prohibition]:
    """Parse a ban or an exception, if one lies ahead."""
    start = cursor.at
    found = _keep_out(cursor) or _do_not(cursor, start) or _leave(cursor) or _stays(cursor) or _except(cursor)
    for each in found:
        each.text = cursor.since(start)
        if any(noun.is_narrowed for noun in (*each.things, *each.places)):
            raise refusal("exception" if each.do == "except" else "ban", each.text)
    # "Don't open the fridge and slice the bread" may forbid both.
    if found and cursor.since(start).casefold().startswith(("do", "never")) and cursor.sees("and"):
        end = cursor.at
        cursor.take("and")
        if not cursor.sees(f"{_DO_NOT}, leave, keep"):
            raise refusal("ban", cursor.rest(start))
        cursor.back_to(end)
    return found


def _keep_out(cursor: Cursor) -> list[Prohibition]:
    start, where = cursor.at, Noun()
    opens = cursor.house and cursor.take(_KEEP_OUT) and cursor.take("the")
    if opens and room(cursor, where) and cursor.ends_clause:
        return [Prohibition("enter", [], room=where.room or "")]
    cursor.back_to(start)
    return []


def _do_not(cursor: Cursor, start: int) -> list[Prohibition]:
    gerund = bool(cursor.take("without, avoid"))
    if not (gerund or cursor.take(_DO_NOT)):
        return []
    verb = cursor.pick("banned", gerund)
    if not (verb and starts_thing(cursor)):
        raise refusal("ban", cursor.rest(start))
    nouns, places = things(cursor, placed=verb != "put", joiner=_AND_OR), []
    if verb == "switch":
        verb = f"switch_{cursor.take('on, off')}"
    elif verb == "put" and (where := place(cursor, f"{IN_OR_ON}, into, onto")):
        places = [where]
    elif verb == "throw" and cursor.take("away, out"):
        verb = "discard"
    if verb == "discard":
        verb, places = "put", [named(cursor, cursor.since(start), "GarbageCan")]
    goes_on = not (cursor.ends_clause or cursor.at_new_line or cursor.sees("please, though"))
    if verb in ("switch_", "throw") or (verb == "put" and not places) or goes_on:
        raise refusal("ban", cursor.rest(start))
    cursor.take("though")
    return [Prohibition(do, nouns, places=places) for do in verb.split()]


def _leave(cursor: Cursor) -> list[Prohibition]:
    start = cursor.at
    if not (cursor.take("leave, keep") and starts_thing(cursor)):
        cursor.back_to(start)
        return []
    nouns = things(cursor)
    if cursor.take(_ALONE):
        return [Prohibition("touch", nouns)]
    if cursor.take(_IN_PLACE):
        return [Prohibition("move", nouns)]
    if state := cursor.take(", ".join(_UNDOES)):
        return [Prohibition(_UNDOES[state], nouns)]
    raise refusal("ban", cursor.rest(start))


def _stays(cursor: Cursor) -> list[Prohibition]:
    start = cursor.at
    if starts_thing(cursor):
        nouns = things(cursor)
        if cursor.take("stay, stays, (must|should) stay"):
            if cursor.take(f"put, out, {_IN_PLACE}"):
                return [Prohibition("move", nouns)]
            if state := cursor.take(", ".join(_UNDOES)):
                return [Prohibition(_UNDOES[state], nouns)]
    cursor.back_to(start)
    return []


def _except(cursor: Cursor) -> list[Prohibition]:
    start = cursor.at
    if not cursor.take("except (for|), apart from, other than, not"):
        return []
    if not starts_thing(cursor):
        raise refusal("exception", cursor.rest(start))
    return [Prohibition("except", things(cursor, joiner=_AND_OR))]
