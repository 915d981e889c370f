"""The view from above: a camera that takes in the whole room from its least cluttered side."""

from dataclasses import replace

import numpy as np
import shapely

from crewplan.core.things import Scene
from crewplan.envs.household.camera.layout import Layout
from crewplan.envs.household.camera.lens import Lens
from crewplan.envs.household.camera.walls import WALL_HEIGHT, Cutaway, Walls
from crewplan.envs.household.scenes.ithor.boxes import footprint
from crewplan.geometry.sight import Floats

PITCH = 52.0
#: A little off square, so that two walls and two sides of the furniture show.
_ASKEW = 18.0
#: The camera's distance, in diagonals of the room.
_DISTANCE = 2.2
_MARGIN = 0.015


def best_side(scene: Scene) -> Cutaway:
    """The side from which furniture hides the least floor, and the fewest doors and drawers face away."""
    room = shapely.Polygon(scene.outline)
    floor = shapely.Polygon(scene.floor[0], scene.floor[1:])
    fixtures = [thing for thing in scene.things if "pickup" not in thing.abilities and thing.kind != "Floor"]

    layout = Layout(scene)
    fronts = [
        layout.frames(thing)[0]
        for thing in fixtures
        if "open" in thing.abilities and "receptacle" in thing.abilities
    ]

    def clutter(side: Cutaway) -> float:
        walls = Walls(scene, side)
        hidden = [
            side.ground_hidden(footprint(box), box.top) - footprint(box)
            for thing in fixtures
            if not walls.went_with_wall(thing)
            for box in thing.shape
        ]
        turned_away = sum(
            front.size[0] * front.size[1]
            for front in fronts
            if np.cos(np.radians(front.heading - side.heading)) > 0
        )
        return float(
            shapely.area(shapely.intersection(hidden, floor)).sum() + 1.5 * turned_away + _depth(room, side)
        )

    sides = [Cutaway(quarter + askew, PITCH) for quarter in range(0, 360, 90) for askew in (_ASKEW, -_ASKEW)]
    return min(sides, key=clutter)


def overview(scene: Scene, side: Cutaway, size: tuple[int, int]) -> Lens:
    ground = np.array(scene.outline)
    points = np.concatenate([np.insert(ground, 1, height, axis=1) for height in (-0.2, WALL_HEIGHT)])
    low, high = points.min(axis=0), points.max(axis=0)
    lens = Lens((0, 0, 0), side.heading, side.pitch, size, 1.0, (0, 0))
    x, y, z = ((low + high) / 2 - lens.axes[2] * _DISTANCE * np.linalg.norm(high - low)).tolist()
    lens = replace(lens, eye=(x, y, z))
    seen: Floats = lens.project(points)
    least, most = seen.min(axis=0), seen.max(axis=0)
    focus = float(min(np.array(size) * (1 - 2 * _MARGIN) / (most - least)))
    across, down = (np.array(size) / 2 - focus * (least + most) / 2).tolist()
    return replace(lens, focus=focus, centre=(across, down))


def _depth(room: shapely.Polygon, side: Cutaway) -> float:
    """How far the room runs away from the camera. A picture is wider than high, so less is better."""
    angle = np.radians(side.heading)
    return float(np.ptp(shapely.get_coordinates(room) @ (np.sin(angle), np.cos(angle))))
