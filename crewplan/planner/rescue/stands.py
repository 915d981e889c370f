"""Where to stand to put a fire out with few units and few steps."""

import math
from dataclasses import dataclass

from crewplan.core.observations import Sighting
from crewplan.geometry.grid import Cell, block
from crewplan.planner.rescue.situation import Situation, cell_of

#: Where robots cannot walk to a cell by name, they go this many single moves from a region at most.
_MOST_MOVES = 2


@dataclass(frozen=True)
class Stand:
    """A cell from which `units` douses put out `flames` burning cells."""

    fire: str
    supply: str
    cell: Cell
    units: int
    flames: int
    #: The region to go by, where a cell cannot be named.
    region: Sighting | None = None

    @property
    def moves(self) -> int:
        return 0 if self.region is None else moves_between(cell_of(self.region), self.cell)


def moves_between(one: Cell, other: Cell) -> int:
    return abs(one[0] - other[0]) + abs(one[1] - other[1])


def burning_cells(fire: Sighting) -> dict[Cell, int]:
    return {(x, y): level for x, y, level in fire.details["burning"]}


def can_douse_from(cell: Cell, fire: Sighting) -> bool:
    reach = fire.details["reach"]
    return reach is None or math.dist(cell, cell_of(fire)) <= reach


def stands_for(fire: Sighting, situation: Situation) -> list[Stand]:
    """Cover a fire's flames with stands, from the top left. Skip a flame that no free cell reaches."""
    supply, left = fire.details["supply"], burning_cells(fire)
    regions = [each for each in situation.all("Region") if each.place == fire.name and each.details["level"]]
    blocked = situation.obstacles()
    blocked |= {each.cell for each in situation.members.values() if not each.supplies.get(supply)}

    def stand_at(cell: Cell) -> Stand:
        levels = [left[each] for each in block(cell) if each in left]
        nearest = min(regions, key=lambda region: moves_between(cell_of(region), cell))
        return Stand(fire.name, supply, cell, max(levels), len(levels), None if situation.speed else nearest)

    stands = []
    for flame in sorted(left):
        if flame not in left:
            continue
        cells = [c for c in block(flame) if situation.grid.is_open(c) and can_douse_from(c, fire)]
        if options := [stand_at(cell) for cell in [c for c in cells if c not in blocked] or cells]:
            stands.append(
                min(
                    options,
                    key=lambda s: (s.moves > _MOST_MOVES, -s.flames, s.moves, math.dist(s.cell, flame)),
                )
            )
            for cell in block(stands[-1].cell):
                left.pop(cell, None)
    return stands
