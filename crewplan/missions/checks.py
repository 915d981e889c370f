"""Check that the parts of a mission agree, and name the field where they do not."""

import math
from collections.abc import Sequence
from graphlib import CycleError, TopologicalSorter

import shapely
from shapely.geometry.base import BaseGeometry

from crewplan.core.errors import UnknownNameError
from crewplan.core.files import first_repeat
from crewplan.core.missions import Mission, Task, Zone
from crewplan.core.validation import at_field
from crewplan.geometry.flights import shape_of
from crewplan.missions.mission_file import DroneEntry, TaskEntry, ZoneEntry
from crewplan.planner.airspace.legs import MOST_LEGS, grown, legs_of

_MOST_CORNERS = 1000

Where = tuple[str | int, ...]


class FieldError(ValueError):
    """A fault in one field. Only `message` quotes the file, since the error's text may go to a model."""

    def __init__(self, where: Where, fault: str, quoting: str | None = None) -> None:
        super().__init__(at_field(where, fault))
        self.where, self.message = where, quoting or fault


def check_ids(entries: Sequence[DroneEntry | TaskEntry | ZoneEntry], where: Where) -> None:
    """Refuse ids that repeat in any letter case, since some become file names."""
    if (index := first_repeat(entry.id for entry in entries)) is not None:
        message = f"the id {entries[index].id!r} is used twice. Rename one"
        raise FieldError((*where, index, "id"), "this id is used twice", message)


def check_outside(zones: Sequence[Zone], target: BaseGeometry, height: float, where: Where) -> None:
    for zone in zones:
        if zone.permanent and zone.reaches(height) and shape_of(zone.area).covers(target):
            message = f"it is inside the zone {zone.id!r}, which never opens. Move one of them"
            raise FieldError(where, "it is inside a zone that never opens", message)


def in_order(tasks: list[Task]) -> tuple[Task, ...]:
    numbers = {task.id: index for index, task in enumerate(tasks)}
    for index, task in enumerate(tasks):
        if unknown := [name for name in task.after if name not in numbers]:
            message = str(UnknownNameError("task", unknown[0], numbers))
            raise FieldError(("operation", index, "after"), "it names an unknown task", message)
    try:
        return tuple(
            tasks[numbers[name]] for name in TopologicalSorter({t.id: t.after for t in tasks}).static_order()
        )
    except CycleError as error:
        cycle = error.args[1][::-1]
        message = f"the order has a cycle: {' after '.join(cycle)}. Remove one link"
        raise FieldError(
            ("operation", numbers[cycle[0]], "after"), "the order has a cycle", message
        ) from None


def check_homes(mission: Mission) -> None:
    apart = mission.separation
    closed = [(z, grown(z, mission)) for z in mission.zones if z.permanent and z.reaches(0, apart.vertical_m)]
    for index, drone in enumerate(mission.fleet):
        near = [
            f"the home of {o.id}"
            for o in mission.fleet[:index]
            if math.dist(o.home, drone.home) <= apart.horizontal_m
        ]
        near += [f"the zone {zone.id!r}" for zone, rim in closed if rim.intersects(shapely.Point(drone.home))]
        if near:
            message = (
                f"too near {near[0]} for the separation of {apart.horizontal_m:g} m. Move it farther away"
            )
            raise FieldError(("fleet", index, "home"), "too near another home or a zone", message)


def check_size(mission: Mission, tasks: list[Task]) -> None:
    if shapely.get_num_coordinates([grown(zone, mission) for zone in mission.zones]).sum() > _MOST_CORNERS:
        raise FieldError(
            ("airspace",), f"the zones have more than {_MOST_CORNERS:,} corners. Leave out far ones"
        )
    total = 0
    for index, task in enumerate(tasks):
        vast = task.area and shape_of(task.area).convex_hull.area / task.spacing_m > 1000 * MOST_LEGS
        count = MOST_LEGS + 1 if vast else len(legs_of(task, mission))
        if not count:
            raise FieldError(
                ("operation", index, "survey"), "it is too small to sweep, or all too near a zone"
            )
        if (total := total + count) > MOST_LEGS:
            message = f"the mission is past the limit of {MOST_LEGS:,} legs. Split it, or widen spacing_m"
            raise FieldError(("operation", index), message)
