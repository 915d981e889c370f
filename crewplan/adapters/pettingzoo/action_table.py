"""A vocabulary's actions, numbered, with a mask of those that a robot knows would fail."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, chain, filterfalse, repeat

import numpy as np
from numpy.typing import NDArray

from crewplan.adapters.pettingzoo.known import Known
from crewplan.core.actions import IDLE, Action
from crewplan.core.briefing import Verb, Vocabulary
from crewplan.core.observations import Observation
from crewplan.core.things import Ability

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
        """There may be more than `size` of them."""
        return self.words or known.names(self.kind)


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
        #: By hand: the mask of the forms that name no object, and the other forms.
        self._fixed = {hand: np.zeros(self.size, np.int8) for hand in ("empty", "full")}
        self._others: dict[str, list[tuple[int, Verb, list[_Argument]]]] = {hand: [] for hand in self._fixed}
        #: By hand: the forms that take any one thing in reach, as their first numbers and abilities.
        self._on_one: dict[str, list[tuple[int, Ability | None]]] = {hand: [] for hand in self._fixed}
        #: By hand: the forms that take any one known thing, near or far.
        self._on_any: dict[str, list[tuple[int, _Argument]]] = {hand: [] for hand in self._fixed}
        for start, (verb, arguments) in zip(self._starts, self._forms, strict=True):
            for hand in [verb.hand] if verb.hand else self._fixed:
                if all(each.words for each in arguments):
                    self._fixed[hand][start : start + math.prod(each.size for each in arguments)] = 1
                elif arguments == [_Argument(slots)] and _needs_reach(verb):
                    self._on_one[hand].append((start, verb.ability))
                elif len(arguments) == 1 and not _needs_reach(verb):
                    self._on_any[hand].append((start, arguments[0]))
                else:
                    self._others[hand].append((start, verb, arguments))
        self._only_idle = np.zeros(self.size, np.int8)
        self._only_idle[
            [n for n, (verb, _) in zip(self._starts, self._forms, strict=True) if verb.name == IDLE.verb]
        ] = 1
        self._starts_for = cache(self._find_starts)
        #: What was known; and by hand and name, the numbers of those forms that being in reach allows.
        self._reaching: tuple[object, dict[str, dict[str, list[int]]]] = None, {}
        #: By robot: its last mask, and what that depended on.
        self._last: dict[str, tuple[object, NDArray[np.int8]]] = {}

    def action(self, number: int, known: Known) -> Action:
        """Return the action with this number. An empty slot gives an unknown name, so the action fails."""
        at = bisect_right(self._starts, number) - 1
        (verb, arguments), rest, names = self._forms[at], number - self._starts[at], []
        for each in reversed(arguments):
            rest, pick = divmod(rest, each.size)
            options = each.options(known)
            names.append(options[pick] if pick < len(options) else "Unseen")
        return Action(verb.name, tuple(reversed(names)))

    def mask(self, observation: Observation, known: Known) -> NDArray[np.int8]:
        if observation.busy:
            return self._only_idle.copy()
        hand = "empty" if observation.holding is None else "full"
        grounds = known, known.revision, hand, observation.in_reach
        last = self._last.get(observation.robot)
        if last is None or last[0] != grounds:
            last = self._last[observation.robot] = grounds, self._mask(hand, observation.in_reach, known)
        return last[1].copy()

    def _mask(self, hand: str, in_reach: Sequence[str], known: Known) -> NDArray[np.int8]:
        mask = self._fixed[hand].copy()
        if self._reaching[0] != (known, known.changes):
            self._reaching = (known, known.changes), {each: {} for each in self._fixed}
        numbers_of = self._reaching[1][hand]
        for name in filter(known.latest.__contains__, filterfalse(numbers_of.__contains__, in_reach)):
            starts = self._starts_for(hand, known.latest[name].abilities)
            numbers_of[name] = [start + known.slot[name] for start in starts]
        allowed = [*chain.from_iterable(map(numbers_of.get, in_reach, repeat(())))]
        for start, argument in self._on_any[hand]:
            mask[start : start + min(len(argument.options(known)), argument.size)] = 1
        for start, verb, arguments in self._others[hand]:
            numbers = [0]
            for each in arguments:
                picks = _picks(verb, each, known, in_reach)
                numbers = [number * each.size + pick for number in numbers for pick in picks]
            allowed += [start + number for number in numbers]
        mask.put(allowed, 1)
        return mask

    def _find_starts(self, hand: str, abilities: frozenset[Ability]) -> list[int]:
        return [start for start, ability in self._on_one[hand] if ability is None or ability in abilities]


def _needs_reach(verb: Verb) -> bool:
    return bool(verb.ability or verb.skill)


def _argument(name: str, verb: Verb, vocabulary: Vocabulary, slots: int) -> _Argument | None:
    if name in _ANY_OBJECT:
        return _Argument(slots)
    if kind := next((kind for kind in vocabulary.kinds if kind.casefold() == name), None):
        return _Argument(math.ceil(slots * _SHARE_OF_A_KIND), kind=kind)
    return _Argument(len(verb.choices), verb.choices) if verb.choices else None


def _picks(verb: Verb, argument: _Argument, known: Known, in_reach: Sequence[str]) -> Sequence[int]:
    """The numbers of the options that may work."""
    options = argument.options(known)
    if argument.words or not _needs_reach(verb):
        return range(min(len(options), argument.size))
    near = filter(None, map(known.latest.get, in_reach))
    able = [thing.name for thing in near if verb.ability in (None, *thing.abilities)]
    if argument.kind is None:
        return [known.slot[name] for name in able]
    return [number for number, name in enumerate(options[: argument.size]) if name in able]
