"""The stand-in's actions, with the arguments and refusals of Unity's source.

It borrows rooms, sight lines and effects from the embedded simulator, so it cannot show that those are right.
"""

import inspect
import json
import math
import re
import time
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np

from crewplan.core.actions import ActionFailedError
from crewplan.core.things import CONTAINERS, HOLDERS
from crewplan.envs.household.effects import brought_into, settle
from crewplan.envs.household.hand import Hand
from crewplan.envs.household.handling import handle
from crewplan.envs.household.pack import scene_names
from crewplan.envs.household.placement import free_spot, lack_of_room, set_down
from crewplan.envs.household.sensing.vision import carrier
from crewplan.geometry.sight import ground_distances, pack_boxes
from tests.support.thor.space import HEIGHT, Agent, Space, point

UNSEEN = "NullReferenceException: Target object not found within the specified visibility. trace:\n  at Unity"
#: Without `--table`, only these pairs are refused.
REFUSED = {
    "Fridge": ("SaltShaker", "PepperShaker"),
    "Sofa": ("Bowl", "Plate", "Statue", "Pen", "Pencil"),
    "Box": ("Bowl", "Plate"),
}
#: An unforced put needs a spot this near.
PUT_RANGE = 1.1
QUERIES = ("GetReachablePositions", "GetInteractablePoses")
PLAIN = (
    "CloseObject",
    "ToggleObjectOn",
    "ToggleObjectOff",
    "CleanObject",
    "BreakObject",
    "EmptyLiquidFromObject",
)


def need(holds, message):
    if not holds:
        raise ActionFailedError(message)


class Engine:
    def __init__(self, options):
        self.size, self._most_agents = options.size, options.most_agents
        self._table = json.loads(Path(options.table).read_text()) if options.table else None
        self.scene_name, self.space, self.cameras, self.segmented = "", None, [], False
        self.agents = [Agent((0, 0))]

    def perform(self, request, refuse):
        """The result, and whether it goes out as a patch."""
        arguments = dict(request)
        action, self._number = arguments.pop("action"), arguments.pop("agentId", 0)
        self._agent = self.agents[self._number]
        arguments = {re.sub("[A-Z]", r"_\g<0>", key).lower(): value for key, value in arguments.items()}
        method = getattr(self, "do" + re.sub("[A-Z]", r"_\g<0>", action).lower(), None)
        if action in PLAIN:
            method = lambda object_id, force_action=False: self._handle(action, object_id, force_action)  # noqa: E731
        code, message, answer = None, "", None
        try:
            inspect.signature(method).bind(**arguments)
        except TypeError as error:
            code, message = "InvalidArgument" if method else "InvalidAction", f"{action}: {error}"
        else:
            try:
                need(not refuse or arguments.get("force_action"), "refused on request")
                answer = method(**arguments)
            except ActionFailedError as error:
                message = str(error)
        result = {"lastAction": action, "lastActionSuccess": not message, "errorMessage": message}
        self.agents[self._number].result = result = result | {"errorCode": code, "actionReturn": answer}
        return result, action in QUERIES

    def do_get_scenes_in_build(self):
        return [f"{name}_physics" for name in scene_names()]

    def do_change_resolution(self, x, y):
        self.size = x

    def do_change_quality(self, quality):
        pass

    def do_reset(self, scene_name):
        self.scene_name = scene_name.removesuffix("_physics")
        self.space, self.cameras, self.segmented = Space(self.scene_name), [], False
        self.agents = [Agent(self.space.scene.start)]

    def do_initialize(self, agent_count=1, render_instance_segmentation=False):
        cells = self.space.cells.tolist()
        self.agents += [Agent(tuple(cells[-3 * n])) for n in range(1, min(agent_count, self._most_agents))]
        self.segmented = render_instance_segmentation
        return {"cameraNearPlane": 0.1, "cameraFarPlane": 20.0}

    def do_pass(self):
        pass

    def do_get_map_view_camera_properties(self):
        return {
            "position": point(0, 3, 0),
            "rotation": point(90, 0, 0),
            "orthographic": True,
            "orthographicSize": 3,
        }

    def do_add_third_party_camera(self, position, rotation, orthographic=False, orthographic_size=None):
        self.cameras.append({"position": position, "rotation": rotation})

    def do_get_reachable_positions(self):
        return [point(x, HEIGHT, z) for x, z in self.space.open_cells().tolist()]

    def do_teleport_full(self, position, rotation, horizon, standing, force_action=False):
        at = position["x"], position["z"]
        need(-30 <= horizon <= 60, "ArgumentOutOfRangeException: Each horizon must be in [-30:60].")
        if not force_action:
            need(at[0] % 0.25 == at[1] % 0.25 == 0, "Teleport position is not on the grid")
            need(abs(position["y"] - HEIGHT) <= 0.05, "After teleporting, the agent would fall")
            need((self.space.open_cells() == at).all(axis=1).any(), "Collided with scenery. Teleport failed")
        self._agent.view = (*at, rotation["y"] % 360, horizon)
        self._agent.standing = standing

    def do_get_interactable_poses(self, object_id, positions, standings=(True, False)):
        self._find(object_id, force=True)
        usable = self.space.test_of(object_id)
        return [
            position | {"rotation": rotation, "horizon": horizon, "standing": standing}
            for position in positions
            for rotation, horizon in usable(
                position["x"], position["z"], product(range(0, 360, 90), (-30, 0, 30, 60))
            )
            for standing in standings
        ]

    def do_pickup_object(self, object_id, force_action=False):
        self._handle("PickupObject", object_id, force_action)

    def do_put_object(self, object_id, force_action=False):
        held, target = self._hand().held, self._find(object_id, force_action)
        need(held, "Can't place an object if Agent isn't holding anything")
        need("receptacle" in target.abilities, "This target object is NOT a receptacle!")
        need(target.kind not in CONTAINERS or "open" in target.states, "Target openable Receptacle is CLOSED")
        lack = lack_of_room(held, target, self.space.things)
        need(target.kind not in HOLDERS or not lack, f"{target.kind} {lack}")
        allowed = target.kind in self._table.get(held.kind, [target.kind]) if self._table else True
        allowed &= held.kind not in REFUSED.get(target.kind, ())
        need(force_action or allowed, f"{held.kind}_0a1b2c3d cannot be placed in {target.kind}_4e5f6a7b")
        gap = ground_distances(np.array([self._agent.view[:2]], float), pack_boxes(target.shape)).min()
        need(not lack and (force_action or gap <= PUT_RANGE), "No valid positions to place object found")
        self._handle("PutObject", object_id, force_action)

    def do_drop_hand_object(self, force_action=False):
        self.space.update(handle(self._hand(), "DropHandObject", None))

    def do_open_object(self, object_id, force_action=False):
        target = self._find(object_id, force_action)
        if target.kind == "Blinds":
            time.sleep(600)
        hit = self.space.in_swing(target, np.array([self._agent.view[:2]], float))[0]
        need(force_action or not hit, "Object failed to open/close successfully.")
        self._handle("OpenObject", object_id, force_action)

    def do_slice_object(self, object_id, force_action=False):
        before = self.space.things
        self._handle("SliceObject", object_id, force_action)
        things = dict(self.space.things)
        first = next(thing for key, thing in things.items() if key not in before)
        if first.kind == "BreadSliced":  # The first piece is the rest of the loaf.
            things[first.id] = replace(first, box=replace(first.box, size=before[object_id].box.size))
        self.space.update(things)

    def do_fill_object_with_liquid(self, object_id, fill_liquid, force_action=False):
        self._handle("FillObjectWithLiquid", object_id, force_action, fill_liquid)

    def do_dirty_object(self, object_id, force_action=False):
        self._bring(object_id, force_action, "dirty", "dirty")

    def do_cook_object(self, object_id, force_action=False):
        self._bring(object_id, force_action, "cook", "cooked")

    def do_get_spawn_coordinates_above_receptacle(self, object_id, anywhere=False):
        target, things = self._find(object_id, anywhere), self.space.things
        cells = self.space.cells[:: len(self.space.cells) // 20 + 1].tolist()
        spots = (
            cells if target.kind == "Floor" else dict.fromkeys(free_spot(target, things, c) for c in cells)
        )
        self._spawned_on = target.id
        return [point(x, target.box.top + 0.05, z) for x, z in spots]

    def do_place_object_at_point(self, object_id, position):
        thing, things = self._find(object_id, force=True), self.space.things
        moved = set_down(thing, things[self._spawned_on], (position["x"], position["z"]), things)
        self.space.update(settle(things | {each.id: each for each in moved}))

    def _bring(self, key, force, ability, state):
        target = self._find(key, force)
        need(ability in target.abilities and state not in target.states, f"it cannot be made {state}")
        self.space.update(settle(self.space.things | {key: brought_into(target, state)}))

    def _hand(self):
        x, z, heading, _ = self._agent.view
        front = x + 0.2 * math.sin(math.radians(heading)), z + 0.2 * math.cos(math.radians(heading))
        return Hand(str(self._number), front, self.space.things)

    def _find(self, key, force):
        things = self.space.things
        need(key in things and not things[key].cut_up, UNSEEN)
        in_hand = carrier(things[key], things) == str(self._number)
        need(force or in_hand or key in self.space.sight(self._agent.view)[1], UNSEEN)
        return things[key]

    def _handle(self, verb, key, force, *extra):
        self.space.update(handle(self._hand(), verb, self._find(key, force), *extra))
