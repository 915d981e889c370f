"""A vocabulary's actions, numbered, with a mask of those that a robot knows would fail."""

import math
import re
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from crewplan.adapters.pettingzoo.known import Known
from crewplan.core.actions import Action
from crewplan.core.briefing import Verb, Vocabulary
from crewplan.core.observations import Observation, Sighting

_ANY_OBJECT = ("object", "receptacle", "target")
#: An argument that takes one type alone has this share of the slots.
_SHARE_OF_A_KIND = 1 / 8


@dataclass(frozen=True)
class _Argument:
    """One of `words`, or else the n-th object seen, of `kind` if one is given."""

    size: int
    words: tuple[str, ...] = ()
    kind: str | None = None

    def options(self, known: Known) -> Sequence[str]:
        return self.words or known.names(self.kind)[: self.size]


class ActionTable:
    """Number every action, but for the forms that take free text or coordinates."""

    def __init__(self, vocabulary: Vocabulary, slots: int) -> None:
        self._forms: list[tuple[Verb, list[_Argument]]] = []
        for verb in vocabulary.verbs:
            for form in verb.forms:
                arguments = [each for name in form if (each := _argument(name, verb, vocabulary, slots))]
                if len(arguments) == len(form):
                    self._forms.append((verb, arguments))
        sizes = (math.prod(each.size for each in arguments) for _, arguments in self._forms)
        *self._starts, self.size = accumulate(sizes, initial=0)

    def action(self, number: int, known: Known) -> Action:
        """Return the action with this number. An empty slot gives an unknown name, so the action fails."""
        at = bisect_right(self._starts, number) - 1
        verb, arguments = self._forms[at]
        picks = np.unravel_index(number - self._starts[at], [each.size for each in arguments] or 1)
        options = (each.options(known) for each in arguments)
        names = (
            names[int(n)] if n < len(names) else "Unseen" for names, n in zip(options, picks, strict=False)
        )
        return Action(verb.name, tuple(names))

    def mask(self, observation: Observation, known: Known) -> NDArray[np.int8]:
        hand, allowed = "empty" if observation.holding is None else "full", []
        near = {name: known.latest[name] for name in observation.in_reach if name in known.latest}
        for start, (verb, arguments) in zip(self._starts, self._forms, strict=True):
            numbers = (
                [0] if verb.hand in (None, hand) and (verb.name == "Idle" or not observation.busy) else []
            )
            for each in arguments:
                picks = _picks(verb, each, known, near)
                numbers = [number * each.size + pick for number in numbers for pick in picks]
            allowed += [start + number for number in numbers]
        mask = np.zeros(self.size, np.int8)
        mask[allowed] = 1
        return mask


def _argument(name: str, verb: Verb, vocabulary: Vocabulary, slots: int) -> _Argument | None:
    if name in _ANY_OBJECT:
        return _Argument(slots)
    if kind := next((kind for kind in vocabulary.kinds if kind.casefold() == name), None):
        return _Argument(math.ceil(slots * _SHARE_OF_A_KIND), kind=kind)
    # A verb's meaning tells planners the words that it takes, and they alone have capitals there.
    words = tuple(re.findall(r"\b[A-Z][a-z]+", verb.meaning))
    return _Argument(len(words), words) if words else None


def _picks(verb: Verb, argument: _Argument, known: Known, near: Mapping[str, Sighting]) -> Sequence[int]:
    """The numbers of the options that may work."""
    options = argument.options(known)
    if argument.words or not (verb.ability or verb.skill):
        return range(len(options))
    in_reach = ((n, near[name]) for n, name in enumerate(options) if name in near)
    return [n for n, thing in in_reach if verb.ability in (None, *thing.abilities)]
