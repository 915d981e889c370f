"""The grammar of whole instructions: orders, statements, conditions and reasons."""

from dataclasses import replace

from crewplan.core.errors import RefusalError, nearest
from crewplan.planner.household.reader.cursor import Cursor
from crewplan.planner.household.reader.mentions import mentions, starts_order
from crewplan.planner.household.reader.parts import describe_subject, parts, phrase
from crewplan.planner.household.reader.syntax import Clause, Mention, Part, Phrase
from crewplan.planner.household.reader.tokens import MARKS, is_known, tokenize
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
        elif cursor.at == start and not _remark(cursor, link, previous):
            raise RefusalError(_confusion(cursor, previous))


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


def _at_boundary(cursor: Cursor) -> bool:
    if cursor.peek() in MARKS or cursor.peek() in ("or", "unless") or starts_order(cursor):
        return True
    if cursor.peek() == "to" and (
        cursor.peek(1) in cursor.words.verbs or cursor.peek(1) in cursor.words.small["purposes"]
    ):
        return True
    return any(map(cursor.length, ("links", "reason", "if", "never", "ensure", "otherwise")))


def _clause(cursor: Cursor, link: str, previous: Clause | None) -> list[Clause]:
    mark = cursor.mark()
    unless = cursor.word("unless")
    asks = not cursor.length("otherwise") and (unless or cursor.take("if"))
    otherwise = cursor.take("otherwise")
    cursor.word("," if otherwise else "")
    negated = cursor.take("never")
    if link == "or" and not (previous and previous.negated):
        return []
    cursor.skip_padding()
    wished = cursor.take("ensure")
    inner = cursor.mark()
    readings = (_statement, _fragment) if asks or wished or negated else (_statement,)
    for reading in (_order, *readings, _fragment):
        clause = reading(cursor)
        if clause and _at_boundary(cursor) and not (asks and reading is _order):
            if reading is _fragment and not (asks or wished or negated or _is_terse_order(clause, link)):
                cursor.back(inner)
                continue
            clause.text = cursor.since(mark[0])
            clause.negated ^= bool(negated) or unless or link == "or"
            if asks or otherwise:
                clause.mood = "if" if asks else "otherwise"
            elif wished:
                clause.mood = "order"
            return _spelt_out(cursor, clause)
        cursor.back(inner)
    cursor.back(mark)
    return []


def _is_terse_order(clause: Clause, link: str) -> bool:
    """Whether words with no verb, such as "lights off", are an order."""
    return link in (".", ":", ",", "then") and all(
        part.objects[0].role != "it" and (part.phrases or part.results or part.particles)
        for part in clause.parts[-1:]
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
    if verb.action == "wait":
        _skip_to_boundary(cursor, start)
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
    describe_subject(cursor, subjects[0])
    cursor.skip_padding()
    must = cursor.length("must") > cursor.length("is")
    if not cursor.take("must" if must else "is"):
        return None
    negated ^= cursor.word("not")
    cursor.word("be", "all", "both")
    cursor.skip_padding()
    verb = _BE
    if cursor.length("states") < cursor.verb_length() and not cursor.length("relations"):
        verb = cursor.verb() or _BE
    found_parts = parts(cursor, verb, subjects[0])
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
    if clause and _at_boundary(cursor) and _is_actionable(clause):
        clause.text = cursor.since(mark[0])
        clause.mood = "order" if opener == "so" and reading is _order else "aim"
        return _spelt_out(cursor, clause)
    cursor.back(inner)
    cursor.at += 1
    _skip_to_boundary(cursor, mark[0])
    return []


def _nothing(cursor: Cursor) -> Clause | None:
    return None


def _is_actionable(clause: Clause) -> bool:
    return clause.verb.action == "idiom" or bool(clause.parts[0].objects)


def _remark(cursor: Cursor, link: str, previous: Clause | None) -> bool:
    """Pass over talk that names no thing and asks for nothing: "we have guests tonight"."""
    mark = cursor.mark()
    chat = cursor.length("speaker") and link not in ("", "or", "and")
    manner = cursor.length("never") or cursor.length("ensure") or cursor.peek() in ("keeping", "leaving")
    if not (chat or manner):
        return False
    cursor.at += 1
    _skip_to_boundary(cursor, mark[0])
    span = range(mark[0], cursor.at)
    wishes = any(cursor.tokens[i].word in cursor.words.small["wishes"] for i in span)
    named = _things_named(cursor, span)
    if (
        named
        and (wishes or chat and cursor.tokens[mark[0]].word in ("the", "my", "our", "this"))
        or (manner and named and not previous)
    ):
        cursor.back(mark)
        return False
    return True


def _skip_to_boundary(cursor: Cursor, start: int) -> None:
    """Pass over words up to a mark or a further order, unless they forbid something about a new thing."""
    cursor.at = min(cursor.at, len(cursor.tokens))
    while (
        not cursor.ended
        and cursor.peek() not in MARKS
        and cursor.peek() not in ("then", "but", "if", "unless", "except", "without")
    ):
        mark = cursor.mark()
        joined = (
            cursor.take("links")
            and (cursor.skip_padding(), starts_order(cursor) or cursor.length("never"))[1]
        )
        cursor.back(mark)
        if joined:
            break
        cursor.at += 1
    span = range(start, cursor.at)
    negative = any(cursor.tokens[i].word in cursor.words.small["negatives"] for i in span)
    if negative and _things_named(cursor, span) - _things_named(cursor, range(start)) - {
        "Faucet",
        "Floor",
        "Apple",
    }:
        raise RefusalError(
            f'I could not follow "{cursor.quote(span)}"; to spare something, say "leave the ... alone"'
        )
    cursor.pass_over(start)


def _things_named(cursor: Cursor, span: range) -> set[str]:
    nouns = (cursor.words.nouns.get(cursor.tokens[i].word) for i in span if not cursor.tokens[i].typed)
    return {noun.kinds[0] for noun in nouns if noun and noun.kinds}


def _confusion(cursor: Cursor, previous: Clause | None) -> str:
    rest = [token.word for token in cursor.tokens[cursor.at :]]
    sentence = rest[: rest.index(".")] if "." in rest else rest
    unknown = list(dict.fromkeys(word[:30] for word in sentence if not is_known(word, cursor.words)))
    if unknown:
        named = (
            f"{word!r} (nearest: {', '.join(nearest(word, sorted(cursor.words.common)))})"
            for word in unknown[:3]
        )
        return f"I do not know the word{'s' * (len(unknown) > 1)} {', '.join(named)}"
    text = cursor.quote(range(cursor.at, cursor.at + min(len(sentence), 20)))
    return (
        f'I could not follow "{text}"; give an order such as "put the mug in the sink" or "open the fridge"'
    )
