"""The grammar of noun phrases, and of lists of them."""

from crewplan.core.errors import RefusalError
from crewplan.core.things import PIECES_OF
from crewplan.planner.household.reader.cursor import Cursor
from crewplan.planner.household.reader.heads import as_pieces, commas_left_out, head
from crewplan.planner.household.reader.modifiers import adjectives, determiners, starts_order
from crewplan.planner.household.reader.syntax import Mention
from crewplan.planner.household.reader.tokens import MARKS
from crewplan.planner.household.reader.words import Role

#: "The left side of the top of the toilet" has a depth of two.
_DEEPEST = 3
_PRONOUNS: tuple[Role, ...] = ("it", "them")
_HEAPS = ("rest", "pile", "stack", "bunch", "collection", "lot")


def mention(cursor: Cursor, depth: int = 0) -> Mention | None:
    """One noun phrase, without the prepositional phrases after it."""
    if cursor.peek() in ("left", "right") and cursor.peek(1) == "of":
        return None
    if cursor.length("manner") > 2:  # "one at a time"
        return None
    mark = cursor.mark()
    found = _noun_phrase(cursor, depth)
    if found is None:
        cursor.back(mark)
        found = _pronoun(cursor)
    if found is None:
        cursor.back(mark)
        return None
    found.text = cursor.since(mark[0])
    if "SideTable" in found.kinds and not {"small", "little"}.isdisjoint(found.text.split()):
        found.kinds = tuple(sorted(found.kinds, key=lambda kind: kind != "SideTable"))
    return found


def mention_length(cursor: Cursor) -> int:
    """How many words `mention` would take."""
    mark = cursor.mark()
    mention(cursor)
    length = cursor.at - mark[0]
    cursor.back(mark)
    return length


def mentions(cursor: Cursor, only_one: bool = False) -> list[Mention]:
    """A list of noun phrases: "the pen, book and keys"."""
    found: list[Mention] = []
    mark = cursor.mark()
    while one := mention(cursor):
        while _alternative(cursor, one):
            pass
        if (
            found
            and one.count is None
            and not one.new
            and one.text.split()[0] not in cursor.words.small["definite"]
        ):
            _inherit(one, found[-1])
        found.append(one)
        mark = cursor.mark()
        if only_one or not (conjunction(cursor) or commas_left_out(cursor)):
            break
    cursor.back(mark)
    return found


def conjunction(cursor: Cursor) -> bool:
    """Take an "and" or a comma, unless a new order follows it."""
    mark = cursor.mark()
    comma = cursor.word(",")
    if comma and cursor.peek() == "the" and cursor.peek(2) in ("one", "ones") and cursor.peek(3) in MARKS:
        cursor.back(mark)  # "the mug, the blue one," is one thing
        return False
    if cursor.take("and") or comma:
        joined = cursor.mark()
        cursor.skip_padding()
        if not starts_order(cursor):
            cursor.back(joined)
            cursor.word("also")
            return True
    cursor.back(mark)
    return False


def _inherit(bare: Mention, before: Mention) -> None:
    """Carry "every" over in "every pen and pencil", and "dirty" in "the dirty cups and plates"."""
    if before.count == "all":
        bare.count = "all"
    if before.many and bare.many and not bare.states:
        bare.states = list(before.states)


def _alternative(cursor: Cursor, first: Mention) -> bool:
    mark = cursor.mark()
    cursor.word(",")
    if cursor.take("or"):
        cursor.word("in", "on", "into", "onto")
        if not starts_order(cursor) and (other := mention(cursor)) and other.kinds and first.kinds:
            first.kinds += tuple(kind for kind in other.kinds if kind not in first.kinds)
            first.text += f" or {other.text}"
            return True
    cursor.back(mark)
    return False


def _pronoun(cursor: Cursor) -> Mention | None:
    if cursor.peek(1) in ("that", "which") and cursor.word("all"):
        return Mention(role="anything", count="all")
    found = Mention()
    mark = cursor.mark()
    determiners(cursor, found)
    if cursor.at == mark[0] or not (cursor.length("it") or cursor.length("them")):
        cursor.back(mark)
        found = Mention()
    found.role = max(_PRONOUNS, key=cursor.length)
    return found if cursor.take(found.role) else None


def _noun_phrase(cursor: Cursor, depth: int) -> Mention | None:
    found = Mention()
    if cursor.noun_length() < 2:
        determiners(cursor, found)
    adjectives(cursor, found)
    if depth < _DEEPEST and cursor.noun_length() < 2 and (inner := _partitive(cursor, found, depth)):
        return inner
    if head(cursor, found):
        return found
    if found.another and found.count in (None, 1):
        cursor.word("one")
        found.role = "it"
        return found
    return None


def _partitive(cursor: Cursor, outer: Mention, depth: int) -> Mention | None:
    """A phrase such as "two slices of bread", "a set of keys" or "the edge of the desk"."""
    mark, word = cursor.mark(), cursor.peek()
    for name in ("pieces", "measures", "parts"):
        number = cursor.take(name)
        holds_liquid = cursor.peek(1) != "wine" and cursor.peek(1) in cursor.words.small["liquids"]
        if number and not holds_liquid and cursor.word("of"):
            end = cursor.at
            inner = mention(cursor, depth + 1)
            if inner and inner.many and word in ("half", "part"):
                raise RefusalError(f'how many is "{cursor.since(mark[0])}"? Give a number')
            if inner and (name == "parts" or _is_part(word, inner)):
                return _part_of(cursor, inner, range(mark[0], end))
            if inner and _measure(word, name == "pieces", number == "many", outer, inner):
                return inner
        cursor.back(mark)
    return None


def _is_part(word: str, inner: Mention) -> bool:
    """Whether "half" or "head" names a part of furniture, and not an amount of food."""
    return word in ("half", "section", "head") and inner.kind not in PIECES_OF and not inner.pronoun


def _part_of(cursor: Cursor, whole: Mention, span: range) -> Mention:
    whole.partial = True
    if whole.role != "scenery":
        cursor.passed.append(span)
    elif cursor.quote(span).startswith(("middle", "center", "centre")):
        whole.which = "middle"
    return whole


def _measure(word: str, cuts: bool, many: bool, outer: Mention, inner: Mention) -> bool:
    """Make `inner` stand for the whole of "two rolls of paper", if the word is a measure of it."""
    if word in ("box", "boxes") and inner.kind not in ("TissueBox", "AluminumFoil"):
        return False
    if cuts and inner.pronoun:
        inner.role, inner.many = "piece", many
    elif cuts and inner.kind in PIECES_OF and not inner.category:
        as_pieces(inner, many)
    elif word.startswith("roll") and "ToiletPaper" in inner.also:
        inner.kinds, inner.many = ("ToiletPaper",), many
    else:
        inner.many = many or (inner.many and word in _HEAPS)
    inner.count = None if inner.many and outer.count == 1 else outer.count
    inner.new, inner.another = outer.new, outer.another
    inner.states = outer.states + inner.states
    return True
