"""An action on an object in AI2-THOR: finding a pose for it, and trying others when it is refused."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice

import numpy as np

from crewplan.core.actions import ActionFailedError
from crewplan.core.builds import ROBOT_NAMES
from crewplan.core.things import HOLLOW, Thing
from crewplan.envs.household.ai2thor.agents import Agents, Stance
from crewplan.envs.household.ai2thor.session import Session
from crewplan.envs.household.sensing.vision import carrier
from crewplan.envs.household.vocabulary import REACH
from crewplan.envs.motion.ticking import turn_between
from crewplan.geometry.sight import Floats, ground_distances, pack_boxes

TRIES = 4
#: The household's actions that are not mapped to AI2-THOR's.
_MISSING = {
    "PutOnTop": "put things on top of a container", "PutNextTo": "put things next to others",
    "Pour": "pour", "ThrowObject": "throw",
}  # fmt: skip
#: How AI2-THOR words a refusal by its table of types, which it checks after sight, doors and holders.
_BY_THE_TABLE = "cannot be placed in"
#: A pose counts as another one from this many metres away.
_ELSEWHERE = 0.45

#: Drives a robot, under its monitor, to a goal as `Fleet.drive` takes it. Returns the cell where it ends.
Shift = Callable[[int, Floats], int]


class Arms:
    """Send actions on objects to AI2-THOR, trying other poses after a refusal."""

    def __init__(self, session: Session, agents: Agents, shift: Shift) -> None:
        self._session, self._agents, self._shift = session, agents, shift

    def use(self, agent: int, verb: str, target: Thing | None, extra: Sequence[str]) -> None:
        """Have AI2-THOR carry out the action, or raise `ActionFailedError`."""
        if verb == "PutOnTop" and target and target.kind not in HOLLOW:
            verb = "PutObject"
        if verb in _MISSING or (verb == "PutObject" and extra):
            what = _MISSING.get(verb, "put things at a point")
            raise ActionFailedError(f"robots cannot {what} in AI2-THOR, only with --env household")
        session = self._session
        arguments = {"objectId": target.id} if target else {}
        if verb == "FillObjectWithLiquid":
            arguments["fillLiquid"] = extra[0].casefold() if extra else "water"
        if target and (reason := session.settings.forbids(verb, target)):
            raise ActionFailedError(reason)
        needs_pose = target and not carrier(target, session.things)
        refusal: str | None = "it has no pose from which this can be used"
        for _ in islice(
            self._poses(agent, verb, target) if target and needs_pose else self._turns(agent), TRIES
        ):
            refusal = session.send(verb, agent, **arguments)
            if refusal is None:
                return
            if verb == "PutObject" and _BY_THE_TABLE in refusal:
                remark = f"{ROBOT_NAMES[agent]}'s put was forced past AI2-THOR's table of types: {refusal}"
                if (refusal := session.send(verb, agent, forceAction=True, **arguments)) is None:
                    session.forced.append(remark)
                    return
                break  # A forced put has tried every spot already.
        raise ActionFailedError(f"AI2-THOR refused: {refusal}")

    def _turns(self, agent: int) -> Iterator[None]:
        """Try the present pose and then turns on the spot, for an action on what is held."""
        now = self._agents.stances[agent]
        for turn in (0, 180, 90, 270):
            if self._agents.take(agent, now._replace(heading=(now.heading + turn) % 360)) is None:
                yield

    def _poses(self, agent: int, verb: str, target: Thing) -> Iterator[None]:
        """Stands the agent in one usable pose after another, the cheapest first."""
        agents = self._agents
        here = agents.stances[agent].cell
        if not agents.can_use(agent, target.id):
            agents.take(agent, agents.facing(here, target))
        tried = []
        if agents.can_use(agent, target.id):
            tried.append(here)
            yield
        gaps = ground_distances(agents.cells, pack_boxes(target.shape)).min(axis=1)
        # A door that would hit the robot needs room to swing. All else goes better from near by.
        cost = self._away(here) + (-2 if verb == "OpenObject" and tried else 1) * gaps
        cost[(gaps > REACH) | ~agents.open_cells()] = np.inf
        offered = agents.stances_for(agent, target.id, cost, crouching=True)
        for _ in range(TRIES):
            goal = np.full(len(cost), np.inf)
            cells = [stance.cell for stance in offered]
            goal[cells] = cost[cells] - min(cost[cells], default=0)
            for cell in tried:
                goal[self._away(cell) < _ELSEWHERE] = np.inf
            if goal.min() == np.inf:
                return
            cell = here if goal[here] < np.inf and not tried else self._shift(agent, goal)
            if goal[cell] == np.inf:
                return
            tried.append(cell)
            agents.insist(agent, self._best([each for each in offered if each.cell == cell], target))
            if agents.can_use(agent, target.id):
                yield

    def _away(self, cell: int) -> Floats:
        away: Floats = np.linalg.norm(self._agents.cells - self._agents.cells[cell], axis=1)
        return away

    def _best(self, stances: Sequence[Stance], target: Thing) -> Stance:
        """Standing if it can be, and looking most nearly at the target."""
        ideal = self._agents.facing(stances[0].cell, target)

        def flaw(stance: Stance) -> tuple[bool, float]:
            askew = abs(turn_between(stance.heading, ideal.heading)) + abs(stance.horizon - ideal.horizon)
            return not stance.standing, askew

        return min(stances, key=flaw)
