"""Read a mission file into a checked `Mission`."""

from datetime import UTC
from pathlib import Path
from typing import Any

import shapely

from crewplan.core.files import Document
from crewplan.core.missions import Drone, Mission, Separation, Task, Zone
from crewplan.envs.airspace.env import top_speed
from crewplan.geometry.flights import shape_of
from crewplan.missions import mission_file as written
from crewplan.missions.checks import (
    FieldError,
    Where,
    check_homes,
    check_ids,
    check_outside,
    check_size,
    in_order,
)
from crewplan.missions.places import Places

_TRANSIT_M = 30.0
#: The top of a zone that is given none.
_SKY_M = 10_000.0


def read_mission(path: Path | str) -> Mission:
    """Read and check a mission file. An `InputError` names the file, line and field at fault."""
    document = Document.read(path)
    try:
        return check_mission(document.parse(written.MissionFile), document.path.parent)
    except FieldError as error:
        raise document.error(error.where, error.message) from None


def check_mission(file: written.MissionFile, folder: Path | None) -> Mission:
    """Build a `Mission`, or raise `FieldError`. With no `folder`, GeoJSON files are refused."""
    check_ids(file.fleet, ("fleet",))
    check_ids(file.airspace.no_fly, ("airspace", "no_fly"))
    check_ids(file.airspace.reserved, ("airspace", "reserved"))
    check_ids(file.operation, ("operation",))
    return _MissionReader(file, folder).mission()


class _MissionReader:
    def __init__(self, file: written.MissionFile, folder: Path | None) -> None:
        self._file = file
        self._origin = file.origin or written.Origin(**file.fleet[0].home.model_dump())
        self._places = Places(self._origin, folder)
        self._zones = [
            self._zone(entry, ("airspace", key, index))
            for key in ("no_fly", "reserved")
            for index, entry in enumerate(getattr(file.airspace, key))
        ]

    def mission(self) -> Mission:
        file, origin, sky = self._file, self._origin, self._file.airspace
        fleet = [self._drone(entry, ("fleet", i)) for i, entry in enumerate(file.fleet)]
        tasks = [self._task(entry, ("operation", index)) for index, entry in enumerate(file.operation)]
        mission = Mission(
            (origin.lat, origin.lon, origin.amsl_m),
            origin.geoid_m,
            file.start.astimezone(UTC).isoformat() if file.start else None,
            Separation(**file.separation.model_dump()),
            self._height(sky.transit_m or min(_TRANSIT_M, sky.ceiling_m), ("airspace", "transit_m")),
            sky.ceiling_m,
            tuple(fleet),
            tuple(self._zones),
            in_order(tasks),
        )
        check_homes(mission)
        check_size(mission, tasks)
        return mission

    def _drone(self, entry: written.DroneEntry, where: Where) -> Drone:
        home = self._places.point(entry.home.lat, entry.home.lon, (*where, "home"))
        speed = entry.speed_mps
        if any(zone.permanent for zone in self._zones):
            speed = min(speed, top_speed(self._file.separation.horizontal_m))
        limits = speed, entry.climb_mps, entry.endurance_s * (1 - entry.reserve), entry.payload_kg
        mitigations: Any = entry.mitigations.model_dump()
        return Drone(entry.id, home, *limits, tuple(entry.sensors), mitigations)

    def _zone(self, entry: written.ZoneEntry, where: Where) -> Zone:
        return Zone(entry.id, self._places.area(entry, where), entry.alt_m or (0.0, _SKY_M), entry.active_s)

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
            area = self._places.area(work, where)
            check_outside(self._zones, shape_of(area), height, where)
            return Task(*common, area=area, spacing_m=work.spacing_m)
        places: dict[Where, written.Place]
        if isinstance(work, written.Deliver):
            places, mass = {(*where, "to"): work.to}, work.mass_kg
        else:
            places, mass = {(*where, "points", index): each for index, each in enumerate(work.points)}, 0.0
        points = {at: self._places.point(place.lat, place.lon, at) for at, place in places.items()}
        for at, point in points.items():
            check_outside(self._zones, shapely.Point(point), height, at)
        return Task(*common, points=tuple(points.values()), hold_s=max(work.hold_s, 1.0), mass_kg=mass)

    def _height(self, height: float, where: Where) -> float:
        if height > (ceiling := self._file.airspace.ceiling_m):
            raise FieldError(
                where, f"{height:g} m is above the ceiling, airspace.ceiling_m, of {ceiling:g} m"
            )
        return height
