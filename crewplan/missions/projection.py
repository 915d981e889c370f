"""Convert between latitude and longitude, and metres east and north of a mission's origin."""

from collections.abc import Sequence

from crewplan.core.errors import MissingExtraError
from crewplan.core.things import Point


class Projection:
    """An azimuthal equidistant projection on WGS 84."""

    def __init__(self, lat: float, lon: float) -> None:
        try:
            from pyproj import Proj
        except ImportError:
            raise MissingExtraError.of("A drone mission", "uav") from None
        self._project = Proj(proj="aeqd", lat_0=lat, lon_0=lon, ellps="WGS84")

    def metres(self, lat: float, lon: float) -> Point:
        east, north = self._project(lon, lat)
        return east, north

    def lat_lon(self, point: Sequence[float]) -> Point:
        """Convert a point to degrees, with the 7 decimals that MAVLink carries."""
        lon, lat = self._project(point[0], point[1], inverse=True)
        return round(lat, 7), round(lon, 7)
