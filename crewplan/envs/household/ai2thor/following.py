"""The few poses of a robot's track at which its agent is placed, and looks."""

from collections.abc import Iterator

import numpy as np

from crewplan.core.things import Thing
from crewplan.envs.household.ai2thor.agents import Agents, Stance
from crewplan.envs.household.robot import Attempt, Robot
from crewplan.envs.motion.bodies import PERIOD
from crewplan.envs.motion.ticking import TURN_RATE, turn_between
from crewplan.geometry.sight import Floats

#: A robot on its way looks once in this many metres.
STRIDE = 1.0
#: Headings are recorded to a tenth of a degree.
_SAME_HEADING = 0.2


def on_the_way(agents: Agents, robot: Robot, attempt: Attempt, track: Floats) -> Iterator[tuple[int, Stance]]:
    """Each with its tick. The last pose is not among them."""
    if attempt.gaze.ahead:
        driven = np.append(0, np.linalg.norm(np.diff(track[:, :2], axis=0), axis=1).cumsum())
        for tick in np.searchsorted(driven, np.arange(STRIDE, driven[-1] - STRIDE / 2, STRIDE)).tolist():
            cell = _cell_at(agents, track[tick])
            if agents.open_cells()[cell]:
                yield tick, Stance.of(cell, float(track[tick, 4]), robot.pitch)
    if attempt.gaze.sweeps:
        end = int(np.flatnonzero(np.diff(track[:, 4]))[-1]) + 1
        for left in (270, 180, 90):
            stance = Stance.of(_cell_at(agents, track[-1]), float(track[-1, 4]) - left, robot.pitch)
            yield end - round(left / TURN_RATE / PERIOD), stance


def at_the_end(agents: Agents, robot: Robot, attempt: Attempt, track: Floats, target: Thing | None) -> Stance:
    """A robot that has neither moved nor turned keeps its stance, which costs no action."""
    cell, heading = _cell_at(agents, track[-1]), float(track[-1, 4])
    if target and attempt.gaze.face:
        return Stance.of(cell, heading, agents.facing(cell, target).horizon)
    now = agents.stances.get(robot.index)
    tilted = attempt.gaze.sweeps or (attempt.action and attempt.action.verb in ("LookUp", "LookDown"))
    if now and not tilted and now.cell == cell and abs(turn_between(now.heading, heading)) < _SAME_HEADING:
        return now
    return Stance.of(cell, heading, robot.pitch)


def _cell_at(agents: Agents, pose: Floats) -> int:
    return int(np.linalg.norm(agents.cells - pose[:2], axis=1).argmin())
