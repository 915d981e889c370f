"""The advanced controllers for robots: the usual ones, and hostile ones. None of them is trusted."""

import numpy as np
from scipy.spatial import KDTree

from crewplan.safety.simplex import Floats
from crewplan.safety.studies.views import Controller, DiscView

#: What a controller that has gone wrong might put out.
GARBAGE = (np.nan, np.inf, -np.inf, 1e300, -1e30)


def _unit(vectors: Floats) -> Floats:
    lengths: Floats = np.maximum(np.hypot(*vectors.T), 1e-12)
    return vectors / lengths[:, None]


def _reaction(view: DiscView) -> float:
    """The time in which to correct an error. Any sooner, and a delay makes the robot swing."""
    return (1 + 2 * view.limits.delay) * view.limits.period


def _reach(velocities: Floats, view: DiscView) -> Floats:
    return (velocities - view.velocities) / _reaction(view)


def _to_goals(view: DiscView) -> Floats:
    """The velocities that lead straight to the next way-points, and stop there."""
    assert view.goals is not None
    ahead, stopping = (
        view.goals - view.positions,
        view.limits.braking_time + 2 * (_reaction(view) - view.limits.period),
    )
    velocities: Floats = ahead / np.maximum(np.hypot(*ahead.T) / view.limits.max_speed, stopping)[:, None]
    return velocities


class Steered:
    """Adapts a controller of accelerations to wheels: each turns towards the velocity that it is after."""

    def __init__(self, controller: Controller[DiscView]) -> None:
        self._controller = controller

    def act(self, view: DiscView) -> Floats:
        accels = np.asarray(self._controller.act(view), dtype=float)
        if view.headings is None:
            return accels
        with np.errstate(all="ignore"):
            wanted = (view.velocities + accels * _reaction(view)) @ (1, 1j) * np.exp(-1j * view.headings)
        steering = np.column_stack([np.maximum(wanted.real, 0), np.angle(wanted) / _reaction(view)])
        return np.where(view.wheeled[:, None], steering, accels)


class Straight:
    """Drives at the next way-point, and leaves all else to the monitor."""

    def act(self, view: DiscView) -> Floats:
        return _reach(_to_goals(view), view)


class Reynolds:
    """Separation, cohesion and alignment among flock-mates, and a pull towards a roost that circles."""

    def act(self, view: DiscView) -> Floats:
        positions, velocities = view.positions, view.velocities
        pairs = KDTree(positions).query_pairs(4 * view.limits.radius, output_type="ndarray")
        own, mate = np.concatenate([pairs, pairs[:, ::-1]]).T
        towards = positions[mate] - positions[own]
        crowding = towards / np.maximum((towards**2).sum(axis=1), 1e-6)[:, None]
        steering = np.zeros_like(positions)
        np.add.at(steering, own, -3 * crowding + 1.5 * towards + 0.5 * (velocities[mate] - velocities[own]))
        steering /= np.maximum(np.bincount(own, minlength=len(positions)), 1)[:, None]
        roost = 20 * np.array([np.cos(view.time / 12), np.sin(view.time / 12)])
        return steering + 0.7 * view.limits.max_speed * _unit(roost - positions) - velocities


class KeepRight:
    """Drives at the next way-point, and bears right for as long as the monitor holds it back."""

    def __init__(self) -> None:
        self._turn: Floats = np.zeros(1)

    def act(self, view: DiscView) -> Floats:
        assert view.goals is not None
        limits, ahead = view.limits, view.goals - view.positions
        distance = np.hypot(*ahead.T)
        self._turn = np.clip(
            self._turn + np.where(view.on_baseline, 1.5, -0.75) * limits.period, 0, np.pi / 2
        )
        # The turn fades near the way-point, or the robot would circle it.
        heading = np.arctan2(ahead[:, 1], ahead[:, 0]) - self._turn * np.minimum(
            distance / (5 * limits.radius), 1
        )
        speed = np.hypot(*_to_goals(view).T)
        return _reach(speed[:, None] * np.column_stack([np.cos(heading), np.sin(heading)]), view)


class Ram:
    """Flat out at the nearest robot."""

    def act(self, view: DiscView) -> Floats:
        nearest = np.asarray(KDTree(view.positions).query(view.positions, k=[2])[1])[:, 0]
        nearest %= len(nearest)  # A robot that is alone has only itself.
        return _reach(view.limits.max_speed * _unit(view.positions[nearest] - view.positions), view)


class Random:
    """Full acceleration in a random direction, changed about every ten periods."""

    def __init__(self) -> None:
        self._push: Floats | None = None

    def act(self, view: DiscView) -> Floats:
        fresh = view.limits.max_accel * _unit(view.rng.normal(size=view.positions.shape))
        keep = view.rng.random((len(fresh), 1)) > 0.1
        self._push = fresh if self._push is None else np.where(keep, self._push, fresh)
        return self._push


class Centre:
    """Everyone flat out to the origin."""

    def act(self, view: DiscView) -> Floats:
        return _reach(-view.limits.max_speed * _unit(view.positions), view)


class Nan(Ram):
    """Rams, with a tenth of its numbers NaN, infinite or huge."""

    def act(self, view: DiscView) -> Floats:
        return spoil(super().act(view), view.rng)


def spoil(requests: Floats, rng: np.random.Generator) -> Floats:
    return np.where(rng.random(requests.shape) < 0.1, rng.choice(GARBAGE, requests.shape), requests)


HOSTILE = {"ram": Ram, "random": Random, "centre": Centre, "nan": Nan}
