"""The reader's word lists, loaded from the TOML files beside it."""

import itertools
import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, Literal

from crewplan.core.things import State

Role = Literal["thing", "anything", "home", "scenery", "absent", "lid", "piece", "it", "them", "there"]

_CHOICE = re.compile(r"\(([^()]*)\)")
_IRREGULAR_PLURALS = {
    "knife": "knives",
    "shelf": "shelves",
    "loaf": "loaves",
    "leaf": "leaves",
    "half": "halves",
}


@dataclass(frozen=True)
class Noun:
    role: Role = "thing"
    kinds: tuple[str, ...] = ()
    #: Types that people also call by this name.
    also: tuple[str, ...] = ()
    plural: bool = False
    category: bool = False
    central: bool = False
    #: Those of `also` that are sorts of it, as a mug is a sort of cup.
    sorts: tuple[str, ...] = ()


@dataclass(frozen=True)
class Verb:
    #: A key of `actions` in verbs.toml, "change", or "idiom".
    action: str
    #: For "change": the states that it may mean, the likeliest first.
    states: tuple[State, ...] = ()
    #: For "idiom": the plain order that it stands for.
    plain: str = ""
    #: For "put": the type of place that it implies.
    place: str = ""
    #: The drink that it names, as in "pour coffee into".
    drink: str = ""
    past: bool = False


@dataclass(frozen=True)
class Words:
    #: By spelling without spaces.
    nouns: Mapping[str, Noun]
    verbs: Mapping[str, Verb]
    #: Each list of grammar.toml, as phrase -> meaning. The phrases of a plain list mean themselves.
    small: Mapping[str, Mapping[str, str]]
    surfaces: tuple[str, ...]
    #: What may be typed by mistake, with what is then meant.
    slips: tuple[tuple[str, str], ...]
    #: Every single word of every phrase.
    known: frozenset[str]
    #: The words that a misspelling may be mended to.
    common: frozenset[str]


@cache
def load_words(kinds: tuple[str, ...]) -> Words:
    """The words for a world that has these types of thing."""
    nouns, verbs, grammar = (read_table(name) for name in ("nouns", "verbs", "grammar"))
    small = {
        name: {phrase: phrase for phrase in _phrases(text)} for name, text in grammar.pop("lists").items()
    }
    small["descriptions"] |= small["colours_and_materials"]
    small["contractions"] = dict(pair.split("=") for pair in small["contractions"])
    slips = [(phrase, meant) for meant, text in grammar.pop("slips").items() for phrase in _phrases(text)]
    for name, table in grammar.items():
        small[name] = {phrase: meaning for meaning, text in table.items() for phrase in _phrases(text)}
    for name in ("measures", "parts", "pieces"):
        singular = dict.fromkeys(_phrases(nouns[name]), "one")
        small[name] = {_plural(phrase): "many" for phrase in singular} | singular
    small["purposes"] = {phrase: phrase for phrase in _phrases(verbs["purposes"])}
    by_name, by_verb = dict(_nouns(nouns, kinds)), dict(_verbs(verbs))
    present = [name for name, noun in by_name.items() if noun.role != "absent"]
    plain = [name for name, verb in by_verb.items() if not verb.past]
    common = _words_in(present, plain, *(small[name] for name in small if name != "purposes"))
    return Words(
        nouns={name.replace(" ", ""): noun for name, noun in by_name.items()},
        verbs=by_verb,
        small=small,
        surfaces=tuple(nouns["surfaces"].split()),
        slips=tuple(slips),
        known=common | _words_in(by_name, by_verb, small["purposes"]),
        common=common,
    )


def read_table(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text(encoding="utf-8"))


def _words_in(*lists: Mapping[str, object] | list[str]) -> frozenset[str]:
    return frozenset(" ".join(itertools.chain(*lists)).split())


def _phrases(text: str) -> list[str]:
    expanded = (phrase.split() for pattern in text.split(",") for phrase in _expand(pattern))
    return list(dict.fromkeys(map(" ".join, filter(None, expanded))))


def _expand(pattern: str) -> Iterable[str]:
    """Each way to make the choices, the innermost first."""
    if "(" not in pattern:
        return (pattern,)
    pieces = _CHOICE.split(pattern)
    options = (piece.split("|") if index % 2 else (piece,) for index, piece in enumerate(pieces))
    return [phrase for chosen in itertools.product(*options) for phrase in _expand("".join(chosen))]


def _plural(phrase: str) -> str:
    for singular, plural in _IRREGULAR_PLURALS.items():
        if phrase.endswith(singular):
            return phrase.removesuffix(singular) + plural
    if phrase.endswith(("s", "x", "ch", "sh", "ato", "go", "do")):
        return phrase + "es"
    if phrase.endswith("y") and phrase[-2] not in "aeou":
        return phrase[:-1] + "ies"
    return phrase + "s"


def _nouns(data: dict[str, Any], kinds: tuple[str, ...]) -> Iterator[tuple[str, Noun]]:
    """Every noun. Of two with one spelling, the later holds."""
    for role, text in reversed(data["roles"].items()):
        for name in _phrases(text):
            yield _plural(name), Noun(role, plural=True)
            yield name, Noun(role)
    sections = {"things": {kind: re.sub(r"(?<=[a-z])(?=[A-Z])", " ", kind).lower() for kind in kinds}}
    for source in (sections, data):
        for section in ("things", "single", "central", "categories"):
            for types, text in source.get(section, {}).items():
                first, _, also = types.replace("+", "").partition("|")
                meant, others = (tuple(k for k in part.split() if k in kinds) for part in (first, also))
                sorts = tuple(kind for kind in others if f"+{kind}" in types.split())
                flags = (section == "categories", section == "central", sorts)
                one, many = (Noun("thing", meant, others, plural, *flags) for plural in (False, True))
                for name in _phrases(text) if meant else ():
                    yield _plural(name), many
                    yield name, one


def _verbs(data: dict[str, Any]) -> Iterator[tuple[str, Verb]]:
    """Every form of every verb. Past forms come first, so that "put" and "cut" end as present."""
    irregular = {base: forms for base, *forms in map(str.split, _phrases(data["irregular"]))}
    senses = [(text, Verb(action)) for action, text in data["actions"].items()]
    senses += [(text, Verb("put", place=place)) for place, text in data["places"].items()]
    senses += [(text, Verb("change", tuple(states.split()))) for states, text in data["changes"].items()]
    senses += [
        (text.replace("DRINK", drink), Verb("change", (state,), drink=drink))
        for state, text in data["pouring"].items()
        for drink in data["drinks"].split()
    ]
    idioms = [(text, Verb("idiom", plain=plain)) for plain, text in data["idioms"].items()]
    listed = [([phrase.partition(" ") for phrase in _phrases(text)], verb) for text, verb in senses + idioms]
    for phrases, verb in listed[: len(senses)]:
        past = replace(verb, past=True)
        for base, space, rest in phrases:
            for form in irregular.get(base) or [_suffixed(base, "ed")]:
                yield form + space + rest, past
    for phrases, verb in listed:
        for base, space, rest in phrases:
            for form in _present(base):
                yield form + space + rest, verb


@cache
def _present(base: str) -> list[str]:
    return [base, _plural(base), _suffixed(base, "ing")]


@cache
def _suffixed(base: str, suffix: str) -> str:
    if base.endswith("y") and suffix == "ed" and base[-2] not in "aeou":
        return base[:-1] + "ied"
    if re.fullmatch(r"[^aeiou]*[aeiou][bdgmnpt]|transfer", base):
        return base + base[-1] + suffix
    return base.removesuffix("e") + suffix
