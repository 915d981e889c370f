"""Ties the running code to the invariant of docs/proof.md."""

import subprocess
import sys

import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

from crewplan.core.errors import InputError
from crewplan.geometry.clearance import measure_clearance
from crewplan.safety import Limits, Monitor
from crewplan.safety.plant import IdealPlant

ROOM = [
    shapely.box(-3, -3, 3, 3) - shapely.box(-2, -2, 2, 2),
    shapely.Polygon([(0, 0), (1, 0.1), (0.1, 0.2), (0, 1)]),
]
APART, REST = np.array([[0.0, 0], [1, 0]]), np.zeros((2, 2))
seeds = st.integers(0, 10**6)


def units(rng, shape):
    vectors = rng.normal(size=shape)
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def segments(positions, velocities, lead):
    ends = positions + lead * velocities
    return shapely.convex_hull(shapely.multipoints(np.stack([positions, ends], axis=1)))


def packed(rng, limits, lead):
    """Moving robots in ROOM that meet the invariant, most of them with next to nothing to spare."""
    positions, velocities, taken, walls = [], [], [], shapely.union_all(ROOM)
    for _ in range(25):
        position, velocity = rng.uniform(-2, 2, (1, 2)), units(rng, (1, 2)) * limits.max_speed
        velocity *= rng.choice([0, 1, rng.random()])
        for attempt in range(2):
            segment = segments(position, velocity, lead)[0]
            spare = shapely.distance(segment, [walls, *taken]) - limits.radius * np.array(
                [1] + [2] * len(taken)
            )
            if attempt or spare.min() <= 0:
                break
            link = shapely.get_coordinates(shapely.shortest_line(segment, [walls, *taken][spare.argmin()]))
            towards = (link[1] - link[0]) / np.linalg.norm(link[1] - link[0])
            position = position + towards * spare.min() * rng.choice([0.5, 0.99, 1 - 1e-9])
        if spare.min() > 0:
            positions.append(position[0]), velocities.append(velocity[0]), taken.append(segment)
    return np.reshape(positions, (-1, 2)), np.reshape(velocities, (-1, 2))


@settings(max_examples=60)
@given(seeds, st.floats(0.05, 0.3), st.floats(0.2, 2), st.floats(1, 40), st.floats(0.01, 0.3), st.booleans())
def test_one_step_from_any_safe_state_keeps_the_invariant_and_the_limits(
    seed, radius, speed, accel, period, noisy
):
    rng, lead = np.random.default_rng(seed), max(period, speed / accel) - period / 2
    limits = Limits(radius, speed, accel, period, noisy * radius / 10, noisy * radius / 5 / lead)
    positions, velocities = packed(rng, limits, lead)
    monitor, (first, second) = Monitor(limits, ROOM), np.triu_indices(len(positions), 1)
    for _ in range(15):
        own, seen, drift, push = units(rng, (4, *positions.shape))
        sensed = positions + limits.position_error * seen, velocities + limits.velocity_error * drift
        monitor.reset()
        requested = push * accel * rng.choice([0.3, 1, 50])
        commands = monitor.filter(
            positions + limits.position_error * own, velocities, requested, sensed=sensed
        )
        after = velocities + commands * period
        new = segments(positions + (velocities + after) * period / 2, after, lead)
        assert np.all(shapely.distance(new[first], new[second]) >= 2 * radius - 1e-12)
        assert np.all(shapely.distance(new[:, None], ROOM) >= radius - 1e-12)
        assert np.all(np.hypot(*commands.T) <= accel * (1 + 1e-12))
        assert np.all(np.hypot(*after.T) <= speed * (1 + 1e-12))


def drive(monitor, starts, request, ticks, **options):
    plant = IdealPlant(starts, monitor.period)
    states = [(plant.positions, plant.velocities)]
    for _ in range(ticks):
        plant.advance(monitor.filter(plant.positions, plant.velocities, request(plant), **options))
        states.append((plant.positions, plant.velocities))
    return np.swapaxes(states, 0, 1)


@settings(max_examples=20)
@given(seeds, st.sampled_from([2, 3]), st.sampled_from([0, 0.01]))
def test_unlike_robots_never_collide_on_a_floor_or_in_the_air(seed, dimensions, error):
    rng = np.random.default_rng(seed)
    starts = np.indices([3] * dimensions).reshape(dimensions, -1).T * 1.2 - 1.2
    starts[:, 0] -= 2
    limits = [Limits(*rng.uniform((0.1, 0.5, 1), (0.5, 3, 6)), position_error=error) for _ in starts]
    pillar, monitor = [shapely.box(0, -0.5, 1, 0.5)], Monitor(limits, shapely.box(0, -0.5, 1, 0.5))
    plant, states = IdealPlant(starts, 0.1), []
    for _ in range(100):
        states.append((plant.positions, plant.velocities))
        measured = plant.positions + error * units(rng, starts.shape)
        plant.advance(
            monitor.filter(measured, plant.velocities, 3 * rng.normal(size=starts.shape) - 9 * measured)
        )
    radii = np.array([own.radius for own in limits])
    assert measure_clearance(*np.swapaxes(states, 0, 1), 0.1, radii, pillar).collisions == 0
    assert measure_clearance(*np.swapaxes(states, 0, 1), 0.1, radii + 0.05, pillar).collisions > 0
    assert monitor.breaches == 0


@given(seeds)
def test_a_robot_on_its_own_decides_the_same_from_what_is_in_its_sensing_radius(seed):
    rng, limits = np.random.default_rng(seed), Limits()
    positions, velocities = packed(rng, limits, 0.45)
    requested = rng.normal(size=positions.shape) * 3
    together = Monitor(limits, ROOM).filter(positions, velocities, requested)
    for robot, position in enumerate(positions):
        monitor, distances = Monitor(limits, ROOM), np.hypot(*(positions - position).T)
        near = (distances > 0) & (distances <= monitor.sensing_radius)
        neighbours = zip(positions[near], velocities[near], strict=True)
        alone = monitor.filter_one(position, velocities[robot], requested[robot], neighbours)
        assert alone == pytest.approx(together[robot], abs=1e-6)


def test_a_safe_request_passes_unchanged():
    monitor, requested = Monitor(Limits()), np.array([[0.3, -1.7], [0.1, 0.2]])
    assert (monitor.filter(APART, REST, requested) == requested).all()
    assert not monitor.on_baseline.any()


def test_the_baseline_slides_along_a_wall():
    monitor = Monitor(Limits(), [shapely.box(-1, 0.21, 1e6, 1)])
    positions, _ = drive(monitor, [[0, 0]], lambda plant: [[1, 1]], 100)
    assert positions[-1, 0, 0] > 5
    assert monitor.on_baseline.all()


def test_control_is_lost_at_once_and_won_back_after_three_comfortable_requests():
    monitor, held = Monitor(Limits()), []
    for push in (0, 2, 0, 0, 0.8, 0, 0, 0, 0.8):
        monitor.filter([[0, 0], [0.5, 0]], REST, [[push, 0], [0, 0]])
        held.append(int(monitor.on_baseline[0]))
    assert held == [0, 1, 1, 1, 1, 1, 1, 0, 0]


@pytest.mark.parametrize("garbage", [np.nan, np.inf, -np.inf, 1e300])
def test_garbage_becomes_the_brake(garbage):
    assert Monitor(Limits()).filter([[0, 0]], [[1, 0]], [[garbage, 0]])[0] == pytest.approx([-2, 0])


def test_a_robot_that_breaks_down_at_speed_stops_and_is_not_hit():
    monitor = Monitor(Limits())
    plant, states = IdealPlant([[0, 0, 0], [-0.5, 0, 0]], 0.1), []  # In the air, there is no detour.
    for tick in range(60):
        states.append((plant.positions, plant.velocities))
        plant.advance(monitor.filter(*states[-1], [[2, 0, 0]] * 2, broken=[tick >= 20, False]))
    assert plant.velocities[0] == pytest.approx([0, 0, 0], abs=1e-12)
    assert 0.4 <= measure_clearance(*np.swapaxes(states, 0, 1), 0.1, 0.2).min_separation < 0.41


@pytest.mark.parametrize("centre", [(0, 0, 0), (5e5, 9e6, 30)])
def test_a_far_flung_team_is_kept_apart_at_map_coordinates(centre):
    starts = np.array([[-1, 0, 0], [1, 0, 0], [0, 1, 0], [-4e7, 3e7, 0]]) + centre
    states = drive(Monitor(Limits()), starts, lambda plant: 9 * (centre - plant.positions), 60)
    assert 0.4 <= measure_clearance(*states, 0.1, 0.2).min_separation < 0.41


@pytest.mark.parametrize(
    ("positions", "velocities", "message"),
    [
        ([[-1, -1], [-1.3, -1]], REST, "robots 0 and 1 overlap"),
        ([[-1, -1], [-1, -1]], REST, "robots 0 and 1 overlap"),
        ([[-1, -1], [0, -1]], [[1, 0], [-1, 0]], "braking paths"),
        ([[-1, -1], [1.5, -1]], [[0, 0], [1, 0]], "robot 1 overlaps an obstacle"),
        ([[-1, -1], [2.5, 0]], REST, "robot 1 is inside an obstacle"),
        ([[-1, -1], [1, -1]], [[0, 1.1], [0, 0]], "robot 0 is faster"),
        ([[-1, -1], [np.nan, 0]], REST, "positions must be finite"),
        ([[-1, -1], [1, -1]], [[0, 0]], r"velocities has shape \(1, 2\)"),
        ([-1, -1], REST, "must have shape"),
        ([["a", "b"]], REST, "array of numbers"),
    ],
)
def test_a_bad_start_is_refused_every_time_and_a_good_one_still_works(positions, velocities, message):
    monitor = Monitor(Limits(), ROOM)
    for _ in range(2):
        with pytest.raises(InputError, match=message):
            monitor.filter(positions, velocities, REST)
    assert not monitor.filter([[-1, -1], [1, -1]], REST, REST).any()


def test_robots_pushed_together_in_mid_run_are_counted_and_may_only_part():
    monitor = Monitor(Limits())
    monitor.filter(APART, REST, REST)
    commands = monitor.filter(0.3 * APART, REST, [[1, 0], [1, 0]])
    assert commands[0, 0] <= 0 < commands[1, 0]
    assert monitor.breaches == 1


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Limits(radius=0), "radius must be"),
        (lambda: Limits(period=float("nan")), "period must be"),
        (lambda: Limits(max_speed="1"), "max_speed must be"),
        (lambda: Limits(position_error=0.07), "Lower position_error"),
        (lambda: Monitor([Limits(velocity_error=0.2), Limits(max_accel=0.5)]), "Lower position_error"),
        (lambda: Monitor([Limits(), Limits(period=0.2)]), "same period"),
        (lambda: Monitor([Limits()]).filter(APART, REST, REST), "limits for 1 robots"),
        (lambda: Monitor(Limits(), [shapely.Point(0, 0)]), "obstacle 0 is a Point"),
        (lambda: Monitor(Limits()).filter(APART, REST, REST, broken=[1]), "True or False"),
    ],
)
def test_settings_that_break_an_assumption_are_refused(make, message):
    with pytest.raises(InputError, match=message):
        make()


def test_any_array_layout_gives_the_same_commands_and_is_left_as_it_was():
    requested = np.asfortranarray([[9, 1], [-9, 1]], dtype=np.float32)
    requested.flags.writeable = False
    expected = Monitor(Limits()).filter(APART / 2, REST, requested.tolist())
    assert (Monitor(Limits()).filter(APART / 2, REST.astype(int), requested) == expected).all()
    assert Monitor(Limits()).filter(REST[:0], REST[:0], REST[:0]).shape == (0, 2)


def test_importing_the_package_does_not_load_numba():
    code = "import sys, crewplan.safety.hazards; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.parametrize("parts", [0, 1, 3])
def test_what_is_sensed_must_be_a_position_and_a_velocity(parts):
    monitor = Monitor(Limits(radius=0.2, max_speed=1.0, max_accel=2.0, period=0.1))
    places, still = np.eye(2), np.zeros((2, 2))
    with pytest.raises(InputError, match="sensed must be a pair"):
        monitor.filter(places, still, still, sensed=(places,) * parts)
    with pytest.raises(InputError, match="each neighbour must be a pair"):
        monitor.filter_one(places[0], still[0], still[0], [(places[1],) * parts])
