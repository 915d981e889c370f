"""Reading a ProcTHOR house, in the JSON of its schema 1.0.0."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Literal

import shapely
from pydantic import Field

from crewplan.core.errors import InputError, UnknownNameError
from crewplan.core.files import check_data
from crewplan.core.things import Area, Box, RoomKind, Scene, State, Thing
from crewplan.envs.household.scenes.files import MOST_THINGS, ThorPart, Vector
from crewplan.envs.household.scenes.houses.assets import load_assets
from crewplan.envs.household.scenes.houses.building import FLOOR_ID, build_house
from crewplan.envs.household.scenes.ithor.boxes import box_over, rectangle_in_frame

#: In metres.
WIDEST = 60
_COUNTER_DEPTH = 0.61
_ROOMS: dict[str, RoomKind] = {
    "Kitchen": "kitchen", "LivingRoom": "living room", "Bedroom": "bedroom", "Bathroom": "bathroom",
}  # fmt: skip


class _Room(ThorPart):
    room_type: Literal["Kitchen", "LivingRoom", "Bedroom", "Bathroom"]
    floor_polygon: list[Vector] = Field(min_length=3, max_length=200)


class _Wall(ThorPart):
    id: str
    polygon: list[Vector] = Field(min_length=4, max_length=4)
    #: Where two rooms run into each other.
    empty: bool = False

    @property
    def foot(self) -> shapely.LineString:
        return shapely.LineString([(p.x, p.z) for p in sorted(self.polygon, key=lambda p: p.y)[:2]])


class _Door(ThorPart):
    wall0: str
    #: Two corners, with x measured along `wall0` from its first corner.
    hole_polygon: list[Vector] = Field(min_length=2, max_length=2)


class _Object(ThorPart):
    id: str = Field(min_length=1, max_length=200)
    asset_id: str
    #: The centre of its box.
    position: Vector
    rotation: Vector
    children: list["_Object"] = []
    openness: float | None = None
    is_on: bool = False
    is_dirty: bool = False


class _Agent(ThorPart):
    position: Vector


class _Metadata(ThorPart):
    agent: _Agent | None = None


class _House(ThorPart):
    rooms: list[_Room] = Field(min_length=1, max_length=50)
    walls: list[_Wall] = Field(max_length=2000)
    doors: list[_Door] = Field([], max_length=200)
    objects: list[_Object]
    metadata: _Metadata = Field(default_factory=_Metadata)


def read_house(name: str, data: object) -> Scene:
    house = check_data(_House, data)
    rooms = _rooms(house)
    walls = [wall.foot for wall in house.walls if not wall.empty]
    things = _things(house.objects, rooms, shapely.MultiLineString(walls))
    agent = house.metadata.agent
    start = (agent.position.x, agent.position.z) if agent else rooms[0].outline[0]
    return build_house(name, rooms, walls, list(_doors(house)), things, start)


def _rooms(house: _House) -> list[Area]:
    rooms = [Area(_ROOMS[r.room_type], tuple((p.x, p.z) for p in r.floor_polygon)) for r in house.rooms]
    shapes = [shapely.Polygon(room.outline) for room in rooms]
    for index, shape in enumerate(shapes):
        if not shape.is_valid or shape.area < 0.1:
            raise InputError(f"rooms[{index}].floorPolygon: its edges cross, or it encloses nothing")
    left, near, right, far = shapely.total_bounds(shapes)
    if max(right - left, far - near) > WIDEST:
        raise InputError(f"the house is wider than the limit of {WIDEST} m. Are its lengths in metres?")
    return rooms


def _doors(house: _House) -> Iterator[shapely.LineString]:
    walls = {wall.id: wall for wall in house.walls}
    for index, door in enumerate(house.doors):
        if door.wall0 not in walls:
            raise InputError(f"doors[{index}].wall0: {UnknownNameError('wall', door.wall0, walls)}")
        yield shapely.LineString([walls[door.wall0].foot.interpolate(max(p.x, 0)) for p in door.hole_polygon])


def _things(objects: Sequence[_Object], rooms: Sequence[Area], walls: shapely.MultiLineString) -> list[Thing]:
    assets, things = load_assets(), dict[str, Thing]()
    ground = shapely.union_all([shapely.Polygon(room.outline) for room in rooms]).buffer(0.5)
    pending = [(entry, FLOOR_ID) for entry in objects]
    for entry, host in pending:
        if len(pending) > MOST_THINGS:
            raise InputError(f"the house has more than the limit of {MOST_THINGS:,} objects")
        if entry.asset_id not in assets:
            raise InputError(f"object {entry.id!r}: {UnknownNameError('asset', entry.asset_id, assets)}")
        if entry.id in things or entry.id == FLOOR_ID:
            raise InputError(f"two objects have the id {entry.id!r}")
        at = entry.position
        if not shapely.contains_xy(ground, at.x, at.z):
            raise InputError(f"object {entry.id!r} is outside every room")
        flags: dict[State, object] = {"open": entry.openness, "on": entry.is_on, "dirty": entry.is_dirty}
        states = [state for state, flag in flags.items() if flag]
        thing = assets[entry.asset_id].thing(entry.id, (at.x, at.y, at.z), entry.rotation.y, states)
        things[entry.id] = replace(
            thing,
            place=host if "pickup" in thing.abilities else None,
            parts=_counter_parts(entry.asset_id, thing.box, walls),
        )
        pending += [
            (child, entry.id if "receptacle" in thing.abilities else host) for child in entry.children
        ]
    return list(things.values())


def _counter_parts(asset_id: str, box: Box, walls: shapely.MultiLineString) -> tuple[Box, ...]:
    """A C-shaped counter opens to its front. An L-shaped one runs along the walls of its corner."""
    if not asset_id.startswith(("Countertop_C_", "Countertop_L_")):
        return ()
    x, z, deep = box.size[0] / 2, box.size[2] / 2, _COUNTER_DEPTH
    strips = (-x, -z, x, deep - z), (-x, z - deep, x, z), (-x, -z, deep - x, z), (x - deep, -z, x, z)
    back, front, left, right = (rectangle_in_frame(strip, box.ground, box.yaw) for strip in strips)
    arms = [back, left, right]
    if asset_id.startswith("Countertop_L_"):
        beside = walls.buffer(deep)
        arms = [max(pair, key=lambda arm: (arm & beside).area) for pair in ((back, front), (left, right))]
    return tuple(box_over(arm, box.bottom, box.top) for arm in arms)
