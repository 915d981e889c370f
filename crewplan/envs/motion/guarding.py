"""Each robot's own monitor, run on that robot's own senses."""

import math
from typing import Any

from crewplan.envs.motion.tables import FOR_WHOM, ON_BASELINE, WHY, Rig, Sensed
from crewplan.geometry.jit import inner
from crewplan.geometry.routes import Floats, Ints
from crewplan.safety.kernel.tables import (
    FINE,
    HEADINGS,
    OTHER,
    POSITIONS,
    REASON,
    REQUESTED,
    VELOCITIES,
    WAIT,
    body_of,
    unpack,
)
from crewplan.safety.kernel.team import decide_one


@inner
def guard(team: Any, state: Floats, sensed: Sensed, rig: Rig, verdicts: Ints) -> None:
    """Fill the commands and `verdicts`. `team` and `state` are from `Monitor.on_board`.

    A person who is out of sight is put far away, so that the others keep their numbers.
    """
    places, motions, requests = sensed.places, sensed.motions, rig.requests
    seen, people = rig.seen, rig.people
    robots, status = len(requests), unpack(team).memory.status
    keeps_planes = body_of(rig.limits, True, 0).reach > 0
    for robot in range(robots):
        # For a robot that stands, asking for nothing is the monitor's own fallback, which needs no test.
        parked = not (requests[robot] or rig.velocities[robot] or status[robot, WAIT] or keeps_planes)
        if parked or not rig.monitored:
            rig.commands[robot], verdicts[robot, ON_BASELINE], verdicts[robot, WHY] = requests[robot], 0, FINE
            continue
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
        state[HEADINGS, robot, 0] = rig.headings[robot]
        command, _, _ = decide_one(team, state, robot, seen[:count], people)
        rig.commands[robot] = complex(command[0], command[1])
        verdicts[robot, ON_BASELINE] = status[robot, WAIT] > 0
        verdicts[robot, WHY], verdicts[robot, FOR_WHOM] = status[robot, REASON], status[robot, OTHER]
