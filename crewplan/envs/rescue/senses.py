"""The world's objects as the record keeps them (`Thing`) and as robots report them (`Sighting`)."""

from collections import Counter
from typing import Any

from crewplan.core.observations import FlatDetails, Sighting
from crewplan.core.things import Box, Thing
from crewplan.envs.rescue.fire import LEVELS, Fire, Region
from crewplan.envs.rescue.rules import SUPPLIES
from crewplan.envs.rescue.world import Deposit, Object, Person, Rescuer, RescueState, Reservoir
from crewplan.geometry.grid import Cell


def as_thing(world: RescueState, each: Object) -> Thing:
    place = holder = None
    details: dict[str, Any]
    if isinstance(each, Fire):
        burning = [[*cell, level] for cell, level in each.burning.items()]
        reach = each.reach if world.rules.douse == "anchor" else None
        details = {"supply": each.supply, "burning": burning, "reach": reach}
    elif isinstance(each, Reservoir):
        details = {"supply": each.supply, "stock": each.stock}
    elif isinstance(each, Deposit):
        details = {"supplies": dict(+each.supplies)}
    else:
        details = {"carriers": [robot.name for robot in each.carriers], "reach": world.reach_of(each)}
        place = world.deposit.name if each.delivered else None
        holder = each.carriers[0].name if each.carriers else None
    return Thing(
        each.name, type(each).__name__, _box(each.cell), place=place, held_by=holder, details=details
    )


def ground_of(fire: Fire) -> Thing:
    """The cells that can burn, for the record alone."""
    return Thing(
        f"{fire.name} ground", "Ground", _box(fire.cell), details={"cells": [*map(list, fire.cells)]}
    )


def load_of(robot: Rescuer) -> Thing:
    """The supplies that a robot holds, for the record alone."""
    return Thing(f"{robot.name} load", "Load", _box(robot.cell), details={"supplies": dict(+robot.supplies)})


def in_words(supplies: Counter[str]) -> list[str]:
    return [f"{supplies[supply]} {supply}" for supply in SUPPLIES if supplies[supply]]


class RescueSenses:
    """What the team knows. Robots share all that they find, and what is found stays in view."""

    def __init__(self) -> None:
        self._sightings: dict[str, Sighting] = {}
        self.seen: tuple[Sighting, ...] = ()

    def refresh(self, each: Object, thing: Thing) -> None:
        self._sightings[each.name] = Sighting(
            each.name, each.name, thing.kind, thing.box, frozenset(), frozenset(_words(each)),
            thing.place, thing.held_by, details=thing.details,
        )  # fmt: skip
        for region in each.regions if isinstance(each, Fire) else ():
            self._refresh_region(region)
        self.seen = tuple(self._sightings.values())

    def _refresh_region(self, region: Region) -> None:
        """Update a region's sighting. A region that has never burnt is not listed."""
        level, known = region.level, self._sightings.get(region.name)
        if (LEVELS[level] not in known.states) if known else level:
            self._sightings[region.name] = Sighting(
                region.name, region.name, "Region", _box(region.cell), frozenset(),
                frozenset({LEVELS[level]}), region.fire.name, details=FlatDetails(level=level),
            )  # fmt: skip


def _words(each: Object) -> list[str]:
    if isinstance(each, Fire):
        return [LEVELS[max(each.burning.values(), default=0)], f"needs-{each.supply}"]
    if isinstance(each, Reservoir):
        return [each.supply if each.stock is None else f"{each.stock}-{each.supply}"]
    if isinstance(each, Person):
        return ["safe" if each.delivered else f"{len(each.carriers)}-of-2-carriers"]
    return [words.replace(" ", "-") for words in in_words(each.supplies)]


def _box(cell: Cell) -> Box:
    return Box((float(cell[0]), 0.5, float(cell[1])), (1.0, 1.0, 1.0))
