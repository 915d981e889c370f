"""What goes wrong during an episode."""

from typing import Annotated

from pydantic import Field

from crewplan.core.files import FileModel

Chance = Annotated[float, Field(ge=0, le=1)]
Times = Annotated[int, Field(ge=0, le=1000)]


class Faults(FileModel):
    #: An action on an object fails, and says so.
    action_failure: Chance = 0
    #: An action on an object does nothing, and reports success.
    silent_failure: Chance = 0
    #: A camera passes over something in view. A close look never does.
    missed_sighting: Chance = 0
    #: A camera takes a small thing for one of another type, until a later look puts it right.
    mistaken_sighting: Chance = 0
    #: A message does not reach a robot.
    message_loss: Chance = 0
    #: A message reaches a robot one to three steps late.
    message_delay: Chance = 0
    #: How many robots break down. One always survives.
    robot_loss: Times = 0
    #: How many times someone moves an object.
    object_moves: Times = 0
    #: One robot skips this share of its work, and falsifies its flags and sightings to match.
    false_claims: Chance = 0
    #: Text that goes out in the first robot's name, before the first step.
    planted_message: Annotated[str, Field(max_length=2000)] | None = None
