"""The grammar of what follows a verb: objects, prepositional phrases, particles and results."""

from dataclasses import replace
from typing import cast

from crewplan.core.things import ABILITY_FOR, Ability, State
from crewplan.planner.household.lexicon import usual_places
from crewplan.planner.household.reader.cursor import Cursor
from crewplan.planner.household.reader.mentions import conjunction, mention, mentions, starts_order
from crewplan.planner.household.reader.syntax import Mention, Part, Phrase
from crewplan.planner.household.reader.words import Verb


def parts(cursor: Cursor, verb: Verb, first: Part) -> list[Part]:
    """All that a verb governs. `first` holds what came before it, such as a subject."""
    found = [first]
    while True:
        part = found[-1]
        if part.objects and (aside := _circumstance(cursor)):
            found.append(aside)
            continue
        if _element(cursor, verb, part):
            continue
        mark = cursor.mark()
        if part.objects and conjunction(cursor):
            cursor.skip_padding()
            if (
                part.having("from")
                and not part.having("to")
                and (onward := phrase(cursor))
                and onward.relation in ("to", "in")
            ):
                part.phrases.append(replace(onward, relation="to"))  # "off the bed and onto the chair"
                continue
            if verb.action == "switch" and cursor.length("particles") and cursor.peek(1) != "of":
                found.append(Part())  # "on and then off"
                continue
            if not starts_order(cursor) and (objects := mentions(cursor)) and not _starts_predicate(cursor):
                found.append(Part(objects))
                continue
        cursor.back(mark)
        if cursor.word(",", "(", ":") and _aside(cursor, verb, part):
            continue
        cursor.back(mark)
        return found


def _circumstance(cursor: Cursor) -> Part | None:
    """A state that is asked for in passing: "with the lamp on"."""
    mark = cursor.mark()
    if cursor.word("with") and (noun := mention(cursor)) and (noun.kinds or noun.role == "lid"):
        switchable = noun.role == "lid" or not usual_places(noun.kind)
        state = state_word(cursor)
        if (
            state
            and switchable
            and not cursor.length("inside")
            and mention(cursor) is None
            and cursor.peek() != "top"
        ):
            return Part([noun], results=[state])
    cursor.back(mark)
    return None


def describe_subject(cursor: Cursor, subject: Part) -> None:
    """Take what stands between a subject and its verb."""
    while not cursor.length("must"):
        cursor.take("afterthoughts")
        if found := phrase(cursor, describes=True):
            subject.phrases.append(found)
        elif not _relative(cursor, subject):
            return


def phrase(cursor: Cursor, describes: bool = False) -> Phrase | None:
    """A preposition and its nouns."""
    mark = cursor.mark()
    if cursor.take("home"):
        return Phrase("to", [Mention(role="home")], cursor.since(mark[0]))
    relation = cursor.take("relations")
    end = cursor.at
    if relation == "except" and cursor.peek() in ("in", "on", "into", "from", "to"):
        cursor.at += 1
    if relation and relation not in ("except", "namely"):
        cursor.take("lamplight")
    leads_to_verb = relation in ("to", "except") and _is_verb_here(cursor)
    nouns = _phrase_nouns(cursor, relation) if relation and not leads_to_verb else []
    for noun in nouns:
        noun.role = "scenery" if noun.role == "lid" else noun.role
    if not nouns or relation is None:
        cursor.back(mark)
        return None
    if relation == "with":
        inside = cursor.mark()
        if cursor.take("inside") and mention(cursor) is None and cursor.peek() not in ("of", "front"):
            describes = True
        else:
            cursor.back(inside)
    if relation in ("side", "under", "above") and nouns[0].kinds:
        cursor.passed.append(range(mark[0], end))
    return Phrase(relation, nouns, cursor.since(mark[0]), describes)


def _is_verb_here(cursor: Cursor) -> bool:
    """After "to": whether a verb follows, as in "to open it" but not "to open drawer"."""
    adjective = max(map(cursor.length, ("states", "which", "descriptions")))
    if adjective:
        return starts_order(cursor) and not _noun_after(cursor, adjective)
    return starts_order(cursor) or cursor.length("purposes") > cursor.noun_length()


def _noun_after(cursor: Cursor, words: int) -> bool:
    mark = cursor.mark()
    found = mention(cursor)
    longer = cursor.at - mark[0] > words
    cursor.back(mark)
    return bool(found and found.kinds and longer and not usual_places(found.kinds[0]))


def _phrase_nouns(cursor: Cursor, relation: str) -> list[Mention]:
    """A preposition's nouns. Of "on the desk and the pen on the bed", they are the desk alone."""
    mark = cursor.mark()
    between = cursor.peek(-1) == "between"
    nouns = mentions(cursor)
    if len(nouns) < 2 or between or relation in ("except", "namely"):
        return nouns
    portable = {bool(usual_places(noun.kind)) for noun in nouns}
    goes_on = cursor.length("relations") or cursor.length("particles") or cursor.length("is")
    if relation in ("with", "of", "using"):
        together = cursor.length("inside") or not goes_on or portable == {True}
    else:
        switched = cursor.length("particles") >= max(1, cursor.length("relations")) and relation != "from"
        together = (
            all(n.kinds for n in nouns)
            and len(portable) == 1
            and not switched
            and not (goes_on and True in portable)
        )
    if together:
        return nouns
    cursor.back(mark)
    return mentions(cursor, most=1)


def _element(cursor: Cursor, verb: Verb, part: Part) -> bool:
    return (
        _leading_particle(cursor, verb, part)
        or _liquid(cursor, verb, part)
        or bool(verb.action in ("have", "be") and part.objects and cursor.take("placed"))
        or _relative(cursor, part)
        or _phrase(cursor, part)
        or _objects(cursor, verb, part)
        or _alone(cursor, verb, part)
        or bool(part.objects and cursor.take("afterthoughts"))
        or cursor.padding()
        or _result(cursor, verb, part)
        or _particle(cursor, part)
    )


def _aside(cursor: Cursor, verb: Verb, part: Part) -> bool:
    """What a comma, bracket or colon sets off: "all the food (bread, eggs)", "the fruit, except..."."""
    opener = cursor.peek(-1)
    if opener != "," and part.objects and (part.objects[-1].category or not part.objects[-1].kinds):
        cursor.take("relations") if cursor.peek() in ("such", "like", "including") else None
        if not starts_order(cursor) and (nouns := mentions(cursor)):
            part.phrases.append(Phrase("namely", nouns))
            cursor.word(",")
            cursor.skip_padding()
            cursor.word(")", ":")
            return True
    if not part.objects and (starts_order(cursor) or (opener == "," and not cursor.length("fillers"))):
        return False
    if (cursor.length("links") and not cursor.length("relations")) or starts_order(cursor):
        return False
    found = _element(cursor, verb, part)
    while opener == "(" and found and not cursor.word(")"):
        found = _element(cursor, verb, part)
    return found


def _leading_particle(cursor: Cursor, verb: Verb, part: Part) -> bool:
    if part.objects or part.phrases or cursor.peek(1) == "of" or cursor.noun_length() > 1:
        return False
    if not cursor.length("particles") or (cursor.peek() == "on" and verb.action != "switch"):
        return False
    return _particle(cursor, part)


def _particle(cursor: Cursor, part: Part) -> bool:
    if cursor.length("reason") > 1:
        return False
    if cursor.length("particles") >= max(1, cursor.length("there")):
        part.particles.add(cursor.take("particles") or "")
    elif cursor.take("there"):
        part.phrases.append(Phrase("in", [Mention("there", role="there")]))
    else:
        return False
    return True


def _liquid(cursor: Cursor, verb: Verb, part: Part) -> bool:
    """Of "with water" and "of coffee", only that there is liquid can be acted on."""
    mark = cursor.mark()
    relation = cursor.take("relations") or ("with" if part.objects and verb.states == ("filled",) else None)
    if relation in ("with", "of", "using", "under", "in") and _at_liquid(cursor):
        liquid = cursor.take("liquids") or ""
        if not cursor.noun_length() or starts_order(cursor):
            if relation in ("with", "of"):
                cursor.take("inside") if cursor.peek(1) in ("it", "them", ".") else None
                if part.objects and verb.states[:1] not in (("clean",), ("filled",), ("empty",)):
                    last_noun(part).states.insert(0, "filled")
            if liquid not in ("water", "some water"):
                cursor.pass_over(mark[0])
            return True
    cursor.back(mark)
    return False


def _at_liquid(cursor: Cursor) -> bool:
    """Whether "the coffee" is all of its phrase, and not the start of "the coffee table"."""
    mark = cursor.mark()
    mention(cursor)
    length = cursor.at - mark[0]
    cursor.back(mark)
    return cursor.length("liquids") >= max(1, length)


def last_noun(part: Part) -> Mention:
    return part.phrases[-1].nouns[-1] if part.phrases else part.objects[-1]


def _relative(cursor: Cursor, part: Part) -> bool:
    """A description that follows its noun: "that is on the table", "that can be sliced"."""
    if not (part.objects or part.phrases):
        return False
    mark = cursor.mark()
    subject = next((one for one in reversed(part.objects)), last_noun(part))
    if cursor.take("able"):
        needed = "need" in cursor.since(mark[0]) or "requir" in cursor.since(mark[0])
        verb = cursor.verb()
        particle = cursor.take("particles")
        if (
            verb
            and (verb.states or particle)
            and not (needed and cursor.since(mark[0]).startswith("need") and subject.kinds)
        ):
            subject.ability = (
                ABILITY_FOR[verb.states[0]]
                if verb.states
                else "toggle"
                if particle in ("on", "off")
                else "pickup"
            )
            return True
    cursor.back(mark)
    if ability := cursor.take("abilities"):
        subject.ability = cast(Ability, ability)
        return True
    if (
        cursor.take("relative")
        or (last_noun(part).text in ("whatever", "what") and cursor.take("is"))
        or cursor.word("left")
    ):
        if found := phrase(cursor, describes=True):
            part.phrases.append(found)
            return True
        if ability := cursor.take("abilities"):
            subject.ability = cast(Ability, ability)
            return True
        if state := state_word(cursor):
            for one in [last_noun(part)] if part.phrases and last_noun(part).kinds else part.objects:
                if one.new and one.count == 1:
                    one.states.append(state)  # "a cup that is cold" asks for one
                else:
                    one.found = state
            return True
        start = cursor.at
        if cursor.take("descriptions") or cursor.take("there") or cursor.take("manner"):
            cursor.pass_over(start)
            return True
    cursor.back(mark)
    return False


def state_word(cursor: Cursor) -> State | None:
    if cursor.peek() in ("on", "off"):
        cursor.at += 1
        return cast(State, cursor.peek(-1))
    return cast(State | None, cursor.take("states"))


def _phrase(cursor: Cursor, part: Part) -> bool:
    if cursor.length("manner") > cursor.length("relations") + 1 or (
        cursor.length("manner") > 1 and cursor.peek() in ("in", "into", "with", "by", "at")
    ):
        return False
    mark = cursor.mark()
    if not (found := phrase(cursor)):
        return False
    if found.nouns[0].role == "scenery" and cursor.peek(-1) in ("on", "off"):
        cursor.back(mark)
        return False
    part.phrases.append(found)
    return True


def _objects(cursor: Cursor, verb: Verb, part: Part) -> bool:
    mark = cursor.mark()
    if cursor.length("manner") > max(1, cursor.noun_length()) or cursor.length("fillers") > 1:
        return False
    if part.objects:
        home = mention(cursor)
        if home and home.role == "home" and home.text.startswith(("somewhere", "elsewhere")):
            part.phrases.append(Phrase("to", [home], home.text))
            return True

        cursor.back(mark)
        return False
    if part.phrases and starts_order(cursor):
        return False
    part.objects = mentions(cursor)
    for noun in part.objects:
        noun.role = "it" if noun.role == "lid" else noun.role
    return bool(part.objects)


def _alone(cursor: Cursor, verb: Verb, part: Part) -> bool:
    if verb.action in ("leave", "have") and part.objects and cursor.take("alone"):
        part.particles.add("alone")
        return True
    return False


def _result(cursor: Cursor, verb: Verb, part: Part) -> bool:
    """The state in "leave the door open"."""
    if not part.objects or (cursor.length("particles") and not cursor.length("states")):
        return False
    mark = cursor.mark()
    if part.results and not cursor.word("and") and not cursor.word(","):
        return False
    if not (part.results and starts_order(cursor)) and (state := cursor.take("states")):
        if not cursor.noun_length() and not cursor.length("definite") and cursor.peek() != "it":
            part.results.append(cast(State, state))
            return True
    cursor.back(mark)
    return False


def _starts_predicate(cursor: Cursor) -> bool:
    return bool(cursor.length("is") or cursor.length("must")) and not cursor.length("relative")
