"""One fire: its ground, its named regions, and how it grows and is doused."""

import math
import random

from crewplan.envs.rescue.layout import FireSite
from crewplan.geometry.grid import Cell, block

LEVELS = ("out", "Low", "Medium", "High")
LOW, MEDIUM = 1, 2
#: The count of updates at which a cell leaves each level.
RISES_AT = {LOW: 3, MEDIUM: 6}


def _radius(site: FireSite) -> float:
    inner, roundness = min(site.size) / 2, (0.85 - math.pi / 4) / (1 - math.pi / 4)
    return inner + (math.hypot(*site.size) - inner) * roundness**4


def _centre(site: FireSite) -> Cell:
    return site.at[0] + site.size[0] // 2, site.at[1] + site.size[1] // 2


def flammable_cells(site: FireSite) -> list[Cell]:
    """List the cells of a fire's ground, in row order."""
    (left, top), (width, height) = site.at, site.size
    centre, radius = _centre(site), _radius(site)
    box = ((x, y) for y in range(top, top + height) for x in range(left, left + width))
    return [cell for cell in box if math.dist(cell, centre) < radius]


def _sources(site: FireSite, seed: int) -> list[Cell]:
    """Place the sources evenly round a circle, in a shuffled order."""
    rng = random.Random(seed)
    first = math.tau * rng.random()
    offset = math.floor(min(2 * _radius(site) / 3, 0.75 * min(site.size) / 2))
    angles = ((first + math.tau * index / site.sources) % math.tau for index in range(site.sources))
    x, y = _centre(site)
    cells = [(x + int(offset * math.cos(angle)), y + int(offset * math.sin(angle))) for angle in angles]
    rng.shuffle(cells)
    return cells


class Fire:
    """A fire's cells and their levels. With `restarts`, a cell's clock restarts when its level changes."""

    def __init__(self, site: FireSite, seed: int, restarts: bool) -> None:
        self.name, self.supply, self.site, self._restarts = site.name, site.supply, site, restarts
        self._clocks = dict.fromkeys(flammable_cells(site), 0)
        self.cells = self._clocks.keys()
        sources = _sources(site, seed)
        self.cell, self.reach = sources[-1], math.ceil(_radius(site))
        #: The level of each burning cell.
        self.burning = dict.fromkeys(sorted(sources, key=lambda cell: cell[::-1]), LOW)
        self.regions = [Region(self, number, cell) for number, cell in enumerate(self._region_cells(), 1)]

    def update(self) -> bool:
        """Spread, then grow. Returns whether any level changed."""
        before = dict(self.burning)
        for cell, level in before.items():
            if level >= MEDIUM:
                for neighbour in block(cell):
                    if neighbour in self._clocks:
                        self.burning.setdefault(neighbour, LOW)
        for cell, level in self.burning.items():
            if self._clocks[cell] == RISES_AT.get(level):
                self.burning[cell] += 1
            self._clocks[cell] += 1
        return self.burning != before

    def douse(self, centre: Cell) -> None:
        """Lower each burning cell of the 3 x 3 block by a level."""
        for cell in block(centre):
            if level := self.burning.pop(cell, 0):
                if level > LOW:
                    self.burning[cell] = level - 1
                if self._restarts:
                    self._clocks[cell] = RISES_AT.get(level - 2, -1) + 1
                elif level > LOW:
                    self._clocks[cell] = 0

    def level_around(self, centre: Cell) -> int:
        return max([self.burning.get(cell, 0) for cell in block(centre)])

    def _region_cells(self) -> list[Cell]:
        """The sources, then enough cells more that every cell is in some region's block."""
        centres = list(self.burning)
        bare = self.cells - {cell for centre in centres for cell in block(centre)}
        for cell in self.cells:
            if cell in bare:
                choices = [each for each in block(cell) if each in self._clocks]
                centres.append(max(choices, key=lambda each: len(bare.intersection(block(each)))))
                bare.difference_update(block(centres[-1]))
        return centres


class Region:
    """A named cell of a fire, to navigate to. It burns while any cell of its 3 x 3 block does."""

    def __init__(self, fire: Fire, number: int, cell: Cell) -> None:
        self.name, self.fire, self.cell = f"{fire.name}_Region_{number}", fire, cell

    @property
    def level(self) -> int:
        return self.fire.level_around(self.cell)
