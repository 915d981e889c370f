"""The grammar of clauses that start with their subject: "the keys go in the box", "lights off"."""

from dataclasses import replace

from crewplan.planner.household.reader.asides import at_boundary, skip_to_boundary, things_named
from crewplan.planner.household.reader.cursor import Cursor
from crewplan.planner.household.reader.mentions import mentions
from crewplan.planner.household.reader.parts import parts
from crewplan.planner.household.reader.phrases import describe_subject
from crewplan.planner.household.reader.syntax import Clause, Mention, Part
from crewplan.planner.household.reader.tokens import MARKS
from crewplan.planner.household.reader.words import Verb

_BE, _LEAVE = Verb("be"), Verb("leave")


def statement(cursor: Cursor) -> Clause | None:
    """What is so, or must be: "the mug is dirty", "there is a pen on the bed", "the keys go in the box"."""
    if cursor.word("there", "you"):
        if not (cursor.take("is") or cursor.word("see", "find")):
            return None
        negated = cursor.word("no", "not")
        clause = fragment(cursor)
        return clause and replace(clause, mood="fact", negated=negated)
    if cursor.word("i", "we", "someone", "somebody"):
        cursor.word("have", "has")
        cursor.skip_padding()
        done = cursor.verb()
        is_report = done is not None and done.past and done.action != "visit"
        return Clause(_BE, parts(cursor, _BE, Part()), mood="fact") if is_report else None
    return _subject_first(cursor)


def fragment(cursor: Cursor) -> Clause | None:
    """Objects and their places or states, with no verb or with "to be"."""
    subject = Part(mentions(cursor))
    if not subject.objects:
        return None
    if cursor.peek(1) in ("be", "go") and cursor.word("to"):
        cursor.at += 1
    return Clause(_BE, parts(cursor, _BE, subject))


def _subject_first(cursor: Cursor) -> Clause | None:
    start = cursor.at
    if negated := cursor.word("nothing"):
        subject = Part([Mention("nothing", role="anything")])
    else:
        negated = cursor.word("no", "none", "neither")
        cursor.word("of" if negated else "")
        subject = Part(mentions(cursor))
    if not subject.objects:
        return None
    subject.objects[0].many |= negated
    bare = cursor.mark()
    describe_subject(cursor, subject)
    cursor.skip_padding()
    if cursor.peek() in MARKS and not subject.phrases:  # in "the forks are lying around", that was the verb
        cursor.back(bare)
    if cursor.take("stays"):
        return Clause(_LEAVE, parts(cursor, _LEAVE, subject), negated=negated)
    if cursor.peek(1) == "not" and cursor.word("do", "does"):
        negated = cursor.word("not")
    must = cursor.length("must") > cursor.length("is")
    if not cursor.take("must" if must else "is"):
        return None
    negated ^= cursor.word("not")
    cursor.word("be", "go", "all", "both")
    cursor.skip_padding()
    verb = _passive(cursor)
    clause = Clause(verb, parts(cursor, verb, subject), mood="order" if must else "fact", negated=negated)
    if not (must or negated or at_boundary(cursor) or things_named(cursor, range(start))):
        rest = cursor.at  # "the table is a mess", to open with
        skip_to_boundary(cursor, rest)
        if things_named(cursor, range(rest, cursor.at)):
            return None
    return clause


def _passive(cursor: Cursor) -> Verb:
    """The verb of "should be moved". In "should be sliced" the word is read as a state."""
    if cursor.word("left"):
        return _LEAVE
    implies_place = cursor.words.verbs.get(cursor.peek(), _BE).place
    if cursor.peek(1) == "to" and cursor.word("moved", "returned"):  # no journey, unlike "move to"
        return Verb("put")
    is_verb = implies_place or cursor.length("states") < cursor.verb_length()
    verb = (cursor.verb() if is_verb and not cursor.length("relations") else None) or _BE
    # What "has to come off the bed" is moved; it is not the robots that come.
    return Verb("remove") if verb.action == "visit" and not verb.past else verb
