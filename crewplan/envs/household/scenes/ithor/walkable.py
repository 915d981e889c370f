"""The floor that is left between the walls and the furniture."""

from collections import defaultdict, deque
from collections.abc import Mapping, Sequence

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from crewplan.core.things import Point, Ring, Thing
from crewplan.envs.household.scenes.ithor.boxes import bounds_in_frame, ground_under, rectangle_in_frame
from crewplan.envs.household.scenes.ithor.walls import largest_piece
from crewplan.geometry.floor import CLEARANCE, GRID, Floor

ROBOT_HEIGHT = 1.8
#: A strip along the walls, for what the metadata leaves out: skirting, doors, radiators, ornaments.
_WALL_STRIP = 0.22
_FRIDGE_SWING = 0.25
#: As a last resort a lane takes this much off the furniture's boxes. The body still fits between them.
_SQUEEZE = 0.02
#: A robot's 1.5 m, with some to spare.
_REACH = 1.4


def walkable_floor(
    outline: shapely.Polygon, things: Sequence[Thing], headings: Mapping[str, float], start: Point
) -> tuple[Ring, ...]:
    """The floor keeps off the walls and a fridge's door, unless that puts something out of reach."""
    contents = [thing for thing in things if thing.kind != "Floor"]
    solids = [thing for thing in contents if thing.box.bottom < ROBOT_HEIGHT]
    solid = shapely.union_all([ground_under(thing) for thing in solids])
    slimmer = shapely.union_all([squeezed(thing) for thing in solids])
    swings = [_door_swing(thing, headings[thing.id]) for thing in contents if thing.kind == "Fridge"]
    free = outline.buffer(-_WALL_STRIP, join_style="mitre") - shapely.union_all([solid, *swings])
    targets = [shapely.Point(start), *map(ground_under, contents)]
    for blocked in (solid, slimmer):
        free = with_ways_to(targets, free, outline - blocked)
    return drivable(free)


def floor_around(reachable: Sequence[Point]) -> tuple[Ring, ...]:
    """The floor whose cells are these, as AI2-THOR's GetReachablePositions gives them."""
    x, z = (np.round(np.array(reachable) / GRID) * GRID).T
    # Short of a whole cell's width, so that a single missing cell leaves a hole.
    half = CLEARANCE + 0.005
    return rings_of(shapely.union_all(shapely.box(x - half, z - half, x + half, z + half)))


def rings_of(polygon: BaseGeometry) -> tuple[Ring, ...]:
    """The outer edge and then the holes, to the millimetre and without needless corners."""
    tidy = largest_piece(shapely.set_precision(polygon, 0.001)).simplify(0.002).normalize()
    return tuple(
        tuple((round(x, 3) + 0.0, round(z, 3) + 0.0) for x, z in shapely.get_coordinates(ring)[:-1].tolist())
        for ring in shapely.get_rings(tidy)
    )


def squeezed(thing: Thing) -> BaseGeometry:
    # A pane of glass must not vanish.
    thinnest = min(min(box.size[::2]) for box in thing.shape)
    return ground_under(thing).buffer(-min(_SQUEEZE, thinnest / 3), join_style="mitre")


def _door_swing(fridge: Thing, heading: float) -> shapely.Polygon:
    left, _, right, front = bounds_in_frame([ground_under(fridge)], fridge.box.ground, heading)[0]
    return rectangle_in_frame((left, 0, right, front + _FRIDGE_SWING), fridge.box.ground, heading)


def drivable(free: BaseGeometry) -> tuple[Ring, ...]:
    """The largest stretch that a robot can drive over, without the slots that are too narrow for it."""
    free = shapely.set_precision(free, 0.001)
    centres = largest_piece(free.buffer(0.01 - CLEARANCE))
    swept = shapely.make_valid(centres.buffer(CLEARANCE + 0.02, join_style="mitre"), method="structure")
    return rings_of(free & swept)


def with_ways_to(targets: Sequence[BaseGeometry], free: BaseGeometry, possible: BaseGeometry) -> BaseGeometry:
    """`free`, with a lane through what is `possible` to each target that is out of reach."""
    widest = Floor(drivable(possible))
    cells = Floor(drivable(free)).cells
    for target in targets:
        if out_of_reach([target], cells, _REACH) and (path := _path_to(target, cells, widest)):
            free |= possible & path.buffer(CLEARANCE + 0.02, cap_style="square", join_style="mitre")
            cells = Floor(drivable(free)).cells
    return free


def out_of_reach(
    shapes: Sequence[BaseGeometry], cells: NDArray[np.float64], reach: float
) -> list[BaseGeometry]:
    """The shapes that are further than `reach` from every cell."""
    far, (xs, zs) = [], cells.T
    for shape, (x, z) in zip(shapes, shapely.get_coordinates(shapely.point_on_surface(shapes)), strict=True):
        # Most have a cell near to any one point of theirs, which is far quicker to tell.
        surely_near = ((xs - x) ** 2 + (zs - z) ** 2 < (reach - 1e-6) ** 2).any()
        if not surely_near and shape.distance(shapely.multipoints(cells)) > reach:
            far.append(shape)
    return far


def _path_to(shape: BaseGeometry, cells: NDArray[np.float64], floor: Floor) -> shapely.LineString | None:
    """The shortest way over `floor` from one of `cells` to within reach of `shape`."""
    neighbours = defaultdict(list)
    for one, other in floor.links.tolist():
        neighbours[one].append(other)
        neighbours[other].append(one)
    in_reach = np.asarray(shapely.distance(shape, shapely.points(floor.cells)) <= _REACH)
    sources = np.flatnonzero(np.isin(floor.cells @ (1, 1j), cells @ (1, 1j))).tolist()
    seen = set(sources)
    paths = deque([source] for source in sources)
    while paths:
        path = paths.popleft()
        if in_reach[path[-1]]:
            return shapely.LineString(floor.cells[path])
        fresh = [cell for cell in neighbours[path[-1]] if cell not in seen]
        seen.update(fresh)
        paths.extend([*path, cell] for cell in fresh)
    return None
