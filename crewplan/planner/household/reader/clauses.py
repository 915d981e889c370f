"""The grammar of whole instructions: orders, statements, conditions and reasons."""

from dataclasses import replace

from crewplan.core.errors import RefusalError
from crewplan.planner.household.reader.asides import (
    at_boundary,
    at_purpose,
    confusion,
    is_taken_up,
    remark,
    skip_to_boundary,
)
from crewplan.planner.household.reader.cursor import Cursor
from crewplan.planner.household.reader.mentions import mention
from crewplan.planner.household.reader.modifiers import starts_order
from crewplan.planner.household.reader.parts import parts
from crewplan.planner.household.reader.phrases import phrase
from crewplan.planner.household.reader.statements import fragment, statement
from crewplan.planner.household.reader.syntax import Clause, Part, Phrase
from crewplan.planner.household.reader.tokens import MARKS, tokenize
from crewplan.planner.household.reader.words import Verb

_TELLING = ("or", "before", "after", "then", "by", "but", ".", ":", "and", ",", "(", ")", "")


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
            if found[0].link in ("and", ",", ".", "") and previous and _ends_in_afterwards(cursor):
                found[0].link = "then"
            clauses += found
        elif cursor.at == start:
            if not remark(cursor, link, first=previous is None):
                raise RefusalError(confusion(cursor))
            if previous is None or previous.mood == "fact" or link == ".":
                clauses += _topic(cursor, start)


def _ends_in_afterwards(cursor: Cursor) -> bool:
    length = cursor.length("afterwards")
    return length > 0 and cursor.peek(length) == "."


def _topic(cursor: Cursor, start: int) -> list[Clause]:
    """The things that a remark names, as a fact, so that a later "it" can stand for them."""
    end, named = cursor.mark(), []
    cursor.at = start
    while cursor.at < end[0]:
        noun = mention(cursor) if cursor.length("definite") else None
        named += [noun] if noun and noun.kinds else []
        cursor.at += noun is None
    cursor.back(end)
    return [Clause(Verb("be"), [Part(named)], mood="fact")] if named else []


def _link(cursor: Cursor) -> str:
    """Take all that stands between two clauses, and return the most telling part of it."""
    links = ["." if cursor.at == 0 else ""]
    while not cursor.ended:
        padding = max(cursor.length("fillers"), cursor.length("manner"))
        opener = max(map(cursor.length, ("never", "ensure", "if", "otherwise", "relations")))
        if cursor.length("links") >= max(1, padding):
            links.append(cursor.take("links") or "")
        elif opener >= max(1, padding) and cursor.peek() not in MARKS:
            break
        elif cursor.word(*MARKS, "or"):
            links.append(cursor.peek(-1))
        elif not cursor.padding():
            break
    if "." in links and links[-1] in ("before", "after"):
        return f". {links[-1]}"
    return min(links, key=_TELLING.index)


def _clause(cursor: Cursor, link: str, previous: Clause | None) -> list[Clause]:
    mark = cursor.mark()
    otherwise = cursor.take("otherwise")
    cursor.word("," if otherwise else "")
    unless = cursor.word("unless")
    asks = unless or cursor.take("if")
    negated = cursor.length("never") >= cursor.verb_length() and cursor.take("never")
    cursor.skip_padding()
    wished = cursor.length("ensure") >= cursor.verb_length() and cursor.take("ensure")
    inner = cursor.mark()
    opens_with_state = cursor.sees("states") and cursor.noun_length() == 0 and cursor.peek(1) != "the"
    for reading in (statement, fragment) if asks else (_order, statement, fragment):
        cursor.back(inner)
        clause = reading(cursor)
        if clause is None or not at_boundary(cursor):
            continue
        if reading is _order and opens_with_state and cursor.sees("must") and cursor.peek(1) != "to":
            continue  # "dirty clothes go in the hamper"
        is_bare = reading is fragment and not (asks or wished or negated)
        if is_bare and not (_stands_alone(clause, link, previous) or _only_names(cursor, clause, previous)):
            continue
        clause.text = cursor.since(mark[0])
        clause.negated ^= bool(negated) or unless
        if link == "or" and previous and previous.negated:
            clause.negated = True
        elif link == "or" and not (previous and previous.mood == "if"):
            raise RefusalError(f'choose between the orders on each side of "or {clause.text}"')
        if asks and reading is statement and clause.mood == "order":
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
    part = clause.parts[0] if clause.parts[0].phrases else clause.parts[-1]
    if previous and link in ("and", "or") and previous.verb.action in ("put", "leave", "switch"):
        clause.verb = previous.verb
    elif link not in (".", ":", ",", "then"):
        return False
    return bool(
        part.objects and part.objects[0].role != "it" and (part.phrases or part.results or part.particles)
    )


def _only_names(cursor: Cursor, clause: Clause, previous: Clause | None) -> bool:
    """Give a meaning to bare nouns: "The plate too", or "The pen and the book, put them away"."""
    if not all(noun.kinds for part in clause.parts for noun in part.objects) or cursor.peek() not in MARKS:
        return False
    if previous is None and is_taken_up(cursor, range(cursor.at)):
        clause.mood = "fact"
    elif previous and previous.mood == "order" and cursor.peek(-1) in ("too", "well", "also"):
        clause.verb = Verb("repeat")
    else:
        return False
    return True


def _spelt_out(cursor: Cursor, clause: Clause) -> list[Clause]:
    """The clause, or the plain orders that an idiom stands for."""
    if clause.verb.action != "idiom":
        return [clause]
    plain = parse(Cursor(tokenize(clause.verb.plain, cursor.words), cursor.words))
    plain[-1].parts[-1].phrases += clause.parts[0].phrases
    if clause.parts[0].objects and plain[-1].parts[0].objects[0].category:
        plain[-1].parts[0].objects = clause.parts[0].objects  # "do the dishes: the pot and the pan"
    elif clause.parts[0].objects:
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
    _skip_going(cursor)
    start = cursor.at
    if cursor.noun_length() > cursor.verb_length() or (verb := cursor.verb()) is None:
        return None
    if verb.action == "spare":
        return Clause(Verb("touch"), parts(cursor, verb, Part()), negated=True)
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


def _skip_going(cursor: Cursor) -> None:
    """Pass the first word of "go close the fridge", but not of "go close to the fridge"."""
    mark = cursor.mark()
    verb = cursor.verb() if cursor.word("go", "come") else None
    is_order = verb and verb.states and not verb.past and not cursor.sees("relations")
    cursor.back(mark)
    cursor.at += bool(is_order)


def _skip_directions(cursor: Cursor) -> None:
    start = cursor.at
    while cursor.peek() in ("left", "right", "steps", "step", "degrees", "feet") or cursor.peek().isdecimal():
        cursor.at += 1
    if cursor.at > start:
        cursor.pass_over(start)


def _is_request(cursor: Cursor) -> bool:
    """Whether "so" leads to an order with words before its verb: "so please make sure the tap is off"."""
    mark = cursor.mark()
    cursor.skip_padding()
    found = cursor.sees("ensure", "never") or (cursor.at > mark[0] and starts_order(cursor))
    cursor.back(mark)
    return found


def _says_enough(aim: Clause) -> bool:
    """Whether a purpose names its things, or where the last one is to go: "to put in the sink"."""
    part, action = aim.parts[0], aim.verb.action
    placed = action in ("put", "store", "throw", "examine") and any(p.noun.kinds for p in part.phrases)
    return action == "idiom" or bool(part.objects) or placed


def _reason(cursor: Cursor) -> list[Clause]:
    """A purpose or cause. One that the robots can bring about is a clause; any other is passed over."""
    start = cursor.at
    if cursor.length("never") or max(cursor.length("if"), cursor.verb_length()) > cursor.length("reason"):
        return []
    opener = cursor.take("reason") or ("to" if at_purpose(cursor) and cursor.word("to") else None)
    if opener is None:
        return []
    cursor.word("that")
    if opener == "so" and _is_request(cursor):
        return []
    cursor.skip_padding()
    inner = cursor.mark()
    commands = opener.endswith("to") or (opener == "so" and starts_order(cursor))
    if commands:
        clause = _order(cursor)
    else:
        clause = statement(cursor) if opener.startswith(("ensuring", "making sure", "so")) else None
    if clause and at_boundary(cursor) and _says_enough(clause):
        clause.text = cursor.since(start)
        clause.mood = "order" if opener == "so" and commands else "aim"
        return _spelt_out(cursor, clause)
    cursor.back(inner)
    cursor.at += cursor.peek() not in MARKS
    skip_to_boundary(cursor, start)
    return []
