import json
from dataclasses import replace

import pytest

from crewplan.envs.household.pack import load_scene
from crewplan.envs.household.scenes.files import write_export
from crewplan.envs.household.scenes.library import find_scene
from crewplan.geometry.floor import Floor


def test_all_rooms_are_listed(command):
    listed = json.loads(command("scenes", "--json").out)
    assert len(listed) == 120
    lines = command("scenes").out.splitlines()
    assert [line.split()[0] for line in lines[1:]] == [room["name"] for room in listed]


def test_json_gives_objects_and_reachable_cells(command):
    shown, scene = json.loads(command("scenes", "floorplan1", "--json").out), load_scene("FloorPlan1")
    assert [(each["id"], each["type"]) for each in shown["objects"]] == [(t.id, t.kind) for t in scene.things]
    assert shown["reachable"] == Floor(scene.floor).cells.tolist()


def test_a_room_shows_where_things_are(command):
    assert ["Egg", "1", "Fridge", "cold"] in map(str.split, command("scenes", "FloorPlan1").out.splitlines())


def test_a_files_own_names_stay_text(command, tmp_path):
    room = load_scene("FloorPlan1")
    odd = replace(room.things[0], kind="\x1b[31m[b]:fire:")
    write_export(replace(room, things=(odd, *room.things[1:])), tmp_path / "odd.json")
    shown = command("scenes", "odd.json").out
    assert "[31m[b]:fire:" in shown and "\x1b" not in shown


def test_an_unknown_room_is_bad_input(command):
    ran = command("scenes", "FloorPlan31", "--json")
    assert (ran.code, ran.out) == (2, "")
    assert "unknown scene 'FloorPlan31'. Nearest: FloorPlan3" in ran.err


@pytest.mark.parametrize("name", ["FloorPlan1", "House2-0"])
def test_the_json_can_be_given_back_as_a_scene(command, tmp_path, name):
    (tmp_path / "room.json").write_text(command("scenes", name, "--json").out)
    assert find_scene(tmp_path / "room.json") == find_scene(name)
