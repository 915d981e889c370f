"""Turns a rescue order into the meanings of its words."""

import re
import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from crewplan.core.errors import RefusalError
from crewplan.core.observations import Sighting
from crewplan.planner.rescue.plan import name_parts, named

HINT = 'Try "put out every fire and rescue the lost people", or name a model with --model'

_NUMBERS = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_LONGEST_PHRASE = 6
_LONGEST_NAME = 40


def meanings(instruction: str, seen: Mapping[str, Sighting]) -> list[tuple[str, str]]:
    """Each phrase's meaning and text. Beside those of words.toml there are name, number, stop and comma."""
    tokens = re.findall(r"[\w']+|[.;!?,]", instruction.replace("\u2019", "'"))
    folded, found, unknown, at = [token.casefold() for token in tokens], [], [], 0
    while at < len(tokens):
        spans = range(min(_LONGEST_PHRASE, len(tokens) - at), 0, -1)
        length = next((n for n in spans if " ".join(folded[at : at + n]) in _lexicon()), 0)
        if length:
            phrase = " ".join(folded[at : at + length])
            found.append((_lexicon()[phrase], phrase))
        elif meaning := _other(tokens[at], seen, opens=not at or tokens[at - 1] in ".;!?"):
            found.append(meaning)
        else:
            unknown.append(tokens[at][:_LONGEST_NAME])
        at += length or 1
    if unknown:
        listed = ", ".join(map(repr, list(dict.fromkeys(unknown))[:8]))
        raise RefusalError(f"the offline reader does not understand {listed}. {HINT}")
    return found


def _other(token: str, seen: Mapping[str, Sighting], opens: bool) -> tuple[str, str] | None:
    if token in ".;!?,":
        return "comma" if token == "," else "stop", token
    if [seen[name].kind for name in named(token, seen)] == ["Deposit"]:
        return "filler", token
    if token.casefold() in _NUMBERS:
        return "number", str(_NUMBERS.index(token.casefold()) + 2)
    if token.isdecimal():
        return ("number", token) if len(token) < 4 and int(token) else None
    # What has not been seen is told from an unknown word by its capital, or by how scenes spell names.
    looks_like_one = (token[0].isupper() and not (opens or token.isupper())) or len(name_parts(token)) > 1
    is_name = named(token, seen) or looks_like_one or re.fullmatch(r"(?i)lostperson\w+|\w+fire", token)
    return ("name", token) if is_name and token.isidentifier() and len(token) <= _LONGEST_NAME else None


@cache
def _lexicon() -> dict[str, str]:
    table = tomllib.loads(Path(__file__).with_name("words.toml").read_text(encoding="utf-8"))
    return {phrase.strip(): meaning for meaning, phrases in table.items() for phrase in phrases.split(",")}
