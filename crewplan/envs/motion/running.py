"""The loop of ticks. It is compiled whole, and pauses wherever Python has a part in a tick."""

from typing import Any

from crewplan.envs.motion.driver import ACTIVE, DISPLACED, navigate
from crewplan.envs.motion.guarding import guard
from crewplan.envs.motion.tables import Chart, Log, Rig, Scratch, Sensed
from crewplan.envs.motion.ticking import move, pass_tick
from crewplan.geometry.jit import compiled, inner

#: What comes next in a tick: the drivers, the monitors, or the motors. Or else the run is over.
NAVIGATE, GUARD, MOVE, OVER = range(4)
#: In place of robots to watch: go on until all are at rest.
UNTIL_REST = -1
#: After all have finished, those who made way get this many ticks to settle.
_SETTLING = 100


@compiled
def run_ticks(
    drivers: Any, tables: Any, rows: Any, stage: int, first: int, tick: int, end: float, watched: int
) -> tuple[int, int, float, bool]:
    """Go on from `stage` until `end`, or until one of the robots whose bits are `watched` has finished.

    Returns the next stage, the tick, the end, and whether a robot has just begun to make way. It pauses
    for that, for a full log, before GUARD for a controller, and before MOVE for people or a plant.
    """
    chart, sensed, scratch, rig = Chart(*tables[0]), Sensed(*tables[1]), Scratch(*tables[2]), Rig(*tables[3])
    log, robots, until_rest = Log(*rows), len(drivers), watched == UNTIL_REST
    while True:
        if stage == NAVIGATE:
            if tick - first == len(log.poses):
                return NAVIGATE, tick, end, False
            _record(log.poses[tick - first], drivers, rig)
            status, finished, awaited = navigate(drivers, chart, sensed, scratch, rig, tick), 0, False
            for robot in range(robots):
                finished += drivers[robot].done
                awaited |= drivers[robot].done and not until_rest and watched >> robot & 1 == 1
            if until_rest and finished == robots:
                end = min(end, tick + _SETTLING)
            over = tick >= end or awaited or (until_rest and not status & ACTIVE)
            if over or status & DISPLACED or not rig.steered:
                return OVER if over else GUARD, tick, end, bool(status & DISPLACED)
        if stage != MOVE:
            guard(tables[4], tables[5], sensed, rig, log.verdicts[tick - first])
            if len(rig.places) > robots or not rig.ideal:
                return MOVE, tick, end, False
        if rig.ideal:
            move(rig)
        pass_tick(drivers, rig)
        stage, tick = NAVIGATE, tick + 1


@inner
def _record(poses: Any, drivers: Any, rig: Rig) -> None:
    for body in range(len(rig.places)):
        poses[body, 0], poses[body, 1] = rig.places[body].real, rig.places[body].imag
    for robot in range(len(drivers)):
        poses[robot, 2], poses[robot, 3] = rig.velocities[robot].real, rig.velocities[robot].imag
        poses[robot, 4] = drivers[robot].heading
