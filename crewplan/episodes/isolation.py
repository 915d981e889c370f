"""Keeps a planner apart from the episode: it gets copies of what can change, and one-way calls.

This stops accidents and shortcuts. It is no sandbox, since a planner's code runs in the same process.
"""

import operator
import weakref
from collections.abc import Callable, Mapping
from copy import deepcopy
from dataclasses import dataclass, fields, is_dataclass, replace
from typing import Any, ParamSpec, TypeVar, cast

from crewplan.core.errors import CrewplanError
from crewplan.core.model import Model, Prompt, Reply
from crewplan.core.observations import FlatDetails, Observation, Sighting

_Value = TypeVar("_Value")
_Arguments = ParamSpec("_Arguments")
_IMMUTABLE = frozenset({str, int, float, bool, bytes, frozenset, type(None), FlatDetails})
_details = operator.attrgetter("details")


def own_copy(value: _Value) -> _Value:
    """A copy that shares nothing mutable with `value`. Unlike `deepcopy`, it reuses frozen dataclasses."""
    given: Any = value
    kind = type(given)
    if kind in _IMMUTABLE:
        return value
    if kind is dict:
        given = {key: each if type(each) in _IMMUTABLE else own_copy(each) for key, each in given.items()}
    elif kind is list:
        given = [each if type(each) in _IMMUTABLE else own_copy(each) for each in given]
    elif kind is tuple:
        copies = tuple(map(own_copy, given))
        given = given if all(map(operator.is_, copies, given)) else copies
    elif is_dataclass(kind) and kind.__dataclass_params__.frozen:  # type: ignore[attr-defined]
        parts = ((field.name, getattr(given, field.name)) for field in fields(given))
        changed = {name: copy for name, part in parts if (copy := own_copy(part)) is not part}
        given = replace(given, **changed) if changed else given
    else:
        given = own_copy(dict(given)) if isinstance(given, Mapping) else deepcopy(given)
    return cast(_Value, given)


def own_observations(observations: Mapping[str, Observation]) -> dict[str, Observation]:
    """Only `details` can be changed in an observation, so only they are copied."""
    copies: dict[int, Sighting] = {}  # Robots often share a sighting.

    def own_sighting(sighting: Sighting) -> Sighting:
        if id(sighting) not in copies:
            copies[id(sighting)] = replace(sighting, details=own_copy(sighting.details))
        return copies[id(sighting)]

    def own(observation: Observation) -> Observation:
        if {type(observation.details), *map(type, map(_details, observation.seen))} == {FlatDetails}:
            return observation
        seen = tuple(
            each if type(each.details) is FlatDetails else own_sighting(each) for each in observation.seen
        )
        return replace(observation, seen=seen, details=own_copy(observation.details))

    return {robot: own(observation) for robot, observation in observations.items()}


class OneWayCalls:
    """Lends functions to a planner for as long as this object lives, by weak references alone.

    A bound method or a closure would lead back to the episode, and from there to the goal.
    """

    def __init__(self) -> None:
        self._lent: list[Callable[..., Any]] = []

    def lend(self, function: Callable[_Arguments, _Value]) -> Callable[_Arguments, _Value]:
        self._lent.append(function)
        reference = weakref.ref(function)

        def call(*args: _Arguments.args, **kwargs: _Arguments.kwargs) -> _Value:
            if (target := reference()) is None:
                raise CrewplanError("this briefing's episode has ended. Use the one from the latest reset()")
            return target(*args, **kwargs)

        return call

    def lend_model(self, model: Model) -> Model:
        return _LentModel(self.lend(model.ask))


@dataclass(frozen=True)
class _LentModel:
    """Has `ask` alone, so the record of calls, the client and its keys are out of reach."""

    _ask: Callable[..., Any]

    def ask(self, prompt: Prompt, schema: type[Reply], check: Callable[[Reply], None] | None = None) -> Reply:
        return cast(Reply, self._ask(prompt, schema, check))
