"""Cuts tasks into legs, the pieces of work that are shared out."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
import shapely
from shapely import affinity
from shapely.geometry.base import BaseGeometry

from crewplan.core.missions import Mission, Spot, Task, Zone
from crewplan.geometry.flights import DRIFT, shape_of

MOST_LEGS = 2000
#: A longer sweep is cut, so that drones can share it.
_LONGEST_M = 1000.0
#: A gap in a survey that is smaller than this share of it is not worth a leg.
_SLIVER = 0.0005


@dataclass(frozen=True)
class Leg:
    """A sweep, which can be flown either way, or a hover at one spot."""

    id: str
    task: Task
    start: Spot
    end: Spot

    @property
    def length(self) -> float:
        return math.dist(self.start, self.end)

    @property
    def track(self) -> shapely.LineString:
        return shapely.LineString([self.start[:2], self.end[:2]])

    def reversed(self) -> "Leg":
        return replace(self, start=self.end, end=self.start)

    def without(self, start: Spot, end: Spot) -> "Leg | None":
        """Return what is left of the leg once a stretch from one of its ends is flown."""
        near = 4 * DRIFT
        for leg in (self, self.reversed()):
            if math.dist(leg.start, start) <= near and math.dist(leg.end, end) <= near:
                return None
        leg = min(self, self.reversed(), key=lambda leg: math.dist(leg.start, start))
        if math.dist(leg.start, start) > near:
            return self
        cut = leg.track.interpolate(leg.track.project(shapely.Point(end[:2])))
        return replace(leg, start=(cut.x, cut.y, leg.start[2]))


def grown(zone: Zone, mission: Mission, extra: float = 2 * DRIFT) -> BaseGeometry:
    """The zone with its margin, in few corners. Routes and sweeps run along its edge."""
    margin = mission.separation.horizontal_m
    slack = margin / 10
    rough = shape_of(zone.area).simplify(slack)
    return rough.buffer(margin + slack + extra, join_style="mitre", mitre_limit=1.5)


def in_the_way(zone: Zone, task: Task, mission: Mission) -> bool:
    return zone.reaches(task.alt_m, mission.separation.vertical_m)


def legs_of(task: Task, mission: Mission) -> list[Leg]:
    lines = _sweeps(task, mission) if task.area else [np.array([point, point]) for point in task.points]
    return [
        Leg(f"{task.id}/{number}", task, (x1, y1, task.alt_m), (x2, y2, task.alt_m))
        for number, ((x1, y1), (x2, y2)) in enumerate((line.tolist() for line in lines), 1)
    ]


def _sweeps(task: Task, mission: Mission) -> list[np.ndarray]:
    zones = [zone for zone in mission.zones if in_the_way(zone, task, mission)]
    closed = shapely.union_all([grown(zone, mission) for zone in zones if zone.permanent])
    margins = [shape_of(z.area).buffer(mission.separation.horizontal_m) for z in zones if z.permanent]
    area = shape_of(task.area) - shapely.union_all(margins)
    if area.is_empty:
        return []
    lines = [part for line in _parallels(area, task.spacing_m) for part in _segments(line - closed)]
    # Beside a zone, a swath can be open though its middle is not. A sweep along the zone's edge covers it.
    gaps = area - shapely.union_all(shapely.buffer(lines, task.spacing_m / 2))
    for edge in _segments(closed.boundary & area.buffer(task.spacing_m / 2)) if margins else ():
        swath = edge.buffer(task.spacing_m / 2)
        if (gaps & swath).area > _SLIVER * area.area:
            lines.append(edge)
            gaps -= swath
    # The part in a zone with hours is a leg of its own, so that the rest need not wait.
    for timed in (grown(zone, mission) for zone in zones if not zone.permanent):
        lines = [part for line in lines for side in (line - timed, line & timed) for part in _segments(side)]
    pieces = (part for line in lines for part in _segments(line.segmentize(_LONGEST_M)))
    return [shapely.get_coordinates(piece) for piece in pieces]


def _parallels(area: BaseGeometry, spacing: float) -> Iterator[BaseGeometry]:
    """The middles of swaths along the area's long side. Each runs as far as any of its swath is in it."""
    corners = shapely.get_coordinates(shapely.oriented_envelope(area))
    dx, dy = max(np.diff(corners[:3], axis=0), key=lambda side: math.hypot(*side))
    angle = math.degrees(math.atan2(dy, dx))
    level = affinity.rotate(area, -angle, (0, 0))
    left, low, right, high = level.bounds
    count = max(1, math.ceil((high - low) / spacing - 0.01))
    width = (high - low) / count
    for middle in low + width * (np.arange(count) + 0.5):
        parts = shapely.get_parts(level & shapely.box(left, middle - width / 2, right, middle + width / 2))
        spans = [shapely.box(part.bounds[0], 0, part.bounds[2], 1) for part in parts if part.area]
        for first, _, last, _ in shapely.bounds(shapely.get_parts(shapely.union_all(spans))):
            yield affinity.rotate(shapely.LineString([(first, middle), (last, middle)]), angle, (0, 0))


def _segments(lines: BaseGeometry) -> list[shapely.LineString]:
    ends = (pair for line in shapely.get_parts(lines) for pair in pairwise(shapely.get_coordinates(line)))
    return [shapely.LineString(pair) for pair in ends if math.dist(*pair) > 4 * DRIFT]
