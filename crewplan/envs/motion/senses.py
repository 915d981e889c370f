"""What a robot measures of the others, with error, and which of their announcements reach it."""

import math
from typing import Any

from crewplan.envs.motion.barriers import Points, dot, grown_to
from crewplan.envs.motion.tables import DRIVING, HORIZON, MEMORY, Sensed
from crewplan.geometry.jit import inner

#: In metres, and metres a second.
SIGHT = 4.0
POSITION_ERROR = 0.002
VELOCITY_ERROR = 0.005
_RADIO_RANGE = 8.0
_WORD = 0xFFFFFFFF


@inner
def luck(seed: int, tick: int, robot: int, draw: int) -> float:
    """A number in [0, 1) that its arguments fix, so that how time is cut into steps changes nothing."""
    mixed = (seed + tick * 0x3C6EF372 + robot * 0x1B873593 + draw * 0x27D4EB2F) & _WORD
    mixed = ((mixed ^ (mixed >> 16)) * 0x45D9F3B) & _WORD
    mixed = ((mixed ^ (mixed >> 16)) * 0x45D9F3B) & _WORD
    return (mixed ^ (mixed >> 16)) / (_WORD + 1)


@inner
def sense(sensed: Sensed, robot: int, bodies: Points, velocities: Points, seed: int, tick: int) -> None:
    """Fill the robot's row. `bodies` are the true places of the robots and then the people."""
    for other in range(len(bodies)):
        offset = bodies[other] - bodies[robot]
        if dot(offset, offset) > SIGHT * SIGHT:
            sensed.places[robot, other] = complex(math.nan, math.nan)
            continue
        sensed.places[robot, other] = bodies[other] + POSITION_ERROR * _noise(seed, tick, robot, 5 * other)
        if other < len(velocities):
            error = VELOCITY_ERROR * (other != robot) * _noise(seed, tick, robot, 5 * other + 2)
            sensed.motions[robot, other] = velocities[other] + error


@inner
def listen(sensed: Sensed, robot: int, bodies: Points, loss: float, seed: int, tick: int) -> None:
    """Take in what the others announced in the last tick."""
    for other in range(len(sensed.heard)):
        offset = bodies[other] - bodies[robot]
        heard = (dot(offset, offset) < _RADIO_RANGE**2) & (luck(seed, tick, robot, 5 * other + 4) >= loss)
        sensed.heard[robot, other] = tick - 1 if heard else sensed.heard[robot, other]


@inner
def announce(sensed: Sensed, robot: int, me: Any, cells: Points, tick: int) -> None:
    beacon = sensed.beacons[robot, tick % MEMORY]
    beacon.rank, beacon.pusher, beacon.length = me.rank, me.pusher, max(me.length - me.at, 0)
    beacon.gaining = me.mode == DRIVING and tick - me.gained < MEMORY
    for k in range(beacon.length):
        beacon.route[k] = me.route[me.at + k]
    low = high = cells[beacon.route[0]]
    for k in range(1, min(beacon.length, HORIZON)):
        low, high = grown_to(low, high, cells[beacon.route[k]])
    beacon.low, beacon.high = low, high


@inner
def _noise(seed: int, tick: int, robot: int, draw: int) -> complex:
    """A point of the square that fits in the unit circle."""
    return 1.414 * complex(luck(seed, tick, robot, draw) - 0.5, luck(seed, tick, robot, draw + 1) - 0.5)
