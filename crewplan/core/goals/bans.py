"""What a team must never do."""

from typing import Annotated

from pydantic import BeforeValidator, Discriminator, Tag

from crewplan.core.files import AnyCase
from crewplan.core.goals.clauses import Clause, RobotName, several
from crewplan.core.goals.selectors import Room, Selectors
from crewplan.core.goals.syntax import GoalModel, from_line

#: As a ban's `do`, any action on an object, putting something in or on it included.
TOUCH = "touch"
#: To pick something up, and to put it down, each with all that it holds.
MOVE, PUT = "move", "put"
THROW, POUR = "throw", "pour"
DEED_FOR_STATE = {
    "open": "open", "closed": "close", "on": "switch_on", "off": "switch_off", "sliced": "slice",
    "clean": "clean", "broken": "break", "filled": "fill", "empty": "empty", "dirty": "dirty",
}  # fmt: skip


class Ban(GoalModel):
    """No robot, or not the one named, takes such an action."""

    #: `touch`, or the word of one action, such as `open` or `move`.
    do: Annotated[str, AnyCase] = TOUCH
    #: Empty: anything.
    what: Selectors = ()
    #: With `put`, the places that it covers. Empty: anywhere.
    to: Selectors = ()
    by: RobotName | None = None


class KeepOut(GoalModel):
    """No robot, or not the one named, drives into such a room. One that starts there may leave."""

    enter: Room
    by: RobotName | None = None


def _kind(value: object) -> str:
    keys = set(value if isinstance(value, dict) else getattr(value, "__dict__", ()))
    if "enter" in keys:
        return "<enter>"
    return "<do>" if "do" in keys or (keys and keys <= Ban.model_fields.keys()) else "<clause>"


#: An action, a room, or a clause that must never come true.
Forbidden = Annotated[
    Annotated[Ban, Tag("<do>")] | Annotated[KeepOut, Tag("<enter>")] | Annotated[Clause, Tag("<clause>")],
    Discriminator(_kind),
    BeforeValidator(from_line),
]
Never = Annotated[tuple[Forbidden, ...], BeforeValidator(several)]
