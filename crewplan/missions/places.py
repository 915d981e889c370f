"""A mission file's places and shapes, in local metres."""

import math
from pathlib import Path

import shapely

from crewplan.core.errors import InputError
from crewplan.core.files import locate
from crewplan.core.missions import Area
from crewplan.core.things import Point
from crewplan.missions.checks import FieldError, Where
from crewplan.missions.geojson import read_polygons
from crewplan.missions.mission_file import Place, Shape, ZoneEntry
from crewplan.missions.projection import Projection

RANGE_M = 20_000


class Places:
    """Converts places and shapes to metres. GeoJSON is read from `folder`, or refused if that is None."""

    def __init__(self, origin: Place, folder: Path | None) -> None:
        self._projection, self._folder = Projection(origin.lat, origin.lon), folder

    def point(self, lat: float, lon: float, where: Where) -> Point:
        point = self._projection.metres(lat, lon)
        if math.hypot(*point) <= RANGE_M:
            return point
        if math.hypot(*self._projection.metres(lon, lat)) <= RANGE_M:
            order = " (GeoJSON puts lon first)" if where[-1] == "geojson" else ""
            raise FieldError(where, f"lat {lat:g} and lon {lon:g} look swapped{order}, here or in the origin")
        if abs(lat) > 90:
            raise FieldError(where, f"{lat:g} is not a latitude. Give degrees on WGS 84 (EPSG:4326)")
        distance = f"{math.hypot(*point) / 1000:,.1f} km"
        raise FieldError(
            where, f"out of range: {distance} from the origin, past the limit of {RANGE_M // 1000} km"
        )

    def area(self, shape: Shape, where: Where) -> Area:
        if shape.circle:
            centre = shapely.Point(self.point(shape.circle.lat, shape.circle.lon, (*where, "circle")))
            # The polygon's sides touch the circle from outside.
            polygons = [centre.buffer(shape.circle.radius_m / math.cos(math.pi / 64), quad_segs=16)]
        elif shape.polygon:
            where = (*where, "polygon")
            polygons = [
                shapely.Polygon([self.point(p.lat, p.lon, (*where, i)) for i, p in enumerate(shape.polygon)])
            ]
        else:
            where = (*where, "geojson")
            if self._folder is None:
                raise FieldError(where, "give a circle or a polygon")
            try:
                found = read_polygons(
                    locate(str(shape.geojson), self._folder), is_zone=isinstance(shape, ZoneEntry)
                )
            except InputError as error:
                raise FieldError(where, str(error)) from None
            projected = (
                [[self.point(*corner, where) for corner in ring] for ring in rings] for rings in found
            )
            polygons = [shapely.Polygon(rings[0], rings[1:]) for rings in projected]
        if not all(polygon.is_valid and polygon.area >= 1 for polygon in polygons):
            raise FieldError(where, "its edges cross, or it has no area. List the corners in order round it")
        return tuple(
            tuple(tuple((x, y) for x, y in r.coords) for r in shapely.get_rings(p)) for p in polygons
        )
