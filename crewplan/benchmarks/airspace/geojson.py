"""The polygons of a GeoJSON file (RFC 7946)."""

from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, FiniteFloat

from crewplan.core.errors import InputError
from crewplan.core.files import Document

_Position = Annotated[list[FiniteFloat], Field(min_length=2)]
_Polygon = Annotated[list[Annotated[list[_Position], Field(min_length=3)]], Field(min_length=1)]


class _Object(BaseModel):
    """Any of the nested objects. Members that we do not need are passed over."""

    type: Literal["FeatureCollection", "Feature", "GeometryCollection", "Polygon", "MultiPolygon"]
    features: list["_Object"] = []
    geometries: list["_Object"] = []
    geometry: "_Object | None" = None
    coordinates: list[_Polygon] | _Polygon = []

    def polygons(self) -> list[Any]:
        own: list[Any] = self.coordinates
        if own and isinstance(own[0][0][0], float):
            own = [own]
        inner = [*self.features, *self.geometries, *filter(None, [self.geometry])]
        return [*own, *(polygon for each in inner for polygon in each.polygons())]


def read_polygons(path: Path) -> list[list[list[tuple[float, float]]]]:
    """Each polygon's rings, with every corner as (lat, lon)."""
    polygons = Document.read(path).parse(_Object).polygons()
    if not polygons:
        raise InputError(f"{path} holds no Polygon or MultiPolygon")
    return [[[(lat, lon) for lon, lat, *_ in ring] for ring in rings] for rings in polygons]
