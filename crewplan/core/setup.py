"""Changes made to a scene before an episode starts."""

from pydantic import BaseModel, ConfigDict

from crewplan.core.things import Point, State


class SetState(BaseModel):
    """Bring everything that `set` names (a type or an object id) into a state."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    set: str
    to: State


class MoveThing(BaseModel):
    """Put everything that `move` names on or in `to`, at a point if one is given."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    move: str
    to: str
    at: Point | None = None


Change = SetState | MoveThing
