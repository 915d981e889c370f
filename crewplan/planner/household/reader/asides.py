"""Words that are no order: where they end, when they may be passed over, and what to say if not."""

from itertools import takewhile

from crewplan.core.errors import RefusalError, nearest
from crewplan.planner.household.reader.cursor import Cursor
from crewplan.planner.household.reader.mentions import conjunction, mention, mentions
from crewplan.planner.household.reader.modifiers import starts_order
from crewplan.planner.household.reader.phrases import leads_to_place
from crewplan.planner.household.reader.tokens import MARKS, is_known

_NEVER_PASSED = ("then", "but", "if", "unless", "except", "without")
#: Named by the way, as in "so that no water gets on the floor".
_INCIDENTAL = frozenset({"Faucet", "Floor", "Apple"})
#: What follows these is no thing: "so that it does not roll".
_BEFORE_A_VERB = ("does not", "do not", "will not", "can not")
#: Verbs that only look inflected.
_PLAIN_VERBS = ("bring", "toss", "press", "pass", "fling", "sling", "swing")


def at_boundary(cursor: Cursor) -> bool:
    """Whether a clause can end here."""
    if cursor.peek() in MARKS or cursor.peek() in ("or", "unless") or starts_order(cursor):
        return True
    return at_purpose(cursor) or cursor.sees("links", "reason", "if", "never", "ensure", "otherwise")


def at_purpose(cursor: Cursor) -> bool:
    """Whether "to" and a verb start here."""
    mark = cursor.mark()
    found = cursor.word("to") and bool(cursor.verb_length() or cursor.length("purposes"))
    cursor.back(mark)
    return found


def remark(cursor: Cursor, link: str, first: bool) -> bool:
    """Pass over talk that asks for nothing: "we have guests tonight", "ensuring it is stable"."""
    mark = cursor.mark()
    if link in ("or", "and"):
        chat = cursor.peek() in ("i", "we", "it", "they") and _is_statement(cursor)
    else:
        chat = bool(link) and (cursor.sees("speaker") or _is_statement(cursor))
    manner = cursor.sees("never", "ensure") or cursor.peek() in ("keeping", "leaving")
    if not (chat or manner) or _lacks_its_verb(cursor):
        return False
    about_a_thing = cursor.sees("definite") or not (manner or cursor.sees("speaker"))
    cursor.at += 1
    skip_to_boundary(cursor, mark[0])
    cuts_a_list = _finish_list(cursor) and cursor.peek() != "."
    span = range(mark[0], cursor.at)
    addresses = chat and "you" in cursor.quote(span).split()
    is_doubtful = (
        (about_a_thing or link in ("or", "and")) and not manner and not _sets_the_scene(cursor, span)
    )
    may_be_an_order = _has(cursor, span, "wishes") or is_doubtful or addresses or (manner and first)
    adds_a_wish = (
        link == "and" and chat and (_has(cursor, span, "wishes") or "be" in cursor.quote(span).split())
    )
    if (may_be_an_order and things_named(cursor, span)) or adds_a_wish or cuts_a_list:
        cursor.back(mark)
        return False
    return True


def is_taken_up(cursor: Cursor, span: range) -> bool:
    """Whether the next thing to be spoken of is one that these words named."""
    for index in range(span.stop, len(cursor.tokens)):
        # The pronoun is looked for first, since "bin" and "water" are verbs before it.
        if any(token.word in ("it", "them", "both") for token in cursor.tokens[index : index + 2]):
            return True
        if named := things_named(cursor, range(index, index + 1)):
            return named <= things_named(cursor, span)
    return False


def _lacks_its_verb(cursor: Cursor) -> bool:
    """Whether words such as "it in the sink" start here, which are what is left of an order."""
    mark = cursor.mark()
    found = cursor.word("it") and leads_to_place(cursor)
    cursor.back(mark)
    return found


def _is_statement(cursor: Cursor) -> bool:
    """Whether a subject and its verb start here, known or not: "Mum is visiting"."""
    opening = takewhile(lambda word: word not in MARKS, map(cursor.peek, range(4)))
    subject = list(takewhile(lambda word: word not in cursor.words.small["auxiliaries"], opening))
    has_verb = cursor.peek(len(subject)) in cursor.words.small["auxiliaries"]
    # In "peel what is left", the first word may be a verb that the reader lacks.
    return has_verb and (len(subject) == 1 or (bool(subject) and cursor.sees("speaker")))


def _sets_the_scene(cursor: Cursor, span: range) -> bool:
    """Whether talk of a thing gives it no place, and leads to an order: "the bread smells, bin it"."""
    end, placed = cursor.mark(), False
    for cursor.at in span:
        placed |= leads_to_place(cursor)
    cursor.back(end)
    return not placed and is_taken_up(cursor, span)


def _finish_list(cursor: Cursor) -> bool:
    """Pass over the rest of a list of things, if a remark has stopped after the first."""
    mark = cursor.mark()
    if cursor.names_thing(-1) and conjunction(cursor) and any(noun.kinds for noun in mentions(cursor)):
        cursor.pass_over(mark[0])
        return True
    cursor.back(mark)
    return False


def skip_to_boundary(cursor: Cursor, start: int) -> None:
    """Pass over words up to a mark or a further order, unless they forbid something about a new thing."""
    cursor.at = min(cursor.at, len(cursor.tokens))
    runs_on = _is_unpunctuated(cursor, start)
    while cursor.peek() not in (*MARKS, *_NEVER_PASSED) and not _order_follows(cursor):
        if runs_on and _is_bare_order(cursor):
            break
        cursor.at += 1
    span = range(start, cursor.at)
    new = things_named(cursor, span) - things_named(cursor, range(start)) - _INCIDENTAL
    # "That pen is no good, bin it" forbids nothing.
    introduces = cursor.peek(start - cursor.at - 1) == "." and is_taken_up(cursor, span)
    introduces &= not _has(cursor, span, "wishes") and " be " not in cursor.quote(span)
    if new and _has(cursor, span, "negatives") and not introduces:
        raise RefusalError(
            f'I could not follow "{cursor.quote(span)}"; to spare something, say "leave the ... alone"'
        )
    cursor.pass_over(start)


def things_named(cursor: Cursor, span: range) -> set[str]:
    nouns = (
        cursor.words.nouns.get(cursor.tokens[i].word)
        for i in span
        if not cursor.tokens[i].typed and cursor.quote(range(max(i - 2, 0), i)) not in _BEFORE_A_VERB
    )
    return {noun.kinds[0] for noun in nouns if noun and noun.kinds}


def _order_follows(cursor: Cursor) -> bool:
    mark = cursor.mark()
    follows = False
    if (linked := cursor.take("links")) or cursor.take("requests"):
        cursor.skip_padding()
        follows = starts_order(cursor) or cursor.sees("never", "ensure")
        if not follows and (noun := mention(cursor)) and noun.kinds:
            follows = cursor.sees("must") or bool(linked and cursor.sees("relations"))
    cursor.back(mark)
    return follows


def _is_unpunctuated(cursor: Cursor, start: int) -> bool:
    """Whether the aside opens a sentence that has no comma to show where the order begins."""
    words = [token.word for token in cursor.tokens]
    return (start == 0 or words[start - 1] == ".") and next(
        (w for w in words[start:] if w in MARKS), "."
    ) == "."


def _is_bare_order(cursor: Cursor) -> bool:
    """Whether an order starts with no word to join it: "for dinner slice the tomato"."""
    mark, before, word = cursor.mark(), cursor.peek(-1), cursor.peek()
    is_inflected = word.endswith(("s", "ing")) and word not in _PLAIN_VERBS
    if before in cursor.words.small["before_verbs"] or is_inflected:
        return False
    if not starts_order(cursor) or cursor.tokens[cursor.at].typed:
        return False
    cursor.verb()
    cursor.take("particles")
    noun = mention(cursor)
    order = cursor.since(mark[0])
    cursor.back(mark)
    has_object = noun is not None and bool(noun.kinds or noun.text in ("it", "them"))
    if has_object and (before.endswith("s") or before in ("people", "children")):
        raise RefusalError(
            f'is "{order}" an order? If so, put a comma before it'
        )  # "the kids break the vase"
    return has_object


def _has(cursor: Cursor, span: range, name: str) -> bool:
    return any(cursor.tokens[i].word in cursor.words.small[name] for i in span)


def confusion(cursor: Cursor) -> str:
    """Why the sentence that starts here was not understood."""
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
