"""Requests a hair either side of each bound of docs/proof.md. scripts/mutate_monitor.py tests these."""

import numpy as np
import pytest
import shapely
from scipy.optimize import brentq

from crewplan.core.errors import InputError
from crewplan.geometry.clearance import measure_clearance
from crewplan.safety import Limits, Monitor
from crewplan.safety.kernel import robot, team
from crewplan.safety.plant import IdealPlant

T, TAU, LEAD, HAIR = 0.1, 0.5, 0.45, 2e-7
ERRORS = [(0, 0), (0.03, 0), (0.005, 0.1)]


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def manoeuvre(rng, dimensions):
    """A velocity and an acceleration within the limits, their move, and a direction that it gains in."""
    heading, push, other = unit(rng.normal(size=(3, dimensions)))
    speed = rng.choice([0, 0.8, rng.uniform(0, 0.8)])
    accel = 2 * (1 - 1e-12) * (heading if rng.random() < 0.5 else push)
    move = T * (speed * heading + TAU * accel)
    normal = unit(move) if rng.random() < 0.4 else other * np.sign(other @ move)
    return speed * heading, accel, move, normal


def gap_that_just_allows(move, normal, error, contact, share, corner=1.0):
    """The measured distance at which `move` takes the whole allowance in the worst direction of the cone."""
    along = normal @ move
    across = corner * np.linalg.norm(move - along * normal)

    def spare(distance):
        tangent = np.tan(np.arccos(1 - 2 * error / distance))
        need = min(along + tangent * across, np.linalg.norm(move))
        return share * (distance - error - contact - 1e-6) - need

    return brentq(spare, contact, 9, xtol=1e-12)


def stop_side(position, velocity, direction):
    """The end of a braking segment that is furthest along `direction`."""
    return position + LEAD * velocity * (velocity @ direction > 0)


def pairs_on_the_bound(rng, dimensions, error, radii, hair):
    """Robots 0, 2, 4... each have a neighbour `hair` further than their request needs."""
    rows = []
    for pair, contact in enumerate(radii[::2] + radii[1::2]):
        velocity, accel, move, normal = manoeuvre(rng, dimensions)
        position = rng.uniform(-3, 3, dimensions) + 20 * (pair - 30) * np.eye(dimensions)[0]
        # A pyramid's corners stand out of its cone, so it may refuse a little more.
        corner = np.sqrt(dimensions - 1) if hair > 0 else 1
        distance = gap_that_just_allows(move, normal, error, contact, 0.5, corner) + hair
        theirs = -normal if rng.random() < 0.5 else unit(rng.normal(size=dimensions)) * rng.random()
        nearest = stop_side(position, velocity, normal) + distance * normal
        rows += [(position, velocity, accel), (nearest - stop_side(0, theirs, -normal), theirs, 0 * accel)]
    return np.swapaxes(rows, 0, 1)


@pytest.mark.parametrize("alike", [True, False])
@pytest.mark.parametrize("errors", ERRORS)
@pytest.mark.parametrize("dimensions", [2, 3])
def test_a_move_towards_a_robot_passes_up_to_the_bound_and_no_further(dimensions, errors, alike):
    rng = np.random.default_rng(0)
    radii = np.full(200, 0.2) if alike else rng.uniform(0.15, 0.6, 200)
    for hair in (HAIR, -HAIR):
        state = pairs_on_the_bound(rng, dimensions, 2 * errors[0] + LEAD * errors[1], radii, hair)
        monitor = Monitor([Limits(radius, 1, 2, T, *errors) for radius in radii])
        monitor.filter(*state)
        assert (monitor.on_baseline[::2] == (hair < 0)).all()


@pytest.mark.parametrize("error", [0, 0.03])
@pytest.mark.parametrize("dimensions", [2, 3])
def test_a_move_towards_an_obstacle_passes_up_to_the_bound_and_no_further(dimensions, error):
    rng = np.random.default_rng(0)
    for hair in (HAIR, -HAIR):
        rows, obstacles = [], []
        for number in range(150):
            velocity, accel, move, normal = manoeuvre(rng, dimensions)
            normal = unit(normal * (1, 1, 0)[:dimensions])
            normal *= np.sign(normal @ move)
            position = rng.uniform(-3, 3, dimensions) + 30 * number
            corner = np.sqrt(dimensions - 1) if hair > 0 else 1
            distance = gap_that_just_allows(move, normal, error, 0.2, 1, corner) + hair
            tip, out = (stop_side(position, velocity, normal) + distance * normal)[:2], normal[:2]
            side, length = np.array([-out[1], out[0]]), rng.uniform(1, 5)
            wall = [tip - side * rng.uniform(1, 5), tip + side * length, tip + out]
            spike = [tip, tip + length * out, tip + length * (out + side / 9)]
            obstacles.append(shapely.Polygon(wall if number % 2 else spike))
            rows.append((position, velocity, accel))
        monitor = Monitor(Limits(position_error=error), obstacles)
        monitor.filter(*np.swapaxes(rows, 0, 1))
        assert (monitor.on_baseline == (hair < 0)).all()


@pytest.mark.parametrize("excess", [1 + 1e-6, 1.1, 3])
def test_a_baseline_that_oversteps_is_replaced_by_the_brake(monkeypatch, excess):
    def answer(accel):
        monkeypatch.setattr(robot, "baseline", lambda *_: accel)
        monitor = Monitor(Limits())
        with np.errstate(all="ignore"):
            return monitor.filter(
                [[0, 0], [0.44, 0], [0, 0.5]], np.zeros((3, 2)), [[0.6, 0], [0, 0], [0, 0]]
            )[0]

    monkeypatch.setattr(team, "decide_all", getattr(team.decide_all, "py_func", team.decide_all))
    most = (0.04 - 1e-6) / 2 / (T * TAU)
    assert answer((most / excess, 0.0, 0.0))[0] == most / excess
    assert not answer((most * excess, 0.0, 0.0)).any()
    # The third robot is too far away to bound the request, but would bound a longer move.
    assert not answer((0.0, excess, 0.0)).any()


@pytest.mark.parametrize("bias", [*np.eye(3), *-np.eye(3)], ids=str)
def test_two_robots_in_the_air_that_each_misplace_the_other_as_far_as_allowed_stay_apart(bias):
    monitor, plant, states = Monitor(Limits(position_error=0.03)), IdealPlant([[0, 0, 0], [0.6, 0, 0]], T), []
    for _ in range(100):
        states.append((plant.positions, plant.velocities))
        own, seen = plant.positions - 0.03 * bias, plant.positions + 0.03 * bias
        wanted = 0.3 * unit(seen[::-1] - own) + 0.7 * bias
        requested = (wanted - plant.velocities) / T
        plant.advance(monitor.filter(own, plant.velocities, requested, sensed=(seen, plant.velocities)))
    assert 0.4 <= measure_clearance(*np.swapaxes(states, 0, 1), T, 0.2).min_separation < 0.7


def test_the_sensing_radius_covers_the_largest_and_fastest_robots_head_on():
    team = [Limits(0.1, 0.5, 3), Limits(0.5, 2, 2, position_error=0.02, velocity_error=0.03)]
    lead, move = 0.95, T * (2 + 1 * 2)
    assert Monitor(team).sensing_radius >= 2 * 0.5 + 2 * lead * 2 + 2 * move + 3 * (0.04 + lead * 0.03)


@pytest.mark.parametrize("dimensions", [2, 3])
def test_no_command_passes_the_motors_limits_and_the_brake_is_the_hardest_straight_stop(dimensions):
    rng = np.random.default_rng(0)
    positions = 9.0 * np.arange(100)[:, None] * np.ones(dimensions)
    velocities = unit(rng.normal(size=positions.shape)) * rng.choice([0.1, 0.81, 0.9, 1], (100, 1))
    requested = unit(velocities + rng.normal(size=positions.shape) / 3) * rng.choice([2.001, 50], (100, 1))
    commands = Monitor(Limits()).filter(positions, velocities, requested)
    assert 1.999 < np.linalg.norm(commands, axis=1).max() <= 2
    assert 0.999 < np.linalg.norm(velocities + T * commands, axis=1).max() <= 1 + 1e-12
    stops = Monitor(Limits()).filter(positions, velocities, np.nan * requested)
    speeds = np.linalg.norm(velocities, axis=1, keepdims=True)
    assert stops == pytest.approx(-unit(velocities) * np.minimum(speeds / T, 2))


def test_a_robot_that_is_faster_than_the_ranges_allow_for_brakes():
    monitor = Monitor(Limits())
    monitor.filter([[0, 0]], [[0, 0]], [[0, 0]])
    assert monitor.filter([[0, 0]], [[1.011, 0]], [[0, 1]])[0] == pytest.approx([-2, 0])


@pytest.mark.parametrize(
    ("positions", "speed"),
    [([[0, 0], [0.4 - HAIR, 0]], 0), ([[0, 0], [1.8 + HAIR, 0]], 0), ([[-9, 0]], 1 + HAIR)],
)
def test_a_start_that_is_unsafe_by_a_hair_is_refused(positions, speed):
    velocities = np.full((len(positions), 2), (speed, 0.0))
    with pytest.raises(InputError, match="unsafe start"):
        Monitor(Limits(), shapely.box(2, -1, 3, 1)).filter(positions, velocities, velocities)


def test_the_largest_sensing_error_is_two_thirds_of_the_radius():
    Limits(radius=0.3, position_error=0.1 - HAIR)
    with pytest.raises(InputError, match="Lower position_error"):
        Limits(radius=0.3, position_error=0.1 + HAIR)


def test_robots_with_no_gap_to_spare_may_not_creep_closer():
    commands = Monitor(Limits()).filter([[0, 0], [0.4, 0]], np.zeros((2, 2)), [[1e-9, 0], [-1e-9, 0]])
    assert commands[0, 0] <= 0 <= commands[1, 0]
