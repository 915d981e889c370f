"""The grammar of the noun itself, which may be several words: "desk drawer", "apple slice", "fridge door"."""

from crewplan.core.errors import RefusalError
from crewplan.core.things import PIECES_OF
from crewplan.planner.household.lexicon import usual_places
from crewplan.planner.household.reader.cursor import Cursor
from crewplan.planner.household.reader.modifiers import adjectives, starts_order
from crewplan.planner.household.reader.rooms import room_before_noun
from crewplan.planner.household.reader.syntax import Mention
from crewplan.planner.household.reader.words import Noun

_BUILT_IN = ("Drawer", "Cabinet", "Shelf", "Faucet")
#: Acting on one of these is acting on the whole thing, so nothing is lost.
_WHOLE_PARTS = ("door", "doors", "lid", "top")
_PACKAGES = ("roll", "rolls", "tube", "tubes", "container", "containers", "head", "heads", "loaf", "loaves")


def head(cursor: Cursor, found: Mention) -> bool:
    """Take a noun into `found`, if there is one."""
    if cursor.length("pieces") >= max(1, cursor.noun_length()):
        found.role, found.many = "piece", cursor.take("pieces") == "many"
        return True
    first = cursor.at
    by_looks = found.described and cursor.peek(-1) in cursor.words.small["colours_and_materials"]
    noun = _compound(cursor, found)
    if noun is None:
        return False
    if by_looks and (noun.role == "anything" or noun.category):
        raise RefusalError(
            f'the robots cannot pick out "{cursor.since(first - 1)}" by colour or material; name the things'
        )
    found.role, found.kinds, found.also, found.category = noun.role, noun.kinds, noun.also, noun.category
    found.sorts = noun.sorts
    found.many = noun.plural or noun.category or noun.role == "anything"
    found.which = "middle" if noun.central else found.which
    if found.kinds and cursor.length("pieces") and not starts_order(cursor):
        as_pieces(found, many=cursor.take("pieces") == "many")
    elif found.kinds and cursor.peek() in _PACKAGES:
        found.many = cursor.take("measures") == "many"
    start = cursor.at
    if cursor.peek(1) in cursor.words.small["parts"] and cursor.peek(2) != "of":
        cursor.word("left", "first", "second", "third", "upper", "lower")  # "the sofa's left cushion"
    while cursor.length("parts") and not _leads_on(cursor):
        found.many |= cursor.take("parts") == "many"
    if cursor.at > start and cursor.since(start) not in _WHOLE_PARTS:
        cursor.pass_over(start)
    return True


def as_pieces(found: Mention, many: bool) -> None:
    found.kinds = tuple(PIECES_OF.get(kind, kind) for kind in found.kinds)
    found.also, found.many = (), many


def is_small(kinds: tuple[str, ...]) -> bool:
    """Whether the first type is one that gets put away, as against furniture."""
    return bool(kinds and usual_places(kinds[0]))


def commas_left_out(cursor: Cursor) -> bool:
    """Whether bare nouns run on to an "and": "bread lettuce and tomato"."""
    mark = cursor.mark()
    while (noun := cursor.noun()) and is_small(noun.kinds):
        if cursor.peek() == "and":
            cursor.back(mark)
            return True
    cursor.back(mark)
    return False


def _leads_on(cursor: Cursor) -> bool:
    """Whether a word such as "back" or "left" begins the next phrase instead of naming a part."""
    lists = ("relations", "particles", "relative", "fillers", "manner")
    return (
        cursor.peek() == "left"
        or cursor.sees(*lists)
        or (starts_order(cursor) and cursor.peek(1) in ("it", "on", "off"))
    )


def _compound(cursor: Cursor, found: Mention) -> Noun | None:
    """The last of a run of nouns. "The desk drawer" is a drawer, by the desk."""
    start = cursor.at
    noun = cursor.noun()
    while noun and _can_modify(cursor, noun):
        mark = cursor.mark()
        if noun.role == "scenery" or _fitting_follows(cursor):
            adjectives(cursor, found)
        following = cursor.noun()
        if following is None or not _modifies(noun, following):
            cursor.back(mark)
            break
        if following.role == "anything":
            break
        if following.kinds[:1] == ("Shelf",) and noun.kinds[:1] in (("Fridge",), ("Cabinet",)):
            cursor.pass_over(mark[0])
            break
        if _says_no_more(noun, following):
            break
        if noun.kinds and not is_small(noun.kinds) and following.kinds[0] in _BUILT_IN:
            found.near = Mention(cursor.quote(range(start, mark[0])), kinds=noun.kinds, also=noun.also)
        else:
            cursor.passed.append(range(start, mark[0]))
            modifier = cursor.quote(range(start, mark[0]))
            found.room = found.room or room_before_noun(modifier, in_its_name=False, portable=False)
        noun, start = following, mark[0]
    if noun and noun.kinds:
        portable = is_small(noun.kinds)
        found.room = found.room or room_before_noun(cursor.since(start), in_its_name=True, portable=portable)
    return noun


def _says_no_more(noun: Noun, following: Noun) -> bool:
    """Whether the second noun is a looser word for the first: "floor lamp light", "nightstand table"."""
    if not (noun.kinds and following.kinds) or following.plural:
        return False
    if len(following.kinds) == 1:
        return noun.kinds[0] == following.kinds[0] in _BUILT_IN
    return noun.kinds[0] in following.kinds[1:] + following.also


def _fitting_follows(cursor: Cursor) -> bool:
    """Whether words such as "top shelf" start here, as in "the cart's top shelf"."""
    mark = cursor.mark()
    while cursor.take("which") or cursor.take("descriptions"):
        pass
    noun = cursor.noun() if cursor.at > mark[0] else None
    cursor.back(mark)
    return bool(noun and noun.kinds and noun.kinds[0] in (*_BUILT_IN, "StoveBurner"))


def _can_modify(cursor: Cursor, noun: Noun) -> bool:
    if noun.role == "anything" or noun.plural or cursor.peek() == "water" or cursor.length("pieces"):
        return False
    if _fitting_follows(cursor):
        return not is_small(noun.kinds)
    part_follows = noun.role == "thing" and cursor.length("parts") >= cursor.noun_length()
    verb_follows = max(map(cursor.length, ("must", "stays", "able"))) > 1  # "the bread can stay"
    return not (part_follows or verb_follows or starts_order(cursor))


def _modifies(noun: Noun, following: Noun) -> bool:
    if noun.role != "thing":
        return following.role == "thing" or noun.role == following.role == "scenery"
    return following.role == "anything" or (
        following.role == "thing" and not (is_small(noun.kinds) and is_small(following.kinds))
    )
