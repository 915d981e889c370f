"""Requests a hair either side of the bounds for wheels, delay and people. See also test_bounds.py."""

from itertools import product

import numpy as np
import pytest
import shapely
from scipy.integrate import quad

from crewplan.safety import Limits, Monitor, People

T, LEAD, HAIR, FAR = 0.1, 0.45, 2e-7, 50.0


def roll(state, target, turn):
    """A period on wheels, by numerical integration. Points are complex numbers."""
    place, speed, heading = state

    def velocity(t):
        return (speed + (target - speed) * t / T) * np.exp(1j * (heading + turn * t))

    return place + quad(velocity, 0, T, complex_func=True)[0], target, heading + turn * T


def xy(*points):
    return np.array([(point.real, point.imag) for point in points])


def refusals(monitor, commands, delay, **extras):
    """Drive one robot on wheels from rest, and say in which periods its requests were refused."""
    state, refused = (0j, 0, 0), []
    for command, due in zip(commands, [(0, 0)] * delay + commands, strict=False):
        velocity = state[1] * np.exp(1j * state[2])
        monitor.filter(xy(state[0]), xy(velocity), [command], headings=[state[2]], **extras)
        refused.append(bool(monitor.on_baseline[0]))
        state = roll(state, *due)
    return refused


@pytest.mark.parametrize("delay", [0, 1, 3])
@pytest.mark.parametrize("turn", [-2, 1e-4, 0.7])
def test_on_wheels_a_wall_bounds_the_predicted_stop_point_and_the_drift(delay, turn):
    commands, state = [(0.2, turn), (0.4, turn), (0.6, turn), (0.8, turn)], (0j, 0, 0)
    for command in commands[:-1]:
        state = roll(state, *command)
    before, after = (speed * np.exp(1j * angle) for _, speed, angle in (state, roll(state, *commands[-1])))
    drift = T**3 * (2 * 2 * abs(turn) + 0.8 * turn**2) / 12
    needed = (state[0] + T * (before + after) / 2 + LEAD * after).real + drift + 0.2 + 1e-6
    for hair in (HAIR, -HAIR):
        monitor = Monitor(Limits(drive="wheels", delay=delay), shapely.box(needed + hair, -9, 9, 9))
        assert refusals(monitor, commands, delay) == [False, False, False, hair < 0]


def test_a_wall_that_only_the_drift_could_reach_is_heeded():
    needed = 0.5 * 0.2 + T**3 * (2 * 2 * 2 + 0.2 * 2**2) / 12 + 0.2 + 1e-6
    for hair in (HAIR, -HAIR):
        monitor = Monitor(Limits(drive="wheels"), shapely.box(needed + hair, -9, 9, 9))
        monitor.filter([[0, 0]], [[0, 0]], [[0.2, 2]], headings=[-2 * T])
        assert monitor.on_baseline[0] == (hair < 0)


def test_a_robot_that_drives_off_a_wall_needs_room_for_its_drift_but_may_always_turn_on_the_spot():
    drift = T**3 * (2 * 2 * 2 + 0.2 * 2**2) / 12
    for room, command, refused in (
        (drift + HAIR, (0.2, 2), False), (drift - HAIR, (0.2, 2), True),
        (0, (0.2, 0), False), (0, (0, 2), False),
    ):  # fmt: skip
        monitor = Monitor(Limits(drive="wheels"), shapely.box(-9, -9, -0.2 - 1e-6 - room, 9))
        assert refusals(monitor, [command], 0) == [refused]


def test_on_wheels_no_command_passes_the_motors_limits():
    monitor, speeds = Monitor(Limits(drive="wheels")), np.array([0.9, 0.5, -0.9, 0.5, -0.1])
    requested = [(9, 9), (9, -9), (-9, 0), (np.nan, 1), (np.inf, 1)]
    commands = monitor.filter(xy(*9j * np.arange(5)), xy(*speeds), requested, headings=np.zeros(5))
    assert commands == pytest.approx(np.array([(1, 2), (0.7, -2), (-1, 0), (0.3, 0), (0, 0)]))


def pushes(limits, accels, neighbours, speed=0.0, place=0.0):
    """Push robot 0 along a line on which robot 1 comes and goes. Say if the last push is refused."""
    monitor, velocity = Monitor(limits), 0.0
    for accel, due, offset in zip(accels, [0] * limits[0].delay + accels, neighbours, strict=False):
        assert not monitor.on_baseline[:1].any()
        velocities = [[velocity, 0], [speed * (offset < FAR), 0]]
        monitor.filter([[place, 0], [place + offset, 0]], velocities, [[accel, 0], [0, 0]])
        place, velocity = place + velocity * T + due * T * T / 2, velocity + due * T
    return monitor.on_baseline[0]


@pytest.mark.parametrize("error", [0, 0.01])
@pytest.mark.parametrize(("own", "longest"), [(1, 1), (3, 3), (0, 2), (1, 3)])
def test_a_divide_holds_for_the_teams_longest_delay_and_moves_add_up_against_it(own, longest, error):
    limits = [Limits(delay=own, position_error=error), Limits(delay=longest)]

    def stop(periods):
        return 0.5 * periods * T * (periods * T / 2 + LEAD)

    # The neighbour shows itself once: at the start, or when the robot is on the move.
    for shown, periods in product((0, 4), (longest + 1, longest + 2)):
        acted = max(shown - own, 0)
        gap = LEAD * 0.5 * acted * T + 2 * (stop(shown + periods) - stop(acted))
        for hair in (HAIR, -HAIR):
            offsets = [FAR] * shown + [0.4 + 1e-6 + 2 * error + gap + hair] + [FAR] * (periods - 1)
            assert pushes(limits, [0.5] * len(offsets), offsets) == (periods == longest + 1 and hair < 0)


def test_the_predicted_position_must_be_inside_a_divide_even_if_the_stop_point_is():
    # The queue takes the robot 1 cm ahead, and leaves it going backwards.
    for hair in (HAIR, -HAIR):
        offsets = [FAR, FAR, FAR, 0.4 + 1e-6 + 0.02 + hair]
        assert pushes([Limits(delay=3)] * 2, [2, -2, -2, 0], offsets) == (hair < 0)


@pytest.mark.parametrize("place", [0, 0.4, 0.8])
def test_with_delay_robots_are_heeded_as_far_off_as_the_proof_says(place):
    limits, cruise = [Limits(delay=3)] * 2, [2] * 5 + [0] * 4
    reach = 0.4 + 2 * LEAD + 11 * T
    assert Monitor(limits).sensing_radius >= reach
    assert pushes(limits, [*cruise, 0, 0], [FAR] * 8 + [reach - HAIR, FAR, FAR], -1.0, place)
    assert pushes(limits, [*cruise, 0, 0, 0], [FAR] * 8 + [0.4 + LEAD + 14 * T, FAR, FAR, FAR], 0.0, place)


@pytest.mark.parametrize("error", [0, 0.02])
@pytest.mark.parametrize("person", [People(), People(0.4, 0.3)])
@pytest.mark.parametrize("delay", [0, 2])
@pytest.mark.parametrize("top", [0.9, 1.0])
def test_a_robot_must_be_able_to_stop_before_a_person_could_reach_it(top, delay, person, error):
    commands, state = [(0.2, 0), (0.4, 1), (0.6, 1), (0.8, 0), (top, 0)], (0j, 0, 0)
    for command in [*commands, *((top - 0.2 * shed, 0) for shed in range(1, 5)), (0, 0)]:
        state = roll(state, *command)
    needed = 0.2 + person.radius + 2 * error + 1e-6 + max(person.max_speed, 1) * (delay + 1 + 5) * T
    for hair in (HAIR, -HAIR):
        monitor = Monitor(Limits(drive="wheels", delay=delay, position_error=error), people=person)
        people = xy(FAR, state[0] + needed + hair)
        assert refusals(monitor, commands, delay, people=people) == [False] * 4 + [hair < 0]
    assert monitor.sensing_radius >= needed + (delay + 1) * T + 0.25


def test_beside_a_person_a_robot_may_turn_on_the_spot_but_not_creep():
    for command, refused in (((0, 2), False), ((1e-9, 0), True)):
        monitor = Monitor(Limits(drive="wheels"), people=People())
        assert refusals(monitor, [command], 0, people=[[-0.5, 0]]) == [refused]
    monitor.reset()
    assert monitor.filter([[0, 0]], [[1e-6, 0]], [[0, 2]], headings=[0], people=[[-0.5, 0]])[0, 1] == 0
