"""The mission file, as it is written. See docs/missions.md."""

from datetime import datetime
from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, model_validator

from crewplan.core.files import AnyCase, FileModel, NoneOrMore, OneOrMore, Version
from crewplan.core.missions import HORIZON_S, Mitigation


def _plain(name: str) -> str:
    if not (name[0].isalnum() and all(each.isalnum() or each in "_-. " for each in name)):
        raise ValueError(
            "an id starts with a letter or digit, and holds only those, spaces, '_', '-' and '.'"
        )
    return name


def _rising(span: tuple[float, float]) -> tuple[float, float]:
    if span[0] >= span[1]:
        raise ValueError(f"write [from, to] with the lesser first (found {span[0]:g} and {span[1]:g})")
    return span


def _zoned(start: datetime) -> datetime:
    if start.tzinfo is None or not 1970 < start.year < 9000:
        raise ValueError("give the date, the time and its zone, as in 2027-05-01T09:00:00Z")
    return start


Name = Annotated[str, Field(min_length=1, max_length=40), AfterValidator(_plain)]
Sensors = Annotated[list[Annotated[str, Field(min_length=1, max_length=40), AnyCase]], NoneOrMore]
Span = Annotated[tuple[float, float], AfterValidator(_rising)]
Height = Annotated[float, Field(ge=5, le=1000)]
Hold = Annotated[float, Field(ge=0, le=3600)]
Response = Annotated[Mitigation, AnyCase]


class Place(FileModel):
    lat: float
    lon: Annotated[float, Field(ge=-180, le=180)]

    @model_validator(mode="after")
    def _on_the_globe(self) -> Self:
        if abs(self.lat) > 90:
            raise ValueError(f"a latitude cannot be {self.lat:g}. Are lat and lon swapped?")
        return self


class Origin(Place):
    amsl_m: Annotated[float, Field(ge=-500, le=9000)] = 0
    geoid_m: Annotated[float, Field(ge=-120, le=120)] | None = None


class Circle(Place):
    radius_m: Annotated[float, Field(ge=1, le=20_000)]


class Shape(FileModel):
    circle: Circle | None = None
    polygon: Annotated[list[Place], Field(min_length=3, max_length=2000)] | None = None
    geojson: str | None = None

    @model_validator(mode="after")
    def _one_shape(self) -> Self:
        _only_one(self, "circle", "polygon", "geojson")
        return self


class ZoneEntry(Shape):
    id: Name
    alt_m: Span | None = None
    active_s: Span | None = None


class Survey(Shape):
    alt_m: Height
    spacing_m: Annotated[float, Field(ge=2, le=1000)]


class Inspect(FileModel):
    points: Annotated[list[Place], Field(min_length=1, max_length=2000), OneOrMore]
    alt_m: Height
    hold_s: Hold = 5


class Deliver(FileModel):
    to: Place
    alt_m: Height
    mass_kg: Annotated[float, Field(gt=0, le=1000)]
    hold_s: Hold = 5


class TaskEntry(FileModel):
    id: Name
    survey: Survey | None = None
    inspect: Inspect | None = None
    deliver: Deliver | None = None
    needs: Sensors = []
    after: Annotated[list[str], NoneOrMore] = []
    deadline_s: Annotated[float, Field(gt=0)] | None = None
    priority: Annotated[int, Field(ge=0, le=5)] = 0

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        _only_one(self, "survey", "inspect", "deliver")
        return self


class Mitigations(FileModel):
    abort: Response = "return"
    low_battery: Response = "return"
    link_lost: Response = "return"
    gps_lost: Response = "land"


class DroneEntry(FileModel):
    id: Name
    home: Place
    speed_mps: Annotated[float, Field(ge=1, le=25)]
    climb_mps: Annotated[float, Field(ge=0.5, le=10)] = 2
    endurance_s: Annotated[float, Field(gt=0, le=HORIZON_S)]
    reserve: Annotated[float, Field(ge=0, lt=1)] = 0.2
    payload_kg: Annotated[float, Field(ge=0, le=1000)] = 0
    sensors: Sensors = []
    mitigations: Mitigations = Field(default_factory=Mitigations)


class SeparationEntry(FileModel):
    horizontal_m: Annotated[float, Field(ge=5, le=1000)] = 20
    vertical_m: Annotated[float, Field(ge=5, le=200)] = 10
    time_s: Annotated[float, Field(ge=0, le=600)] = 15


Zones = Annotated[list[ZoneEntry], NoneOrMore, Field(max_length=100)]


class AirspaceEntry(FileModel):
    ceiling_m: Height = 120
    transit_m: Height | None = None
    no_fly: Zones = []
    reserved: Zones = []


class MissionFile(FileModel):
    version: Version = 1
    origin: Origin | None = None
    start: Annotated[datetime, AfterValidator(_zoned)] | None = None
    separation: SeparationEntry = Field(default_factory=SeparationEntry)
    fleet: Annotated[list[DroneEntry], Field(min_length=1, max_length=50)]
    airspace: AirspaceEntry = Field(default_factory=AirspaceEntry)
    operation: Annotated[list[TaskEntry], Field(min_length=1, max_length=500)]


def _only_one(entry: Any, *keys: str) -> None:
    if sum(getattr(entry, key) is not None for key in keys) != 1:
        raise ValueError(f"give exactly one of {', '.join(keys[:-1])} and {keys[-1]}")
