"""A whole goal, and ways to walk through it."""

from collections.abc import Iterator

from crewplan.core.goals.bans import Never
from crewplan.core.goals.clauses import BaseClause, Clause, Clauses, Order
from crewplan.core.goals.selectors import Selector
from crewplan.core.goals.syntax import GoalModel

#: The keys and list indices that lead to a part of a goal, such as `("goal", 0, "put", 1)`.
Path = tuple[str | int, ...]


class Labels(dict[str, Selector]):
    """A goal's labels, each with the selector that gives it."""

    def of(self, selector: Selector) -> str | None:
        """The label that a selector gives or names. A label hides a type that is spelt exactly like it."""
        named = selector.type[0] if len(selector.type) == 1 else None
        return selector.as_ or (named if named in self else None)

    def used_in(self, part: GoalModel) -> tuple[str, ...]:
        found = (self.of(selector) for _, each in walk(part) for _, selector in selectors_of(each))
        return tuple(dict.fromkeys(filter(None, found)))


class Goal(GoalModel):
    """What must hold at the end, what must come true in order, and what must never happen."""

    goal: Clauses = ()
    order: Clauses = ()
    never: Never = ()

    @property
    def wanted(self) -> tuple[Clause, ...]:
        """All that is asked for, with `order` as one more clause."""
        return (*self.goal, Order(order=self.order)) if self.order else self.goal

    def walk(self) -> Iterator[tuple[Path, GoalModel]]:
        """Every clause and ban, the nested ones too."""
        for key in ("goal", "order", "never"):
            for index, part in enumerate(getattr(self, key)):
                yield from walk(part, (key, index))

    def labels(self) -> Labels:
        found = (selector for _, part in self.walk() for _, selector in selectors_of(part))
        return Labels({selector.as_: selector for selector in found if selector.as_})


def walk(part: GoalModel, path: Path = ()) -> Iterator[tuple[Path, GoalModel]]:
    """A clause or ban, and the clauses nested in it."""
    yield path, part
    if isinstance(part, BaseClause):
        for keys, child in part.children:
            yield from walk(child, (*path, *keys))


def selectors_of(part: GoalModel) -> Iterator[tuple[Path, Selector]]:
    """The selectors that a clause, ban or selector holds directly, each with the keys that lead to it."""
    for name, field in type(part).model_fields.items():
        key, value = field.alias or name, getattr(part, name)
        if isinstance(value, Selector):
            yield (key,), value
        elif isinstance(value, tuple):
            yield from (((key, n), each) for n, each in enumerate(value) if isinstance(each, Selector))
