"""The stand-in's metadata and images, in the shape and bulk of AI2-THOR 5.0.0's."""

import math
from argparse import Namespace
from functools import lru_cache
from itertools import product

import msgpack
import numpy as np

from crewplan.core.things import supports
from crewplan.envs.household.pack import load_scene
from crewplan.envs.household.room import room_of
from crewplan.envs.household.sensing.vision import carrier
from crewplan.geometry.sight import points_on
from tests.support.thor.engine import Engine
from tests.support.thor.space import HEIGHT, point

FLAGS = {
    "pickupable": "pickup", "receptacle": "receptacle", "openable": "open", "toggleable": "toggle",
    "sliceable": "slice", "dirtyable": "dirty", "breakable": "break", "canFillWithLiquid": "fill",
    "cookable": "cook",
}  # fmt: skip
STATES = {
    "isOpen": ("open", "open"), "isToggled": ("toggle", "on"), "isSliced": ("slice", "sliced"),
    "isDirty": ("dirty", "dirty"), "isBroken": ("break", "broken"), "isCooked": ("cook", "cooked"),
    "isFilledWithLiquid": ("fill", "filled"),
}  # fmt: skip
CORNERS = np.array(list(product((-0.5, 0.5), repeat=3)))
_packer = msgpack.Packer()


def _pairs(mapping):
    return b"".join(_packer.pack(key) + _packer.pack(value) for key, value in mapping.items())


def _with_list(mapping, key, packed):
    """A map of which one value, a list, has been packed already."""
    head = _packer.pack_map_header(len(mapping) + 1) + _pairs(mapping) + _packer.pack(key)
    return head + _packer.pack_array_header(len(packed)) + b"".join(packed)


def _heading(thing, scene):
    """The pack keeps no headings, so a thing faces the nearest open floor."""
    offsets = (
        room_of(load_scene(scene)).floor.cells - thing.box.ground if "pickup" not in thing.abilities else None
    )
    if offsets is None:
        return thing.box.yaw % 360
    bearing = math.degrees(math.atan2(*offsets[np.hypot(*offsets.T).argmin()]))
    return (thing.box.yaw + 90 * round((bearing - thing.box.yaw) / 90)) % 360


@lru_cache(maxsize=2048)
def _entry(thing, parents, scene):
    """The packed start of an object's entry. Three fields that depend on the agent are still to come."""
    corners = points_on(thing.box, CORNERS)
    low, high = corners.min(axis=0), corners.max(axis=0)
    entry = {
        "name": f"{thing.kind}_0a1b2c3d",
        "objectId": thing.id,
        "objectType": thing.kind,
        "position": point(*thing.box.centre),
        "rotation": point(0.0, _heading(thing, scene), 0.0),
        **{flag: ability in thing.abilities for flag, ability in FLAGS.items()},
        **{flag: able in thing.abilities and state in thing.states for flag, (able, state) in STATES.items()},
        **dict.fromkeys(
            ("canBeUsedUp", "isUsedUp", "isHeatSource", "isColdSource", "moveable", "isMoving"), False
        ),
        **dict.fromkeys(("fillLiquid", "receptacleObjectIds", "assetId", "openness")),
        "isPickedUp": thing.held_by is not None,
        "temperature": "Hot" if "hot" in thing.states else "Cold" if "cold" in thing.states else "RoomTemp",
        "mass": thing.mass,
        "salientMaterials": sorted(thing.materials) or None,
        "parentReceptacles": list(parents) or None,
        "controlledObjects": [thing.controls] if thing.kind == "StoveKnob" else None,
        "axisAlignedBoundingBox": {
            "cornerPoints": list(product(*zip(low.tolist(), high.tolist(), strict=True))),
            "center": point(*thing.box.centre),
            "size": point(*(high - low).tolist()),
        },
        "objectOrientedBoundingBox": {"cornerPoints": corners.tolist()}
        if thing.box.yaw or thing.mass
        else None,
    }
    return _packer.pack_map_header(len(entry) + 3) + _pairs(entry)


def _colour(number):
    return [number % 250 + 1, number // 250, 7]


def full_reply(engine, sequence, acting):
    things = engine.space.things if engine.space else {}
    # Unity lists every receptacle that a thing overlaps, in no useful order.
    parents = [tuple(host.id for host in supports(thing, things))[::-1] for thing in things.values()]
    entries = [_entry(*each, engine.scene_name) for each in zip(things.values(), parents, strict=True)]
    carriers = [carrier(thing, things) for thing in things.values()]
    endings = {
        seen: _pairs({"visible": seen, "isInteractable": seen}) + _packer.pack("distance")
        for seen in (False, True)
    }
    agents = []
    for number, agent in enumerate(engine.agents):
        x, z, rotation, horizon = agent.view
        visible = engine.space.sight(agent.view)[1] if things else ()
        objects = [
            entry
            + endings[thing.id in visible or held == str(number)]
            + _packer.pack(math.dist(thing.box.centre, (x, HEIGHT, z)))
            for entry, thing, held in zip(entries, things.values(), carriers, strict=True)
        ]
        pose = {"position": point(x, HEIGHT, z), "rotation": point(0, rotation, 0), "cameraHorizon": horizon}
        own = agent.result | {
            "agentId": number,
            "agent": pose | {"isStanding": agent.standing},
            "sceneName": f"{engine.scene_name}_physics",
            "isSceneAtRest": True,
            "screenWidth": engine.size,
            "screenHeight": engine.size,
            "thirdPartyCameras": engine.cameras,
            "colors": [{"name": key, "color": _colour(index)} for index, key in enumerate(things)],
            "inventoryObjects": [
                {"objectId": thing.id, "objectType": thing.kind}
                for thing in things.values()
                if thing.held_by == str(number)
            ],
        }
        agents.append(_with_list(own, "objects", objects))
    head = {"sequenceId": sequence, "activeAgentId": acting, "thirdPartyCameras": engine.cameras}
    return _with_list(head, "agents", agents)


def entries_of(room):
    engine = Engine(Namespace(size=300, most_agents=1, table=None))
    engine.do_reset(room)
    return msgpack.unpackb(full_reply(engine, 0, 0))["agents"][0]["objects"]


def pictures(engine):
    """Camera, instance and overhead images. A camera's one grey tells the agent and its rotation."""
    area = engine.size**2
    cameras = [
        bytes([40 * number + int(agent.view[2]) // 10]) * 3 * area
        for number, agent in enumerate(engine.agents)
    ]
    instances = []
    for agent in engine.agents if engine.segmented else ():
        numbers = {key: number for number, key in enumerate(engine.space.things)}
        drawn = [key for key in engine.space.sight(agent.view)[0] if "Basin" not in key]
        stripes = b"".join(bytes([*_colour(numbers[key]), 255]) * (area // len(numbers)) for key in drawn)
        instances.append(stripes + b"\0\0\0\xff" * (area - len(stripes) // 4))
    return cameras, instances, [b"\xff" * 3 * area for _ in engine.cameras]
