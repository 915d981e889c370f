"""The data that the robots' compiled drivers work on. `Fleet` allocates it once."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from crewplan.envs.motion.barriers import Points, as_points, walls_of
from crewplan.geometry.floor import GRID, Floor
from crewplan.geometry.jit import inner
from crewplan.geometry.routes import Floats, Ints, roadmap_of

#: A robot that is RETURNING has made way, and goes back if that troubles nobody.
STANDING, DRIVING, RETURNING, HALTED = range(4)
#: The most cells of a route that a robot keeps and announces.
LONGEST_ROUTE = 48
#: How many cells of two routes are compared.
HORIZON = 16
#: For how many ticks an announcement is remembered.
MEMORY = 20
NOBODY = -1
WALLS_A_RUN = 8
#: The columns of a monitor's verdict: whether the baseline drove, and why and for whom it took over.
ON_BASELINE, WHY, FOR_WHOM = range(3)
#: A step that ends beside furniture counts for this much more, so routes keep off corners.
_CRAMPED = 1.25

_ROUTE = [("rank", "f8"), ("pusher", "i8"), ("length", "i8"), ("route", "i4", LONGEST_ROUTE)]
#: What a robot radios: its rank, for whom it makes way, the cells still ahead, and whether it gains ground.
#: `low` and `high` are corners of the box round the cells that are compared.
BEACON = np.dtype([*_ROUTE, ("gaining", "?"), ("low", "c16"), ("high", "c16")], align=True)
DRIVER = np.dtype(
    [
        *_ROUTE,
        # Its top speed, and its order. It first waits `wait` ticks, making way unless it `stands`.
        ("pace", "f8"), ("mode", "i8"), ("own_rank", "f8"), ("wait", "i8"), ("stands", "?"),
        ("failed", "?"), ("done", "?"),
        # It is at `route[at]`, and may drive as far as `route[stop]`. A `whole` route ends at its goal.
        ("cell", "i8"), ("at", "i8"), ("stop", "i8"), ("whole", "?"), ("next_plan", "i8"), ("aim", "c16"),
        # Its goal's cells are numbered from `first_end` up to `last_end`. Some are `closed` if it is fenced.
        ("first_end", "i8"), ("last_end", "i8"), ("fenced", "?"),
        # The least that it has had left to go, the tick of that, and how often it has had to make way.
        ("best", "f8"), ("gained", "i8"), ("setbacks", "i8"),
        # Ticks in which neither it nor a senior has gained ground, and ticks since it last moved.
        ("stalled", "i8"), ("still", "i8"),
        # Its camera, in degrees. See `turning`.
        ("heading", "f8"), ("looks_ahead", "?"), ("faces", "?"), ("face", "c16"), ("turn", "f8"),
    ],
    align=True,
)  # fmt: skip


class Chart(NamedTuple):
    """The floor plan that every robot carries. `around` and `steps` are as in `Roadmap`."""

    cells: Points
    around: Ints
    steps: Floats
    #: The cell at each grid point from `origin` on, or -1.
    numbers: Ints
    origin: complex
    walls: Points
    #: For each run of `WALLS_A_RUN` walls, two corners of the box round it.
    runs: Points


class Sensed(NamedTuple):
    """What each robot knows of the others, in a row of its own."""

    #: Robots and then people, as measured. NaN if out of sight.
    places: Points
    motions: Points
    #: The tick of the last announcement heard from each robot, and all recent ones, by robot and tick.
    heard: Ints
    beacons: Any


class Scratch(NamedTuple):
    #: For each cell: the cost of reaching it, of entering it, and of ending on it, and the cell before it.
    costs: Floats
    tolls: Floats
    ends: Floats
    parents: Ints
    heap_keys: Ints
    heap_cells: Ints
    #: The robots whose routes the one at hand must respect, and the barriers near it.
    seniors: Ints
    barriers: Points
    #: By robot and cell: infinite where it has been told not to go, and elsewhere 0.
    closed: Floats


class Rig(NamedTuple):
    """The true bodies, and what passes from a robot's driver to its motors. Each array is by robot."""

    #: Robots and then people.
    places: Points
    velocities: Points
    #: Which way each base points, in radians from x towards z.
    headings: Floats
    #: Rows of `safety.kernel.tables.Body`.
    limits: Floats
    #: For each cell: the fee for ending there, and the least that is left to pay from there.
    goals: Floats
    to_go: Floats
    #: What the controller asks for, what the monitor makes of it, and the commands before, newest first.
    requests: Points
    commands: Points
    sent: Points
    #: The monitors' scratch: the robots in sight, and the people's positions.
    seen: Ints
    people: Floats
    seed: int
    #: The share of announcements that are lost.
    loss: float
    #: Whether the built-in controller steers, the monitors are on, and the bodies are ideal and holonomic.
    steered: bool
    monitored: bool
    ideal: bool


class Log(NamedTuple):
    """A row for each tick of a run."""

    #: By robot and then person: x, z, and for a robot the velocity along each and the camera's heading.
    poses: Floats
    verdicts: Ints


def new_log(ticks: int, robots: int, people: int) -> Log:
    return Log(np.empty((ticks, robots + people, 5)), np.zeros((ticks, robots, 3), np.intp))


@lru_cache(maxsize=64)
def chart_of(floor: Floor) -> Chart:
    """Fleets on one floor share its chart, and so must not change it."""
    roadmap, walls = roadmap_of(floor), walls_of(floor.polygon)
    starts = np.arange(0, len(walls), WALLS_A_RUN)
    ends = walls.view(float).reshape(-1, 2, 2)
    runs = np.c_[np.minimum.reduceat(ends.min(axis=1), starts), np.maximum.reduceat(ends.max(axis=1), starts)]
    origin = roadmap.cells.min(axis=0)
    squares = np.rint((roadmap.cells - origin) / GRID).astype(np.intp)
    numbers = np.full(squares.max(axis=0) + 1, -1, np.intp)
    numbers[squares[:, 0], squares[:, 1]] = np.arange(len(squares))
    weights = np.where(np.isfinite(roadmap.lengths).all(axis=1), 1.0, _CRAMPED)
    steps = roadmap.lengths * np.maximum(weights[:, None], weights[roadmap.around])
    cells = as_points(roadmap.cells)
    return Chart(cells, roadmap.around, steps, numbers, complex(*origin), walls, runs.view(complex))


def new_sensed(robots: int, people: int) -> Sensed:
    places, motions = np.zeros((robots, robots + people), complex), np.zeros((robots, robots), complex)
    return Sensed(places, motions, np.full((robots, robots), -MEMORY), np.zeros((robots, MEMORY), BEACON))


def new_scratch(chart: Chart, robots: int) -> Scratch:
    cells, heap = len(chart.cells), 8 * len(chart.cells) + 1
    costs, tolls, ends = np.zeros((3, cells))
    parents, heap_cells, seniors = (np.empty(size, np.intp) for size in (cells, heap, robots))
    barriers = np.empty((len(chart.walls) + robots, 3), complex)
    closed = np.zeros((robots, cells))
    return Scratch(
        costs, tolls, ends, parents, np.empty(heap, np.int64), heap_cells, seniors, barriers, closed
    )


@inner
def news_of(sensed: Sensed, robot: int, other: int) -> Any:
    """The last announcement that `robot` heard from `other`."""
    return sensed.beacons[other, sensed.heard[robot, other] % MEMORY]
