"""Delayed commands: predict the pose in which a command will act, and hold it to recent periods' planes.

Each plane is kept relative to the robot's own segment at the time, by dead reckoning. Measured positions
would add their errors.
"""

import math

from crewplan.geometry.jit import inner
from crewplan.safety.kernel.drive import Pose, advance
from crewplan.safety.kernel.rules import lead_time
from crewplan.safety.kernel.surroundings import Segment
from crewplan.safety.kernel.tables import (
    ALLOWANCE,
    CLOCK,
    HALF,
    MIDDLE,
    NORMAL,
    ODOMETER,
    PLANE_COUNT,
    RADIUS,
    SOURCE,
    Body,
    Ints,
    Memory,
    read,
    write,
)
from crewplan.safety.kernel.vectors import NOTHING, Vector, clamp, dot, plus
from crewplan.safety.simplex import Floats


@inner
def predict(memory: Memory, robot: int, body: Body, pose: Pose) -> Pose:
    """Play out the commands that are on their way."""
    for index in range(int(body.delay)):
        pose = advance(body, pose, read(memory.queue[robot], index, 0))
    return pose


@inner
def send(memory: Memory, robot: int, body: Body, pose: Pose, output: Vector) -> None:
    """Put `output` at the back of the queue, and add what the one at the front does to the odometer."""
    queue, delay = memory.queue[robot], int(body.delay)
    write(queue, delay, 0, output)
    odometer = Pose(read(memory.vectors, robot, ODOMETER), pose.velocity, pose.heading)
    write(memory.vectors, robot, ODOMETER, advance(body, odometer, read(queue, 0, 0)).position)
    for index in range(delay):
        write(queue, index, 0, read(queue, index + 1, 0))


@inner
def keep_in_reach(near: Ints, found: int, own: Segment, segments: Floats, reach: float) -> int:
    """Drop from `near` the robots whose bodies are more than `reach` from this one's."""
    centre, kept = plus(own.middle, -1.0, own.half), 0
    for index in range(found):
        other = near[index]
        offset = plus(plus(read(segments, other, MIDDLE), -1.0, read(segments, other, HALF)), -1.0, centre)
        near[kept] = other
        kept += dot(offset, offset) < (own.radius + segments[other, RADIUS] + reach) ** 2
    return kept


@inner
def newest_slot(memory: Memory, robot: int) -> int:
    """Where this period's planes go, in place of the oldest."""
    slot: int = memory.status[robot, CLOCK] % memory.past.shape[1]
    return slot


@inner
def remember(memory: Memory, robot: int, own: Segment, count: int) -> None:
    """Record the segment that this period's `count` planes were drawn from."""
    past, slot = memory.past[robot], newest_slot(memory, robot)
    write(past, slot, MIDDLE, plus(read(memory.vectors, robot, ODOMETER), 1.0, own.half))
    write(past, slot, HALF, own.half)
    past[slot, PLANE_COUNT] = count


@inner
def recall(
    planes: Floats, memory: Memory, robot: int, body: Body, ahead: Pose, sight: float
) -> tuple[int, float, float]:
    """Fill `planes` with what the kept planes leave to the predicted stop point, if that is under `sight`.

    Returns their count, the least that any leaves to the predicted position, and that plane's source.
    """
    past = memory.past[robot]
    position = plus(read(memory.vectors, robot, ODOMETER), 1.0, ahead.position)
    stop = plus(position, lead_time(body.period, body.braking_time), ahead.velocity)
    count, room, source = 0, math.inf, 0.0
    for slot in range(len(past)):
        kept, middle, half = memory.planes[robot, slot], read(past, slot, MIDDLE), read(past, slot, HALF)
        strayed, stop_strayed = _beyond(position, middle, half), _beyond(stop, middle, half)
        for index in range(int(past[slot, PLANE_COUNT])):
            normal, allowance = read(kept, index, NORMAL), kept[index, ALLOWANCE]
            if allowance - dot(normal, strayed) < room:
                room, source = allowance - dot(normal, strayed), kept[index, SOURCE]
            left = allowance - dot(normal, stop_strayed)
            if not left >= sight:
                write(planes, count, NORMAL, normal)
                planes[count, ALLOWANCE], planes[count, SOURCE] = left, kept[index, SOURCE]
                count += 1
    return count, room, source


@inner
def _beyond(point: Vector, middle: Vector, half: Vector) -> Vector:
    """The shortest vector from a segment to `point`."""
    offset = plus(point, -1.0, middle)
    return plus(offset, -clamp(dot(offset, half) / (dot(half, half) + NOTHING), -1.0, 1.0), half)
