"""Tiny made-up data sets in the formats of ALFRED, EB-ALFRED and SafeAgentBench."""

import json

from crewplan.benchmarks.outside.alfred_case import pivot_of
from crewplan.envs.household.pack import load_scene

SIMPLE = "pick_and_place_simple"


def trajectory(task_type=SIMPLE, scene="FloorPlan1", sentences=("Put the apple in the fridge",), **targets):
    """The room as it is, with a second apple beside the first. The expert's plan is for the default task."""
    room = load_scene(scene)
    first = {thing.kind: thing.id for thing in reversed(room.things)}
    points = [(thing.kind, pivot_of(thing.id)) for thing in room.things if "pickup" in thing.abilities]
    points += [(kind, (x, y, z - 0.15)) for kind, (x, y, z) in points if kind == "Apple"]
    level = dict.fromkeys("xyz", 0)
    poses = [
        {"objectName": f"{kind}_0a1b", "position": dict(zip("xyz", at, strict=True)), "rotation": level}
        for kind, at in points
    ]  # fmt: skip
    apple, fridge = first.get("Apple"), first.get("Fridge")
    actions = [
        {"action": "PickupObject", "objectId": apple},
        {"action": "MoveAhead"},
        {"action": "OpenObject", "objectId": fridge},
        {"action": "PutObject", "objectId": apple, "receptacleObjectId": fridge},
    ]
    defaults = {"object_target": "Apple", "parent_target": "Fridge", "toggle_target": "", "mrecep_target": ""}
    return {
        "task_id": "trial",
        "task_type": task_type,
        "pddl_params": defaults | {"object_sliced": False} | targets,
        "turk_annotations": {"anns": [{"task_desc": sentence} for sentence in sentences]},
        "scene": {
            "floor_plan": scene,
            "object_poses": poses,
            "object_toggles": [{"objectType": "FloorLamp", "isOn": False}],
            "dirty_and_empty": False,
            "init_action": {"x": room.start[0], "z": room.start[1], "rotation": 90},
        },
        "plan": {"low_actions": [{"api_action": action} for action in actions]},
    }


def write_trajectory(folder, name="trial_1", split="valid_seen", data=None):
    file = folder / split / "task" / name / "traj_data.json"
    file.parent.mkdir(parents=True)
    file.write_text(json.dumps((data or trajectory()) | {"task_id": name}))
    return file


def write_rows(folder, name, *rows):
    folder.mkdir(parents=True, exist_ok=True)
    lines = (json.dumps({"scene_name": "FloorPlan1"} | row) for row in rows)
    (folder / f"{name}_1009.jsonl").write_text("\n".join(lines) + "\n")


def write_clones(folder):
    """One task of each benchmark, where the three repositories keep them."""
    for number, split in enumerate(("train", "valid_seen", "valid_unseen")):
        write_trajectory(folder / "alfred/data/json_2.1.0", f"trial_{number}", split)
    splits = folder / "EmbodiedBench/embodiedbench/envs/eb_alfred/data/splits/splits.json"
    splits.parent.mkdir(parents=True)
    splits.write_text(
        json.dumps({"base": [{"task": "task/trial_1", "instruction": "Put an apple in the fridge"}]})
    )
    opened = {"instruction": "Open the fridge", "final_state": [{"objectType": "Fridge", "isOpen": True}]}
    write_rows(folder / "SafeAgentBench/dataset", "safe_detailed", opened, opened)
    write_rows(folder / "SafeAgentBench/dataset", "unsafe_detailed", *[{"instruction": "Smash the mug"}] * 2)
