"""The built-in controller: drive at the farthest cell of the route that is in plain view.

It knows nothing of the monitor, and leaves people to it.
"""

import math
from typing import Any

from crewplan.envs.motion.barriers import Points, grown_to, is_clear, may_be_within, room, size
from crewplan.envs.motion.tables import WALLS_A_RUN, Chart, Scratch, Sensed
from crewplan.geometry.jit import compiled, inner
from crewplan.safety.kernel.drive import Pose
from crewplan.safety.kernel.tables import Body

#: A robot is at a point when it seems this near, in metres.
THERE = 0.02
_LOOKAHEAD = 6
# Room to spare beside a short cut: what is wanted, and what will do to reach the next cell.
_WANTED, _NEEDED = 0.07, 0.012
#: The share of the greatest acceleration with which a robot plans to slow down. The rest is for steering.
_SLOWING = 0.85
#: It keeps this many seconds of clear floor ahead.
_HEADWAY = 0.58
#: On wheels, it turns on the spot while its aim is further off than this many radians.
_ASKEW = 0.6


@compiled
def choose_velocity(
    me: Any, robot: int, chart: Chart, sensed: Sensed, scratch: Scratch, body: Body, here: complex, now: float
) -> complex:
    """Set `me.aim`, and return the velocity wanted of a robot that will be `here`, at the speed `now`."""
    barriers = scratch.barriers[: _list_barriers(me, robot, chart, sensed, scratch, body, here)]
    cells, spare = chart.cells, room(here, here, barriers, _WANTED)
    best = _farthest_in_view(me, cells, here, barriers, spare)
    me.aim = cells[me.route[best]]
    distance = left = size(me.aim - here)
    if best == me.stop and distance < THERE / 2:
        return 0j
    for k in range(best, min(me.stop, best + _LOOKAHEAD)):
        left += size(cells[me.route[k + 1]] - cells[me.route[k]])
    braking, way = _SLOWING * body.max_accel, (me.aim - here) * (1 / max(distance, 1e-9))
    half = braking * body.period / 2
    speed = math.sqrt(max(half * half + 2 * braking * (left - now * body.period / 2), 0.0)) - half
    speed = min(max(speed, 0.0), me.pace, max(distance / 0.4, 0.35))
    safe, trial = 0.1 * speed, speed
    for _ in range(6):
        if is_clear(here, here + way * (_HEADWAY * trial), barriers, min(_NEEDED, spare - 2e-3)):
            safe = trial
        else:
            speed = trial
        if safe == speed:
            break
        trial = (safe + speed) / 2
    return complex(way * safe)


@inner
def _farthest_in_view(me: Any, cells: Points, here: complex, barriers: Points, spare: float) -> int:
    """A short cut must leave about as much room as the route that it replaces."""
    first, last = min(me.at + 1, me.stop), min(me.stop, me.at + _LOOKAHEAD)
    if is_clear(here, cells[me.route[last]], barriers, max(spare - 0.008, _NEEDED)):
        return int(last)
    best = first if is_clear(here, cells[me.route[first]], barriers, min(_NEEDED, spare - 1e-3)) else me.at
    if size(cells[me.route[best]] - here) < 1.5 * THERE:
        best = first
    for k in range(first, last + 1):
        spare = room(cells[me.route[max(k - 1, 0)]], cells[me.route[k]], barriers, spare)
        if is_clear(here, cells[me.route[k]], barriers, max(spare - 0.008, _NEEDED)):
            best = k
    return int(best)


@inner
def request_for(velocity: complex, body: Body, pose: Pose) -> complex:
    """The request that leads to a velocity: an acceleration, or on wheels a speed and a turn rate."""
    if not body.max_turn_rate:
        return (velocity - complex(pose.velocity[0], pose.velocity[1])) * (1 / body.period)
    ahead = velocity * complex(pose.heading[0], -pose.heading[1])
    angle = math.atan2(ahead.imag, ahead.real) if velocity else 0.0
    return complex(size(velocity) * max(1 - (angle / _ASKEW) ** 2, 0.0), angle / body.period)


@inner
def _overlap(low: complex, high: complex, other_low: complex, other_high: complex) -> bool:
    across = (low.real < other_high.real) & (other_low.real < high.real)
    return across & (low.imag < other_high.imag) & (other_low.imag < high.imag)


@inner
def _list_barriers(
    me: Any, robot: int, chart: Chart, sensed: Sensed, scratch: Scratch, body: Body, here: complex
) -> int:
    """Fill `scratch.barriers` with the walls and robots nearby, and return their count."""
    barriers, walls, count = scratch.barriers, chart.walls, 0
    # The corners of a box round every segment that may be tried.
    low, high = here - _HEADWAY * me.pace * (1 + 1j), here + _HEADWAY * me.pace * (1 + 1j)
    for k in range(max(me.at - 1, 0), min(me.stop, me.at + _LOOKAHEAD) + 1):
        low, high = grown_to(low, high, chart.cells[me.route[k]])
    near = body.radius + _WANTED + 1e-3
    for run in range(len(chart.runs)):
        if _overlap(low - near * (1 + 1j), high + near * (1 + 1j), chart.runs[run, 0], chart.runs[run, 1]):
            for k in range(run * WALLS_A_RUN, min((run + 1) * WALLS_A_RUN, len(walls))):
                a, b = walls[k, 0], walls[k, 1]
                barriers[count, 0], barriers[count, 1], barriers[count, 2] = a, b, body.radius
                count += may_be_within(near, low, high, a, b) & may_be_within(2.0, here, here, a, b)
    for other in range(len(sensed.heard)):
        place = sensed.places[robot, other]
        if other != robot and size(place - here) < 2.5:
            barriers[count, 0], barriers[count, 1] = place, place + 0.45 * sensed.motions[robot, other]
            barriers[count, 2] = 2 * body.radius + 0.02
            count += 1
    return count
