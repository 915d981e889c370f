"""A robot's hand, about to act, and the checks that a row of the table of actions asks for."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from crewplan.core.actions import ActionFailedError
from crewplan.core.briefing import Verb, Vocabulary
from crewplan.core.things import BASINS, Point, Thing
from crewplan.envs.household.vocabulary import ARM_LENGTH, REACH, VOCABULARY
from crewplan.geometry.relations import to_box

#: From the point in front of a robot, whichever way it faces, to all that is in the robot's reach.
SPAN = REACH + ARM_LENGTH
#: These crack; all else that breaks falls into shards.
_SCREENS = frozenset({"CellPhone", "Desktop", "Laptop", "Television"})


@dataclass(frozen=True)
class Hand:
    """One robot, about to act on the things of a room."""

    robot: str
    #: The point of the floor just in front of it.
    front: Point
    things: Mapping[str, Thing]
    vocabulary: Vocabulary = field(default_factory=lambda: VOCABULARY)
    #: False where a physics engine will judge whether things fit.
    measures_room: bool = True

    @cached_property
    def held(self) -> Thing | None:
        for thing in self.things.values():
            if thing.held_by == self.robot:
                return thing
        return None

    @property
    def load(self) -> Thing:
        """What it holds, for an action that needs a full hand."""
        if (held := self.held) is None:
            raise ActionFailedError("the hand is empty")
        return held

    @property
    def floor(self) -> Thing:
        return next(thing for thing in self.things.values() if thing.kind == "Floor")

    def after(self, changed: Iterable[Thing]) -> "Hand":
        things = {**self.things, **{thing.id: thing for thing in changed}}
        return Hand(self.robot, self.front, things, self.vocabulary, self.measures_room)


def need(holds: bool, reason: str) -> None:
    if not holds:
        raise ActionFailedError(reason)


def check_needs(hand: Hand, verb: Verb, target: Thing | None) -> None:
    """Raise `ActionFailedError` unless the robot and the target are as the row asks."""
    held = hand.held
    need(verb.hand != "full" or held is not None, "the hand is empty")
    if target is None:
        return
    able = verb.ability in (None, *target.abilities) and target.kind not in verb.refuses
    need(able, f"it cannot be {verb.participle}")
    need(verb.ability is None or "broken" not in target.states or target.kind in _SCREENS, "it is broken")
    need(verb.hand != "empty" or held is None, "the hand is full")
    need(verb.repeatable or verb.makes not in target.states, f"it is already {verb.makes}")
    for blocker in verb.unless:
        need(not blocker.blocks(target.kind, target.states), blocker.reason)
    if verb.tools:
        need(held is not None and held.kind in verb.tools, f"it needs a {' or '.join(verb.tools)} in hand")
    if verb.tap and "pickup" in target.abilities:
        need(_is_at_running_tap(hand), "it needs a running tap in reach")


def _is_at_running_tap(hand: Hand) -> bool:
    running = (thing for thing in hand.things.values() if thing.kind in BASINS and "on" in thing.states)
    return any(to_box(hand.front, basin.box) <= SPAN for basin in running)
