"""Dishes as data: `prepare` is written out from `recipes.yaml` before a goal is planned or scored."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache
from itertools import count
from pathlib import Path
from typing import TypeVar, cast

from pydantic import TypeAdapter

from crewplan.core.files import Document
from crewplan.core.goals.clauses import All, Clause, Clauses, Prepare, Put
from crewplan.core.goals.goal import Goal
from crewplan.core.goals.selectors import Selector
from crewplan.core.goals.syntax import GoalModel

_DISH = "dish"
_Part = TypeVar("_Part")


@cache
def recipes() -> Mapping[str, Goal]:
    data = Document.read(Path(__file__).with_name("recipes.yaml")).data
    return {
        name: Goal(goal=each) for name, each in TypeAdapter(dict[str, Clauses]).validate_python(data).items()
    }


def with_recipes(goal: Goal) -> Goal:
    """The goal with each `prepare` replaced by an `all` of its recipe's clauses."""
    servings = count(1)

    def written_out(part: GoalModel) -> GoalModel:
        if not isinstance(part, Prepare):
            return part
        clauses = [clause for _ in range(part.count) for clause in _serving(part, servings)]
        return All(all=tuple(clauses), within=part.within)

    return rewritten(goal, written_out) if any(isinstance(part, Prepare) for _, part in goal.walk()) else goal


def _serving(order: Prepare, servings: Iterator[int]) -> Iterator[Clause]:
    recipe = recipes()[order.prepare]
    number = next(servings)
    # No label that a user can write has a space.
    fresh = {label: f"{label} {number}" for label in recipe.labels()}

    def relabelled(part: GoalModel) -> GoalModel:
        if not isinstance(part, Selector):
            return part
        names = tuple(fresh.get(name, name) for name in part.type)
        return part.model_copy(update={"type": names, "as_": part.as_ and fresh[part.as_]})

    for clause in recipe.goal:
        if isinstance(clause, Prepare):
            yield from _serving(clause.model_copy(update={"in_": order.in_}), servings)
        else:
            yield rewritten(clause, relabelled)
    if order.in_ and _DISH in fresh:
        yield Put(put=(Selector(type=(fresh[_DISH],)),), in_=order.in_)


def rewritten(part: _Part, rewrite: Callable[[GoalModel], GoalModel]) -> _Part:
    """A copy with `rewrite` applied to it and to every model in it, the innermost first.

    `rewrite` returns something that can stand where its argument stood.
    """

    def copied(value: object) -> object:
        if isinstance(value, tuple):
            return tuple(map(copied, value))
        if not isinstance(value, GoalModel):
            return value
        fields = {name: copied(getattr(value, name)) for name in type(value).model_fields}
        return rewrite(value.model_copy(update=fields))

    return cast(_Part, copied(part))
