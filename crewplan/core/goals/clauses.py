"""The clauses of a goal. docs/goals.md says when each holds."""

import re
from collections.abc import Iterator
from typing import Annotated, Any, Literal, Self, TypeGuard

from pydantic import BeforeValidator, Field, Tag, model_validator

from crewplan.core.files import AnyCase, folded
from crewplan.core.goals.selectors import Room, Selector, Selectors
from crewplan.core.goals.syntax import GoalModel, from_line, one_of
from crewplan.core.things import PERSON, State

#: How much longer than its `for` a state may last, in seconds.
OVERRUN_S = 60.0

Liquid = Literal["water", "coffee", "wine"]
Relation = Literal["in", "inside", "on_top", "next_to", "room", "away"]


def _count(value: object) -> object:
    value = folded(value)
    if value == "all" or re.fullmatch(r"0*[1-9][0-9]{0,3}(\.0)?", str(value)):
        return value
    raise ValueError(f"should be a whole number from 1 to 9,999, or 'all' (found {value!r:.40})")


#: How many of each name. "all" passes over types that the scene lacks.
Count = Annotated[int | Literal["all"], BeforeValidator(_count)]
Seconds = Annotated[float, Field(gt=0, le=86_400)]
Some = Annotated[Selectors, Field(min_length=1)]
RobotName = Annotated[
    str, Field(pattern=r"^[A-Za-z]{1,20}$"), BeforeValidator(lambda name: str(name).title())
]


class BaseClause(GoalModel):
    #: It has come true, for good, within so many seconds of the start, or of the event of its `when`.
    within: Seconds | None = None

    @property
    def children(self) -> Iterator[tuple[tuple[str | int, ...], "Clause"]]:
        """The clauses nested in this one, each with the keys that lead to it."""
        for name, field in type(self).model_fields.items():
            key, value = field.alias or name, getattr(self, name)
            if _is_clause(value):
                yield (key,), value
            elif isinstance(value, tuple):
                yield from (((key, n), each) for n, each in enumerate(value) if _is_clause(each))


def _is_clause(value: object) -> TypeGuard["Clause"]:
    return isinstance(value, BaseClause)


class Effect(BaseClause):
    """A clause about the room at one moment."""

    #: The robot that brings it about.
    by: RobotName | None = None
    #: It lasts for so many seconds and then ends, where otherwise it holds at the end.
    for_: Seconds | None = Field(None, alias="for")


class Counted(Effect):
    count: Count = 1

    @property
    def subjects(self) -> tuple[Selector, ...]:
        """What it is about. The count applies to each."""
        given: tuple[Selector, ...] = getattr(self, "put", None) or getattr(self, "make", ())
        return tuple(each.as_filter() for each in given) if self.count == "all" else given


class Put(Counted):
    """Things are in a place. With `together` they share one place; with `apart` no two do."""

    put: Some
    in_: Selectors = Field((), alias="in")
    inside: Selectors = ()
    on_top: Selectors = ()
    next_to: Selectors = ()
    room: Room | None = None
    #: Where such things are usually kept.
    away: bool = False
    together: bool = False
    apart: bool = False
    #: In a told goal: just one of the places is right, and the person knows which.
    ask: bool = False

    @model_validator(mode="before")
    @classmethod
    def _bring_is_to_the_person(cls, given: Any) -> Any:
        if isinstance(given, dict) and "bring" in given and given.keys().isdisjoint(("put", "in")):
            return {"put" if key == "bring" else key: value for key, value in given.items()} | {"in": PERSON}
        return given

    @model_validator(mode="after")
    def _has_one_place(self) -> Self:
        if sum(map(bool, self._relations.values())) != 1:
            raise ValueError(f"put needs exactly one of the keys {', '.join(self._relations)}")
        if self.together + self.apart > (self.relation in ("in", "inside", "on_top")):
            raise ValueError("give together or apart, not both, and only with in, inside or on_top")
        return self

    @property
    def _relations(self) -> dict[Relation, object]:
        return {
            "in": self.in_, "inside": self.inside, "on_top": self.on_top, "next_to": self.next_to,
            "room": self.room, "away": self.away,
        }  # fmt: skip

    @property
    def relation(self) -> Relation:
        return next(relation for relation, given in self._relations.items() if given)

    @property
    def places(self) -> tuple[Selector, ...]:
        """Any of them will do."""
        return self.in_ or self.inside or self.on_top or self.next_to


class Make(Counted):
    """Things are in a state."""

    make: Some
    state: Annotated[State, AnyCase]
    liquid: Annotated[Liquid, AnyCase] | None = None
    #: The appliance or vessel that they are in when they reach the state.
    using: Selectors = ()

    @model_validator(mode="after")
    def _only_fills_with_liquid(self) -> Self:
        if self.liquid and self.state != "filled":
            raise ValueError("liquid goes with the state filled")
        return self


class Clear(Effect):
    """Nothing that can be picked up is left in or on it."""

    clear: Selector


class Hold(Effect):
    """A robot holds it, within reach of one of `near` if that is given."""

    hold: Selector
    near: Selectors = ()


class Visit(Effect):
    """A robot is within reach of it."""

    visit: Selector


class Exists(BaseClause):
    """There is such an object. It is for conditions and questions."""

    exists: Selector


class Nothing(BaseClause):
    """Every object ends as it began."""

    nothing: Literal[True] = Field(...)

    @model_validator(mode="before")
    @classmethod
    def _read_the_flag(cls, given: Any) -> Any:
        said = isinstance(given, dict) and folded(given.get("nothing")) in ("true", "yes")
        return given | {"nothing": True} if said else given


class Either(BaseClause):
    either: Annotated["Clauses", Field(min_length=1)]


class All(BaseClause):
    all: Annotated["Clauses", Field(min_length=1)]


class Once(BaseClause):
    """It is true at some time."""

    once: "Clause"


class Order(BaseClause):
    """They first come true in this order, in different steps."""

    order: Annotated["Clauses", Field(min_length=1)]


class If(BaseClause):
    """The condition is tested on the room as it is at the start."""

    if_: "Clause" = Field(alias="if")
    then: "Clauses" = ()
    else_: "Clauses" = Field((), alias="else")


class When(BaseClause):
    """The event comes, and `then` is not brought about before it."""

    when: "Clause"
    then: Annotated["Clauses", Field(min_length=1)]


class Whether(BaseClause):
    """A question about the room at the start, answered with yes or no."""

    whether: "Clause"


class HowMany(BaseClause):
    """A question about the room at the start, answered with a number."""

    how_many: Selector


class Where(BaseClause):
    """A question about the room at the start, answered with the type of what the object is in or on."""

    where: Selector


class Prepare(BaseClause):
    """A dish of `recipes.yaml`, served in or on one of `in` if that is given."""

    prepare: Annotated[str, AnyCase]
    count: Annotated[int, Field(ge=1, le=8)] = 1
    in_: Selectors = Field((), alias="in")


Question = Whether | HowMany | Where
Clause = Annotated[
    Annotated[Put, Tag("<put>")]
    | Annotated[Put, Tag("<bring>")]
    | Annotated[Make, Tag("<make>")]
    | Annotated[Clear, Tag("<clear>")]
    | Annotated[Hold, Tag("<hold>")]
    | Annotated[Visit, Tag("<visit>")]
    | Annotated[Prepare, Tag("<prepare>")]
    | Annotated[Either, Tag("<either>")]
    | Annotated[All, Tag("<all>")]
    | Annotated[Once, Tag("<once>")]
    | Annotated[Order, Tag("<order>")]
    | Annotated[If, Tag("<if>")]
    | Annotated[When, Tag("<when>")]
    | Annotated[Exists, Tag("<exists>")]
    | Annotated[Whether, Tag("<whether>")]
    | Annotated[HowMany, Tag("<how_many>")]
    | Annotated[Where, Tag("<where>")]
    | Annotated[Nothing, Tag("<nothing>")],
    one_of(
        "put", "bring", "make", "clear", "hold", "visit", "prepare", "either", "all", "once", "order", "if",
        "when", "exists", "whether", "how_many", "where", "nothing",
    ),
    BeforeValidator(from_line),
]  # fmt: skip


def several(value: object) -> object:
    """Let one clause stand for a list of one, and a key with nothing after it for an empty list."""
    return () if value is None else value if isinstance(value, list | tuple) else [value]


Clauses = Annotated[tuple[Clause, ...], BeforeValidator(several)]
