"""The format of a rescue scene."""

from typing import Annotated

from pydantic import BeforeValidator, Field

from crewplan.core.files import FileModel, NoneOrMore, Version
from crewplan.envs.rescue.rules import Rules, Supply
from crewplan.geometry.grid import Grid

MOST_ROBOTS = 20
MOST_CELLS_A_SIDE = 200


def _check_name(name: object) -> object:
    if isinstance(name, str) and not (name.strip().isidentifier() and len(name) <= 40):
        raise ValueError("actions use this name, so it must be one word of up to 40 letters, digits or _")
    return name


_Name = Annotated[str, BeforeValidator(_check_name)]
_Supply = Annotated[
    Supply, BeforeValidator(lambda word: word.strip().title() if isinstance(word, str) else word)
]
_Index = Annotated[int, Field(ge=0, lt=MOST_CELLS_A_SIDE)]
_Length = Annotated[int, Field(ge=1, le=MOST_CELLS_A_SIDE)]
_Cell = tuple[_Index, _Index]


class Site(FileModel):
    name: _Name
    at: _Cell


class ReservoirSite(Site):
    supply: _Supply
    #: None: endless.
    stock: Annotated[int, Field(ge=0, le=1_000_000)] | None = None


class FireSite(Site):
    """Flammable ground: a rounded patch in the box whose top left cell is `at`."""

    size: tuple[Annotated[int, Field(ge=1, le=30)], Annotated[int, Field(ge=1, le=30)]]
    supply: _Supply
    #: How many cells burn at the start. The seed places them.
    sources: Annotated[int, Field(ge=1, le=20)] = 1


class PersonSite(Site):
    #: Without the rule `sight`, they are seen from this share of their distance to the farthest corner.
    visibility: Annotated[float, Field(gt=0, le=1)] = 0.3


class RescueLayout(FileModel):
    version: Version = 1
    name: Annotated[str, Field(min_length=1, max_length=100)] | None = None
    size: tuple[_Length, _Length]
    rules: Rules = Field(default_factory=Rules)
    #: Rectangles: x, y, width and height.
    walls: Annotated[list[tuple[_Index, _Index, _Length, _Length]], Field(max_length=2000), NoneOrMore] = []
    deposit: Site
    reservoirs: Annotated[list[ReservoirSite], Field(max_length=50), NoneOrMore] = []
    fires: Annotated[list[FireSite], Field(max_length=50), NoneOrMore] = []
    people: Annotated[list[PersonSite], Field(max_length=50), NoneOrMore] = []
    #: A team of n takes the first n.
    starts: Annotated[list[_Cell], Field(min_length=1, max_length=MOST_ROBOTS)]

    def grid(self) -> Grid:
        return Grid(*self.size, self.walls)
