"""The files that a mission leaves for a ground station, a map and an airspace service."""

import json
import os
from collections.abc import Iterator, Mapping
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

import shapely

from crewplan.core.missions import Drone, Mission
from crewplan.core.outputs import in_the_way
from crewplan.core.records import FORMAT_VERSION
from crewplan.geometry.flights import Flight
from crewplan.missions.judge import Flown
from crewplan.missions.mavlink import qgc_plan, waypoint_file
from crewplan.missions.projection import Projection
from crewplan.planner.airspace.volumes import volumes_of


def mission_files(flown: Flown) -> Iterator[tuple[str, str]]:
    """Each file's path and text. The first plan is at the top, and each later one in a folder."""
    for number, (given_s, flights) in enumerate((flown.plans or {0.0: {}}).items()):
        folder = f"replans/{number}/" if number else ""
        for name, content in _Exporter(flown.mission, flights).files(given_s):
            yield folder + name, content if isinstance(content, str) else json.dumps(content, indent=1)


def check_free(folder: Path, mission: Mission) -> None:
    """Raise `InputError`, before anything is flown or written, if an export's name is taken."""
    for name in ["replans", *(name for name, _ in _Exporter(mission, {}).files(0.0))]:
        if os.path.lexists(folder / name):
            raise in_the_way(folder / name)


class _Exporter:
    def __init__(self, mission: Mission, flights: Mapping[str, Flight]) -> None:
        self._mission, self._projection = mission, Projection(*mission.origin[:2])
        self._flights = {name: flight for name, flight in flights.items() if flight}

    def files(self, given_s: float) -> Iterator[tuple[str, object]]:
        mission = self._mission
        for drone in mission.fleet:
            flight = self._flights.get(drone.id, ())
            yield f"{drone.id}.plan", qgc_plan(flight, drone, mission, self._projection)
            yield f"{drone.id}.waypoints", waypoint_file(flight, drone, mission, self._projection)
        heading = {"version": FORMAT_VERSION, "start": mission.start, "planned_at_s": given_s}
        yield "schedule.json", heading | {"flights": [self._schedule(drone) for drone in mission.fleet]}
        yield "volumes.json", heading | {"volumes": {name: self._volumes(name) for name in self._flights}}
        yield (
            "routes.geojson",
            {"type": "FeatureCollection", "features": list(map(self._route, self._flights))},
        )

    def _schedule(self, drone: Drone) -> dict[str, Any]:
        flight = self._flights.get(drone.id, ())
        launch = next((move.start_s for move in flight if move.start[2] == 0), None)
        return {
            "drone": drone.id,
            "speed_mps": drone.speed_mps,
            "climb_mps": drone.climb_mps,
            "launch_s": None if launch is None else round(launch, 2),
            "launch": None if launch is None else self._clock(launch),
            "land_s": round(flight[-1].end_s, 2) if flight else None,
            "legs": [
                {
                    "task": move.task,
                    "leg": move.leg,
                    "from_s": round(move.start_s, 2),
                    "to_s": round(move.end_s, 2),
                }
                for move in flight
                if move.leg
            ],
        }

    def _route(self, drone: str) -> dict[str, Any]:
        flight = self._flights[drone]
        spots = [flight[0].start, *(move.end for move in flight)]
        properties = {
            "drone": drone,
            "alt_m": [round(spot[2], 2) for spot in spots],
            "time_s": [round(time, 2) for time in (flight[0].start_s, *(move.end_s for move in flight))],
        }
        corners = [[lon, lat] for lat, lon in map(self._projection.lat_lon, spots)]  # GeoJSON's order.
        line = {"type": "LineString", "coordinates": corners}
        return {"type": "Feature", "properties": properties, "geometry": line}

    def _volumes(self, drone: str) -> list[dict[str, Any]]:
        """List a drone's volumes as ASTM F3548 `Volume4D`s, as far as `start` and `geoid_m` allow."""
        volumes, listed = volumes_of(self._flights[drone], self._mission), []
        outlines = shapely.buffer(volumes.tracks, volumes.radius, quad_segs=4)
        for outline, heights, times in zip(
            outlines, volumes.heights.tolist(), volumes.times.tolist(), strict=True
        ):
            corners = map(self._projection.lat_lon, outline.exterior.coords[:-1])
            shape = {
                "outline_polygon": {"vertices": [{"lat": lat, "lng": lon} for lat, lon in corners]},
                "altitude_lower": self._altitude(heights[0]),
                "altitude_upper": self._altitude(heights[1]),
            }
            listed.append(
                {"volume": shape, "time_start": self._time(times[0]), "time_end": self._time(times[1])}
            )
        return listed

    def _altitude(self, height: float) -> dict[str, Any]:
        geoid = self._mission.geoid_m
        ground, reference = (0.0, "SFC") if geoid is None else (self._mission.origin[2] + geoid, "W84")
        return {"value": round(ground + height, 2), "reference": reference, "units": "M"}

    def _time(self, seconds: float) -> dict[str, Any]:
        clock = self._clock(seconds)
        return (
            {"value": clock, "format": "RFC3339"}
            if clock
            else {"value": round(seconds, 3), "format": "seconds"}
        )

    def _clock(self, seconds: float) -> str | None:
        if self._mission.start is None:
            return None
        moment = datetime.fromisoformat(self._mission.start) + timedelta(seconds=seconds)
        return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")
