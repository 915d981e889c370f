"""Work out what a thing rests on from its pose alone."""

import math
from collections.abc import Sequence
from dataclasses import replace

from crewplan.core.things import BASINS, CONTAINERS, HOLDERS, PERSON, Thing
from crewplan.envs.household.placement import with_least_depth
from crewplan.envs.household.scenes.ithor.places import place_of
from crewplan.geometry.relations import to_box

#: How far a thing's underside may be from a container's top, to count as standing on it.
_ON_TOP = 0.06
_BESIDE_HOLDER = 0.15
_LEVEL = 0.02
#: More than `with_least_depth` ever adds.
_MOST_DEPTH = 0.6


def rested_at_pose(thing: Thing, others: Sequence[Thing]) -> Thing:
    """Return the thing with its support. Only a container that is round it, or just under it, counts."""
    if "pickup" not in thing.abilities:
        return thing
    others = [other for other in others if "receptacle" in other.abilities and _is_close(thing, other)]
    if vessels := [other for other in others if _lies_in(thing, other)]:
        return replace(thing, place=max(vessels, key=lambda vessel: vessel.box.bottom).id)
    over = [other for other in others if other.kind in CONTAINERS]
    over = [other for other in over if to_box(thing.box.ground, with_least_depth(other)) == 0]
    around = [other for other in over if other.box.bottom <= thing.box.centre[1] <= other.box.top]
    around = [other for other in around if "pickup" not in other.abilities]
    if around:
        innermost = min(around, key=lambda each: (to_box(thing.box.ground, each.box), each.box.size[1]))
        open_place = _support(thing, others, [])
        # A cabinet's depth is a guess, so a surface just under the thing goes first.
        on_surface = open_place.kind != "Floor" and abs(open_place.box.top - thing.box.bottom) < _ON_TOP
        # A basin hangs down into the cabinet under it.
        in_basin = open_place.kind in BASINS and thing.box.centre[1] >= open_place.box.bottom
        # What lies level with a container's top is on the furniture, and level with its foot is beside it.
        level = min(innermost.box.top - thing.box.bottom, thing.box.bottom - innermost.box.bottom) < _LEVEL
        beside = level and (on_surface or thing.box.bottom < _LEVEL)
        if not (in_basin or beside) and (not on_surface or to_box(thing.box.ground, innermost.box) == 0):
            return replace(thing, place=innermost.id)
    holders = [
        other.id
        for other in others
        if thing.kind in HOLDERS.get(other.kind, ()) and to_box(thing.box.ground, other.box) <= _BESIDE_HOLDER
        if other.box.bottom - thing.box.size[1] <= thing.box.centre[1] <= other.box.top + thing.box.size[1]
        if other.kind.endswith(("Holder", "Hanger"))
    ]
    # A toaster's box does not make it hold the fork that lies against it.
    takers = [other for other in others if thing.kind in HOLDERS.get(other.kind, (thing.kind,))]
    place = _support(thing, takers, holders)
    under = [each for each in over if abs(each.box.top - thing.box.bottom) < _ON_TOP]
    if under and (place.kind == "Floor" or place.box.top < under[0].box.top - _ON_TOP):
        return replace(thing, place=under[0].id, on_top=True)
    return replace(thing, place=place.id)


def _is_close(thing: Thing, other: Thing) -> bool:
    """A quick test that passes whatever could hold the thing."""
    if other.kind == PERSON:
        return False
    span = math.hypot(*other.box.size[::2]) / 2 + (
        _MOST_DEPTH if other.kind in CONTAINERS else _BESIDE_HOLDER
    )
    return other.kind == "Floor" or math.dist(thing.box.ground, other.box.ground) <= span


def _support(thing: Thing, others: Sequence[Thing], holders: Sequence[str]) -> Thing:
    key = place_of(thing, others, holders)
    return next(each for each in others if each.id == key)


def _lies_in(thing: Thing, vessel: Thing) -> bool:
    """Whether it is in or on a portable receptacle: well within its outline, and off what that stands on."""
    if "pickup" not in vessel.abilities:
        return False
    central = math.dist(thing.box.ground, vessel.box.ground) <= min(vessel.box.size[::2]) / 2
    lowest = thing.box.centre[1] - min(thing.box.size) / 2  # It may lie on any side.
    smaller = "receptacle" not in thing.abilities or thing.box.bottom > vessel.box.bottom + 0.005
    return (
        central and smaller and vessel.box.bottom < lowest <= vessel.box.top + thing.box.size[1] / 2 + _ON_TOP
    )
