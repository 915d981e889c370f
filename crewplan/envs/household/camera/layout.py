"""Which way each thing faces, and what is built into it. A scene gives boxes alone, so this is inferred."""

from dataclasses import dataclass, replace

import numpy as np
import shapely

from crewplan.core.things import CONTAINERS, Box, Scene, Thing
from crewplan.envs.household.camera.shapes import turned
from crewplan.envs.household.scenes.ithor.boxes import footprint
from crewplan.geometry.sight import Floats

SEATS = frozenset({"ArmChair", "Bed", "Sofa"})
_SEAT_HEIGHT = 0.45
_BASINS = frozenset({"BathtubBasin", "SinkBasin"})
_BUILT_IN = frozenset({"Cabinet", "Drawer", "Fridge", "Microwave", "Safe", "Shelf"})
_CARVED = frozenset({"Bathtub", "CounterTop", "Dresser", "Sink", "StoveBurner", "TVStand"})
#: Kinds whose front is one of their narrow sides, and kinds whose front may be any side.
_DEEP = frozenset({"Bed", "DogBed", "Toilet"})
_ANY_SIDE = CONTAINERS | {"ArmChair", "Chair", "CoffeeMachine", "Faucet", "ShowerHead"}
_LOOKS_AT = {
    "Chair": {"Desk", "DiningTable"},
    "ArmChair": {"CoffeeTable"},
    "Sofa": {"CoffeeTable", "Television"},
    "Faucet": _BASINS,
}
#: A card or a pen is drawn at least this thick, so that it shows.
_THINNEST = 0.015
#: Boxes reach a little into what they rest on, which would show through the bottom of a pan.
_LIFT = 0.015
#: A cabinet's box is often its door alone.
_CABINET_DEPTH = 0.3
#: How far a hollow runs on past a front, to come out through whatever it is built into.
_THROUGH = 0.3


@dataclass(frozen=True)
class Hollow:
    ground: shapely.Polygon
    bottom: float
    top: float


@dataclass(frozen=True)
class Frame:
    """Where a model stands. `size` and `hollows` are in its own axes, with the front towards +z."""

    base: tuple[float, float, float]
    heading: float
    size: tuple[float, float, float]
    #: The height above the floor of the surface that things lie on.
    seat: float = _SEAT_HEIGHT
    hollows: tuple[Hollow, ...] = ()

    def to_world(self, points: Floats) -> Floats:
        return turned(points, self.heading) + self.base


class Layout:
    def __init__(self, scene: Scene) -> None:
        self._things = scene.things
        self._room: shapely.geometry.base.BaseGeometry = shapely.Polygon(scene.outline)
        for wall in scene.walls:
            self._room -= footprint(wall)
        self._floor = shapely.Polygon(scene.floor[0], scene.floor[1:])
        fixtures = [thing for thing in scene.things if "pickup" not in thing.abilities]
        self._frames = {
            thing.id: [
                self._fit(thing, box) for box in ((thing.box,) if thing.kind in _DEEP else thing.shape)
            ]
            for thing in fixtures
        }
        built_in = [thing for thing in fixtures if thing.kind in _BUILT_IN | _BASINS]
        for host in fixtures:
            if host.kind in _CARVED | {"Cabinet", "Drawer"}:
                inners = [inner for inner in built_in if host.kind in _CARVED or inner.kind in _BASINS]
                self._frames[host.id] = [
                    replace(frame, hollows=tuple(self._hollow(inner, frame) for inner in inners))
                    for frame in self._frames[host.id]
                ]

    def frames(self, thing: Thing) -> list[Frame]:
        """One for each part of the thing."""
        if thing.id in self._frames:
            return self._frames[thing.id]
        x, y, z = thing.box.centre
        lifted = replace(thing.box, centre=(x, y + _LIFT, z))
        return [max(_sides(lifted), key=lambda frame: frame.size[0])]

    def _fit(self, thing: Thing, box: Box) -> Frame:
        sides = _sides(box)
        if thing.kind not in _ANY_SIDE or min(box.size[::2]) < 0.1:
            sides = sorted(sides, key=lambda side: side.size[0], reverse=thing.kind not in _DEEP)[:2]
        frame = min(sides, key=lambda side: self._unlikeliness(thing, side))
        if thing.kind == "Cabinet" and (lack := _CABINET_DEPTH - frame.size[2]) > 0:
            x, y, z = frame.to_world(np.array((0, 0, -lack / 2))).tolist()
            return replace(frame, base=(x, y, z), size=(*frame.size[:2], _CABINET_DEPTH))
        lying = [other.box.bottom for other in self._things if other.place == thing.id]
        if thing.kind == "Desk":  # Its box takes in any shelves above the top.
            return replace(frame, seat=min((y for y in lying if y > _SEAT_HEIGHT), default=box.top))
        if thing.kind in SEATS:
            return replace(frame, seat=max(min(lying, default=_SEAT_HEIGHT), 0.35))
        return frame

    def _unlikeliness(self, thing: Thing, side: Frame) -> float:
        """In metres, roughly: how poor a front this side makes."""
        depth = side.size[2] / 2
        back, front, near, far = map(
            shapely.Point,
            side.to_world(np.array([(0, 0, z) for z in (-depth, depth, depth + 0.25, depth + 0.6)]))[:, ::2],
        )
        sights = [footprint(t.box) for t in self._things if t.kind in _LOOKS_AT.get(thing.kind, ())]
        if sights:
            sight = min(sights, key=shapely.Point(thing.box.ground).distance)
            aim = sight.centroid if thing.kind != "Chair" else sight.buffer(-0.2) | sight.centroid
            if aim.distance(front) < 3:
                return float(aim.distance(front) - aim.distance(back)) / depth - 10
        to_floor = self._floor.distance(near) + self._floor.distance(far)
        to_wall = self._room.boundary.distance(back) if self._room.contains(back) else 0.0
        walled_in = self._room.distance(far) * 5
        if thing.kind in SEATS | _DEEP:
            return float(to_wall + walled_in + 0.2 * to_floor)
        return float(to_floor + walled_in + 0.3 * min(to_wall, 1.0) - 0.3 * side.size[0])

    def _hollow(self, inner: Thing, host: Frame) -> Hollow:
        frame = self._frames[inner.id][0]
        (width, height, depth), is_basin = frame.size, inner.kind in _BASINS
        front = depth / 2 + (0 if is_basin else _THROUGH)
        corners = [
            (side * width / 2, 0, z)
            for side, z in ((-1, -depth / 2), (1, -depth / 2), (1, front), (-1, front))
        ]
        local = turned(frame.to_world(np.array(corners)) - host.base, -host.heading)
        bottom = frame.base[1] - host.base[1]
        # A basin is open to the air. Anything else stops under its host's top.
        top = bottom + height + 0.5 if is_basin else min(bottom + height, host.size[1] - 0.045)
        return Hollow(shapely.Polygon(local[:, ::2].round(4)), round(bottom, 3), round(top, 3))


def _sides(box: Box) -> list[Frame]:
    width, height, depth = (max(side, _THINNEST) for side in box.size)
    sizes = (width, height, depth), (depth, height, width)
    base = (box.centre[0], box.bottom, box.centre[2])
    return [Frame(base, box.yaw + 90 * turn, sizes[turn % 2]) for turn in range(4)]
