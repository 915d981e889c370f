"""What each thing rests on, and which basin each tap runs into."""

import math
from collections.abc import Collection, Sequence

import shapely

from crewplan.core.things import CONTAINERS, Thing
from crewplan.envs.household.scenes.ithor.boxes import footprint

_BASINS = ("SinkBasin", "BathtubBasin")
_BASINS_OF = {"Faucet": _BASINS, "ShowerHead": ("BathtubBasin",)}
_TAP_REACH = 0.4
_HOLDERS = frozenset({"HandTowelHolder", "ToiletPaperHanger", "TowelHolder"})
_TABLES = frozenset({"CoffeeTable", "CounterTop", "Desk", "DiningTable", "Dresser", "SideTable", "TVStand"})
#: Kinds that stand under a table top, and so are reported to hold what is on it.
_UNDER_TABLES = frozenset({"ArmChair", "Chair", "Shelf", "Stool"})
_SLACK = 0.06


def place_of(thing: Thing, things: Sequence[Thing], reported: Collection[str]) -> str | None:
    """The thing's one support, given the parents that AI2-THOR `reported`: none, one or several.

    What stands on scenery that is not an object, such as a mantelpiece, counts as on the floor.
    """
    if thing.kind in _BASINS:
        return _nearest(thing, things, ("Sink", "Bathtub"), _SLACK)
    if "pickup" not in thing.abilities or thing.cut_up:
        return None
    hosts = [host for host in things if _may_hold(host, thing)]
    parents = [host for host in hosts if host.id in reported and host.kind != "Floor"]
    # A report is trusted, but one of a sink or a unit gives way to the basin or shelf inside it.
    inner = {*_BASINS, "Shelf"} if parents else {host.kind for host in hosts} - CONTAINERS - _HOLDERS
    options = parents + [
        host for host in hosts if host.kind in inner and "pickup" not in host.abilities and _fits(thing, host)
    ]
    if any(host.kind in _TABLES and abs(host.box.top - thing.box.bottom) < _SLACK for host in options):
        options = [host for host in options if host.kind not in _UNDER_TABLES]
    if thing.box.bottom < 0.01 and not any(host.kind in CONTAINERS or _fits(thing, host) for host in parents):
        options = []
    floor = next(host for host in hosts if host.kind == "Floor")
    return min(options, key=lambda host: _outwardness(host, thing), default=floor).id


def controlled_by(thing: Thing, things: Sequence[Thing]) -> str | None:
    """A tap's basin, if one is under it. Other switches name what they control themselves."""
    if thing.kind in _BASINS_OF:
        return _nearest(thing, things, _BASINS_OF[thing.kind], _TAP_REACH)
    return thing.controls


def _may_hold(host: Thing, thing: Thing) -> bool:
    # One portable thing holds another only from below, which rules out cycles.
    below = "pickup" not in host.abilities or host.box.bottom < thing.box.bottom
    return "receptacle" in host.abilities and below


def _fits(thing: Thing, host: Thing) -> bool:
    if host.kind in _HOLDERS:
        return True
    level = host.box.bottom - 0.02 <= thing.box.bottom <= host.box.top + _SLACK
    return level and _gap(thing, host) == 0


def _outwardness(host: Thing, thing: Thing) -> tuple[float, ...]:
    """Lowest for the innermost support that fits."""
    width, _, depth = host.box.size
    return (
        not _fits(thing, host),
        host.kind not in CONTAINERS and "pickup" not in host.abilities,
        round(width * depth, 1),
        -round(host.box.bottom, 2),
        math.dist(host.box.ground, thing.box.ground),
    )


def _gap(thing: Thing, host: Thing) -> float:
    return footprint(host.box).distance(shapely.Point(thing.box.ground))


def _nearest(thing: Thing, things: Sequence[Thing], kinds: Collection[str], limit: float) -> str | None:
    near = [other for other in things if other.kind in kinds and _gap(thing, other) <= limit]
    near.sort(key=lambda other: (_gap(thing, other), math.dist(other.box.ground, thing.box.ground)))
    return near[0].id if near else None
