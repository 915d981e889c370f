"""Check what a planner's `act` returns."""

import reprlib
from collections.abc import Iterable, Mapping
from typing import get_args

from crewplan.core.actions import IDLE, Action
from crewplan.core.errors import CrewplanError, as_listed
from crewplan.core.things import RoomKind


def read_actions(answer: object, robots: tuple[str, ...]) -> dict[str, Action]:
    """A planner's answer as one action for each robot. A robot that is left out idles."""
    if not isinstance(answer, Mapping):
        raise CrewplanError(f"act() must return a mapping of robots to actions, not {reprlib.repr(answer)}")
    actions = dict.fromkeys(robots, IDLE)
    for robot, action in answer.items():
        if robot not in actions:
            raise CrewplanError(
                f"act() named the robot {reprlib.repr(robot)}; the team is {', '.join(robots)}"
            )
        if isinstance(action, str):
            actions[robot] = Action.parse(action)
        elif isinstance(action, Action) and isinstance(action.args, tuple | list):
            actions[robot] = Action(
                str(action.verb),
                tuple(map(str, action.args)),
                action.say,
                bool(action.redirect),
                _room_kinds(action.keep_out),
            )
        else:
            raise CrewplanError(
                f"act() gave {robot} {action!r:.80}, which is not text or Action(verb, (args,))"
            )
        str(actions[robot]).encode()  # Half a surrogate pair could not be stored in the record.
    return actions


def _room_kinds(given: str | Iterable[str]) -> frozenset[str]:
    """A misspelt kind is refused, since it would bar nothing."""
    kinds = [given] if isinstance(given, str) else given
    return frozenset(as_listed("kind of room", str(kind), get_args(RoomKind)) for kind in kinds)
