"""Checks a mission file's geography and order, and puts it into local metres."""

import math
from collections.abc import Sequence
from datetime import UTC
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Any

import shapely
from shapely.geometry.base import BaseGeometry

from crewplan.benchmarks.airspace import mission_file as written
from crewplan.benchmarks.airspace.chart import Chart
from crewplan.benchmarks.airspace.geojson import read_polygons
from crewplan.core.errors import InputError, UnknownNameError
from crewplan.core.files import Document
from crewplan.core.missions import Area, Drone, Mission, Separation, Task, Zone
from crewplan.core.things import Point
from crewplan.envs.airspace.env import top_speed
from crewplan.geometry.flights import shape_of
from crewplan.planner.airspace.legs import MOST_LEGS, grown, legs_of

RANGE_M = 20_000
_TRANSIT_M = 30.0
#: The top of a zone that is given none.
_SKY_M = 10_000.0
_MOST_CORNERS = 1000

Where = tuple[str | int, ...]


class FieldError(ValueError):
    """Its own text may go back to a model that drafted the file, so only `message` quotes the file."""

    def __init__(self, where: Where, fault: str, quoting: str | None = None) -> None:
        super().__init__(f"{'.'.join(map(str, where))}: {fault}")
        self.where, self.message = where, quoting or fault


def read_mission(path: Path | str) -> Mission:
    """Raises `InputError`, with the file, line and field at fault."""
    document = Document.read(path)
    try:
        return check_mission(document.parse(written.MissionFile), document.path.parent)
    except FieldError as error:
        raise document.error(error.where, error.message) from None


def check_mission(file: written.MissionFile, folder: Path | None) -> Mission:
    """GeoJSON files are sought in `folder`; with None, none may be named. Raises `FieldError`."""
    return _Checker(file, folder).mission()


class _Checker:
    def __init__(self, file: written.MissionFile, folder: Path | None) -> None:
        self._file, self._folder = file, folder
        self._origin = file.origin or written.Origin(**file.fleet[0].home.model_dump())
        self._chart = Chart(self._origin.lat, self._origin.lon)
        self._zones = [
            self._zone(entry, ("airspace", key, index))
            for key in ("no_fly", "reserved")
            for index, entry in enumerate(_distinct(getattr(file.airspace, key), ("airspace", key)))
        ]

    def mission(self) -> Mission:
        file, origin, sky = self._file, self._origin, self._file.airspace
        fleet = [
            self._drone(entry, ("fleet", i)) for i, entry in enumerate(_distinct(file.fleet, ("fleet",)))
        ]
        entries = _distinct(file.operation, ("operation",))
        tasks = [self._task(entry, ("operation", index)) for index, entry in enumerate(entries)]
        mission = Mission(
            (origin.lat, origin.lon, origin.amsl_m),
            origin.geoid_m,
            file.start.astimezone(UTC).isoformat() if file.start else None,
            Separation(**file.separation.model_dump()),
            self._height(sky.transit_m or min(_TRANSIT_M, sky.ceiling_m), ("airspace", "transit_m")),
            sky.ceiling_m,
            tuple(fleet),
            tuple(self._zones),
            _in_order(tasks),
        )
        _check_homes(mission)
        _check_size(mission, tasks)
        return mission

    def _drone(self, entry: written.DroneEntry, where: Where) -> Drone:
        home = self._point(entry.home.lat, entry.home.lon, (*where, "home"))
        speed = entry.speed_mps
        if any(zone.permanent for zone in self._zones):
            speed = min(speed, top_speed(self._file.separation.horizontal_m))
        limits = speed, entry.climb_mps, entry.endurance_s * (1 - entry.reserve), entry.payload_kg
        mitigations: Any = entry.mitigations.model_dump()
        return Drone(entry.id, home, *limits, tuple(entry.sensors), mitigations)

    def _zone(self, entry: written.ZoneEntry, where: Where) -> Zone:
        return Zone(entry.id, self._area(entry, where), entry.alt_m or (0.0, _SKY_M), entry.active_s)

    def _task(self, entry: written.TaskEntry, where: Where) -> Task:
        work = entry.survey or entry.inspect or entry.deliver
        assert work is not None
        kind: Any = type(work).__name__.lower()
        where = (*where, kind)
        height = self._height(work.alt_m, (*where, "alt_m"))
        common = (
            entry.id,
            kind,
            height,
            tuple(entry.needs),
            tuple(entry.after),
            entry.deadline_s,
            entry.priority,
        )
        if isinstance(work, written.Survey):
            area = self._area(work, where)
            self._outside_zones(shape_of(area), height, where)
            return Task(*common, area=area, spacing_m=work.spacing_m)
        places: dict[Where, written.Place]
        if isinstance(work, written.Deliver):
            places, mass = {(*where, "to"): work.to}, work.mass_kg
        else:
            places, mass = {(*where, "points", index): each for index, each in enumerate(work.points)}, 0.0
        points = {at: self._point(place.lat, place.lon, at) for at, place in places.items()}
        for at, point in points.items():
            self._outside_zones(shapely.Point(point), height, at)
        return Task(*common, points=tuple(points.values()), hold_s=max(work.hold_s, 1.0), mass_kg=mass)

    def _height(self, height: float, where: Where) -> float:
        if height > (ceiling := self._file.airspace.ceiling_m):
            raise FieldError(
                where, f"{height:g} m is above the ceiling, airspace.ceiling_m, of {ceiling:g} m"
            )
        return height

    def _outside_zones(self, target: BaseGeometry, height: float, where: Where) -> None:
        for zone in self._zones:
            if zone.permanent and zone.reaches(height) and shape_of(zone.area).covers(target):
                message = f"it is inside the zone {zone.id!r}, which never opens. Move one of them"
                raise FieldError(where, "it is inside a zone that never opens", message)

    def _point(self, lat: float, lon: float, where: Where) -> Point:
        point = self._chart.metres(lat, lon)
        if math.hypot(*point) <= RANGE_M:
            return point
        if math.hypot(*self._chart.metres(lon, lat)) <= RANGE_M:
            order = " (GeoJSON puts lon first)" if where[-1] == "geojson" else ""
            raise FieldError(where, f"lat {lat:g} and lon {lon:g} look swapped{order}, here or in the origin")
        if abs(lat) > 90:
            raise FieldError(where, f"{lat:g} is not a latitude. Give degrees on WGS 84 (EPSG:4326)")
        distance = f"{math.hypot(*point) / 1000:,.1f} km"
        raise FieldError(
            where, f"out of range: {distance} from the origin, past the limit of {RANGE_M // 1000} km"
        )

    def _area(self, shape: written.Shape, where: Where) -> Area:
        if shape.circle:
            centre = shapely.Point(self._point(shape.circle.lat, shape.circle.lon, (*where, "circle")))
            # The polygon's sides touch the circle from outside.
            polygons = [centre.buffer(shape.circle.radius_m / math.cos(math.pi / 64), quad_segs=16)]
        elif shape.polygon:
            where = (*where, "polygon")
            polygons = [
                shapely.Polygon([self._point(p.lat, p.lon, (*where, i)) for i, p in enumerate(shape.polygon)])
            ]
        else:
            where = (*where, "geojson")
            if self._folder is None:
                raise FieldError(where, "give a circle or a polygon")
            try:
                found = read_polygons(self._folder / str(shape.geojson))
            except InputError as error:
                raise FieldError(where, str(error)) from None
            projected = (
                [[self._point(*corner, where) for corner in ring] for ring in rings] for rings in found
            )
            polygons = [shapely.Polygon(rings[0], rings[1:]) for rings in projected]
        if not all(polygon.is_valid and polygon.area >= 1 for polygon in polygons):
            raise FieldError(where, "its edges cross, or it has no area. List the corners in order round it")
        return tuple(
            tuple(tuple((x, y) for x, y in r.coords) for r in shapely.get_rings(p)) for p in polygons
        )


def _distinct(entries: Sequence[Any], where: Where) -> Sequence[Any]:
    """Letter case does not tell ids apart, since some become the names of files."""
    names = [entry.id.casefold() for entry in entries]
    for index, name in enumerate(names):
        if name in names[:index]:
            message = f"the id {entries[index].id!r} is used twice. Rename one"
            raise FieldError((*where, index, "id"), "this id is used twice", message)
    return entries


def _in_order(tasks: list[Task]) -> tuple[Task, ...]:
    numbers = {task.id: index for index, task in enumerate(tasks)}
    for index, task in enumerate(tasks):
        if unknown := [name for name in task.after if name not in numbers]:
            message = str(UnknownNameError("task", unknown[0], numbers))
            raise FieldError(("operation", index, "after"), "it names an unknown task", message)
    try:
        return tuple(
            tasks[numbers[name]] for name in TopologicalSorter({t.id: t.after for t in tasks}).static_order()
        )
    except CycleError as error:
        cycle = error.args[1][::-1]
        message = f"the order has a cycle: {' after '.join(cycle)}. Remove one link"
        raise FieldError(
            ("operation", numbers[cycle[0]], "after"), "the order has a cycle", message
        ) from None


def _check_homes(mission: Mission) -> None:
    apart = mission.separation
    closed = [(z, grown(z, mission)) for z in mission.zones if z.permanent and z.reaches(0, apart.vertical_m)]
    for index, drone in enumerate(mission.fleet):
        near = [
            f"the home of {o.id}"
            for o in mission.fleet[:index]
            if math.dist(o.home, drone.home) <= apart.horizontal_m
        ]
        near += [f"the zone {zone.id!r}" for zone, rim in closed if rim.intersects(shapely.Point(drone.home))]
        if near:
            message = (
                f"too near {near[0]} for the separation of {apart.horizontal_m:g} m. Move it farther away"
            )
            raise FieldError(("fleet", index, "home"), "too near another home or a zone", message)


def _check_size(mission: Mission, tasks: list[Task]) -> None:
    if shapely.get_num_coordinates([grown(zone, mission) for zone in mission.zones]).sum() > _MOST_CORNERS:
        raise FieldError(
            ("airspace",), f"the zones have more than {_MOST_CORNERS:,} corners. Leave out far ones"
        )
    total = 0
    for index, task in enumerate(tasks):
        vast = task.area and shape_of(task.area).convex_hull.area / task.spacing_m > 1000 * MOST_LEGS
        count = MOST_LEGS + 1 if vast else len(legs_of(task, mission))
        if not count:
            raise FieldError(
                ("operation", index, "survey"), "it is too small to sweep, or all too near a zone"
            )
        if (total := total + count) > MOST_LEGS:
            message = f"the mission is past the limit of {MOST_LEGS:,} legs. Split it, or widen spacing_m"
            raise FieldError(("operation", index), message)
