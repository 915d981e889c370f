"""Read the polygons of a GeoJSON file (RFC 7946)."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import shapely
from pydantic import BaseModel, Discriminator, Field, FiniteFloat, Tag, TypeAdapter, model_validator

from crewplan.core.errors import InputError
from crewplan.core.files import Document

_Position = Annotated[list[FiniteFloat], Field(min_length=2)]
_Polygon = Annotated[list[Annotated[list[_Position], Field(min_length=3)]], Field(min_length=1)]
#: The member in which each type of object holds its shapes.
_CONTENT = {"FeatureCollection": "features", "Feature": "geometry", "GeometryCollection": "geometries"}
_Line = Annotated[list[_Position], Field(min_length=2)]
#: The coordinates of each type that has no area.
_MARKS: dict[str, Any] = {
    "Point": _Position,
    "MultiPoint": list[_Position],
    "LineString": _Line,
    "MultiLineString": list[_Line],
}


def _one_or_many(coordinates: Any) -> str:
    try:
        return "<many>" if isinstance(coordinates[0][0][0], list) else "<one>"
    except (TypeError, LookupError):
        return "<one>" if coordinates else "<many>"


class _GeoJson(BaseModel):
    """Any GeoJSON object. Members that we do not need are ignored."""

    type: Literal[
        "FeatureCollection",
        "Feature",
        "GeometryCollection",
        "Polygon",
        "MultiPolygon",
        "Point",
        "MultiPoint",
        "LineString",
        "MultiLineString",
    ]
    features: list["_GeoJson"] = []
    geometries: list["_GeoJson"] = []
    geometry: "_GeoJson | None" = None
    coordinates: Annotated[
        Annotated[_Polygon, Tag("<one>")] | Annotated[list[_Polygon], Tag("<many>")],
        Discriminator(_one_or_many),
    ] = []
    #: The coordinates of a marker or a line.
    mark: Any = None

    @model_validator(mode="before")
    @classmethod
    def _set_mark_apart(cls, data: Any) -> Any:
        if isinstance(data, dict) and str(data.get("type")) in _MARKS:
            return {"type": data["type"], "coordinates": [], "mark": data.get("coordinates")}
        return data

    @model_validator(mode="after")
    def _has_content(self) -> Self:
        """Refuse an object that lacks its content, as a misspelt member would drop a zone in silence."""
        if (member := _CONTENT.get(self.type, "coordinates")) not in self.model_fields_set:
            raise ValueError(f"the key {member!r} is missing from this {self.type}")
        return self

    def walk(self) -> Iterator["_GeoJson"]:
        yield self
        for inner in [*self.features, *self.geometries, *filter(None, [self.geometry])]:
            yield from inner.walk()

    def polygons(self) -> list[Any]:
        return [self.coordinates] if _one_or_many(self.coordinates) == "<one>" else self.coordinates

    def is_marked_within(self, areas: list[shapely.Polygon]) -> bool:
        try:
            coordinates = TypeAdapter(_MARKS[self.type]).validate_python(self.mark)
            mark = shapely.geometry.shape({"type": self.type, "coordinates": coordinates})
        except ValueError:
            return False
        return any(area.covers(mark) for area in areas)


def read_polygons(path: Path, *, is_zone: bool) -> list[list[list[tuple[float, float]]]]:
    """Each polygon's rings, with every corner as (lat, lon). Markers and lines are passed over.

    In a zone's file they must lie within a polygon, since one outside may be a mast or a power line.
    """
    objects = list(Document.read(path).parse(_GeoJson).walk())
    polygons = [polygon for each in objects for polygon in each.polygons()]
    if not polygons:
        raise InputError(f"{path} holds no Polygon or MultiPolygon")
    if is_zone:
        outlines = [shapely.Polygon([corner[:2] for corner in rings[0]]) for rings in polygons]
        for each in objects:
            if each.type in _MARKS and not each.is_marked_within(outlines):
                raise InputError(
                    f"{path} has a {each.type} outside its polygons, which no drone would avoid. "
                    "Draw a polygon round it, or remove it"
                )
    return [[[(lat, lon) for lon, lat, *_ in ring] for ring in rings] for rings in polygons]
