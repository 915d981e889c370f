"""The grammar of what follows a verb: objects, phrases, particles and results."""

from dataclasses import replace
from typing import cast

from crewplan.core.things import State
from crewplan.planner.household.reader.cursor import Cursor
from crewplan.planner.household.reader.heads import is_small
from crewplan.planner.household.reader.mentions import conjunction, mention, mention_length, mentions
from crewplan.planner.household.reader.modifiers import starts_order
from crewplan.planner.household.reader.phrases import inside, leads_to_place, phrase, relative, state_word
from crewplan.planner.household.reader.syntax import Mention, Part, Phrase
from crewplan.planner.household.reader.tokens import MARKS
from crewplan.planner.household.reader.words import Verb

#: In words.
_LONGEST_BY_THE_WAY = 6


def parts(cursor: Cursor, verb: Verb, first: Part) -> list[Part]:
    """All that a verb governs. `first` holds what came before it, such as a subject."""
    found = [first]
    while True:
        for extend in (_circumstance, _element, _further_part, _aside):
            mark = cursor.mark()
            if extend(cursor, verb, found):
                break
            cursor.back(mark)
        else:
            return found


def _circumstance(cursor: Cursor, verb: Verb, found: list[Part]) -> bool:
    """A state that is asked for in passing: "with the lamp on"."""
    if not (found[-1].objects and cursor.word("with") and (noun := mention(cursor))):
        return False
    fixture = noun.role == "lid" or (noun.kinds and not is_small(noun.kinds))
    state = state_word(cursor)
    if not (fixture and state) or mention_length(cursor):
        return False
    found.append(Part([noun], results=[state]))
    return True


def _further_part(cursor: Cursor, verb: Verb, found: list[Part]) -> bool:
    """What an "and" adds under the same verb."""
    part = found[-1]
    if not (part.objects and conjunction(cursor)):
        return False
    cursor.skip_padding()
    if _onward(cursor, part):
        return True
    if verb.action == "switch" and cursor.length("particles") and cursor.peek(1) != "of":
        found.append(Part())  # "on and then off"
        return True
    objects = mentions(cursor)
    is_subject = cursor.sees("is", "must", "stays", "auxiliaries") and not cursor.length("relative")
    if objects and not is_subject:
        found.append(Part(objects))
    return bool(objects) and not is_subject


def _onward(cursor: Cursor, part: Part) -> bool:
    """The second leg of "off the bed and back onto the chair", or of "in a bowl and in the fridge"."""
    mark = cursor.mark()
    taken_off = part.having("from") and not part.having("to")
    if taken_off or (part.phrases and is_small(part.last_noun.kinds)):
        cursor.word("back", "up", "down")
        if (onward := phrase(cursor)) and onward.relation in ("to", "in"):
            part.phrases.append(replace(onward, relation="to") if taken_off else onward)
            return True
    cursor.back(mark)
    return False


def _aside(cursor: Cursor, verb: Verb, found: list[Part]) -> bool:
    """What a comma, bracket or colon sets off: "all the food (bread, eggs)", "the fruit, except..."."""
    part, opener = found[-1], cursor.peek()
    if not cursor.word(",", "(", ":") or starts_order(cursor):
        return False
    if part.objects and _looks(cursor):
        part.last_noun.described = True
        return True
    if opener != "," and part.objects and (part.objects[-1].category or not part.objects[-1].kinds):
        if cursor.peek() in ("such", "like", "including"):
            cursor.take("relations")
        if nouns := mentions(cursor):
            if cursor.length("is"):  # a remark, after all
                return False
            part.phrases.append(Phrase("namely", nouns))
            cursor.skip_padding()
            cursor.word(")", ":")
            return True
    if (opener == "," and not part.objects) or (cursor.length("links") and not cursor.length("relations")):
        return False
    if opener != "(" and cursor.padding():
        cursor.skip_padding()
        if cursor.peek() in MARKS:
            return True
    taken = _element(cursor, verb, found)
    while opener == "(" and taken and not cursor.word(")") and _element(cursor, verb, found):
        pass
    return taken


def _looks(cursor: Cursor) -> bool:
    """Pass over what only says how a thing looks: "(blue)", ", the blue one,"."""
    mark = cursor.mark()
    cursor.word("the")
    if (
        cursor.take("descriptions")
        and (cursor.word("one", "ones") or cursor.peek() == ")")
        and cursor.peek() in MARKS
    ):
        cursor.pass_over(mark[0])
        cursor.word(")")
        return True
    cursor.back(mark)
    return False


def _element(cursor: Cursor, verb: Verb, found: list[Part]) -> bool:
    part = found[-1]
    return (
        _leading_particle(cursor, verb, part)
        or _liquid(cursor, verb, part)
        or _placed(cursor, verb, part)
        or relative(cursor, part)
        or _phrase(cursor, part)
        or _objects(cursor, part)
        or _alone(cursor, verb, part)
        or bool(part.objects and cursor.take("afterthoughts"))
        or cursor.padding()
        or _result(cursor, part)
        or _by_the_way(cursor, verb, part)
        or _particle(cursor, part)
    )


def _by_the_way(cursor: Cursor, verb: Verb, part: Part) -> bool:
    """Pass over what cannot be checked of a noun: "the book I was reading", "a plate for my sister"."""
    if not (part.objects and part.last_noun.kinds) or cursor.peek(-1) in MARKS:
        return False
    mark = cursor.mark()
    is_for = not (verb.states or part.having("in", "to")) and cursor.word("for")
    cursor.word("that", "which")
    if not (is_for or cursor.word("i", "we", "you")):
        cursor.back(mark)
        return False
    while cursor.at < mark[0] + _LONGEST_BY_THE_WAY:
        if leads_to_place(cursor) or (not is_for and (cursor.peek() in MARKS or cursor.sees("links"))):
            cursor.pass_over(mark[0])
            return True
        if cursor.peek() in MARKS or cursor.sees("wishes", "negatives", "links"):
            break
        if cursor.names_thing() and not is_for:
            break
        cursor.at += 1
    cursor.back(mark)
    return False


def _placed(cursor: Cursor, verb: Verb, part: Part) -> bool:
    """The "put" of "I want it put away", but not of "when it is clean put it away"."""
    mark = cursor.mark()
    if verb.action in ("have", "be") and part.objects and cursor.take("placed"):
        if not cursor.sees("it", "them", "definite", "articles"):
            return True
        cursor.back(mark)
    return False


def _leading_particle(cursor: Cursor, verb: Verb, part: Part) -> bool:
    if part.objects or part.phrases or cursor.peek(1) == "of" or not cursor.length("particles"):
        return False
    return (cursor.peek() != "on" or verb.action == "switch") and _particle(cursor, part)


def _particle(cursor: Cursor, part: Part) -> bool:
    start = cursor.at
    if cursor.length("reason") > 1:
        return False
    if cursor.length("particles") >= max(1, cursor.length("there")):
        part.particles.add(cursor.take("particles") or "")
    elif cursor.take("there"):
        part.phrases.append(Phrase("in", [Mention("there", role="there")]))
    return cursor.at > start


def _liquid(cursor: Cursor, verb: Verb, part: Part) -> bool:
    """What a thing is filled or washed with: "with water", "of coffee"."""
    mark = cursor.mark()
    relation = cursor.take("relations") or ("with" if part.objects and verb.states == ("filled",) else None)
    # "The coffee table" is longer than "the coffee".
    if relation not in ("with", "of", "using", "under", "in") or cursor.length("liquids") < max(
        1, mention_length(cursor)
    ):
        cursor.back(mark)
        return False
    *adjectives, drink = (cursor.take("liquids") or "").split()
    fills = relation in ("with", "of") and part.objects and verb.states not in (("clean",), ("empty",))
    if fills and verb.states == ("filled",):
        part.drink = drink
    elif fills:
        part.last_noun.states.insert(0, "filled")
        part.last_noun.drink = drink
    if adjectives not in ([], ["some"]) or not (fills or drink == "water"):
        cursor.pass_over(mark[0])
    if relation == "with" and cursor.peek(1) in ("it", "them", "."):
        cursor.take("inside")
    elif relation == "of" and part.having("with") and inside(cursor):  # "with a mug of water in it"
        part.phrases[-1].describes = True
    return True


def _phrase(cursor: Cursor, part: Part) -> bool:
    if cursor.length("manner") > cursor.length("relations") or not (found := phrase(cursor)):
        return False
    part.phrases.append(found)
    return True


def _objects(cursor: Cursor, part: Part) -> bool:
    mark = cursor.mark()
    if cursor.length("manner") > max(1, cursor.noun_length()) or cursor.length("fillers") > 1:
        return False
    if part.objects:
        home = mention(cursor) if cursor.peek() in ("somewhere", "elsewhere") else None
        part.phrases += [Phrase("to", [home], home.text)] if home else []
    elif not (part.phrases and starts_order(cursor)):
        part.objects = mentions(cursor)
        is_verb_next = cursor.sees("must", "auxiliaries") and not cursor.sees("relative")
        is_parted = "," in cursor.since(mark[0]) or not starts_order(cursor)
        if len(part.objects) == 2 and is_verb_next and is_parted:
            cursor.back(mark)  # the second is a subject: "forget the pen, the book goes on the bed"
            part.objects = mentions(cursor, only_one=True)
        for noun in part.objects:
            noun.role = "it" if noun.role == "lid" else noun.role
    return cursor.at > mark[0]


def _alone(cursor: Cursor, verb: Verb, part: Part) -> bool:
    if verb.action in ("leave", "have", "be") and part.objects and cursor.take("alone"):
        part.particles.add("alone")
        return True
    return False


def _result(cursor: Cursor, part: Part) -> bool:
    """The state in "leave the door open"."""
    mark = cursor.mark()
    joined = not part.results or (cursor.word("and", ",") and not starts_order(cursor))
    state = None
    if part.objects and joined and (cursor.peek(), cursor.peek(1)) != ("going", "to"):
        state = cursor.take("states") or ("empty" if cursor.word("clear") else None)
    if state and not (cursor.noun_length() or cursor.length("definite") or cursor.peek() == "it"):
        part.results.append(cast(State, state))
        return True
    cursor.back(mark)
    return False
