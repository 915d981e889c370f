"""The grammar of noun phrases."""

import re
from typing import cast

from crewplan.core.errors import RefusalError
from crewplan.core.things import PIECES_OF, Ability, State
from crewplan.planner.household.lexicon import usual_places
from crewplan.planner.household.plan import Which
from crewplan.planner.household.reader.cursor import Cursor
from crewplan.planner.household.reader.syntax import Mention
from crewplan.planner.household.reader.tokens import is_adverb, is_known
from crewplan.planner.household.reader.words import Noun, Role

MOST_THINGS = 50

_LIKE_AN_ADJECTIVE = re.compile(r"(?!un|non)[a-z]{3,}(ed|ish|ful|ous|ic|ive|ular|ical|ant|ent|ate|y)")
_PRONOUNS: tuple[Role, ...] = ("it", "them")


def mention(cursor: Cursor) -> Mention | None:
    """One noun phrase, without the prepositional phrases after it."""
    mark = cursor.mark()
    found = _noun_phrase(cursor)
    if found is None:
        cursor.back(mark)
        found = _pronoun(cursor)
    if found is None:
        cursor.back(mark)
        return None
    found.text = cursor.since(mark[0])
    return found


def mentions(cursor: Cursor, most: int = MOST_THINGS) -> list[Mention]:
    """A list of noun phrases: "the pen, book and keys"."""
    found: list[Mention] = []
    mark = cursor.mark()
    while one := mention(cursor):
        while _alternative(cursor, one):
            pass
        if found and one.many and not one.states and one.text.count(" ") == 0:
            one.states = list(found[-1].states) if found[-1].many else []  # "the dirty cups and plates"
        if found and found[-1].count == "all" and one.count is None and not _has_determiner(cursor, one):
            one.count = "all"  # "every pen and pencil"
        found.append(one)
        mark = cursor.mark()
        if len(found) == most or not (conjunction(cursor) or _commas_left_out(cursor)):
            break
    cursor.back(mark)
    return found


def _has_determiner(cursor: Cursor, one: Mention) -> bool:
    return one.text.split()[0] in cursor.words.small["definite"] or one.new


def conjunction(cursor: Cursor) -> bool:
    """Take an "and" or a comma, unless a new clause follows it."""
    mark = cursor.mark()
    comma = cursor.word(",")
    if cursor.take("and") or comma:
        joined = cursor.mark()
        cursor.skip_padding()
        if not starts_order(cursor):
            cursor.back(joined)
            cursor.word("also")
            return True
    cursor.back(mark)
    return False


def starts_order(cursor: Cursor) -> bool:
    """Whether a verb starts here, given that "water", "light" and "slice" are nouns too."""
    mark = cursor.mark()
    noun = cursor.noun_length() or cursor.length("pieces")
    verb = cursor.verb()
    length = cursor.at - mark[0]
    if verb is None or verb.past or noun > length or cursor.peek() == "of":
        starts = False
    elif (
        noun < length
        or cursor.peek(-1) == "place"
        or (verb.action == "switch" and cursor.length("particles"))
    ):
        starts = True
    else:
        starts = cursor.peek() in ("up", "it", "them") or mention(cursor) is not None
    cursor.back(mark)
    return starts


def _commas_left_out(cursor: Cursor) -> bool:
    """Whether bare nouns run on to an "and": "bread lettuce and tomato"."""
    mark = cursor.mark()
    while (noun := cursor.noun()) and noun.role == "thing":
        pass
    runs_on = cursor.at > mark[0] and cursor.peek() == "and"
    cursor.back(mark)
    return runs_on


def _alternative(cursor: Cursor, first: Mention) -> bool:
    mark = cursor.mark()
    cursor.word(",")
    if cursor.take("or"):
        if cursor.peek() in ("in", "on", "into", "onto"):
            cursor.at += 1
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
    _determiners(cursor, found)
    if cursor.at == mark[0] or not (cursor.length("it") or cursor.length("them")):
        cursor.back(mark)
        found = Mention()
    found.role = max(_PRONOUNS, key=cursor.length)
    return found if cursor.take(found.role) else None


def _noun_phrase(cursor: Cursor) -> Mention | None:
    found = Mention()
    if cursor.noun_length() < 2:
        _determiners(cursor, found)
    _adjectives(cursor, found)
    if cursor.noun_length() < 2 and (inner := _partitive(cursor, found)):
        return inner
    start = cursor.at
    if cursor.length("pieces") >= max(1, cursor.noun_length()):
        return _loose_piece(cursor, found)
    if (noun := cursor.noun()) is None:
        if found.another and found.count in (None, 1):
            cursor.word("one")
            found.role = "it"
            return found
        return None
    _set_head(found, _compound(cursor, found, noun, start))
    if size := cursor.length("pieces") and cursor.peek(1) not in ("the", "it", "a"):
        if PIECES_OF.keys() & set(found.kinds) or "BreadSliced" in found.kinds:
            _as_pieces(found, many=cursor.take("pieces") == "many")
        else:
            cursor.at += size
    start = cursor.at
    while cursor.length("parts") and not cursor.length("relations") and not cursor.length("particles"):
        if cursor.length("relative") or cursor.length("fillers") or cursor.peek() == "left":
            break
        found.many |= cursor.take("parts") == "many"
    if cursor.at > start and cursor.since(start) not in ("door", "doors", "lid", "top"):
        cursor.pass_over(start)
    elif cursor.length("measures") and found.role == "thing" and not cursor.noun_length() > 1:
        if cursor.peek() in ("roll", "rolls", "container", "containers", "head", "heads", "loaf", "loaves"):
            found.many = cursor.take("measures") == "many"
    return found


def _determiners(cursor: Cursor, found: Mention) -> None:
    cursor.word("only", "just", "either", "both" if cursor.peek(1) in ("the", "a") else "")
    while True:
        if cursor.peek().isdecimal():
            found.count = _number(cursor.peek())
            cursor.at += 1
        elif cursor.length("other") >= max(1, cursor.length("numbers")) and cursor.peek(1) != "from":
            found.another = found.new = bool(cursor.take("other"))
        elif cursor.length("numbers") >= max(1, cursor.length("articles")):
            number = int(cursor.take("numbers") or 1)
            found.count = "all" if found.count == "all" and number > 1 else number
        elif article := cursor.take("articles"):
            found.new, found.count = True, None if article == "some" else 1
        elif every := cursor.take("every"):
            found.count, found.new = "all", every == "any"
        elif (
            cursor.peek() in ("whichever", "whatever")
            and cursor.words.nouns.get(cursor.peek(1), Noun()).kinds
        ):
            cursor.at += 1
        elif not cursor.take("definite"):
            return
        if cursor.word("of") and found.count == 1:  # "one of the mugs"
            found.new = True


def _number(digits: str) -> int:
    if len(digits) > 2 or not 1 <= int(digits) <= MOST_THINGS:
        raise RefusalError(f"a number of things must be from 1 to {MOST_THINGS}, not {digits[:20]}")
    return int(digits)


def _adjectives(cursor: Cursor, found: Mention) -> None:
    """Take adjectives, leaving the last word of the phrase even if it could be one: "a glass"."""
    taken = []
    while True:
        mark, before = cursor.mark(), (len(found.states), found.which, found.described)
        if taken:
            cursor.word(",")
            cursor.word("and", "then", "but")
        noun, start = cursor.noun_length(), cursor.at
        if noun > 1 or (taken and taken[-1][2] and start > mark[0] and not _two_colours(cursor)):
            cursor.at = start if noun > 1 and not (taken and taken[-1][2]) else mark[0]
            break
        if not _adjective(cursor, found):
            cursor.back(mark)
            break
        taken.append((mark, before, noun > 0))
    while taken and not _at_head(cursor):
        mark, (states, found.which, found.described), _ = taken.pop()
        cursor.back(mark)
        del found.states[states:]


def _two_colours(cursor: Cursor) -> bool:
    """After "the glass and": whether "metal table" follows, as against "white plate"."""
    return cursor.peek(-2) not in ("glass", "cloth", "paper", "light", "china", "orange", "flower")


def _at_head(cursor: Cursor) -> bool:
    leads_on = cursor.peek(1) == "of" and (cursor.length("measures") or cursor.length("parts"))
    if cursor.length("particles") or (cursor.peek() in ("switch", "go") and starts_order(cursor)):
        return bool(leads_on)
    return bool(cursor.noun_length() or cursor.length("pieces") or leads_on)


def _adjective(cursor: Cursor, found: Mention) -> bool:
    start, word = cursor.at, cursor.peek()
    if cursor.peek(1) == "of" and word not in ("cut", "full"):
        return False
    if state := cursor.take("states"):
        found.states.append(cast(State, state))
    elif which := cursor.take("which"):
        if found.which not in (None, which) and cursor.peek(-2) == "and":
            raise RefusalError(
                f'name the {word} one in a phrase of its own: "the top drawer and the bottom drawer"'
            )
        found.which = found.which or cast(Which, which)
    elif ability := cursor.take("abilities"):
        found.ability = cast(Ability, ability)
    elif word in ("slice", "slices") and cursor.words.nouns.get(cursor.peek(1), Noun()).kinds:
        found.states.append("sliced")
        cursor.at += 1
    else:
        guessable = not is_known(word, cursor.words) and _LIKE_AN_ADJECTIVE.fullmatch(word)
        length = cursor.length("descriptions") or bool(guessable or is_adverb(word))
        if not length:
            return False
        cursor.at += length
        cursor.pass_over(start)
        found.described = True
    return True


def _partitive(cursor: Cursor, outer: Mention) -> Mention | None:
    """A phrase such as "two slices of bread", "a set of keys" or "the edge of the desk"."""
    mark = cursor.mark()
    for name in ("pieces", "measures", "parts"):
        number = cursor.take(name)
        if number and cursor.word("of") and not cursor.length("liquids") - (cursor.peek() == "wine"):
            end = cursor.at
            inner = mention(cursor)
            if inner and _join(cursor.tokens[mark[0]].word, name, number == "many", outer, inner):
                if name == "parts" and inner.role != "scenery":
                    cursor.passed.append(range(mark[0], end))
                return inner
        cursor.back(mark)
    return None


def _join(word: str, name: str, many: bool, outer: Mention, inner: Mention) -> bool:
    """Make `inner` stand for the whole of "OUTER WORD of INNER", if the word fits it."""
    cuttable = bool(PIECES_OF.keys() & set(inner.kinds))
    if name == "parts":
        inner.partial = True
        inner.which = "middle" if word in ("middle", "center", "centre") and not inner.kinds else inner.which
        return True
    if word in ("box", "boxes") and "TissueBox" not in inner.kinds and inner.kinds != ("AluminumFoil",):
        return False
    if name == "pieces" and inner.pronoun:
        inner.role, inner.many = "piece", many
    elif name == "pieces" and cuttable and not inner.category:
        _as_pieces(inner, many)
    elif word.startswith("roll") and "ToiletPaper" in inner.also:
        inner.kinds, inner.many = ("ToiletPaper",), many
    else:
        inner.many = many or (inner.many and word in ("rest", "pile", "stack", "bunch", "collection"))
    inner.count = outer.count if not (inner.many and outer.count == 1) else None
    inner.new, inner.another = outer.new, outer.another
    inner.states = outer.states + inner.states
    return True


def _loose_piece(cursor: Cursor, found: Mention) -> Mention:
    found.role, found.many = "piece", cursor.take("pieces") == "many"
    return found


def _as_pieces(found: Mention, many: bool) -> None:
    found.kinds = tuple(PIECES_OF.get(kind, kind) for kind in found.kinds)
    found.also, found.many = (), many


def _compound(cursor: Cursor, found: Mention, noun: Noun, start: int) -> Noun:
    """The last of a run of nouns. "The desk drawer" is a drawer, by the desk."""
    while (
        noun.role != "anything"
        and not noun.plural
        and not starts_order(cursor)
        and cursor.peek() != "water"
        and not cursor.length("pieces")
    ):
        mark = cursor.mark()
        part = cursor.length("parts") >= cursor.noun_length() and noun.role == "thing"
        if part or (_commas_left_out(cursor) and _small(noun)):
            break
        _adjectives(cursor, found) if noun.role == "scenery" else None
        head = cursor.noun()
        if (
            head is None
            or head.role not in ("thing", "anything", "scenery")
            or (_small(noun) and _small(head))
        ):
            cursor.back(mark)
            break
        if head.role != "thing" and noun.role == "thing":
            if head.role == "scenery":
                cursor.back(mark)
            break
        if head.kinds[:1] == ("Shelf",) and noun.kinds[:1] in (("Fridge",), ("Cabinet",)):
            cursor.pass_over(mark[0])
            break
        if noun.role == "thing" and head.kinds[:1] in (("Drawer",), ("Cabinet",), ("Shelf",), ("Faucet",)):
            found.near = Mention(cursor.quote(range(start, mark[0])), kinds=noun.kinds, also=noun.also)
        elif head.role == "anything" and noun.role != "thing":
            cursor.back(mark)
            break
        else:
            cursor.passed.append(range(start, mark[0]))
        noun, start = head, mark[0]
    return noun


def _small(noun: Noun) -> bool:
    return bool(noun.kinds and usual_places(noun.kinds[0]))


def _set_head(found: Mention, noun: Noun) -> None:
    found.role, found.kinds, found.also = noun.role, noun.kinds, noun.also
    found.category = noun.category
    found.many = noun.plural or noun.category or noun.role == "anything"
    found.which = "middle" if noun.central else found.which
