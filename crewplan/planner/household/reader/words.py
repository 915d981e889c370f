"""The word lists, and what the things that they name can do in this world."""

import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any

from crewplan.core.briefing import Vocabulary
from crewplan.core.things import PIECES_OF, Ability

Phrase = tuple[str, ...]

_IRREGULAR_PLURALS = {"knife": "knives", "shelf": "shelves", "loaf": "loaves"}


@dataclass(frozen=True)
class Name:
    """What a noun stands for."""

    #: Its types, the likeliest first. None at all: something that no room has.
    kinds: tuple[str, ...] = ()
    #: The types that are taken when the room has none of those, and the ones that may make up a number.
    also: tuple[str, ...] = ()
    sorts: tuple[str, ...] = ()
    plural: bool = False
    #: The table of nouns.toml that it comes from.
    section: str = "things"


@cache
def load(name: str) -> dict[str, Any]:
    """Read one of the TOML files beside this one."""
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text(encoding="utf-8"))


@cache
def phrases(pattern: str) -> frozenset[Phrase]:
    """Spell out a list such as "turn (on|off), start". An empty choice may be left out."""
    found = set()
    for entry in pattern.split(","):
        choices = [part.split("|") for part in re.split(r"[()]", entry)]
        found |= {tuple(" ".join(words).split()) for words in product(*choices)}
    return frozenset(found - {()})


@cache
def table(name: str, gerund: bool = False) -> Mapping[Phrase, str]:
    """Map each phrase of a table in grammar.toml to its key. With `gerund`, its first word ends in -ing."""
    plain = {phrase: key for key, pattern in load("grammar")[name].items() for phrase in phrases(pattern)}
    if not gerund:
        return plain
    return {
        (f"{stem}ing", *rest): key
        for (verb, *rest), key in plain.items()
        for stem in (verb, verb.removesuffix("e"), verb + verb[-1])
    }


@cache
def load_nouns(kinds: tuple[str, ...]) -> Mapping[str, Name]:
    """Map every noun for a world with these types, written without spaces, to what it stands for."""
    return dict(_nouns(kinds))


def _nouns(kinds: tuple[str, ...]) -> Iterator[tuple[str, Name]]:
    """Of two nouns with one spelling, the later holds."""
    data = load("nouns")
    rows = [("things", "", data["absent"]), *(("things", kind, kind.lower()) for kind in kinds)]
    for part in ("things", "central", "categories", "single"):
        rows += [(part, types, pattern) for types, pattern in data[part].items()]
    for section, types, pattern in rows:
        first, _, others = types.partition("|")
        meant, also = (
            tuple(k for k in part.replace("+", "").split() if k in kinds) for part in (first, others)
        )
        name = Name(
            meant, also, tuple(kind for kind in also if f"+{kind}" in others.split()), section=section
        )
        if meant or not types:
            for spelling in sorted(map("".join, phrases(pattern))):
                yield _plural(spelling), replace(name, plural=True)
                yield spelling, name


def _plural(noun: str) -> str:
    for singular, plural in _IRREGULAR_PLURALS.items():
        if noun.endswith(singular):
            return noun.removesuffix(singular) + plural
    if noun.endswith(("s", "x", "ch", "sh", "ato")):
        return f"{noun}es"
    return f"{noun[:-1]}ies" if re.search("[^aeou]y$", noun) else f"{noun}s"


class Lexicon:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary, self.kinds = vocabulary, vocabulary.kinds
        self.nouns = load_nouns(tuple(vocabulary.kinds))

    def able(self, kinds: Iterable[str], ability: Ability | None) -> list[str]:
        """Those of the types that have the ability. Bread can be cooked, by way of its slices."""
        return [
            kind
            for kind in kinds
            if ability in (None, *self.kinds[kind])
            or (ability == "cook" and ability in self.kinds.get(PIECES_OF.get(kind, ""), ()))
        ]

    def is_portable(self, kinds: Iterable[str]) -> bool:
        return bool(self.able(list(kinds)[:1], "pickup"))

    def is_carrier(self, kinds: Iterable[str]) -> bool:
        """Whether it can be carried with things in it."""
        return self.is_portable(self.able(list(kinds)[:1], "receptacle"))
