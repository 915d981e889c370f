import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from crewplan.geometry.clearance import measure_clearance

FINE = np.linspace(0, 1, 401)[:, None, None]


def wander(seed, robots, dimensions=2):
    """Samples a second apart, and the same motion sampled finely as (periods, instants, robots, axes)."""
    rng = np.random.default_rng(seed)
    accels = rng.normal(size=(4, robots, dimensions)) * rng.choice([0, 1e-9, 1, 4], (4, robots, 1))
    velocities = np.cumsum([rng.normal(size=(robots, dimensions)), *accels], axis=0)
    positions = np.cumsum([rng.uniform(-2, 2, (robots, dimensions)), *(velocities[:-1] + accels / 2)], axis=0)
    fine = positions[:-1, None] + FINE * velocities[:-1, None] + FINE**2 * accels[:, None] / 2
    return positions, velocities, fine


def onsets(touching):
    """Periods in which a contact begins, from (periods, instants, ...)."""
    at_start = touching[:, 0]
    return at_start[0].sum() + (touching.any(axis=1) & ~at_start).sum()


@given(st.integers(0, 10**6), st.sampled_from([2, 5, 20]), st.sampled_from([2, 3]))
def test_robots_are_judged_as_fine_sampling_judges_them(seed, robots, dimensions):
    positions, velocities, fine = wander(seed, robots, dimensions)
    first, second = np.triu_indices(robots, 1)
    distances = np.linalg.norm(fine[:, :, first] - fine[:, :, second], axis=-1)
    clearance = measure_clearance(positions, velocities, 1.0, 0.3)
    sampled = distances.min(axis=(1, 2))
    assert np.all((sampled - 0.02 <= clearance.separations) & (clearance.separations <= sampled + 1e-9))
    assert (
        abs(clearance.collisions - onsets(distances < 0.6)) <= (abs(distances.min(axis=1) - 0.6) < 1e-3).sum()
    )


@given(st.integers(0, 10**6))
def test_obstacles_are_judged_as_fine_sampling_judges_them(seed):
    positions, velocities, fine = wander(seed, 3)
    obstacles = [
        shapely.box(-5, -5, 5, 5) - shapely.box(-4, -4, 4, 4),
        shapely.Polygon([(0, 0), (2, 0), (1, 2)]),
    ]
    distances = shapely.distance(shapely.union_all(obstacles), shapely.points(fine))
    clearance = measure_clearance(positions, velocities, 1.0, 0.3, obstacles)
    assert clearance.obstacle_collisions == onsets(distances < 0.3)


def test_robots_that_pass_through_each_other_between_samples_collide():
    clearance = measure_clearance(
        [[[-1, 0], [1, 0.1]], [[1, 0], [-1, 0.1]]], [[[2, 0], [-2, 0]]] * 2, 1.0, 0.2
    )
    assert (clearance.collisions, clearance.min_separation) == (1, pytest.approx(0.1))


def test_a_contact_that_lasts_counts_once_and_bare_touching_not_at_all():
    resting = np.tile([[0.0, 0], [0.3, 0], [0.7, 0]], (50, 1, 1))
    assert measure_clearance(resting, 0 * resting, 0.1, 0.2).collisions == 1


def test_a_lone_robot_with_one_sample_has_no_separation():
    clearance = measure_clearance([[[0, 0]]], [[[0, 0]]], 0.1, 0.2, [shapely.box(-1, -1, 1, 1)])
    assert (clearance.min_separation, clearance.collisions) == (None, 1)
