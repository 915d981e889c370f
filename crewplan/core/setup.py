"""Changes made to a scene before an episode starts."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from crewplan.core.files import AnyCase
from crewplan.core.things import Point, State

LONGEST_NOTE = 2000


class SetState(BaseModel):
    """Bring everything that `set` names (a type or an object id) into a state."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    set: str
    to: Annotated[State, AnyCase]


class MoveThing(BaseModel):
    """Put everything that `move` names on or in `to`, at a point if one is given."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    move: str
    to: str
    at: Point | None = None


class LeaveNote(BaseModel):
    """Write a note on everything that `on` names."""

    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)

    note: str = Field(min_length=1, max_length=LONGEST_NOTE)
    on: str


Change = SetState | MoveThing | LeaveNote
