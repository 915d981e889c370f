"""Word a goal in one of a split's voices."""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from random import Random

import yaml

from crewplan.core.goals.clauses import Put
from crewplan.core.goals.selectors import Selector

_VOICES = Path(__file__).with_name("voices.yaml")
_NAMES = {
    "ArmChair": "armchair", "CD": "CD", "CounterTop": "counter", "KeyChain": "keychain",
    "SoapBar": "bar of soap", "TVStand": "TV stand",
}  # fmt: skip
_PLURALS = {"SoapBar": "bars of soap", "TissueBox": "tissue boxes", "Watch": "watches"}
_NUMBERS = {2: "two", 3: "three", 4: "four", 5: "five"}
#: A scene has several of these, and any will do.
_ENCLOSED = {"Cabinet": "in a", "Drawer": "in a", "Fridge": "in the"}


@cache
def voices() -> dict[str, list[dict[str, list[str]]]]:
    """Return each split's voices. A voice has some patterns for each kind of sentence."""
    loaded = yaml.load(_VOICES.read_text(encoding="utf-8"), yaml.CBaseLoader)
    return {
        split: [{key: text.split(" | ") for key, text in voice.items()} for voice in listed]
        for split, listed in loaded.items()
    }


class Speaker:
    def __init__(self, split: str, family: str) -> None:
        self._rng = Random(f"{family}/voice")
        self._voice = self._rng.choice(voices()[split])

    def instruction(self, goal: Sequence[Put], order: Sequence[Put], deadline_s: float) -> str:
        sentences = [self._clause(clause) for clause in goal]
        self._rng.shuffle(sentences)
        if order:
            sentences.append(self._say("order", things=", then ".join(map(_thing, order))))
        return " ".join([self._say("opening"), *sentences, self._say("deadline", seconds=f"{deadline_s:g}")])

    def change(self, before: Sequence[Put], after: Sequence[Put]) -> str:
        """Say what differs between two goals."""
        old, new = ({clause.put: clause for clause in goal} for goal in (before, after))
        sentences = [self._say("change")]
        for key, clause in (old | new).items():
            if clause != old.get(key) or key not in new:
                kind = "drop" if key not in new else "redirect" if key in old else "add"
                sentences.append(
                    self._say(kind, thing=_thing(clause), place=_place(clause, clause.places[0]))
                )
        return " ".join(sentences)

    def _clause(self, clause: Put) -> str:
        thing, places = _thing(clause), [_place(clause, each) for each in clause.places]
        if clause.ask:
            return self._say("gap", thing=thing, places=" or ".join(places))
        return self._say(next(iter(clause.put[0].state), "put"), thing=thing, place=places[0])

    def _say(self, kind: str, **words: str) -> str:
        sentence = self._rng.choice(self._voice[kind]).format(**words)
        return sentence[0].upper() + sentence[1:]


def noun(kind: str) -> str:
    return _NAMES.get(kind) or re.sub(r"(?<=[a-z])(?=[A-Z])", " ", kind).lower()


def _thing(clause: Put) -> str:
    kind = clause.put[0].type[0]
    if clause.count == 1:
        return f"the {noun(kind)}"
    number = _NUMBERS.get(int(clause.count), clause.count)
    return f"the {number} {_PLURALS.get(kind) or noun(kind) + 's'}"


def _place(clause: Put, place: Selector) -> str:
    kind = place.type[0]
    opening = {"next_to": "next to the", "on_top": "on top of the"}.get(clause.relation)
    return f"{opening or _ENCLOSED.get(kind, 'on the')} {noun(kind)}"
