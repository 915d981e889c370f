"""Each robot's own monitor, run on that robot's own senses."""

import math
from typing import Any

from crewplan.envs.motion.barriers import Points
from crewplan.geometry.jit import compiled
from crewplan.geometry.routes import Floats, Ints
from crewplan.safety.kernel.tables import (
    HEADINGS,
    POSITIONS,
    REASON,
    REQUESTED,
    VELOCITIES,
    WAIT,
    unpack,
)
from crewplan.safety.kernel.team import decide_one


@compiled
def guard(
    team: Any, state: Floats, places: Points, motions: Points, headings: Floats, requests: Points,
    seen: Ints, people: Floats, commands: Points,
) -> tuple[int, int]:  # fmt: skip
    """Fill `commands`. Returns how many takeovers began, and how many robots are on their baselines.

    `places` and `motions` are as in `Sensed`; `seen` and `people` are scratch. A person who is out of sight
    is put far away, so that the others keep their numbers.
    """
    robots, status, began, on_baseline = len(requests), unpack(team).memory.status, 0, 0
    for robot in range(robots):
        count = 0
        for other in range(robots):
            place, motion = places[robot, other], motions[robot, other]
            if not math.isnan(place.real):
                state[POSITIONS, other, 0], state[POSITIONS, other, 1] = place.real, place.imag
                state[VELOCITIES, other, 0], state[VELOCITIES, other, 1] = motion.real, motion.imag
                seen[count], count = other, count + 1
        for person in range(len(people)):
            place = places[robot, robots + person]
            place = places[robot, robot] + 1e3 if math.isnan(place.real) else place
            people[person, 0], people[person, 1] = place.real, place.imag
        state[REQUESTED, robot, 0], state[REQUESTED, robot, 1] = requests[robot].real, requests[robot].imag
        state[HEADINGS, robot, 0] = headings[robot]
        command, _, _ = decide_one(team, state, robot, seen[:count], people)
        commands[robot] = complex(command[0], command[1])
        began += status[robot, REASON] != 0
        on_baseline += status[robot, WAIT] > 0
    return began, on_baseline
