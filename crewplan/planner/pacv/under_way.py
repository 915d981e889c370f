"""What `pacv` tells the robots that are still busy, under the free clock."""

from collections.abc import Mapping
from dataclasses import replace

from crewplan.core.actions import IDLE, Action
from crewplan.core.observations import Observation

#: The actions that can be cut short.
_LONG = ("NavigateTo", "Explore", "Wait")


def is_handling(seen: Observation) -> bool:
    """Whether the robot is on an action that it must finish."""
    return seen.busy is not None and seen.busy.verb not in _LONG


def redirect(actions: Mapping[str, Action], observations: Mapping[str, Observation]) -> dict[str, Action]:
    """Cut a drive or a wait short if its robot has been given something else to do. Nothing is queued."""
    return {robot: _instead(action, observations.get(robot)) for robot, action in actions.items()}


def carry_on(actions: Mapping[str, Action], observations: Mapping[str, Observation]) -> dict[str, Action]:
    """Let every busy robot finish."""
    return {robot: IDLE if observations[robot].busy else action for robot, action in actions.items()}


def wind_down(observations: Mapping[str, Observation]) -> dict[str, Action] | None:
    """With nothing more to do: stop the drives, and let the arms finish. None once nobody is busy."""
    if not any(seen.busy for seen in observations.values()):
        return None
    if any(map(is_handling, observations.values())):  # Its outcome may bring new work.
        return dict.fromkeys(observations, IDLE)
    return dict.fromkeys(observations, replace(IDLE, redirect=True))


def _instead(action: Action, seen: Observation | None) -> Action:
    if seen is None or seen.busy is None:
        return action
    same = action == seen.busy or (action.verb == seen.busy.verb != "NavigateTo")
    if same or action == IDLE or is_handling(seen):
        return replace(IDLE, keep_out=action.keep_out) if action.keep_out else IDLE
    return replace(action, redirect=True)
