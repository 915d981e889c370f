import json
import subprocess
import sys

from crewplan.envs.household.pack import load_scene
from crewplan.geometry.floor import Floor


def scenes(*arguments):
    command = [sys.executable, "-m", "crewplan", "scenes", *arguments]
    return subprocess.run(command, capture_output=True, text=True)


def test_all_rooms_are_listed():
    listed = json.loads(scenes("--json").stdout)
    assert len(listed) == 120
    assert [line.split()[0] for line in scenes().stdout.splitlines()[1:]] == [room["name"] for room in listed]


def test_json_gives_objects_and_reachable_cells():
    shown, scene = json.loads(scenes("floorplan1", "--json").stdout), load_scene("FloorPlan1")
    assert [(each["id"], each["type"]) for each in shown["objects"]] == [(t.id, t.kind) for t in scene.things]
    assert shown["reachable"] == Floor(scene.floor).cells.tolist()


def test_a_room_shows_where_things_are():
    assert ["Egg", "1", "Fridge", "cold"] in [
        line.split() for line in scenes("FloorPlan1").stdout.splitlines()
    ]


def test_an_unknown_room_is_bad_input():
    result = scenes("FloorPlan31", "--json")
    assert (result.returncode, result.stdout) == (2, "")
    assert "unknown scene 'FloorPlan31'. Nearest: FloorPlan3" in result.stderr
