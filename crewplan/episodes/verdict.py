"""How each part of a goal ended, as data for a page."""

from dataclasses import dataclass


@dataclass(frozen=True)
class JudgedPart:
    text: str
    holds: bool
    #: The step that decided it.
    step: int
    #: The ids of the objects that it is about, its subject first.
    things: tuple[str, ...] = ()
    #: Whether it is a ban or an order to be kept, and not something to bring about.
    rule: bool = False
