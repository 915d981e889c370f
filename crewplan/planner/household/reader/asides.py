"""Words that are no order: where they end, when they may be passed over, and what to say if not."""

from crewplan.core.errors import RefusalError, nearest
from crewplan.planner.household.reader.cursor import Cursor
from crewplan.planner.household.reader.mentions import conjunction, mention, mentions
from crewplan.planner.household.reader.modifiers import starts_order
from crewplan.planner.household.reader.tokens import MARKS, is_known

_NEVER_PASSED = ("then", "but", "if", "unless", "except", "without")
#: Named by the way, as in "so that no water gets on the floor".
_INCIDENTAL = frozenset({"Faucet", "Floor", "Apple"})


def at_boundary(cursor: Cursor) -> bool:
    """Whether a clause can end here."""
    if cursor.peek() in MARKS or cursor.peek() in ("or", "unless") or starts_order(cursor):
        return True
    openers = ("links", "reason", "if", "never", "ensure", "otherwise")
    return at_purpose(cursor) or any(map(cursor.length, openers))


def at_purpose(cursor: Cursor) -> bool:
    """Whether "to" and a verb start here."""
    mark = cursor.mark()
    found = cursor.word("to") and bool(cursor.verb_length() or cursor.length("purposes"))
    cursor.back(mark)
    return found


def remark(cursor: Cursor, link: str, first: bool) -> bool:
    """Pass over talk that asks for nothing: "we have guests tonight", "ensuring it is stable"."""
    mark = cursor.mark()
    chat = cursor.length("speaker") and link not in ("", "or", "and")
    manner = cursor.length("never") or cursor.length("ensure") or cursor.peek() in ("keeping", "leaving")
    if not (chat or manner):
        return False
    about_a_thing = bool(cursor.length("definite"))
    cursor.at += 1
    skip_to_boundary(cursor, mark[0])
    cuts_a_list = _finish_list(cursor) and cursor.peek() != "."
    span = range(mark[0], cursor.at)
    addresses = chat and "you" in cursor.quote(span).split()
    may_be_an_order = _has(cursor, span, "wishes") or about_a_thing or addresses or (manner and first)
    if (may_be_an_order and things_named(cursor, span)) or cuts_a_list:
        cursor.back(mark)
        return False
    return True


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
    while cursor.peek() not in MARKS and cursor.peek() not in _NEVER_PASSED and not _order_follows(cursor):
        cursor.at += 1
    span = range(start, cursor.at)
    new = things_named(cursor, span) - things_named(cursor, range(start)) - _INCIDENTAL
    if new and _has(cursor, span, "negatives"):
        raise RefusalError(
            f'I could not follow "{cursor.quote(span)}"; to spare something, say "leave the ... alone"'
        )
    cursor.pass_over(start)


def things_named(cursor: Cursor, span: range) -> set[str]:
    nouns = (cursor.words.nouns.get(cursor.tokens[i].word) for i in span if not cursor.tokens[i].typed)
    return {noun.kinds[0] for noun in nouns if noun and noun.kinds}


def _order_follows(cursor: Cursor) -> bool:
    mark = cursor.mark()
    follows = False
    if cursor.take("links"):
        cursor.skip_padding()
        follows = starts_order(cursor) or bool(cursor.length("never"))
        if not follows and (noun := mention(cursor)):
            follows = bool(noun.kinds and cursor.length("relations"))
    cursor.back(mark)
    return follows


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
