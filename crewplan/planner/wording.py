"""Parse an action as a model words it: `pick up the mug 1`, `dropoff Timmy at Depot`.

Wording that does not say exactly one action on known things fails with a reason.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from crewplan.core.actions import Action
from crewplan.core.briefing import Verb, Vocabulary
from crewplan.core.errors import nearest

LONGEST_ACTION = 2000

#: Everyday openings for the verbs that several worlds share. A world's own verbs bring their `words`.
_SYNONYMS = {
    "NavigateTo": "(?:go|walk|move|drive|head|return) (?:to|towards?)|approach",
    "Explore": "look around|search",
    "Idle": "wait|(?:stay|remain) idle|do nothing|no op",
    "Done": "finished",
}
#: Whatever follows these verbs only explains them.
_EXPLAINED = ("Idle", "Done", "Explore")
_ANY_NAME = ("object", "name", "target")
_PLACING = ("in", "into", "inside", "on", "onto", "to", "at", ",")
_JOINERS = (*_PLACING, "from", "with", "for", "using", "near")
_FILLERS = ("the", "a", "an", "object")
_SAME_AS = {"forward": "ahead", "forwards": "ahead", "backward": "back", "backwards": "back"}
_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")
_TOKEN = re.compile(rf"{_NUMBER.pattern}(?!\w)|\w+|,")
_TRAILING_PARTICLE = re.compile(r"^(turn|switch|toggle|pick) (.+) (on|off|up)$", re.IGNORECASE)
_PUT_RELATION = re.compile(r"^(put|place) (.+) (next to|beside|on top of) (.+)$", re.IGNORECASE)
_TIMED_WAIT = re.compile(rf"wait[ (]*(?:for )?({_NUMBER.pattern}) ?(?:s|secs?|seconds?)?\)?", re.IGNORECASE)


class WordingError(ValueError):
    """The text is no action of this world. The message says why."""


class UnseenNameError(WordingError):
    """The text names something that is not among the known names."""


@dataclass(frozen=True, eq=False)
class _Phrase:
    joiner: str
    words: tuple[str, ...]
    #: The known names that it may mean.
    names: tuple[str, ...]

    def name(self, known: Sequence[str]) -> str:
        said = " ".join(self.words)
        if len(self.names) > 1:
            raise WordingError(f"{said!r} could be any of {', '.join(self.names[:6])}")
        if not self.names:
            raise UnseenNameError(f"{said!r} has not been seen. Nearest: {', '.join(nearest(said, known))}")
        return self.names[0]


def parse_wording(
    text: str, vocabulary: Vocabulary, known_names: Iterable[str], holding: str | None = None
) -> Action:
    """Return the one action that `text` says, or raise `WordingError`.

    With `holding`, wording that puts down some other thing than that one fails too.
    """
    if len(text) > LONGEST_ACTION:
        raise WordingError(f"an action has at most {LONGEST_ACTION} characters")
    text = _TRAILING_PARTICLE.sub(r"\1 \3 \2", " ".join(text.split()).strip("`'\"*. "))
    text = _PUT_RELATION.sub(r"\1 \3 \2 to \4", text)
    if vocabulary.verb("Wait") and (timed := _TIMED_WAIT.fullmatch(text)):
        return Action("Wait", (timed[1],))
    verb, rest = _opening(text, vocabulary) or (None, "")
    if verb is None:
        verbs = nearest(text.partition(" ")[0], (verb.name for verb in vocabulary.verbs))
        raise WordingError(f"{text[:60]!r} starts with no action. Nearest: {', '.join(verbs)}")
    if ("text",) in verb.forms:
        return Action(verb.name, (rest[1:-1] if rest[:1] + rest[-1:] == "()" else rest.lstrip(": "),))
    if re.search(r"\b(and|then|if|unless|or|not)\b|;", rest, re.IGNORECASE):
        raise WordingError("one action does one thing, with no condition")
    known = list(known_names)
    kinds = {kind.casefold() for kind in vocabulary.kinds}
    phrases = _phrases(rest, known, kinds)
    if any(p.joiner == "," and _opening(" ".join(p.words), vocabulary) for p in phrases):
        raise WordingError("one action does one thing, with no condition")
    for given in sorted(verb.forms, key=len, reverse=True):
        # With a load in hand, the target is the thing after "into" or "at", not the load itself.
        form = tuple("receptacle" if verb.hand == "full" and each == "target" else each for each in given)
        chosen = _choose(form, phrases, kinds)
        if chosen and () in verb.forms and verb.hand == "full" and holding in chosen[0].names:
            continue
        if chosen is not None:
            _check_unused(verb, form, [phrase for phrase in phrases if phrase not in chosen], holding)
            args = (
                phrase.name(known) if _takes_name(parameter, kinds) else _literal(phrase, verb)
                for parameter, phrase in zip(form, chosen, strict=True)
            )
            return Action(verb.name, tuple(args))
    raise WordingError(f"write it as {' or '.join(str(Action(verb.name, form)) for form in verb.forms)}")


def _opening(text: str, vocabulary: Vocabulary) -> tuple[Verb, str] | None:
    """The verb with the longest spelling that starts the text, and the rest of the text."""
    openings = _openings(tuple([(verb.name, verb.words) for verb in vocabulary.verbs]))
    found = [
        (number, text[match.end() :].strip())
        for number, pattern in openings
        if (match := pattern.match(text))
    ]
    if not found:
        return None
    number, rest = min(found, key=lambda pair: len(pair[1]))
    return vocabulary.verbs[number], rest


@lru_cache(maxsize=16)
def _openings(verbs: tuple[tuple[str, tuple[str, ...]], ...]) -> list[tuple[int, re.Pattern[str]]]:
    """Given each verb's name and words, a pattern for each spelling, with its verb's number."""
    words = [re.findall(r"[A-Z]?[^A-Z]+|[A-Z]", name) for name, _ in verbs]
    first_words = Counter(parts[0] for parts in words)
    found = []
    for number, ((name, own), parts) in enumerate(zip(verbs, words, strict=True)):
        spellings = [" ".join(parts), " ".join(part for part in parts if part != "Object"), *own]
        spellings += [parts[0]] if first_words[parts[0]] == 1 else []
        spellings += [_SYNONYMS[name]] if name in _SYNONYMS else []
        for spelling in spellings:
            pattern = spelling.replace(" ", "[ _-]?")
            # A capital may follow, as in MoveAhead.
            found.append((number, re.compile(f"(?i:{pattern})(?:(?![a-zA-Z])|(?<=[a-z])(?=[A-Z][a-z]))")))
    return found


def _phrases(text: str, known: Sequence[str], kinds: set[str]) -> list[_Phrase]:
    groups: list[tuple[str, list[str]]] = [("", [])]
    for token in _TOKEN.findall(text):
        if token.casefold() in _JOINERS:
            groups.append((token.casefold(), []))
        elif token.casefold() not in _FILLERS:
            groups[-1][1].append(token)
    return [_Phrase(joiner, tuple(words), _meant(words, known, kinds)) for joiner, words in groups if words]


def _meant(words: Sequence[str], known: Sequence[str], kinds: set[str]) -> tuple[str, ...]:
    """A name however it is spaced, else the names among the words, else every known thing of a type."""
    said = _squashed("".join(words))
    among = {word.casefold() for word in words}
    return tuple(
        [name for name in known if _squashed(name) == said]
        or [name for name in known if name.casefold() in among]
        or [name for name in known if said in kinds and _is_a(name, said)]
    )


def _is_a(name: str, kind: str) -> bool:
    """Whether a name is of a type: Mug_1 is a mug, ReservoirUtah a reservoir, AppleSliced_1 no apple."""
    return re.fullmatch(rf"(?i:{re.escape(kind)})(_\d+|[A-Z][a-z]+)", name) is not None


def _squashed(text: str) -> str:
    return text.replace("_", "").casefold()


def _takes_name(parameter: str, kinds: set[str]) -> bool:
    return parameter in (*_ANY_NAME, "receptacle") or parameter in kinds


def _choose(form: Sequence[str], phrases: Sequence[_Phrase], kinds: set[str]) -> list[_Phrase] | None:
    """A phrase for each parameter, if each finds one."""
    left, chosen = list(phrases), []
    for parameter in form:
        if parameter in _ANY_NAME:
            fitting = left[:1]
        elif parameter == "receptacle":
            placed = (phrase for phrase in left if phrase.joiner in _PLACING)
            fitting = [phrase for phrase in placed if not _NUMBER.fullmatch(phrase.words[0])] or left[:1]
        elif parameter in kinds:
            fitting = [phrase for phrase in left if _may_be(phrase, parameter, kinds)]
        elif len(parameter) == 1:
            fitting = [phrase for phrase in left if _NUMBER.fullmatch(phrase.words[-1])]
        else:
            fitting = [phrase for phrase in left if not phrase.names]
        if not fitting:
            return None
        chosen.append(left.pop(left.index(fitting[0])))
    return chosen


def _may_be(phrase: _Phrase, kind: str, kinds: set[str]) -> bool:
    """Whether it says that type, or is a known name that says no type at all."""
    said = _squashed("".join(phrase.names[:1] or phrase.words))
    return kind in said or (bool(phrase.names) and not any(other in said for other in kinds))


def _check_unused(verb: Verb, form: Sequence[str], unused: Sequence[_Phrase], holding: str | None) -> None:
    """Raise `WordingError` if an unused phrase could have changed the meaning."""
    for phrase in unused:
        said = " ".join(phrase.words)
        lets_go = "receptacle" in form or (not form and verb.name not in _EXPLAINED)
        if lets_go and not phrase.joiner:
            if holding and phrase.names and holding not in phrase.names:
                raise WordingError(f"the robot holds {holding}, not {said}")
        elif _NUMBER.fullmatch(said) or (verb.name not in _EXPLAINED and (phrase.joiner == "," or not form)):
            raise WordingError(f"{verb.name} cannot take {said!r} as well")


def _literal(phrase: _Phrase, verb: Verb) -> str:
    """A number, or a word spelt as in the verb's own description."""
    if _NUMBER.fullmatch(phrase.words[-1]):
        return phrase.words[-1]
    said = " ".join(phrase.words)
    said = _SAME_AS.get(said.casefold(), said)
    described = re.search(rf"\b{re.escape(said)}\b", verb.meaning, re.IGNORECASE)
    return described[0] if described else said
