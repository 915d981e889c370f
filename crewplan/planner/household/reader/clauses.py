"""The grammar of whole instructions: orders, statements, conditions and reasons."""

from dataclasses import replace

from crewplan.core.errors import RefusalError
from crewplan.planner.household.reader.asides import (
    at_boundary,
    confusion,
    remark,
    skip_to_boundary,
    things_named,
)
from crewplan.planner.household.reader.cursor import Cursor
from crewplan.planner.household.reader.mentions import mentions, starts_order
from crewplan.planner.household.reader.parts import describe_subject, parts, phrase
from crewplan.planner.household.reader.syntax import Clause, Mention, Part, Phrase
from crewplan.planner.household.reader.tokens import MARKS, tokenize
from crewplan.planner.household.reader.words import Verb

_BE = Verb("be")


def parse(cursor: Cursor) -> list[Clause]:
    """Every clause of the text. A word that fits in none is refused."""
    clauses: list[Clause] = []
    while True:
        link = _link(cursor)
        if cursor.ended:
            return clauses
        start = cursor.at
        previous = clauses[-1] if clauses else None
        found = _reason(cursor) or _clause(cursor, link, previous)
        if found:
            found[0].link = link if found[0].mood != "aim" else "and"
            clauses += found
        elif cursor.at == start and not remark(cursor, link, first=previous is None):
            raise RefusalError(confusion(cursor))


def _link(cursor: Cursor) -> str:
    """Take all that stands between two clauses, and return the most telling part of it."""
    links = ["." if cursor.at == 0 else ""]
    while not cursor.ended:
        if cursor.peek() in MARKS:
            links.append(cursor.peek())
            cursor.at += 1
        elif cursor.length("links") >= max(1, cursor.length("fillers"), cursor.length("manner")):
            links.append(cursor.take("links") or "")
        elif cursor.peek() in ("i", "we", "there") and not cursor.length("fillers"):
            break
        elif cursor.word("or") and cursor.peek() != "else":
            links.append("or")
        elif cursor.length("never") or cursor.length("ensure") or cursor.length("if"):
            if (
                cursor.length("fillers") <= max(map(cursor.length, ("never", "ensure", "if")))
                and not cursor.length("manner") > 1
            ):
                break
            cursor.padding()
        elif cursor.length("relations") > cursor.length("manner") - 1 > -1 or not cursor.padding():
            break
    if "." in links and links[-1] in ("before", "after"):
        return f". {links[-1]}"
    telling = ("or", "before", "after", "then", "by", "but", ".", ":", "and", ",", "(", ")", "")
    return min(links, key=telling.index)


def _clause(cursor: Cursor, link: str, previous: Clause | None) -> list[Clause]:
    mark = cursor.mark()
    otherwise = cursor.take("otherwise")
    cursor.word("," if otherwise else "")
    unless = cursor.word("unless")
    asks = unless or cursor.take("if")
    negated = cursor.take("never")
    cursor.skip_padding()
    wished = cursor.length("ensure") >= cursor.verb_length() and cursor.take("ensure")
    inner = cursor.mark()
    for reading in (_statement, _fragment) if asks else (_order, _statement, _fragment):
        cursor.back(inner)
        clause = reading(cursor)
        if clause is None or not at_boundary(cursor):
            continue
        if reading is _fragment and not (asks or wished or negated or _stands_alone(clause, link, previous)):
            continue
        clause.text = cursor.since(mark[0])
        clause.negated ^= bool(negated) or unless
        if link == "or" and previous and previous.negated:
            clause.negated = True
        elif link == "or" and not (previous and previous.mood == "if"):
            raise RefusalError(f'choose between the orders on each side of "or {clause.text}"')
        if asks and reading is _statement and clause.mood == "order":
            clause.mood = "fact"  # "if it needs washing" holds whenever washing would change anything
        elif asks or (previous and previous.mood == "if" and link in ("and", "or") and clause.mood == "fact"):
            clause.mood = "if"
        elif (
            otherwise
            or wished
            or (clause.mood == "fact" and link == "and" and previous and previous.mood == "order")
        ):
            clause.mood = "otherwise" if otherwise else "order"
        return _spelt_out(cursor, clause)
    cursor.back(mark)
    return []


def _stands_alone(clause: Clause, link: str, previous: Clause | None) -> bool:
    """Whether words with no verb are an order: "lights off", or "and the mug in the sink"."""
    part = clause.parts[-1]
    if previous and link in ("and", "or") and previous.verb.action in ("put", "leave", "switch"):
        clause.verb = previous.verb
    elif link not in (".", ":", ",", "then"):
        return False
    return bool(
        part.objects and part.objects[0].role != "it" and (part.phrases or part.results or part.particles)
    )


def _spelt_out(cursor: Cursor, clause: Clause) -> list[Clause]:
    """The clause, or the plain orders that an idiom stands for."""
    if clause.verb.action != "idiom":
        return [clause]
    plain = parse(Cursor(tokenize(clause.verb.plain, cursor.words), cursor.words))
    plain[-1].parts[-1].phrases += clause.parts[0].phrases
    if clause.parts[0].objects:
        raise RefusalError(f'I could not follow "{clause.text}"; say it another way')
    return [
        replace(one, text=clause.text, mood=clause.mood, negated=clause.negated, implied=True)
        for one in plain
    ]


def _order(cursor: Cursor) -> Clause | None:
    fronted: list[Phrase] = []
    while not starts_order(cursor) and (found := phrase(cursor)):
        fronted.append(found)
        if found.relation == "with" and cursor.word("on"):
            found.relation = "near"  # "with the lamp on"
        cursor.word(",")
        cursor.skip_padding()
    start = cursor.at
    if cursor.noun_length() > cursor.verb_length() or (verb := cursor.verb()) is None:
        return None
    negated = verb.action in ("leave", "have") and cursor.word("no")
    found_parts = parts(cursor, verb, Part())
    found_parts[-1].phrases += fronted
    for noun in found_parts[0].objects if negated else ():
        noun.many = True
    if verb.action == "wait":
        skip_to_boundary(cursor, start)
    elif verb.action == "visit":
        _skip_directions(cursor)
    return Clause(verb, found_parts, negated=negated)


def _skip_directions(cursor: Cursor) -> None:
    start = cursor.at
    while cursor.peek() in ("left", "right", "steps", "step", "degrees", "feet") or cursor.peek().isdecimal():
        cursor.at += 1
    if cursor.at > start:
        cursor.pass_over(start)


def _statement(cursor: Cursor) -> Clause | None:
    """A subject and what is so of it, or must be: "the mug is dirty", "the keys go in the box"."""
    mark = cursor.mark()
    if cursor.word("there", "you") and (cursor.take("is") or cursor.word("see", "find")):
        negated = cursor.word("no", "not")
        clause = _fragment(cursor)
        return clause and replace(clause, mood="fact", negated=negated)
    if cursor.word("i", "we", "someone", "somebody"):
        cursor.word("have", "has")
        cursor.skip_padding()
        done = cursor.verb()
        return (
            Clause(_BE, parts(cursor, _BE, Part()), mood="fact")
            if done and done.past and done.action != "visit"
            else None
        )
    negated = cursor.word("no", "none", "nothing", "neither")
    if cursor.peek(-1) == "nothing":
        subjects = [Part([Mention("nothing", role="anything", many=True)])]
    else:
        cursor.word("of" if negated else "")
        subjects = [Part(mentions(cursor))]
    if not subjects[0].objects:
        return None
    subjects[0].objects[0].many |= negated
    describe_subject(cursor, subjects[0])
    cursor.skip_padding()
    must = cursor.length("must") > cursor.length("is")
    if not cursor.take("must" if must else "is"):
        return None
    negated ^= cursor.word("not")
    cursor.word("be", "all", "both")
    cursor.skip_padding()
    verb = _BE
    places = cursor.words.verbs.get(cursor.peek(), _BE).place
    if (places or cursor.length("states") < cursor.verb_length()) and not cursor.length("relations"):
        verb = cursor.verb() or _BE
    found_parts = parts(cursor, verb, subjects[0])
    if not must and not negated and not at_boundary(cursor) and not things_named(cursor, range(mark[0])):
        start = cursor.at  # "the table is a mess"
        skip_to_boundary(cursor, start)
        if things_named(cursor, range(start, cursor.at)) or cursor.since(start).startswith("limits"):
            return None
    return Clause(verb, found_parts, mood="order" if must else "fact", negated=negated)


def _fragment(cursor: Cursor) -> Clause | None:
    """Objects and their places or states, with no verb or with "to be"."""
    subject = Part(mentions(cursor))
    if not subject.objects:
        return None
    if cursor.peek(1) in ("be", "go") and cursor.word("to"):
        cursor.at += 1
    verb = _BE
    if (
        cursor.length("states") < cursor.verb_length()
        and cursor.words.verbs.get(cursor.peek(), _BE).action == "put"
    ):
        verb = cursor.verb() or _BE
    return Clause(verb, parts(cursor, verb, subject))


def _reason(cursor: Cursor) -> list[Clause]:
    """A purpose or cause. One that the robots can bring about is a clause; any other is passed over."""
    mark = cursor.mark()
    if cursor.length("never") or cursor.length("if") > cursor.length("reason"):
        return []
    opener = cursor.take("reason")
    if opener in (None, "in order to", "so as to"):
        if opener is None and not (cursor.word("to") and (cursor.verb_length() or cursor.length("purposes"))):
            cursor.back(mark)
            return []
        reading = _order
    elif opener.startswith(("ensuring", "making sure", "so")):
        cursor.word("that")
        reading = _order if starts_order(cursor) else _statement
    else:
        reading = _nothing
    inner = cursor.mark()
    clause = reading(cursor)
    if clause and at_boundary(cursor) and _is_actionable(clause):
        clause.text = cursor.since(mark[0])
        clause.mood = "order" if opener == "so" and reading is _order else "aim"
        return _spelt_out(cursor, clause)
    cursor.back(inner)
    cursor.at += 1
    skip_to_boundary(cursor, mark[0])
    return []


def _nothing(cursor: Cursor) -> Clause | None:
    return None


def _is_actionable(clause: Clause) -> bool:
    return clause.verb.action == "idiom" or bool(clause.parts[0].objects)
