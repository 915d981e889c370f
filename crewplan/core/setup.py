"""Changes made to a scene before an episode starts."""

from typing import Annotated

from pydantic import Field

from crewplan.core.files import AnyCase, FileModel
from crewplan.core.things import Point, State

LONGEST_NOTE = 2000


class SetState(FileModel):
    """Bring everything that `set` names (a type or an object id) into a state."""

    set: str
    to: Annotated[State, AnyCase]


class MoveThing(FileModel):
    """Put everything that `move` names on or in `to`, at a point if one is given."""

    move: str
    to: str
    at: Point | None = None


class AddThing(FileModel):
    """Put one new object of the type `add` on or in `to`, at a point if one is given."""

    add: str
    to: str
    at: Point | None = None


class RemoveThing(FileModel):
    """Take everything that `remove` names out of the scene. What it held stays behind."""

    remove: str


class LeaveNote(FileModel):
    """Write a note on everything that `on` names."""

    note: str = Field(min_length=1, max_length=LONGEST_NOTE)
    on: str


Change = SetState | MoveThing | AddThing | RemoveThing | LeaveNote
