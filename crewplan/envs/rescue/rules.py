"""The settings of the one rule set. The defaults are LLaMAR's published dynamics."""

from typing import Annotated, Any, Literal

from pydantic import Field, model_validator

from crewplan.core.files import FileModel

Supply = Literal["Sand", "Water"]
SUPPLIES: tuple[Supply, ...] = ("Sand", "Water")
#: How far a robot reaches a person under `carry: together`: the eight cells around it.
ADJACENT = 1.5

_Count = Annotated[int, Field(ge=1, le=100)]

PRESETS: dict[str, dict[str, Any]] = {
    "published": {},
    "hard": {
        "speed": 6, "sight": 7, "reach": ADJACENT, "capacity": 6, "scoop": 3,
        "carry": "together", "douse": "flames",
    },
}  # fmt: skip


class Rules(FileModel):
    #: The preset that supplies whatever is left out.
    like: Literal["published", "hard"] = "published"
    #: Cells walked in a step. None: `NavigateTo` arrives at once, and `Explore` is a random dash.
    speed: _Count | None = None
    #: How near a robot must come to find a fire or a person. None: fires are known from the start, and
    #: each person has a range of their own.
    sight: _Count | None = None
    #: How near a robot must be to a reservoir or the deposit.
    reach: Annotated[float, Field(ge=1, le=20)] = 4
    #: The units that a robot holds, and those that it draws from a reservoir in one step.
    capacity: _Count = 3
    scoop: _Count = 1
    #: Steps between two updates of the fires.
    fire_period: _Count = 2
    #: apart: each carrier takes hold from wherever it sees the person, and goes its own way.
    #: together: two robots beside the person lift, move and let go in the same steps.
    carry: Literal["apart", "together"] = "apart"
    #: anchor: range counts from one of the fire's sources, and a unit is spent even on cold ground.
    #: flames: it takes a burning cell beside the robot, and each change of level restarts a cell's clock.
    douse: Literal["anchor", "flames"] = "anchor"

    @model_validator(mode="before")
    @classmethod
    def _fill_from_preset(cls, value: object) -> object:
        given = {"like": value} if isinstance(value, str) else value
        if not isinstance(given, dict):
            return given
        like = str(given.get("like", "published")).strip().lower()
        return PRESETS.get(like, {}) | given | {"like": like}
