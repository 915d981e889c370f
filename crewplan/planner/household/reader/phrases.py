"""The grammar of what follows a noun: prepositional phrases and relative clauses."""

from typing import cast

from crewplan.core.things import ABILITY_FOR, Ability, State
from crewplan.planner.household.reader.cursor import Cursor
from crewplan.planner.household.reader.heads import is_small
from crewplan.planner.household.reader.mentions import mention, mention_length, mentions
from crewplan.planner.household.reader.modifiers import starts_order
from crewplan.planner.household.reader.syntax import Mention, Part, Phrase
from crewplan.planner.household.reader.tokens import is_known

#: What follows these is no part of the list before them: "in the box, along with the keys".
_SET_OFF = (", and", ", plus", ", along", ", together", ", as well")


def phrase(cursor: Cursor, describes: bool = False) -> Phrase | None:
    """A preposition and its nouns."""
    mark = cursor.mark()
    if cursor.take("home"):
        return Phrase("to", [Mention(role="home")], cursor.since(mark[0]))
    after_comma = cursor.peek(-1) == ","
    relation = cursor.take("relations")
    end = cursor.at
    if relation == "except":
        cursor.word("in", "on", "into", "from", "to")
    elif relation:
        cursor.take("lamplight")
    leads_to_verb = relation in ("to", "except") and _is_verb_here(cursor)
    nouns = _phrase_nouns(cursor, relation) if relation and not leads_to_verb else []
    if not nouns and relation in ("near", "side", "under", "above", "from"):
        nouns = _unknown_landmark(cursor)
    starts_clause = (after_comma or relation == "except") and cursor.sees("must", "stays")
    if relation is None or not nouns or (starts_clause and not describes):  # ", but the bread must stay"
        cursor.back(mark)
        return None
    for noun in nouns:
        noun.role = "scenery" if noun.role == "lid" else noun.role
    if relation in ("side", "under", "above") and nouns[0].kinds:
        cursor.passed.append(range(mark[0], end))
    describes |= relation == "with" and inside(cursor)
    return Phrase(relation, nouns, cursor.since(mark[0]), describes)


def relative(cursor: Cursor, part: Part) -> bool:
    """A description that follows its noun: "that is on the table", "that can be sliced"."""
    if not (part.objects or part.phrases) or cursor.peek(1) == "of":
        return False
    mark = cursor.mark()
    subject = part.objects[-1] if part.objects else part.last_noun
    if ability := _ability(cursor, subject):
        subject.ability = ability
        return True
    cursor.back(mark)
    is_free = part.last_noun.text in ("whatever", "whichever", "what")
    if (cursor.take("relative") or (is_free and cursor.take("is")) or cursor.word("left")) and _predicate(
        cursor, part, subject
    ):
        return True
    cursor.back(mark)
    return False


def describe_subject(cursor: Cursor, subject: Part) -> None:
    """Take what stands between a subject and its verb."""
    while not (cursor.length("must") or cursor.length("stays")):
        cursor.take("afterthoughts")
        if found := phrase(cursor, describes=True):
            subject.phrases.append(found)
        elif not relative(cursor, subject):
            return


def leads_to_place(cursor: Cursor) -> bool:
    """Whether words such as "in the sink" start here."""
    mark = cursor.mark()
    noun = mention(cursor) if cursor.take("relations") in ("in", "to") else None
    cursor.back(mark)
    return bool(noun and noun.kinds)


def state_word(cursor: Cursor) -> State | None:
    return cast(State | None, cursor.peek(-1) if cursor.word("on", "off") else cursor.take("states"))


def _unknown_landmark(cursor: Cursor) -> list[Mention]:
    """A neighbour that the reader has no word for is scenery: "by the aquarium"."""
    start = cursor.at
    if not (cursor.take("definite") or cursor.take("articles")):
        return []
    while cursor.take("descriptions"):
        pass
    first = cursor.at
    cursor.at += cursor.verb_length() == 1  # "the drain"
    while not is_known(cursor.peek(), cursor.words):
        cursor.at += 1
    return [Mention(cursor.since(start), role="scenery")] if cursor.at > first else []


def inside(cursor: Cursor) -> bool:
    """Take the "in it" of "with a spoon in it"."""
    mark = cursor.mark()
    if cursor.take("inside") and not mention_length(cursor) and cursor.peek() not in ("of", "front"):
        return True
    cursor.back(mark)
    return False


def _is_verb_here(cursor: Cursor) -> bool:
    """After "to": whether a verb follows, as in "to open it" but not "to open drawer"."""
    if not cursor.sees("states", "which", "descriptions"):
        return starts_order(cursor) or cursor.length("purposes") > cursor.noun_length()
    mark = cursor.mark()
    found = mention(cursor)
    cursor.back(mark)
    return starts_order(cursor) and not (
        found and found.kinds and " " in found.text and not is_small(found.kinds)
    )


def _phrase_nouns(cursor: Cursor, relation: str) -> list[Mention]:
    """A preposition's nouns. Of "on the desk and the pen on the bed", they are the desk alone."""
    mark = cursor.mark()
    between = cursor.peek(-1) == "between"
    nouns = mentions(cursor)
    if len(nouns) < 2 or between or relation in ("except", "namely"):
        return nouns
    small = {is_small(noun.kinds) for noun in nouns}
    goes_on = cursor.sees("relations", "particles", "is")
    if relation in ("with", "of", "using"):
        together = cursor.sees("inside") or not goes_on or small == {True}
    else:
        alike = all(noun.kinds for noun in nouns) and len(small) == 1
        switched = relation != "from" and cursor.length("particles") and not _leads_to_noun(cursor)
        together = alike and not switched and not (goes_on and True in small)
    set_off = cursor.since(mark[0]).removeprefix(nouns[0].text).startswith(_SET_OFF)
    if together and not set_off:
        return nouns
    cursor.back(mark)
    return mentions(cursor, only_one=True)


def _leads_to_noun(cursor: Cursor) -> bool:
    mark = cursor.mark()
    leads = bool(cursor.take("relations") and mention_length(cursor))
    cursor.back(mark)
    return leads


def _ability(cursor: Cursor, subject: Mention) -> Ability | None:
    """What "sliceable" or "that can be turned on" asks of a thing."""
    if ability := cursor.take("abilities"):
        return cast(Ability, ability)
    opener = cursor.take("able")
    if opener is None or (opener.startswith("need") and subject.kinds):  # "the mug needs washing"
        return None
    verb, particle = cursor.verb(), cursor.take("particles")
    if verb and verb.states:
        return ABILITY_FOR[verb.states[0]]
    return ("toggle" if particle in ("on", "off") else "pickup") if verb and particle else None


def _is_participle(cursor: Cursor, ahead: int) -> bool:
    return cursor.peek(ahead).endswith("ed") and cursor.peek(ahead) in cursor.words.small["states"]


def _predicate(cursor: Cursor, part: Part, subject: Mention) -> bool:
    """What follows "that is"."""
    cursor.word("directly", "just", "immediately", "slightly")
    start = cursor.at
    if found := phrase(cursor, describes=True):
        part.phrases.append(found)
    elif ability := cursor.take("abilities"):
        subject.ability = cast(Ability, ability)
    elif state := state_word(cursor):
        states = [state]
        while cursor.peek() == "and" and _is_participle(cursor, 1):  # "that was sliced and chilled"
            cursor.at += 1
            states += filter(None, [state_word(cursor)])
        for one in [part.last_noun] if part.phrases and part.last_noun.kinds else part.objects:
            is_made = state in ("hot", "cold", "cooked", "sliced") and not one.many
            if (one.new and one.count == 1) or is_made or len(states) > 1:
                one.states += states  # "a cup that is cold" asks for one
            else:
                one.found = state
    elif cursor.take("descriptions") or cursor.take("there") or cursor.take("manner"):
        cursor.pass_over(start)
    return cursor.at > start
