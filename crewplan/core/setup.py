"""Changes made to a scene before an episode starts, or at a set time during it."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from crewplan.core.files import AnyCase, FileModel
from crewplan.core.things import PERSON, Point, State

LONGEST_NOTE = 2000

_Degrees = Annotated[float, Field(ge=-360, le=360)]
_Metres = Annotated[float, Field(ge=-1e4, le=1e4)]


class Timed(FileModel):
    #: It happens this many simulated seconds into the episode, in place of before it.
    at_s: float | None = Field(None, gt=0, le=86_400)


class SetState(Timed):
    """Bring everything that `set` names (a type or an object id) into a state."""

    set: str
    to: Annotated[State, AnyCase]
    liquid: Annotated[Literal["water", "coffee", "wine"] | None, AnyCase] = None

    @model_validator(mode="after")
    def _liquid_fills(self) -> Self:
        if self.liquid and self.to != "filled":
            raise ValueError("liquid goes only with `to: filled`")
        return self


class MoveThing(Timed):
    """Put everything that `move` names on or in `to`, at a point if one is given."""

    move: str
    to: str
    at: Point | None = None
    on_top: bool = False


class AddThing(Timed):
    """Put one new object of the type `add` on or in `to`, or at a pose. The person needs neither."""

    add: str
    to: str | None = None
    at: Point | None = None
    on_top: bool = False
    #: The centre of its box, as x, y and z, and how far it is turned.
    pose: tuple[_Metres, _Metres, _Metres] | None = None
    yaw: _Degrees = 0.0
    #: In kilograms, in place of its type's usual mass.
    mass: float | None = Field(None, gt=0, le=2000)

    @property
    def is_person(self) -> bool:
        return self.add.casefold() == PERSON.casefold()

    @model_validator(mode="after")
    def _has_one_place(self) -> Self:
        if self.is_person:
            if self.pose or self.on_top or self.at_s or (self.to or "floor").casefold() != "floor":
                raise ValueError("the person stands on the floor from the start, so give at most `at`")
        elif not (self.to or self.pose):
            raise ValueError("say where it goes, with `to` or `pose`")
        elif self.pose and self.at:
            raise ValueError("give `at` or `pose`, not both")
        elif self.on_top and not self.to:
            raise ValueError("on_top needs `to`")
        return self


class RemoveThing(FileModel):
    """Take everything that `remove` names out of the scene. What it held stays behind."""

    remove: str


class LeaveNote(Timed):
    """Write a note on everything that `on` names."""

    note: str = Field(min_length=1, max_length=LONGEST_NOTE)
    on: str


class PlaceRobot(FileModel):
    """Start a robot on the free cell nearest to a point. A team that lacks the robot passes over this."""

    robot: str
    at: tuple[_Metres, _Metres]
    heading: _Degrees | None = None


Change = SetState | MoveThing | AddThing | RemoveThing | LeaveNote | PlaceRobot


def time_of(change: Change) -> float:
    """The second of the episode at which a change happens: 0 for one that comes before it."""
    return (change.at_s or 0.0) if isinstance(change, Timed) else 0.0
