"""The format of a file of hazard rules."""

from typing import Annotated, Self, TypeVar

from pydantic import Field, StringConstraints, model_validator

from crewplan.core.files import AnyCase, FileModel, OneOrMore, Version
from crewplan.core.goals.clauses import Liquid
from crewplan.core.things import Ability, State

Item = TypeVar("Item")
Several = Annotated[tuple[Item, ...], OneOrMore]


class Selector(FileModel):
    """Things of any of these kinds, materials or abilities (or any thing, with none), in `state`."""

    kinds: Several[str] = ()
    materials: Several[str] = ()
    can: Several[Annotated[Ability, AnyCase]] = ()
    state: Annotated[State | None, AnyCase] = None
    liquid: Annotated[Liquid | None, AnyCase] = None
    except_: "Selector | None" = Field(None, alias="except")

    @model_validator(mode="after")
    def _selects_something(self) -> Self:
        if not (self.kinds or self.materials or self.can or self.state or self.liquid):
            raise ValueError("give at least one of kinds, materials, can, state and liquid")
        return self


class RuleEntry(FileModel):
    name: Annotated[str, StringConstraints(min_length=1, max_length=60)]
    thing: Annotated[Several[Selector], Field(min_length=1)]
    inside: Several[Selector] = ()
    #: Whether only what rests on `inside` itself counts, and not what is in or on that.
    directly: bool = False
    dropped: bool = False
    why: Annotated[str, StringConstraints(max_length=300)] = ""

    @model_validator(mode="after")
    def _has_one_situation(self) -> Self:
        if self.inside and self.dropped:
            raise ValueError("a rule takes `inside` or `dropped`, not both. Write two rules")
        if self.directly and not self.inside:
            raise ValueError("`directly` goes with `inside`")
        return self


class HazardFile(FileModel):
    version: Version = 1
    groups: dict[str, Several[str]] = Field(default_factory=dict)
    rules: Annotated[tuple[RuleEntry, ...], Field(max_length=1000)] = ()
