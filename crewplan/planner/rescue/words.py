"""Turns a rescue order into the meanings of its words, and checks that they form orders."""

import re
import tomllib
from collections.abc import Mapping
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from crewplan.core.errors import Refusal, RefusalError
from crewplan.core.observations import Sighting
from crewplan.planner.rescue.plan import name_parts, named

_NUMBERS = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_LONGEST_PHRASE = 6
_LONGEST_NAME = 40
_PASSED_OVER = {
    "request": "as a courtesy",
    "courtesy": "as a courtesy",
    "manner": "since the robots work in one manner only",
    "tally": "since the robots search until they have found those who are asked for",
}

# The grammar, as patterns over meanings. Each meaning is followed by a space.
_VERB = "(extinguish|rescue|find|handle) "
_NAMED = "(the )?(lost )?((fires?|person|people) (named )?)?name (fire )?((Sand|Water) )?"
_SORT = "(the )?(all )?(lost )?((Sand|Water) )?"
_THING = (
    f"({_NAMED}|((all|one|number) )?{_SORT}(number )?(fires?|person|people) |someone |pronoun )(anywhere )?"
)
_SPARED = f"({_NAMED}|(all )?{_SORT}(fires|people) |the (Sand|Water) fire |pronoun )"
_AND = "(comma (and )?|and )"
_HOME = "(to (the )?deposit |home )"
_MEANS = "with (the )?(matching |supply (and supply )?)"
_ORDER = (
    f"{_VERB}(and {_VERB})?({_THING}({_AND}{_THING})*|(?={_HOME}))(out |rescued |{_HOME}|{_MEANS})*(first )?"
)
_BAN = f"(not {_VERB}|except ){_SPARED}({_AND}{_SPARED})*(alone |out )?(?!(comma )?(before|after) )"
_JOIN = "(comma|stop|and|but|then|first|before|after) "
_CLAUSE = re.compile(f"({_JOIN})*({_ORDER}|{_BAN})(?={_JOIN}|except |$)")


class Word(NamedTuple):
    #: A key of words.toml, or else name, number, stop or comma.
    meaning: str
    text: str


def refusal(why: str, kind: Refusal = "unclear") -> RefusalError:
    example = "put out every fire and rescue the lost people"
    return RefusalError(f'{why}. An order that works: "{example}". Freer wording needs --model', kind)


def meanings(instruction: str, seen: Mapping[str, Sighting]) -> tuple[list[Word], list[str]]:
    """Return the words that count, and a sentence for each that was passed over."""
    words = _look_up(instruction, seen)
    asks = False
    for word in words:
        if word.text == "?" and not asks:
            raise refusal("the offline reader takes orders, and answers no questions")
        asks = word.meaning == "request" or (asks and word.meaning != "stop")
    passed = [
        f'Passed over "{w.text}", {_PASSED_OVER[w.meaning]}.' for w in words if w.meaning in _PASSED_OVER
    ]
    words = [word for word in words if word.meaning not in _PASSED_OVER]
    for at, (word, following) in enumerate(pairwise(words)):
        if word.meaning == "but" and following.meaning in ("name", "the"):  # "every fire but GreatFire"
            words[at] = Word("except", word.text)
    _check_grammar(words)
    return words, list(dict.fromkeys(passed))


def _check_grammar(words: list[Word]) -> None:
    line, end = "".join(f"{word.meaning} " for word in words), 0
    while match := _CLAUSE.match(line, end):
        end = match.end()
    rest = words[line[:end].count(" ") :]
    while rest and rest[0].meaning in ("comma", "stop"):
        del rest[0]
    if rest:
        size = next((at for at, word in enumerate(rest) if word.meaning == "stop"), len(rest))
        part = " ".join(word.text for word in rest[: min(size, 12)]).replace(" ,", ",")
        raise refusal(f'"{part}": the offline reader cannot use all these words, and will leave none out')


def _look_up(instruction: str, seen: Mapping[str, Sighting]) -> list[Word]:
    tokens = re.findall(r"[\w']+|[^\s()\"\-]", instruction.replace("\u2019", "'"))
    folded, found, unknown, at = [token.casefold() for token in tokens], [], [], 0
    while at < len(tokens):
        spans = range(min(_LONGEST_PHRASE, len(tokens) - at), 0, -1)
        length = next((n for n in spans if " ".join(folded[at : at + n]) in _lexicon()), 0)
        if length:
            phrase = " ".join(folded[at : at + length])
            found.append(Word(_lexicon()[phrase], phrase))
        elif word := _other(tokens[at], seen, opens=not at or tokens[at - 1] in ".;!?"):
            found.append(word)
        else:
            unknown.append(tokens[at][:_LONGEST_NAME])
        at += length or 1
    if unknown:
        listed = ", ".join(map(repr, list(dict.fromkeys(unknown))[:8]))
        raise refusal(f"the offline reader does not understand {listed}")
    return found


def _other(token: str, seen: Mapping[str, Sighting], opens: bool) -> Word | None:
    if token in ".;!?,":
        return Word("comma" if token == "," else "stop", token)
    if [seen[name].kind for name in named(token, seen)] == ["Deposit"]:
        return Word("deposit", token)
    if token.casefold() in _NUMBERS:
        return Word("number", str(_NUMBERS.index(token.casefold()) + 2))
    if token.isdecimal():
        return Word("number", token) if len(token) < 4 and int(token) else None
    # What has not been seen is told from an unknown word by its capital, or by how scenes spell names.
    looks_like_one = (token[0].isupper() and not (opens or token.isupper())) or len(name_parts(token)) > 1
    is_name = named(token, seen) or looks_like_one or re.fullmatch(r"(?i)lostperson\w+|\w+fire", token)
    return Word("name", token) if is_name and token.isidentifier() and len(token) <= _LONGEST_NAME else None


@cache
def _lexicon() -> dict[str, str]:
    table = tomllib.loads(Path(__file__).with_name("words.toml").read_text(encoding="utf-8"))
    return {phrase.strip(): meaning for meaning, phrases in table.items() for phrase in phrases.split(",")}
