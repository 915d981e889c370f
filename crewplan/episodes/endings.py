"""When a team's actions end its episode, under either clock."""

from collections.abc import Mapping

from crewplan.core.actions import DONE, IDLE, Action
from crewplan.core.observations import Observation


def all_done(observations: Mapping[str, Observation], actions: Mapping[str, Action]) -> bool:
    """Whether every robot says Done, and none has an action to finish."""
    return all(actions[robot] == DONE and not seen.busy for robot, seen in observations.items())


def out_of_steps(
    observations: Mapping[str, Observation], actions: Mapping[str, Action], taken: int, limit: int
) -> bool:
    """Whether one more step would pass the limit, after `taken` of them.

    Under the free clock the limit is on each robot's own actions, so a larger team reaches it no sooner.
    """
    if all(seen.decisions is None for seen in observations.values()):
        return taken >= limit
    wanting = [robot for robot, seen in observations.items() if _would_begin(seen, actions[robot])]
    if not (wanting or any(seen.busy for seen in observations.values())):
        wanting = list(observations)
    return any(observations[robot].step >= limit for robot in wanting)


def _would_begin(seen: Observation, action: Action) -> bool:
    if seen.busy and seen.last_action:  # It has finished one action, and another is queued.
        return True
    return action not in (IDLE, DONE, seen.busy) and (action.redirect or not seen.busy)
