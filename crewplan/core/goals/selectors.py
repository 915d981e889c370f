"""Which objects a clause is about."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, model_validator

from crewplan.core.files import AnyCase, OneOrMore, listed
from crewplan.core.goals.syntax import GoalModel
from crewplan.core.things import RoomKind, State

Which = Literal["middle", "largest", "smallest", "highest", "lowest"]
Names = Annotated[tuple[Annotated[str, Field(min_length=1, max_length=200)], ...], OneOrMore]
States = Annotated[tuple[Annotated[State, AnyCase], ...], OneOrMore]
Room = Annotated[RoomKind, AnyCase]


class Selector(GoalModel):
    """Some objects. A bare name stands for `{type: name}`.

    `state` and `was` ask for something, which a team may have to bring about. The other keys pick objects
    out as they are at the start.
    """

    #: Types, ids, the names of objects seen, or one label. Any of them will do. Empty: anything.
    type: Names = ()
    #: States that the object has when the clause is judged, and states that it has had by then.
    state: States = ()
    was: States = ()
    began: States = ()
    material: Names = ()
    #: What it began in or on.
    from_: "Selectors" = Field((), alias="from")
    room: Room | None = None
    #: Those that began nearest to one of these.
    near: "Selectors" = ()
    which: Annotated[Which, AnyCase] | None = None
    except_: "Selectors" = Field((), alias="except")
    #: A label for one object, by which other clauses name it. Two labels are never the same object.
    as_: Annotated[str, Field(pattern=r"^[a-z][a-z0-9_]{0,39}$")] | None = Field(None, alias="as")
    #: A hint, which is not scored: the types of closed place to search first.
    likely: Names = ()

    @model_validator(mode="before")
    @classmethod
    def _from_a_name(cls, given: Any) -> Any:
        return {"type": [given]} if isinstance(given, str | int | float) else given

    def _shortened(self, written: dict[str, Any]) -> Any:
        return self.type[0] if list(written) == ["type"] and len(self.type) == 1 else written

    def as_filter(self) -> "Selector":
        """With `state` picking objects out, as in "all the dirty plates", where it cannot be a request."""
        if not self.state:
            return self
        return self.model_copy(update={"state": (), "began": (*self.began, *self.state)})

    def walk(self) -> Iterator["Selector"]:
        """This selector, and all that are nested in it."""
        yield self
        for inner in (*self.from_, *self.near, *self.except_):
            yield from inner.walk()


def _several(value: object) -> object:
    return [value] if isinstance(value, Selector) else listed(value)


Selectors = Annotated[tuple[Selector, ...], BeforeValidator(_several)]
