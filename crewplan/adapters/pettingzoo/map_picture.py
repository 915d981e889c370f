"""A plain map of any world, from above."""

from collections.abc import Collection, Iterable
from itertools import cycle

import numpy as np
import shapely
from numpy.typing import ArrayLike, NDArray
from PIL import Image, ImageDraw

from crewplan.core.observations import Observation
from crewplan.core.steps import Environment
from crewplan.core.things import Thing
from crewplan.envs.household.camera.robots import COLOURS
from crewplan.envs.household.scenes.ithor.boxes import footprint

SIDE = 480
_MOST_LABELS = 24


def map_picture(
    env: Environment, things: Iterable[Thing], seen: Collection[str], team: Iterable[Observation]
) -> NDArray[np.uint8]:
    """What the team has `seen` is drawn strongly, and the rest faintly."""
    outline = np.array(env.scene.outline)
    middle, scale = (
        (outline.min(axis=0) + outline.max(axis=0)) / 2,
        0.94 * SIDE / np.ptp(outline, axis=0).max(),
    )

    # A rescue map counts its rows from the top.
    up = -1 if env.vocabulary.world == "rescue" else 1

    def pixels(points: ArrayLike) -> list[float]:
        flat: list[float] = ((np.array(points) - middle) * (scale, -up * scale) + SIDE / 2).ravel().tolist()
        return flat

    picture = Image.new("RGB", (SIDE, SIDE), "white")
    pen = ImageDraw.Draw(picture)
    pen.polygon(pixels(outline), "#e4e0d8", "#444444")
    for index, ring in enumerate(env.scene.floor):
        pen.polygon(pixels(ring), "#e4e0d8" if index else "#faf8f3")
    things = sorted(things, key=lambda thing: thing.box.top)
    for thing in things:
        for x, z, level in thing.details.get("burning", ()):
            pen.circle(pixels((x, z)), scale * (0.2 + 0.1 * level), "#e8552d")
    for thing in things:
        if thing.kind not in ("Floor", "Ground") and not thing.cut_up and thing.held_by is None:
            fill = "#c8963c" if thing.id in seen and "pickup" in thing.abilities else None
            for box in thing.shape:
                edge = shapely.get_coordinates(footprint(box))
                pen.polygon(pixels(edge), fill, "#555555" if thing.id in seen else "#cfcac0")
            if len(things) <= _MOST_LABELS:
                x, y = pixels(thing.box.ground)
                pen.text((x, y - scale / 2 - 2), thing.kind, "#333333", anchor="md")
    for robot, paint in zip(team, cycle(COLOURS)):
        angle = np.radians(robot.heading)
        nose = robot.position + env.radius * np.array((np.sin(angle), up * np.cos(angle)))
        pen.circle(pixels(robot.position), env.radius * scale, paint)
        pen.line(pixels((robot.position, nose)), "white", 2)
        if robot.holding:
            pen.circle(pixels(nose), env.radius * scale / 3, "#c8963c", "#555555")
    return np.array(picture)
