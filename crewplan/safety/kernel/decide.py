"""One period of every robot's monitor: sense, test, switch, command."""

import math

from crewplan.geometry.jit import inner
from crewplan.safety.kernel.baseline import COMFORT, into_ball, nearest_allowed
from crewplan.safety.kernel.cells import Ints, run_near, slot_of, sort_into_cells
from crewplan.safety.kernel.jit import compiled
from crewplan.safety.kernel.rules import MARGIN, add_planes, brake, passes, stop_point_move, within_limits
from crewplan.safety.kernel.vectors import Vector, clamp, dot, plus, row, scaled, shortest_between
from crewplan.safety.limits import LARGEST
from crewplan.safety.simplex import Floats, switch

inner(switch)

#: What `decide` finds wrong with a state. It reports the kind, the robot, and any other robot.
FINE, NOT_A_NUMBER, TOO_FAST, NEAR_ROBOT, NEAR_OBSTACLE = range(5)
#: The layers of `state`. The last two are the robots as others sense them.
POSITIONS, VELOCITIES, REQUESTED, SENSED = range(4)
#: The cells are sized for robots this much over their top speed. A faster one just brakes.
OVERSPEED = 1.01
_TOLERANCE = 1e-9


@inner
def _list_bodies(
    positions: Floats, velocities: Floats, limits: Floats, lead: float, side: float, width: int,
    starts: Ints, slots: Ints, order: Ints, middles: Floats, bodies: Floats,
) -> None:  # fmt: skip
    """Fill `bodies` in cell order: a braking segment's middle, its extent, its half, and the radius."""
    for robot in range(len(positions)):
        middle = plus(row(positions, robot), lead / 2, row(velocities, robot))
        middles[robot, 0], middles[robot, 1], middles[robot, 2] = middle
    sort_into_cells(middles, side, width, starts, slots, order)
    for place in range(len(positions)):
        robot = order[place]
        half = scaled(row(velocities, robot), lead / 2)
        radius = limits[robot if len(limits) > 1 else 0, 0]
        bodies[place, 0], bodies[place, 1], bodies[place, 2] = row(middles, robot)
        bodies[place, 3] = radius + math.sqrt(dot(half, half))
        bodies[place, 4], bodies[place, 5], bodies[place, 6] = half
        bodies[place, 7] = radius


@inner
def _constrain(
    planes: Floats, count: int, towards: Vector, contact: float, share: float, error: float, sight: float,
    flat: bool,
) -> tuple[int, bool]:  # fmt: skip
    """Heed a segment whose allowance is within `sight`. Also says if it is surely nearer than `contact`."""
    distance = math.sqrt(dot(towards, towards))
    allowance = share * (distance - error - contact - MARGIN)
    if not allowance >= sight:
        count = add_planes(planes, count, towards, distance, clamp(allowance, 0.0, math.inf), error, flat)
    return count, distance + error < contact - _TOLERANCE


@compiled
def decide(
    state: Floats, sensed: int, limits: Floats, period: float, braking_time: float,
    side: float, width: int, starts: Ints, indices: Ints, middles: Floats, bodies: Floats, planes: Floats,
    edges: Floats, edge_side: float, edge_width: int, edge_starts: Ints, edge_order: Ints, heeded_by: Ints,
    visit: int, waits: Ints, commands: Floats,
) -> tuple[int, int, int]:  # fmt: skip
    """Fill `commands` and update `waits`, for as many of the first robots as they have rows.

    A row of `limits` is radius, top speed, top acceleration, segment error and position error. `heeded_by`
    marks an edge with `visit` plus the last robot to meet it, since a long edge is listed in many cells.
    """
    robots, flat, lead = state.shape[1], state.shape[2] == 2, braking_time - period / 2
    for layer in range(sensed + 2):
        if layer != REQUESTED:
            values = state[layer]
            for robot in range(robots):
                if not dot(row(values, robot), row(values, robot)) <= LARGEST * LARGEST:
                    return NOT_A_NUMBER, robot, layer
    positions, velocities, requested = state[POSITIONS], state[VELOCITIES], state[REQUESTED]
    order, near = indices[0], indices[1]
    _list_bodies(
        state[sensed], state[sensed + 1], limits, lead, side, width, starts, near, order, middles, bodies
    )

    fault = (FINE, 0, 0)
    for place in range(robots):
        robot = order[place]
        if robot >= len(waits):
            continue
        own = robot if len(limits) > 1 else 0
        radius, max_speed, max_accel = row(limits, own)
        error, edge_error = limits[own, 3], limits[own, 4]
        velocity, accel = row(velocities, robot), row(requested, robot)
        speed = math.sqrt(dot(velocity, velocity))
        if speed > max_speed * (1 + _TOLERANCE):
            fault = (TOO_FAST, robot, 0)
        usable = dot(accel, accel) < math.inf and speed <= max_speed * OVERSPEED
        accel = within_limits(accel if usable else (0.0, 0.0, 0.0), velocity, max_speed, max_accel, period)
        move = stop_point_move(accel, velocity, period, braking_time)

        # An allowance as long as the move cannot be used up, and the baseline's move is no longer.
        longest = period * (OVERSPEED * max_speed + braking_time * max_accel)
        sight = clamp(math.sqrt(dot(move, move)) / (COMFORT if waits[robot] else 1.0), 0.0, longest)
        half = scaled(velocity, lead / 2)
        middle = plus(row(positions, robot), 1.0, half)
        extent = radius + speed * lead / 2 + MARGIN + error + 2 * sight

        found, slot = 0, slot_of(middle, side, width)
        for run in range(3 if flat else 9):
            first, last = run_near(starts, slot, width, run)
            for unwrapped in range(first, last):
                other = unwrapped if unwrapped < robots else unwrapped - robots
                offset, reach = plus(row(bodies, other), -1.0, middle), extent + bodies[other, 3]
                near[found] = other
                found += (dot(offset, offset) < reach * reach) & (other != place)
        count = 0
        for index in range(found):
            other = near[index]
            other_half = (bodies[other, 4], bodies[other, 5], bodies[other, 6])
            towards = shortest_between(plus(row(bodies, other), -1.0, middle), half, other_half)
            count, breach = _constrain(
                planes, count, towards, radius + bodies[other, 7], 0.5, error, sight, flat
            )
            if breach:
                fault = (NEAR_ROBOT, robot, order[other])

        if len(edges):
            # Obstacles are upright and endless, so they are met in plan view.
            middle, half = (middle[0], middle[1], 0.0), (half[0], half[1], 0.0)
            slot, pieces = slot_of(middle, edge_side, edge_width), len(edge_order)
            for run in range(3):
                first, last = run_near(edge_starts, slot, edge_width, run)
                for unwrapped in range(first, last):
                    edge = edge_order[unwrapped if unwrapped < pieces else unwrapped - pieces]
                    if heeded_by[edge] == visit + robot:
                        continue
                    heeded_by[edge] = visit + robot
                    offset = (edges[edge, 0] - middle[0], edges[edge, 1] - middle[1], 0.0)
                    towards = shortest_between(offset, half, (edges[edge, 2], edges[edge, 3], 0.0))
                    count, breach = _constrain(planes, count, towards, radius, 1.0, edge_error, sight, flat)
                    if breach:
                        fault = (NEAR_OBSTACLE, robot, 0)

        safe = usable and passes(move, planes, count, 1.0)
        waits[robot] = switch(waits[robot], safe, safe and passes(move, planes, count, COMFORT))
        if waits[robot]:
            move = nearest_allowed(move, planes, count, flat)
            move = into_ball(move, scaled(velocity, period), period * braking_time * max_accel)
            move = into_ball(move, scaled(velocity, period - braking_time), braking_time * max_speed)
            accel = scaled(plus(move, -period, velocity), 1 / (period * braking_time))
            accel = within_limits(accel, velocity, max_speed, max_accel, period)
            move = stop_point_move(accel, velocity, period, braking_time)
            if not (usable and dot(move, move) <= sight * sight and passes(move, planes, count, 1.0)):
                accel = brake(velocity, max_accel, period)
        commands[robot, 0], commands[robot, 1] = accel[0], accel[1]
        if not flat:
            commands[robot, 2] = accel[2]
    return fault
