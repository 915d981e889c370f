"""The monitor that keeps round robots apart, and clear of obstacles, whatever their controller asks."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from crewplan.core.errors import InputError
from crewplan.safety.limits import LARGEST, Limits
from crewplan.safety.simplex import Floats, Simplex

if TYPE_CHECKING:
    from shapely import Geometry

_LAYERS = ("positions", "velocities", "requested", "sensed positions", "sensed velocities")


class Monitor(Simplex):
    """Passes on each request that is provably safe, and replaces the others. See docs/proof.md.

    `limits` is one for all robots, or one for each. `obstacles` are shapely polygons, which may have holes
    and overlap; in three dimensions they stand upright on the first two axes, with no top. A monitor
    remembers who is on the baseline, so it serves one team, from one thread.
    """

    def __init__(
        self, limits: Limits | Sequence[Limits], obstacles: "Iterable[Geometry] | Geometry" = ()
    ) -> None:
        from crewplan.safety.kernel import rules, tables, team
        from crewplan.safety.obstacles import Obstacles

        super().__init__()
        each = _as_list(limits)
        self._team_size = None if isinstance(limits, Limits) else len(each)
        self.period = float(each[0].period)
        #: Shared by all: that of the robot that is slowest to stop.
        self.braking_time = float(max(own.braking_time for own in each))
        #: How many calls after the first met a state that the proof's assumptions rule out.
        self.breaches = 0
        timing = self.period, self.braking_time
        errors = [(own.segment_error(self.braking_time), own.position_error) for own in each]
        bodies = [
            tables.Body(own.radius, own.max_speed, own.max_accel, *error, *timing)
            for own, error in zip(each, errors, strict=True)
        ]
        self._bodies = np.array(bodies, dtype=float)
        most = tables.Body(*self._bodies.max(axis=0).tolist())
        segment = rules.lead_time(*timing) * rules.OVERSPEED * most.max_speed
        move = rules.longest_move(most.max_speed, most.max_accel, *timing)
        self._side, to_edge, to_centre = rules.ranges(most.radius, segment, move, most.robot_error)
        #: A robot must sense every robot and obstacle within this distance of its centre.
        self.sensing_radius = to_centre
        self._obstacles = Obstacles(obstacles, to_edge)
        self._decide_all = team.decide_all
        self._state = np.empty((0, 0, 0))

    def filter(
        self,
        positions: ArrayLike,
        velocities: ArrayLike,
        requested: ArrayLike,
        *,
        broken: ArrayLike | None = None,
        sensed: tuple[ArrayLike, ArrayLike] | None = None,
    ) -> Floats:
        """The accelerations to hold for the next period. Arrays are (robots, 2) or (robots, 3).

        A request is first cut down to the limits; one that is not finite becomes the brake. Robots marked
        True in `broken` stop and stay. `sensed` is the positions and velocities as the other robots measure
        them, where that differs from each robot's own knowledge. An unsafe start raises `InputError`.
        """
        measured = () if sensed is None else _as_pair(sensed, "sensed")
        self._load((positions, velocities, requested, *measured))
        robots = self._state.shape[1]
        if broken is None:
            return self._command(robots, sensed is not None)
        stopped = np.asarray(broken)
        if stopped.shape != (robots,) or stopped.dtype != bool:
            raise InputError(f"broken must hold True or False for each of the {robots} robots")
        self._state[2, stopped] = np.nan
        commands = self._command(robots, sensed is not None)
        self._waits[stopped] = 0
        return commands

    def filter_one(
        self,
        position: ArrayLike,
        velocity: ArrayLike,
        requested: ArrayLike,
        neighbours: Iterable[tuple[ArrayLike, ArrayLike]] = (),
    ) -> Floats:
        """`filter` on board one robot, from the (position, velocity) of each neighbour that it senses.

        With limits for each robot, the first are its own and the rest its neighbours', in order.
        """
        others = (_as_pair(each, "each neighbour") for each in neighbours)
        positions, velocities = zip((position, velocity), *others, strict=True)
        self._load((positions, velocities, [requested] * len(positions)))  # type: ignore[arg-type]
        command: Floats = self._command(1, sensed=False)[0]
        return command

    def _load(self, layers: Sequence[ArrayLike]) -> None:
        for layer, values in enumerate(layers):
            try:
                array = np.asarray(values, dtype=float)
            except (TypeError, ValueError, OverflowError) as error:
                raise InputError(f"{_LAYERS[layer]} must be an array of numbers: {error}") from None
            if array.shape != self._state.shape[1:]:
                if layer:
                    shape = self._state.shape[1:]
                    raise InputError(f"{_LAYERS[layer]} has shape {array.shape}, but positions has {shape}")
                self._allocate(array.shape)
            self._state[layer] = array

    def _allocate(self, shape: tuple[int, ...]) -> None:
        from crewplan.safety.kernel import cells, tables, team

        if len(shape) != 2 or shape[1] not in (2, 3):
            raise InputError(f"positions must have shape (robots, 2) or (robots, 3), not {shape}")
        robots, dimensions = shape
        if self._team_size not in (None, robots):
            raise InputError(f"there are limits for {self._team_size} robots, but {robots} positions")
        self._state = np.empty((len(_LAYERS), robots, dimensions))
        edges = self._obstacles.edges
        space = team.Team(
            self._bodies,
            edges,
            segments=np.empty((robots, tables.SEGMENT_COLUMNS)),
            cells=cells.new_cells(robots, dimensions, self._side),
            near=np.empty(robots, np.int64),
            planes=np.empty((4 * (robots + len(edges.table)), tables.PLANE_COLUMNS)),
        )
        self._team = team.pack(space)

    def _command(self, robots: int, sensed: bool) -> Floats:
        start = self._is_start(robots)
        commands = np.empty((robots, self._state.shape[2]))
        fault = self._decide_all(self._team, self._state, 3 * sensed, self._waits, commands)
        if start or fault[0]:
            self._judge(start, *fault)
        return commands

    def _judge(self, start: bool, fault: int, robot: int, other: int) -> None:
        """Refuse a bad start. Later a breach is only counted, since moving robots still need commands."""
        from crewplan.safety.kernel import tables

        if fault == tables.NOT_A_NUMBER:
            if start:
                self.reset()
            raise InputError(
                f"{_LAYERS[other]} must be finite and within {LARGEST:g}, "
                f"but robot {robot} has {self._state[other, robot].tolist()}"
            )
        if not start:
            self.breaches += 1
            return
        inside = self._obstacles.first_inside(self._state[0, : len(self._waits)])
        if inside is not None:
            cause = f"robot {inside} is inside an obstacle"
        elif fault:
            pair = sorted((robot, other))
            cause = {
                tables.TOO_FAST: f"robot {robot} is faster than its max_speed",
                tables.NEAR_ROBOT: f"robots {pair[0]} and {pair[1]} overlap, or their braking paths do",
                tables.NEAR_OBSTACLE: f"robot {robot} overlaps an obstacle, or its braking path does",
            }[fault]
        else:
            return
        self.reset()
        raise InputError(f"unsafe start: {cause}. Robots at rest that touch nothing are always a safe start.")


def _as_pair(given: tuple[ArrayLike, ArrayLike], name: str) -> tuple[ArrayLike, ArrayLike]:
    try:
        place, motion = given
    except (TypeError, ValueError):
        raise InputError(f"{name} must be a pair: (position, velocity)") from None
    return place, motion


def _as_list(limits: Limits | Sequence[Limits]) -> list[Limits]:
    each = list(limits) if isinstance(limits, Sequence) else [limits]
    if not each or not all(isinstance(own, Limits) for own in each):
        raise InputError("limits must be a Limits, or a list with one for each robot")
    if len({own.period for own in each}) > 1:
        raise InputError("the proof needs a common clock: give every robot's Limits the same period")
    return each
