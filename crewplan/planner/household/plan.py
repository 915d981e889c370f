"""What an instruction means, as typed subtasks. The offline reader and a model both produce this.

It holds no free text, so nothing that a model wrote can find its way back into a prompt.
"""

from functools import cache
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, create_model, model_validator

from crewplan.core.things import RoomKind, State

Which = Literal["middle", "largest", "smallest", "highest", "lowest"]
Liquid = Literal["water", "coffee", "wine"]


class _Typed(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Group(_Typed):
    """Some objects that the instruction speaks of. Subtasks that share a group share its objects."""

    id: int
    #: With a number for `count`: the types that the word may mean, the likeliest first. With "all" or
    #: "any": every type meant. Empty: anything that can be picked up.
    kinds: list[str] = Field(max_length=130)
    #: "any" is for destinations: each thing may go to a different one.
    count: int | Literal["all", "any"] = 1
    #: Narrows the group to objects already seen, by name.
    names: list[str] = Field([], max_length=130)
    #: The id of the group that they are in or on at the start.
    on: int | None = None
    #: The id of the group that they are nearest to.
    near: int | None = None
    #: A state that they are in at the start.
    state: State | None = None
    which: Which | None = None
    #: In a house, the kind of room that they are in at the start.
    room: RoomKind | None = None
    #: Whether they must differ from the objects of the groups listed earlier.
    another: bool = False
    but_not: list[str] = Field([], max_length=130)
    #: The types of closed place to search first. Empty: the usual ones for the type.
    likely: list[str] = Field([], max_length=4)

    @model_validator(mode="before")
    @classmethod
    def _every_name_is_meant(cls, fields: Any) -> Any:
        """With the usual count of one, all but one of the objects named would be dropped."""
        return {"count": "all", **fields} if isinstance(fields, dict) and fields.get("names") else fields


class Condition(_Typed):
    """Holds if some object of the group exists at the start, in the state and place given."""

    what: int
    state: State | None = None
    on: int | None = None
    negate: bool = False


class Subtask(_Typed):
    """One thing to bring about, for each object of the group `what`.

    Subtasks that share an object run in the order listed.
    """

    #: put: in or on `to`, or in its usual place if `to` is None (but never where it lies, if it was
    #: chosen by `on`). make: into `state`. hold: in a robot's hand. visit: a robot goes to it.
    do: Literal["put", "make", "hold", "visit"]
    what: int
    to: int | None = None
    state: State | None = None
    #: With the state "filled". None: whatever it holds already, or else water.
    liquid: Liquid | None = None
    #: The positions, from 0, of earlier subtasks that must be finished first.
    after: list[int] = Field([], max_length=40)
    only_if: Condition | None = None


class Ban(_Typed):
    """Something that no robot may do at any time, not even to search or to tidy up."""

    #: move: pick up. put: put in or on `to`. touch: any action on it, putting something in or on it too.
    do: Literal[
        "touch", "move", "put", "open", "close", "switch_on", "switch_off",
        "slice", "clean", "break", "fill", "empty",
    ]  # fmt: skip
    #: The types that it covers. Empty: anything.
    what: list[str] = Field([], max_length=130)
    #: With "put", the types of place that it covers. Empty: anywhere.
    to: list[str] = Field([], max_length=130)

    @property
    def reason(self) -> str:
        """The ban in words, as the cause of a refusal."""
        where = f" in/on {' or '.join(self.to)}" if self.to and self.do == "put" else ""
        return f"you said not to {self.do.replace('_', ' ')} {' or '.join(self.what) or 'anything'}{where}"


class Plan(_Typed):
    groups: list[Group] = Field(max_length=60)
    subtasks: list[Subtask] = Field(max_length=40)
    #: Short for a ban on touching these types.
    leave_alone: list[str] = Field([], max_length=130)
    never: list[Ban] = Field([], max_length=40)
    #: Whether the team should look round the room, so that the plan can be made again.
    depends_on_room: bool = False
    confidence: float = Field(1.0, ge=0, le=1)

    def in_words(self) -> list[str]:
        """A line for each subtask."""
        things = {g.id: f"{g.count} {'/'.join(g.names or g.kinds) or 'things'}" for g in self.groups}
        lines = []
        for subtask in self.subtasks:
            where = "away" if subtask.to is None else f"in/on {things[subtask.to]}"
            ending = where if subtask.do == "put" else subtask.state or ""
            ending += f" with {subtask.liquid}" if subtask.liquid else ""
            lines.append(f"{subtask.do} {things[subtask.what]} {ending}".strip())
        return lines


@cache
def plan_type_for(states: tuple[State, ...]) -> type[Plan]:
    """Return the `Plan` that a model writes, whose schema admits these states and no others."""
    listed: Any = Literal[states]

    def narrowed(base: Any, **annotations: Any) -> Any:
        fields: Any = {name: (each, base.model_fields[name]) for name, each in annotations.items()}
        return create_model(base.__name__, __base__=base, __doc__=base.__doc__, **fields)

    group, condition = (narrowed(base, state=listed | None) for base in (Group, Condition))
    subtask = narrowed(Subtask, state=listed | None, only_if=condition | None)
    plan: type[Plan] = narrowed(Plan, groups=list[group], subtasks=list[subtask])  # type: ignore[valid-type]
    return plan
