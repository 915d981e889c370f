import gzip
import json
import math
from collections import Counter

import pytest

import crewplan
from crewplan.envs.household.pack import load_scene
from crewplan.envs.household.scenes.files import write_export
from crewplan.envs.household.scenes.ithor.walkable import floor_around
from crewplan.envs.household.scenes.library import find_scene
from crewplan.geometry.floor import Floor


@pytest.fixture
def exported(tmp_path):
    write_export(load_scene("FloorPlan1"), tmp_path / "room.json")
    return tmp_path / "room.json"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_export_reads_back_the_same(exported, encoding):
    exported.write_bytes(exported.read_text().replace("\n", "\r\n").encode(encoding))
    assert find_scene(exported) == load_scene("FloorPlan1")


def test_an_export_overwrites_nothing(exported):
    with pytest.raises(crewplan.InputError, match="File exists"):
        write_export(load_scene("FloorPlan2"), exported)


def test_a_suite_takes_a_file_from_its_own_folder(exported):
    task = {"id": "a", "instruction": "open the fridge", "goal": [{"make": "Fridge", "state": "open"}]}
    suite = exported.with_name("suite.yaml")
    suite.write_text(json.dumps({"tasks": [task | {"scenes": ["room.json", "FloorPlan1"]}]}))
    run = crewplan.bench(suite, jobs=1)
    assert [result.success for result in run] == [True, True]
    assert len({result.episode for result in run}) == 2


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: data.update(crewplan_scene=2), "Upgrade"),
        (lambda data: data.pop("crewplan_scene"), "not a scene"),
        (lambda data: data.update(name="a\tb"), "control character"),
        (lambda data: data.pop("floor"), "the key 'floor' is missing"),
        (lambda data: data.update(floor=[]), "the floor is no polygon"),
        (lambda data: data.update(floor=[[[0, 0], [0, 0.1], [0.1, 0]]]), "no room for a robot"),
        (lambda data: data.update(start=[float("nan"), 0]), "within 100"),
        (lambda data: data.update(outline=[[0, 0], [0, 1e9], [1e9, 0]]), "within 100"),
        (lambda data: data.update(things=data["things"] * 2), "same id"),
        (lambda data: data.update(things=data["things"] * 30), "the limit is 2,000"),
        (lambda data: data["things"][0].update(place="Nothing"), "not in the scene"),
        (lambda data: data["things"][0].update(place=data["things"][0]["id"]), "rests on itself"),
        (lambda data: data["things"][0].update(states=["soggy"]), r"things\[0\].states"),
        (
            lambda data: data["things"][0].update(state=["on"]),
            r"things\[0\].state: unknown key. Nearest: states",
        ),
        (lambda data: data["things"][0]["box"].update(yaw=float("inf")), "finite"),
    ],
)
def test_a_damaged_export_names_the_file_and_the_cause(exported, damage, message):
    data = json.loads(exported.read_text())
    damage(data)
    exported.write_text(json.dumps(data))
    with pytest.raises(crewplan.InputError, match=rf"room\.json: .*{message}"):
        find_scene(exported)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "not valid JSON"),
        ("[" * 100_000, "limit of 32 levels"),
        ("[" * 33 + "]" * 33, "limit of 32 levels"),
        ('{"rooms": [],\n}', "a.json:[12]: not valid JSON"),
        ('{"rooms": [], "rooms": []}', 'duplicate key "rooms"'),
        ("[]", "not a scene"),
        ('{"sceneName": "FloorPlan1"}', "the key 'objects' is missing"),
        ('{"sceneName": "FloorPlan1", "objects": []}', "lists no Floor"),
        ('{"sceneName": "FloorPlan1", "objects": [1]}', r"objects\[0\]: should be a mapping"),
    ],
    ids=range(9),
)
def test_other_files_are_refused(tmp_path, text, message):
    (tmp_path / "a.json").write_text(text)
    with pytest.raises(crewplan.InputError, match=message):
        find_scene(tmp_path / "a.json")


@pytest.mark.parametrize("field", ["position", "rotation"])
def test_a_dump_with_an_endless_number_is_refused(shared_data, tmp_path, field):
    (event, *_) = json.loads((shared_data / "outside" / "event-FloorPlan401.json").read_text())
    event["objects"][0][field]["y"] = math.inf
    (tmp_path / "a.json").write_text(json.dumps(event))
    with pytest.raises(crewplan.InputError, match=rf"objects\[0\].{field}.y: "):
        find_scene(tmp_path / "a.json")


def test_a_real_dump_runs_an_instruction(shared_data):
    episode = crewplan.run("put the apple in the fridge", shared_data / "outside" / "event-FloorPlan1.json")
    kinds = {thing.id: thing.kind for thing in episode.record.scene.things}
    apple = [thing for step in episode.record.steps for thing in step.report.changed if thing.kind == "Apple"]
    assert (episode.status, episode.scene, kinds[apple[-1].place]) == ("done", "FloorPlan1", "Fridge")


@pytest.mark.parametrize("name", ["FloorPlan1", "FloorPlan401"])
def test_a_real_dump_agrees_with_the_built_in_room(shared_data, name):
    def facts(scene):
        # By type, since one tap's id differs between the two builds.
        return Counter((thing.kind, thing.abilities, thing.place) for thing in scene.things)

    assert facts(find_scene(shared_data / "outside" / f"event-{name}.json")) == facts(load_scene(name))


def test_a_floor_made_from_recorded_cells_has_those_cells_and_no_other(shared_data):
    kept = total = 0
    for recorded in json.loads((shared_data / "outside" / "reachable.json").read_text()).values():
        cells = set(map(tuple, Floor(floor_around(recorded)).cells.tolist()))
        assert cells <= set(map(tuple, recorded))
        islands = set(map(tuple, recorded)) - cells
        assert all(math.dist(lost, cell) > 0.3 for lost in islands for cell in cells)
        kept, total = kept + len(cells), total + len(recorded)
    assert kept / total > 0.99


@pytest.mark.parametrize("name", ["train.jsonl.gz", "val.jsonl"])
def test_a_file_of_many_houses_tells_how_to_pick_one(tmp_path, name):
    (tmp_path / name).write_bytes(gzip.compress(b"{}\n{}\n") if name.endswith("gz") else b"{}\n{}\n")
    with pytest.raises(crewplan.InputError, match=r"a house on each line.*\| sed -n 18p > house\.json"):
        find_scene(tmp_path / name)
