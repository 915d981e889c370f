"""What a team is told of the orders that it was given before this one."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Change:
    """What an order did to one object, as the robots saw it. A place is the name of an object or a robot."""

    name: str
    #: Where it was and where it ended, if those differ.
    moved: tuple[str, str] | None = None
    #: The states that it came into.
    became: tuple[str, ...] = ()


@dataclass(frozen=True)
class PastOrder:
    #: The person's own words.
    instruction: str
    #: As in the order's result, or `stopped` if the person cut it short.
    status: str
    changes: tuple[Change, ...] = ()


@dataclass(frozen=True)
class Past:
    #: The last few, oldest first.
    orders: tuple[PastOrder, ...] = ()
    #: The names of the containers that a robot has seen inside.
    looked_in: tuple[str, ...] = ()
