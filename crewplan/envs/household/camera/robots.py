"""What a robot looks like: a round base, a mast with the camera on top, and an arm."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import cycle

import numpy as np
import shapely

from crewplan.core.things import Point
from crewplan.envs.household.camera.models import colour
from crewplan.envs.household.camera.shapes import Colour, Piece, box, lathe, sheet
from crewplan.geometry.sight import EYE_HEIGHT

#: By a robot's place in its team; the same hues as in the replay page.
COLOURS: tuple[Colour, ...] = (
    (0, 114, 178), (213, 94, 0), (0, 140, 100), (190, 80, 150),
    (110, 84, 190), (112, 128, 24), (0, 140, 165), (140, 86, 75),
)  # fmt: skip
#: Of a robot whose baseline controller drives.
ALERT: Colour = (255, 214, 0)
#: Where the base of a held thing rests, in the robot's own axes.
HAND = np.array((0.0, 1.0, 0.4))
_DOT, _DOT_SPACING = 0.03, 0.15


@dataclass(frozen=True)
class Figure:
    """A robot at one moment."""

    name: str
    position: Point
    heading: float
    #: The camera's downward tilt, in degrees.
    pitch: float
    on_baseline: bool = False
    route: tuple[Point, ...] = ()


def painted(team: Iterable[Figure]) -> Iterator[tuple[Figure, Colour]]:
    """Each robot with its colour. In a large team the colours come round again."""
    return zip(team, cycle(COLOURS))


def robot_model(paint: Colour, radius: float, lit: bool, arm_out: bool) -> Iterator[Piece]:
    def round_part(profile: str, half: float, bottom: float, top: float) -> np.ndarray:
        return lathe(profile, (-half, bottom, -half), (half, top, half))

    trim = ALERT if lit else colour("white")
    yield colour("black"), round_part("cylinder", radius * 0.92, 0, 0.07)
    yield paint, round_part("cylinder", radius, 0.07, 0.24)
    yield trim, round_part("cone", radius * 0.8, 0.24, 0.8)
    yield paint, round_part("cylinder", 0.13, 0.8, 1.25)
    yield colour("grey"), round_part("cylinder", 0.035, 1.25, EYE_HEIGHT)
    yield ALERT if lit else paint, round_part("ball", 0.15, EYE_HEIGHT - 0.15, EYE_HEIGHT + 0.1)
    yield colour("black"), lathe("ball", (-0.11, EYE_HEIGHT - 0.06, 0.03), (0.11, EYE_HEIGHT + 0.05, 0.18))
    _, height, reach = HAND if arm_out else HAND * (1, 1, 0.5)
    yield trim, box((-0.03, height - 0.07, 0), (0.03, height - 0.02, reach))
    yield colour("black"), box((-0.07, height - 0.02, reach - 0.07), (0.07, height, reach + 0.07))
    if lit:
        yield ALERT, round_part("cylinder", radius * 2, 0, 0.015)


def route_model(paint: Colour, route: tuple[Point, ...]) -> Iterator[Piece]:
    """Dots on the floor, and a ring where they end."""
    if len(route) > 1:
        line = shapely.LineString(route)
        for dot in shapely.line_interpolate_point(line, np.arange(0, line.length, _DOT_SPACING)):
            yield paint, sheet(dot.buffer(_DOT, quad_segs=2), 0.008)
        yield paint, sheet(shapely.Point(route[-1]).buffer(0.13, quad_segs=4).exterior.buffer(0.02, 1), 0.008)
