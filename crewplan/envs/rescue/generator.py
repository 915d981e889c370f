"""The scenes of `sar-hard`. The map and the work grow with the team."""

import math
import random
from itertools import count

from crewplan.core.errors import InputError
from crewplan.envs.rescue.checks import first_fault
from crewplan.envs.rescue.layout import MOST_ROBOTS, FireSite, PersonSite, RescueLayout, ReservoirSite, Site
from crewplan.envs.rescue.library import GENERATED
from crewplan.envs.rescue.rules import SUPPLIES, Rules, Supply
from crewplan.envs.rescue.solvability import winning_steps
from crewplan.geometry.grid import Cell, Rectangle

#: Every scene is won within this many steps by a script that knows where everything is.
STEP_LIMIT = 120

_FIRES = ("Alder", "Birch", "Cedar", "Dune", "Elm", "Fern", "Gorse", "Heath")
_PEOPLE = ("Amir", "Bea", "Chen", "Dara", "Eli", "Femi", "Gita", "Hans", "Ines", "Joel", "Kofi", "Lena")
_BASE = 7
_CELLS_A_WALL = 170
_UNITS_A_FIRE = 5


def generate(robots: int, seed: int, name: str = GENERATED) -> RescueLayout:
    """Generate a winnable scene. Each name and seed gives a different one."""
    if not 2 <= robots <= MOST_ROBOTS:
        raise InputError(f"{name} takes 2 to {MOST_ROBOTS} robots, not {robots}. A person needs two carriers")
    drafts = (
        _Draft(robots, random.Random(f"{name} {robots} {seed} {attempt}")).layout(name) for attempt in count()
    )
    return next(
        layout
        for layout in drafts
        if not first_fault(layout) and winning_steps(layout, robots, seed, STEP_LIMIT)
    )


class _Draft:
    def __init__(self, robots: int, rng: random.Random) -> None:
        self._robots, self._rng, self._rules = robots, rng, Rules.model_validate("hard")
        self._side = round(math.sqrt(800 + 220 * robots))
        self._used: list[Rectangle] = []

    def layout(self, name: str) -> RescueLayout:
        rng, robots = self._rng, self._robots
        left, top, _, _ = self._place(_BASE, _BASE)
        yard = [(left + x, top + y) for x in range(_BASE) for y in range(2, _BASE)]
        fires = [self._fire(name) for name in _FIRES[: 2 + robots // 3]]
        depots = [(left + 1, top), *(self._place(3, 1)[:2] for _ in range(robots // 5))]
        reservoirs = [
            ReservoirSite(
                name=f"Reservoir{supply}{number}",
                at=(x + 2 * index, y),
                supply=supply,
                stock=math.ceil(self._stock(supply, fires) / len(depots)),
            )
            for number, (x, y) in enumerate(depots, 1)
            for index, supply in enumerate(SUPPLIES)
        ]
        people = [PersonSite(name=f"LostPerson{name}", at=self._spot()) for name in _PEOPLE[: 1 + robots]]
        return RescueLayout(
            name=name,
            size=(self._side, self._side),
            rules=self._rules,
            deposit=Site(name="DepositFacility", at=(left + _BASE - 1, top)),
            reservoirs=reservoirs,
            fires=fires,
            people=people,
            starts=rng.sample(yard, robots),
            walls=[self._wall() for _ in range(self._side**2 // _CELLS_A_WALL)],
        )

    def _stock(self, supply: Supply, fires: list[FireSite]) -> int:
        """Enough stock for a scoop for each robot, and for fires that are caught young."""
        return self._rules.scoop * self._robots + _UNITS_A_FIRE * sum(fire.supply == supply for fire in fires)

    def _fire(self, name: str) -> FireSite:
        side = self._rng.randint(7, 10)
        at = self._place(side, side)[:2]
        return FireSite(name=f"{name}Fire", at=at, size=(side, side), supply=self._rng.choice(SUPPLIES))

    def _spot(self) -> Cell:
        return self._place(1, 1)[:2]

    def _wall(self) -> Rectangle:
        length = self._rng.randint(7, 18)
        for shorter in range(length, 1, -1):
            if wall := self._try_to_place(*self._rng.choice(((shorter, 1), (1, shorter)))):
                return wall
        return self._place(1, 1)

    def _place(self, width: int, height: int) -> Rectangle:
        """Choose a spot. On a crowded map it may overlap something, which the scene's checks then catch."""
        tries = (self._try_to_place(width, height) for _ in range(50))
        return next(filter(None, tries), (0, 0, width, height))

    def _try_to_place(self, width: int, height: int) -> Rectangle | None:
        """Look for a spot with a lane of two cells between it and everything else."""
        for _ in range(10):
            x, y = self._rng.randint(0, self._side - width), self._rng.randint(0, self._side - height)
            if not any(
                x - across - 2 < left < x + width + 2 and y - down - 2 < top < y + height + 2
                for left, top, across, down in self._used
            ):
                self._used.append((x, y, width, height))
                return self._used[-1]
        return None
