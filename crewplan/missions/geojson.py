"""The polygons of a GeoJSON file (RFC 7946)."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, Discriminator, Field, FiniteFloat, Tag, model_validator

from crewplan.core.errors import InputError
from crewplan.core.files import Document

_Position = Annotated[list[FiniteFloat], Field(min_length=2)]
_Polygon = Annotated[list[Annotated[list[_Position], Field(min_length=3)]], Field(min_length=1)]
#: The member in which each type of object holds its shapes.
_CONTENT = {"FeatureCollection": "features", "Feature": "geometry", "GeometryCollection": "geometries"}


def _one_or_many(coordinates: Any) -> str:
    try:
        return "<many>" if isinstance(coordinates[0][0][0], list) else "<one>"
    except (TypeError, LookupError):
        return "<one>" if coordinates else "<many>"


class _Object(BaseModel):
    """Any of the nested objects. Members that we do not need are passed over."""

    type: Literal["FeatureCollection", "Feature", "GeometryCollection", "Polygon", "MultiPolygon"]
    features: list["_Object"] = []
    geometries: list["_Object"] = []
    geometry: "_Object | None" = None
    coordinates: Annotated[
        Annotated[_Polygon, Tag("<one>")] | Annotated[list[_Polygon], Tag("<many>")],
        Discriminator(_one_or_many),
    ] = []

    @model_validator(mode="after")
    def _has_content(self) -> Self:
        """A misspelt member would otherwise drop a zone in silence."""
        if (member := _CONTENT.get(self.type, "coordinates")) not in self.model_fields_set:
            raise ValueError(f"the key {member!r} is missing from this {self.type}")
        return self

    def polygons(self) -> list[Any]:
        own = [self.coordinates] if _one_or_many(self.coordinates) == "<one>" else self.coordinates
        inner = [*self.features, *self.geometries, *filter(None, [self.geometry])]
        return [*own, *(polygon for each in inner for polygon in each.polygons())]


def read_polygons(path: Path) -> list[list[list[tuple[float, float]]]]:
    """Each polygon's rings, with every corner as (lat, lon)."""
    polygons = Document.read(path).parse(_Object).polygons()
    if not polygons:
        raise InputError(f"{path} holds no Polygon or MultiPolygon")
    return [[[(lat, lon) for lon, lat, *_ in ring] for ring in rings] for rings in polygons]
