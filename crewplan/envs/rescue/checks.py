"""Check that a scene makes sense and can be won."""

from collections.abc import Iterator

from crewplan.core.builds import ROBOT_NAMES
from crewplan.core.errors import InputError
from crewplan.core.files import Location
from crewplan.core.text import counted
from crewplan.envs.rescue.fire import flammable_cells
from crewplan.envs.rescue.layout import RescueLayout, Site
from crewplan.envs.rescue.rules import SUPPLIES
from crewplan.geometry.grid import UNREACHABLE, Cell, block

Fault = tuple[Location, str]


def first_fault(layout: RescueLayout) -> Fault | None:
    """Return the scene's first fault. Each check may assume that the earlier ones passed."""
    checks = (_names, _places, _routes, _supplies)
    return next((fault for check in checks for fault in check(layout)), None)


def check_team(layout: RescueLayout, robots: int) -> None:
    name = layout.name or "the scene"
    if not 1 <= robots <= len(layout.starts):
        raise InputError(f"{name} has starts for up to {counted(len(layout.starts), 'robot')}, not {robots}")
    if layout.people and robots < 2:
        raise InputError(f"{name} cannot be won by one robot, as a person needs two carriers. Use 2 or more")


def _sites(layout: RescueLayout) -> Iterator[tuple[Location, Site]]:
    yield ("deposit",), layout.deposit
    for key in ("reservoirs", "people", "fires"):
        yield from (((key, index), site) for index, site in enumerate(getattr(layout, key)))


def _points(layout: RescueLayout) -> Iterator[tuple[Location, str, Cell]]:
    """Everything in the scene that fills exactly one cell."""
    yield from (((*at, "at"), site.name, site.at) for at, site in _sites(layout) if at[0] != "fires")
    yield from ((("starts", n), f"{ROBOT_NAMES[n]}'s start", cell) for n, cell in enumerate(layout.starts))


def _names(layout: RescueLayout) -> Iterator[Fault]:
    if not layout.fires and not layout.people:
        yield (), "there is nothing to do. Add fires or people"
    used = {name.casefold(): "a robot" for name in ROBOT_NAMES[: len(layout.starts)]}
    used |= {supply.casefold(): "a supply" for supply in SUPPLIES}
    for at, site in _sites(layout):
        if site.name.casefold() in used:
            yield (
                (*at, "name"),
                f"{site.name} is also the name of {used[site.name.casefold()]}. Choose another",
            )
        if "_Region_" in site.name:
            yield (*at, "name"), "names with _Region_ are kept for the parts of fires. Choose another"
        used[site.name.casefold()] = "something else"


def _places(layout: RescueLayout) -> Iterator[Fault]:
    (width, height), grid = layout.size, layout.grid()
    off_map = f"is off the map, whose cells run from [0, 0] to [{width - 1}, {height - 1}]"
    for index, (x, y, across, down) in enumerate(layout.walls):
        if x + across > width or y + down > height:
            yield ("walls", index), f"part of this wall (x, y, width, height) {off_map}"
    filled: dict[Cell, str] = {}
    for at, name, cell in _points(layout):
        if cell[0] >= width or cell[1] >= height:
            yield at, f"{name} {off_map}"
        if cell in filled or not grid.is_open(cell):
            yield at, f"{name} is on the same cell as {filled.get(cell, 'a wall')}. Move it"
        filled[cell] = name
    for index, fire in enumerate(layout.fires):
        if fire.at[0] + fire.size[0] > width or fire.at[1] + fire.size[1] > height:
            yield ("fires", index, "at"), f"part of {fire.name} {off_map}"
        if not all(map(grid.is_open, flammable_cells(fire))):
            yield ("fires", index, "at"), f"a wall runs through {fire.name}. Move one of them"


def _routes(layout: RescueLayout) -> Iterator[Fault]:
    if not layout.rules.speed:
        return
    grid = layout.grid()
    fixtures = [layout.deposit.at, *(reservoir.at for reservoir in layout.reservoirs)]
    reachable = grid.distances(layout.starts[:1], fixtures) < UNREACHABLE
    targets = [(at, name, block(cell) if cell in fixtures else [cell]) for at, name, cell in _points(layout)]
    targets += [(("fires", n, "at"), fire.name, flammable_cells(fire)) for n, fire in enumerate(layout.fires)]
    for at, name, cells in targets:
        if not any(grid.is_open(cell) and reachable[cell] for cell in cells):
            yield at, f"the scene cannot be won: no way leads to {name} from the first start. Leave a gap"


def _supplies(layout: RescueLayout) -> Iterator[Fault]:
    stocks: dict[str, float] = dict.fromkeys(SUPPLIES, 0)
    for reservoir in layout.reservoirs:
        stocks[reservoir.supply] += float("inf") if reservoir.stock is None else reservoir.stock
    for index, fire in enumerate(layout.fires):
        stocks[fire.supply] -= 1
        if stocks[fire.supply] < 0:
            problem = f"the scene cannot be won: there is no {fire.supply} for {fire.name}"
            yield ("fires", index, "supply"), f"{problem}. Add a reservoir of it, or more stock"
