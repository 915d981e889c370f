"""Filling one room of a generated house."""

import math
import tomllib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from random import Random
from typing import Any

from crewplan.core.things import CONTAINERS, Box, Point, RoomKind, State, Thing
from crewplan.envs.household.kinds import KINDS
from crewplan.envs.household.placement import lack_of_room, set_down
from crewplan.envs.household.scenes.houses.assets import Asset, load_assets
from crewplan.envs.household.scenes.houses.floor_plans import Patch

#: ProcTHOR has no cabinet that stands alone.
_CABINET = Asset("Cabinet", (0.9, 0.9, 0.5), frozenset({"receptacle", "open"}))
#: The widths and the most depth, in metres, of the models that suit these rooms.
_LIMITS = {"CounterTop": (1.5, 2.5, 0.7), "Bed": (0.9, 1.9, 2.3), "ShelvingUnit": (0.8, 1.6, 0.6)}
_USUAL_LIMITS = 0.0, 2.3, 1.1
_AWAY_FROM_WALLS = frozenset({"CoffeeTable", "DiningTable"})
_OFF_WALL, _AISLE, _TRIES = 0.1, 1.0, 40
_SWITCH_HEIGHT = 1.3
#: The chance of each of "on", "dirty" and "open", where a thing can be so.
_UNTIDY = 0.6
_ALWAYS_OFF = frozenset({"Faucet", "Microwave", "Toaster"})


class NoRoomError(Exception):
    """The room's shape and doors leave no place for something."""


class Furnisher:
    def __init__(self, number: int, room: Patch, doors: Sequence[Patch], rng: Random) -> None:
        self._number, self._inside, self._rng = number, room.grown(-_OFF_WALL, -_OFF_WALL), rng
        self._things: dict[str, Thing] = {}
        self._taken: list[Patch] = []
        self._aisles = [door.grown(*(0.1 if side else _AISLE for side in door.sides)) for door in doors]
        self._lying: defaultdict[str, list[Box]] = defaultdict(list)

    def furnish(self, kind: RoomKind, clutter: int) -> list[Thing]:
        """The room's things, with `clutter` of each small one. Raises `NoRoomError`."""
        contents = _contents()[kind]
        for piece in (*contents["furniture"].split(), "LightSwitch"):
            self._stand(self._rng.choice(_models()[piece]))
        for fixture, host in contents["fixtures"].items():
            self._lay(fixture, [host])
        for row in contents["things"]:
            for small in row["kinds"].split() * clutter:
                self._lay(small, row["places"].split())
        return list(self._things.values())

    def _make(self, asset: Asset, centre: Sequence[float], yaw: float) -> Thing:
        states: list[State] = ["dirty"]
        states += [] if asset.kind in CONTAINERS else ["open"]
        states += [] if asset.kind in _ALWAYS_OFF else ["on"]
        drawn = [state for state in states if self._rng.random() < _UNTIDY]
        return asset.thing(f"{asset.kind}|{self._number}|{len(self._things)}", centre, yaw, drawn)

    def _stand(self, asset: Asset) -> None:
        for (x, z), yaw, body, aisle in self._sites(asset):
            blocked = any(map(body.overlaps, self._taken + self._aisles)) or any(
                map(aisle.overlaps, self._taken)
            )
            if not blocked and aisle.shared(self._inside.grown(1e-6, 1e-6)) == aisle:
                height = _SWITCH_HEIGHT if asset.kind == "LightSwitch" else asset.size[1] / 2
                thing = self._make(asset, (x, height, z), yaw)
                self._things[thing.id] = thing
                self._taken.append(body)
                self._aisles.append(aisle)
                return
        raise NoRoomError

    def _sites(self, asset: Asset) -> Iterator[tuple[Point, float, Patch, Patch]]:
        """Places to try: the centre and heading, the floor that it covers, and the floor to keep free."""
        for turn in range(0 if asset.kind in _AWAY_FROM_WALLS else _TRIES, 2 * _TRIES):
            yaw = self._rng.choice((0, 90, 180, 270))
            half_x, half_z = (side / 2 for side in asset.size[:: 2 if yaw % 180 == 0 else -2])
            span = self._inside.grown(-half_x, -half_z)
            x, z = self._rng.uniform(span.left, span.right), self._rng.uniform(span.near, span.far)
            if turn >= _TRIES:  # with its back to a wall
                x, z = {0: (x, span.near), 90: (span.left, z), 180: (x, span.far), 270: (span.right, z)}[yaw]
            body = Patch(x, z, x, z).grown(half_x, half_z)
            ahead = _AISLE * round(math.sin(math.radians(yaw))), _AISLE * round(math.cos(math.radians(yaw)))
            shifted = [edge + by for edge, by in zip(body, ahead * 2, strict=True)]
            before = Patch(*map(min, body[:2], shifted[:2]), *map(max, body[2:], shifted[2:]))
            yield (x, z), yaw, body, before if turn >= _TRIES else body.grown(_AISLE, _AISLE)

    def _lay(self, kind: str, places: Sequence[str]) -> None:
        thing = self._make(self._rng.choice(_models()[kind]), (0, 0, 0), 0)
        hosts = [host for host in self._things.values() if host.kind in places]
        hosts = [host for host in hosts if not lack_of_room(thing, host, self._things)]
        if not hosts:
            raise NoRoomError
        host = self._rng.choice(hosts)
        thing = replace(thing, box=replace(thing.box, yaw=host.box.yaw))
        [thing] = set_down(thing, host, self._spot(thing, host), {})
        if "pickup" not in thing.abilities:
            x, _, z = thing.box.centre
            on_top = replace(thing.box, centre=(x, round(host.box.top + thing.box.size[1] / 2, 3), z))
            thing = replace(thing, place=None, box=on_top)
        self._things[thing.id] = thing
        self._lying[host.id].append(thing.box)

    def _spot(self, thing: Thing, host: Thing) -> Point:
        """The clearest of a few random points. A fixture stands at the back."""
        spare = [
            max(outer - inner, 0) / 2 for outer, inner in zip(host.box.size, thing.box.size, strict=True)
        ]
        half_x, half_z = spare[:: 2 if host.box.yaw % 180 == 0 else -2]
        (x, z), draw = host.box.ground, self._rng.uniform
        there = [(box.ground, max(box.size[::2]) / 2) for box in self._lying[host.id]]
        spots = [(x + draw(-half_x, half_x), z + draw(-half_z, half_z)) for _ in range(6)]
        if "pickup" not in thing.abilities:
            back = {0: z - half_z, 90: x - half_x, 180: z + half_z, 270: x + half_x}[int(host.box.yaw)]
            spots = [(back, z) if host.box.yaw % 180 else (x, back) for x, z in spots]
        return max(spots, key=lambda spot: min((math.dist(spot, at) - half for at, half in there), default=0))


@cache
def _contents() -> Mapping[str, Any]:
    return tomllib.loads(Path(__file__).with_name("contents.toml").read_text(encoding="utf-8"))


@cache
def _models() -> Mapping[str, list[Asset]]:
    """For each type, the models of a fitting size that can do all that the type can."""
    models = defaultdict(list, Cabinet=[_CABINET])
    for asset in load_assets().values():
        narrowest, widest, deepest = _LIMITS.get(asset.kind, _USUAL_LIMITS)
        fits = narrowest <= asset.size[0] <= widest and asset.size[2] <= deepest
        if fits and KINDS.get(asset.kind, frozenset()) - {"break"} <= asset.abilities:
            models[asset.kind].append(asset)
    return models
