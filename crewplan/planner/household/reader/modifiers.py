"""The grammar of what comes before a noun: determiners and adjectives."""

import re
from typing import NamedTuple, cast

from crewplan.core.errors import RefusalError
from crewplan.core.things import Ability, State
from crewplan.planner.household.lexicon import usual_places
from crewplan.planner.household.plan import Which
from crewplan.planner.household.reader.cursor import Cursor, Mark
from crewplan.planner.household.reader.syntax import Mention
from crewplan.planner.household.reader.tokens import is_adverb, is_known

MOST_THINGS = 50

#: An unknown word before a noun is taken for its looks, unless it may deny something.
_LIKE_AN_ADJECTIVE = re.compile(r"(?!un|non)[a-z]{3,}")
_TREATMENTS = ("hot", "cold", "cooked", "clean", "sliced")
_OPENERS = (
    "articles",
    "definite",
    "every",
    "numbers",
    "other",
    "it",
    "them",
    "states",
    "which",
    "descriptions",
)


class _Before(NamedTuple):
    """How things stood before an adjective, in case it turns out to be the noun: "a glass"."""

    mark: Mark
    states: int
    which: Which | None
    described: bool


def starts_order(cursor: Cursor) -> bool:
    """Whether a verb starts here, given that "water", "light" and "slice" are nouns too."""
    mark = cursor.mark()
    noun = cursor.noun_length() or cursor.length("pieces")
    verb = cursor.verb()
    length = cursor.at - mark[0]
    if verb is None or verb.past or noun > length or cursor.peek() == "of":
        starts = False
    elif noun < length or cursor.peek(-1) == "place" or cursor.peek() == "up":
        starts = True
    else:
        switches = verb.action == "switch" and cursor.length("particles")
        object_follows = cursor.noun_length() or cursor.sees(*_OPENERS)
        starts = bool(switches or (object_follows and not cursor.sees("particles", "relations", "relative")))
    cursor.back(mark)
    return starts


def determiners(cursor: Cursor, found: Mention) -> None:
    cursor.word("only", "just", "either", "both" if cursor.peek(1) in ("the", "a") else "")
    among = False
    while True:
        if cursor.length("other") >= max(1, cursor.length("numbers")):
            found.another = found.new = bool(cursor.take("other"))
        elif cursor.length("descriptions") > 1 and cursor.names_thing(2):  # "a three drawer dresser"
            return
        elif cursor.peek().isdecimal() or cursor.length("numbers") >= max(1, cursor.length("articles")):
            number = _number(cursor)
            if not (isinstance(found.count, int) and among):  # "two of the three vases"
                found.count = "all" if found.count == "all" and number > 1 else number
        elif article := cursor.take("articles"):
            found.new, found.count = True, None if article == "some" else 1
        elif every := cursor.take("every"):
            found.count, found.new = "all", every == "any"
        elif cursor.peek() in ("whichever", "whatever") and cursor.names_thing(1) and cursor.peek(1) != "can":
            cursor.at += 1
        elif (
            cursor.peek() in ("last", "first", "remaining")
            and cursor.peek(1) in cursor.words.small["numbers"]
        ):
            cursor.at += 1
            cursor.pass_over(cursor.at - 1)
        elif not cursor.take("definite"):
            return
        if cursor.word("of"):
            among = True
            found.new |= found.count == 1  # "one of the mugs"


def _number(cursor: Cursor) -> int:
    digits = cursor.take("numbers")
    if digits is None:
        digits = cursor.peek()
        cursor.at += 1
    if len(digits) > 2 or not 1 <= int(digits) <= MOST_THINGS:
        raise RefusalError(f"a number of things must be from 1 to {MOST_THINGS}, not {digits[:20]}")
    return int(digits)


def adjectives(cursor: Cursor, found: Mention) -> None:
    """Take adjectives, leaving the last word of the phrase even if it could be one."""
    taken: list[_Before] = []
    is_thing = False
    while True:
        before = _Before(cursor.mark(), len(found.states), found.which, found.described)
        # "The glass and white plate" are two things, whereas "the red and white plate" is one.
        if taken and not is_thing:
            cursor.word(",")
            cursor.word("and", "then", "but")
        is_thing = cursor.names_thing()
        if cursor.noun_length() > 1 or not _adjective(cursor, found):
            cursor.back(before.mark)
            break
        taken.append(before)
    if len(taken) > 1 and not cursor.names_thing(-1) and cursor.names_thing(1):
        cursor.word(",")  # "a cold, wet, plate"
    while taken and not _at_head(cursor):
        before = taken.pop()
        cursor.back(before.mark)
        del found.states[before.states :]
        found.which, found.described = before.which, before.described


def _at_head(cursor: Cursor) -> bool:
    if cursor.peek(1) == "of" and (cursor.length("measures") or cursor.length("parts")):
        return True
    return not cursor.sees("particles", "afterthoughts") and bool(
        cursor.noun_length() or cursor.length("pieces")
    )


def _adjective(cursor: Cursor, found: Mention) -> bool:
    word = cursor.peek()
    if cursor.peek(1) == "of":
        return False
    if said := cursor.take("states"):
        found.states.append(cast(State, said))
    elif which := cursor.take("which"):
        if found.which not in (None, which) and cursor.peek(-2) == "and":
            raise RefusalError('name each one in full, as in "the top drawer and the bottom drawer"')
        found.which = found.which or cast(Which, which)
    elif ability := cursor.take("abilities"):
        found.ability = cast(Ability, ability)
    elif cursor.names_thing(1) and cursor.word("slice", "slices"):
        found.states.append("sliced")
    elif state := _treatment(cursor):
        found.states.append(state)
        cursor.at += 1
    else:
        return _description(cursor, found, word)
    return True


def _treatment(cursor: Cursor) -> State | None:
    """The state that a verb gives the small thing after it: "the scoured pan", "a microwave potato"."""
    verb, noun = cursor.words.verbs.get(cursor.peek()), cursor.words.nouns.get(cursor.peek(1))
    if not (verb and verb.states and verb.states[0] in _TREATMENTS) or cursor.peek().endswith(("s", "ing")):
        return None
    leaders = ("a", "an", "put", "place", "of", *(("the", "two") if verb.past else ()))
    is_small = cursor.peek(1) in cursor.words.small["pieces"] or (
        noun and noun.kinds and usual_places(noun.kinds[0])
    )
    return (
        verb.states[0]
        if is_small and cursor.peek(-1) in leaders and cursor.peek() not in ("water", "spray")
        else None
    )


def _description(cursor: Cursor, found: Mention, word: str) -> bool:
    """Pass over a word for looks: a listed one, or an unknown one after a determiner or adjective."""
    start = cursor.at
    led = any(cursor.peek(-1) in cursor.words.small[name] for name in _OPENERS)
    unlisted = led and not is_known(word, cursor.words) and _LIKE_AN_ADJECTIVE.fullmatch(word)
    cursor.at += cursor.length("descriptions") or bool(unlisted or is_adverb(word) or _names_a_use(cursor))
    if cursor.at > start:
        cursor.pass_over(start)
        found.described = True
    return cursor.at > start


def _names_a_use(cursor: Cursor) -> bool:
    """Whether a word known in another sense stands before a noun: "the work laptop", "the junk drawer"."""
    word, verb = cursor.peek(), cursor.words.verbs.get(cursor.peek())
    led = cursor.peek(-1) in ("a", "the", "my", "our", "your") or (
        cursor.peek(-2) in ("a", "the")
        and cursor.peek(-1) in cursor.words.small["descriptions"]
        and not cursor.names_thing(-1)
    )
    if not led or cursor.names_thing() or not cursor.names_thing(1):
        return False
    may_matter = (
        (verb and (verb.states or (verb.past and verb.place)) and not word.endswith("ing"))
        or cursor.sees("negatives", "relations", "numbers")
        or word in ("few", "several", "many")
    )
    return (
        not may_matter
        and bool(_LIKE_AN_ADJECTIVE.fullmatch(word))
        and (verb is not None or not cursor.noun_length())
    )
