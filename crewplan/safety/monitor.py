"""The monitor that keeps round robots apart, and clear of obstacles, whatever their controller asks."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from shapely import Geometry

from crewplan.core.errors import InputError
from crewplan.safety.kernel import tables, team
from crewplan.safety.limits import LARGEST, Limits, People
from crewplan.safety.obstacles import Obstacles
from crewplan.safety.simplex import Floats
from crewplan.safety.sizing import Sizing

_LAYERS = ("positions", "velocities", "requested", "sensed positions", "sensed velocities")
Reason = Literal["robot", "obstacle", "person", "not finite", "too fast"]
REASONS: dict[int, Reason] = {
    tables.NEAR_ROBOT: "robot", tables.NEAR_OBSTACLE: "obstacle", tables.NEAR_PERSON: "person",
    tables.BAD_REQUEST: "not finite", tables.TOO_FAST: "too fast",
}  # fmt: skip


class Takeover(NamedTuple):
    """The baseline took a robot from its controller."""

    #: Seconds since the start.
    time: float
    robot: int
    reason: Reason
    #: The robot, obstacle or person in the way, by its place among those given. None for the other reasons.
    other: int | None


class Monitor:
    """Passes on each request that is provably safe, and replaces the others. See docs/proof.md.

    `limits` is one for all robots, or one for each. `obstacles` are shapely polygons, which may have holes
    and overlap; in three dimensions they stand upright on the first two axes, with no top. With `people`, a
    robot is at rest before a person can touch it. With `detours`, the baseline steers round robots and people
    on a floor. A monitor has a memory, so it serves one team, once a period, from one thread.
    """

    def __init__(
        self,
        limits: Limits | Sequence[Limits],
        obstacles: Iterable[Geometry] | Geometry = (),
        people: People | None = None,
        *,
        detours: bool = True,
    ) -> None:
        each = _as_list(limits)
        if not isinstance(people, People | None):
            raise InputError("people must be a People(radius, max_speed). Their positions go to filter.")
        self._sizing = Sizing(each, people, bool(detours))
        self._team_size = None if isinstance(limits, Limits) else len(each)
        self._wheels, self._people = any(own.drive == "wheels" for own in each), people
        self._obstacles = Obstacles(obstacles, self._sizing.to_edge)
        self._shape: tuple[int, ...] = (0, 0)
        self._state, self._nobody = np.empty((0, 0, 0)), np.empty((0, 2))
        self.period = self._sizing.period
        #: Shared by all: that of the robot that is slowest to stop.
        self.braking_time = self._sizing.braking_time
        #: A robot must sense every robot, obstacle and person within this distance of its centre.
        self.sensing_radius = self._sizing.sensing_radius
        #: How many calls after the first met a state that the proof's assumptions rule out.
        self.breaches = 0
        self.reset()

    def reset(self) -> None:
        """Take the next state as a new start, which is checked as the first was."""
        self._memory = self._sizing.new_memory(0)

    @property
    def on_baseline(self) -> NDArray[np.bool_]:
        """For each robot, whether its last command came from the baseline."""
        return self._memory.status[:, tables.WAIT] > 0

    @property
    def takeovers(self) -> list[Takeover]:
        """The takeovers that began in the last period."""
        found, status = [], self._memory.status[:, [tables.CLOCK, tables.REASON, tables.OTHER]]
        for robot in np.flatnonzero(status[:, 1]).tolist():
            clock, reason, other = status[robot].tolist()
            if reason == tables.NEAR_OBSTACLE:
                other = int(self._obstacles.owners[other])
            elif reason in (tables.BAD_REQUEST, tables.TOO_FAST):
                other = None
            found.append(Takeover(round((clock - 1) * self.period, 9), robot, REASONS[reason], other))
        return found

    def filter(
        self,
        positions: ArrayLike,
        velocities: ArrayLike,
        requested: ArrayLike,
        *,
        headings: ArrayLike | None = None,
        people: ArrayLike | None = None,
        broken: ArrayLike | None = None,
        sensed: tuple[ArrayLike, ArrayLike] | None = None,
    ) -> Floats:
        """Return the commands to send now. Arrays are (robots, 2) or (robots, 3).

        A request or command is an acceleration, or on wheels (speed, turn rate); `headings` are then in
        radians, anticlockwise from the first axis. A request is first cut down to the limits; one that is not
        finite becomes the brake. `people` is their positions. Robots marked True in `broken` stop and stay.
        `sensed` is the positions and velocities as the other robots measure them, where that differs from
        each robot's own knowledge. An unsafe start raises `InputError`.
        """
        measured = () if sensed is None else _as_pair(sensed, "sensed")
        self._load((positions, velocities, requested, *measured))
        robots = self._shape[0]
        crowd = self._load_extras(headings, people, robots)
        if broken is not None:
            stopped = np.asarray(broken)
            if stopped.shape != (robots,) or stopped.dtype != bool:
                raise InputError(f"broken must hold True or False for each of the {robots} robots")
            self._state[tables.REQUESTED, stopped] = np.nan

        start, commands = self._is_start(robots), np.empty(self._shape)
        layer, fault, done = tables.SENSED_POSITIONS if measured else tables.POSITIONS, [tables.FINE, 0, 0], 0
        while done < robots:
            *found, done = team.decide_all(self._team, self._state, layer, crowd, commands, done)
            fault = found if found[0] else fault
            if done < robots:
                self._use(self._memory, planes=2 * self._memory.planes.shape[2] + 8)
        if fault[0] == tables.NOT_A_NUMBER:
            self._check_numbers(3 + len(measured), start)
        if start or fault[0]:
            self._judge(start, *fault)
        if broken is not None:
            self._memory.status[stopped, tables.WAIT] = self._memory.status[stopped, tables.REASON] = 0
        return commands

    def filter_one(
        self,
        position: ArrayLike,
        velocity: ArrayLike,
        requested: ArrayLike,
        neighbours: Iterable[tuple[ArrayLike, ArrayLike]] = (),
        *,
        heading: float | None = None,
        people: ArrayLike | None = None,
    ) -> Floats:
        """`filter` on board one robot, from the (position, velocity) of each neighbour that it senses.

        With limits for each robot, the first are its own and the rest its neighbours', in order.
        """
        others = (_as_pair(each, "each neighbour") for each in neighbours)
        positions, velocities = zip((position, velocity), *others, strict=True)
        self._load((positions, velocities, [requested] * len(positions)))  # type: ignore[arg-type]
        crowd = self._load_extras(None if heading is None else [heading], people, 1)
        self._check_numbers(2, start=False)
        start, seen = self._is_start(1), np.arange(1, len(positions))
        if self._sizing.delay and 4 * len(seen) > self._memory.planes.shape[2]:
            self._use(self._memory, planes=4 * len(seen))
        command, fault, other = team.decide_one(self._team, self._state, 0, seen, crowd)
        if start or fault:
            self._judge(start, fault, 0, other)
        return np.array(command[: self._shape[1]])

    def on_board(self, robots: int) -> tuple[Any, Floats]:
        """Start a run on a floor, and return the first two arguments of `kernel.team.decide_one`.

        That is for compiled loops, and checks no input. `on_baseline` and `takeovers` follow its calls.
        """
        self._allocate((robots, 2))
        self._use(self._sizing.new_memory(robots), planes=2 * robots)
        return self._team, self._state

    def _load(self, layers: Sequence[ArrayLike]) -> None:
        for layer, values in enumerate(layers):
            array = _as_array(values, _LAYERS[layer])
            if array.shape != self._shape:
                if layer:
                    raise InputError(
                        f"{_LAYERS[layer]} has shape {array.shape}, but positions has {self._shape}"
                    )
                self._allocate(array.shape)
            self._state[layer] = array

    def _load_extras(self, headings: ArrayLike | None, people: ArrayLike | None, robots: int) -> Floats:
        """Check and store the headings, and return the people's positions."""
        if self._wheels:
            angles = _as_array(headings, "headings")
            if angles.shape != (robots,) or not np.isfinite(angles).all():
                raise InputError("robots on wheels need their headings: a finite angle in radians for each")
            self._state[tables.HEADINGS, :robots, 0] = angles
        elif headings is not None:
            raise InputError("headings are for robots on wheels. Give Limits(drive='wheels').")
        if self._people is None:
            if people is not None:
                raise InputError("this monitor expects no people. Make it with people=People().")
            return self._nobody
        crowd, dimensions = _as_array(people, "people"), self._shape[1]
        if crowd.size and (crowd.shape[1:] != (dimensions,) or not (np.abs(crowd) <= LARGEST).all()):
            raise InputError(f"people must be finite positions of shape (n, {dimensions}), or [] for nobody")
        return crowd.reshape(-1, dimensions).copy()

    def _allocate(self, shape: tuple[int, ...]) -> None:
        if len(shape) != 2 or shape[1] not in (2, 3):
            raise InputError(f"positions must have shape (robots, 2) or (robots, 3), not {shape}")
        if self._wheels and shape[1] == 3:
            raise InputError("robots on wheels keep to a floor, so positions must have shape (robots, 2)")
        if self._team_size not in (None, shape[0]):
            raise InputError(f"there are limits for {self._team_size} robots, but {shape[0]} positions")
        self._shape, self._state = shape, np.zeros((tables.LAYERS, *shape))
        self._use(self._memory)

    def _use(self, memory: tables.Memory, planes: int = 0) -> None:
        self._memory = self._sizing.with_room_for(memory, planes)
        self._team = tables.pack(self._sizing.new_team(self._shape, self._obstacles.edges, self._memory))

    def _is_start(self, robots: int) -> bool:
        """Whether this call begins a run, as it does when the number of robots changes."""
        if len(self._memory.status) == robots:
            return False
        self._use(self._sizing.new_memory(robots))
        return True

    def _check_numbers(self, layers: int, start: bool) -> None:
        with np.errstate(all="ignore"):
            wrong = ~((self._state[:layers] ** 2).sum(axis=2) <= LARGEST**2)
        for layer, robot in np.argwhere(wrong):
            if layer != tables.REQUESTED:
                if start:
                    self.reset()
                raise InputError(
                    f"{_LAYERS[layer]} must be finite and within {LARGEST:g}, "
                    f"but robot {robot} has {self._state[layer, robot].tolist()}"
                )

    def _judge(self, start: bool, fault: int, robot: int, other: int) -> None:
        """Refuse a bad start. Later a breach is only counted, since moving robots still need commands."""
        if not start:
            self.breaches += 1
            return
        robots = len(self._memory.status)
        inside = self._obstacles.first_inside(self._state[tables.POSITIONS, :robots])
        late = self._sizing.delays[:robots] > 0
        moving = np.flatnonzero(late & (np.abs(self._state[tables.VELOCITIES, :robots]) > 1e-9).any(axis=1))
        if inside is not None:
            cause = f"robot {inside} is inside an obstacle"
        elif len(moving):
            cause = f"robot {moving[0]} is moving, and has a delay, so its commands on the way are unknown"
        elif fault:
            pair = sorted((robot, other))
            cause = {
                tables.TOO_FAST: f"robot {robot} is faster than its max_speed",
                tables.SIDEWAYS: f"robot {robot} is on wheels, but its (x, y) velocity is off its heading",
                tables.NEAR_ROBOT: f"robots {pair[0]} and {pair[1]} overlap, or their braking paths do",
                tables.NEAR_OBSTACLE: f"robot {robot} overlaps an obstacle, or its braking path does",
            }[fault]
        else:
            return
        self.reset()
        raise InputError(f"unsafe start: {cause}. Robots at rest that touch nothing are always a safe start.")


def _as_array(values: ArrayLike | None, name: str) -> Floats:
    try:
        return np.asarray(values, np.float64)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"{name} must be an array of numbers: {error}") from None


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
