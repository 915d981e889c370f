import json

import pytest
import shapely

import crewplan
from crewplan.core.actions import Action
from crewplan.core.errors import InputError
from crewplan.envs.household.env import Household
from crewplan.envs.household.scenes.files import write_export
from crewplan.envs.household.scenes.ithor.boxes import ground_under
from crewplan.envs.household.scenes.library import find_scene
from crewplan.episodes.scoring import final_state
from crewplan.geometry.floor import Floor
from tests.support.houses import placed, two_rooms, write_house


def act(env, text):
    return env.step({"Alice": Action.parse(text)})[0]["Alice"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_house_has_its_rooms_and_nested_objects(tmp_path, encoding):
    scene = find_scene(write_house(tmp_path, encoding=encoding))
    things = {thing.id: thing for thing in scene.things}
    assert (scene.name, [room.kind for room in scene.rooms]) == ("home", ["kitchen", "bedroom"])
    assert (things["far mug"].place, things["far mug"].states) == ("shelf", {"dirty", "empty"})
    assert (things["book"].place, things["book"].states) == ("bed", {"open"})
    assert things["near mug"].mass > 0


def test_the_door_is_the_only_way_through(tmp_path):
    cells = Floor(find_scene(write_house(tmp_path)).floor).cells
    assert cells[cells[:, 0] == 4, 1].tolist() == [4.0, 4.25]


def test_an_empty_wall_joins_two_rooms(tmp_path):
    house = two_rooms()
    for wall in house["walls"]:
        wall["empty"] = wall["id"] in ("Kitchen|2", "Bedroom|0")
    assert find_scene(write_house(tmp_path, house)).walls == ()


def test_a_wall_hides_even_what_touches_it(tmp_path):
    env = Household(find_scene(write_house(tmp_path)), 1, seed=0)
    env.start()
    seen = act(env, "Explore(3.5, 1)").seen
    assert [thing.box.ground for thing in seen if thing.kind in ("Mug", "CounterTop")] in (
        [(1, 0.35), (1, 0.4)],
        [(1, 0.4), (1, 0.35)],
    )


def test_a_wall_blocks_reach_so_a_robot_drives_round(tmp_path):
    env = Household(find_scene(write_house(tmp_path)), 1, seed=0, omniscient=True)
    seen = env.start()[0]["Alice"].seen
    mug = next(thing.name for thing in seen if "dirty" in thing.states)
    assert not act(env, f"PickupObject({mug})").success
    assert act(env, f"NavigateTo({mug})").position[0] > 4
    assert act(env, f"PickupObject({mug})").success


def test_an_export_keeps_the_rooms_and_walls(tmp_path):
    scene = find_scene(write_house(tmp_path))
    write_export(scene, tmp_path / "export.json")
    assert find_scene(tmp_path / "export.json") == scene


def _move_the_bedroom_off(house):
    house["objects"] = []
    for corner in house["rooms"][1]["floorPolygon"]:
        corner["x"] += 1


def _in_centimetres(house):
    for corner in (corner for room in house["rooms"] for corner in room["floorPolygon"]):
        corner["x"] *= 100


def _fill_the_floor(house):
    spots = [(x + 0.5, 0.45, z + 0.5) for x in range(8) for z in range(5)]
    house["objects"] = [placed(str(at), "Bed_1", at) for at in spots]


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda house: house.pop("walls"), "the key 'walls' is missing"),
        (lambda house: house["rooms"].clear(), "rooms: .*at least 1"),
        (lambda house: house["rooms"][0].update(roomType="Attic"), r"rooms\[0\].roomType: .*Kitchen"),
        (lambda house: house["rooms"][1]["floorPolygon"][0].update(x=9, z=2), "edges cross"),
        (lambda house: house["doors"][0].update(wall0="Bedroom|9"), r"doors\[0\].wall0: unknown wall"),
        (lambda house: house["objects"][2].update(assetId="Bedd_1"), "unknown asset 'Bedd_1'.*Bed_1"),
        (lambda house: house["objects"][2].update(id="shelf"), "two objects have the id 'shelf'"),
        (lambda house: house["objects"][2]["position"].update(x=float("nan")), r"objects\[2\].position.x"),
        (lambda house: house["objects"][2]["position"].update(x=30), "'bed' is outside every room"),
        (lambda house: house.update(objects=house["objects"] * 700), "limit of 2,000 objects"),
        (_move_the_bedroom_off, "do not join up"),
        (_in_centimetres, "in metres"),
        (_fill_the_floor, "no open floor"),
    ],
)
def test_a_damaged_house_is_named_with_its_fault_and_left_as_it_was(tmp_path, damage, message):
    house = two_rooms()
    damage(house)
    path = write_house(tmp_path, house)
    before = path.read_bytes()
    with pytest.raises(InputError, match=f"home.json: .*{message}"):
        crewplan.run("wash the mugs", scene=path)
    assert path.read_bytes() == before


def test_a_file_that_was_cut_short_is_refused(tmp_path):
    path = tmp_path / "home.json"
    path.write_text(json.dumps(two_rooms())[:500])
    with pytest.raises(InputError, match="not valid JSON"):
        find_scene(path)


def test_a_real_houses_bent_counter_lies_under_all_that_is_on_it(shared_data):
    things = find_scene(shared_data / "outside/procthor-house_1.json").things
    [counter] = [thing for thing in things if thing.kind == "CounterTop"]
    top = ground_under(counter)
    assert top.area < 0.8 * counter.box.size[0] * counter.box.size[2]
    assert all(top.contains(shapely.Point(t.box.ground)) for t in things if t.place == counter.id)


@pytest.mark.parametrize(
    ("number", "instruction", "kind", "place"),
    [
        (0, "put the newspaper on a chair and go to the garbage bag in the kitchen", "Newspaper", "Chair"),
        (1, "put all the mugs in the bathroom sink", "Mug", "SinkBasin"),
    ],
)
def test_real_houses_run_orders_that_span_rooms(shared_data, number, instruction, kind, place):
    episode = crewplan.run(instruction, scene=shared_data / f"outside/procthor-house_{number}.json")
    end = final_state(episode.record)
    assert (episode.status, episode.collisions) == ("done", 0)
    assert {end[thing.place].kind for thing in end.values() if thing.kind == kind} == {place}


@pytest.mark.parametrize(
    ("goal", "possible"),
    [
        ({"put": "Pillow", "in": "CounterTop"}, True),
        ({"put": "Pillow", "in": "CounterTop", "count": 2}, False),
        ({"put": "Pillow", "in": "CounterTop", "count": "all"}, False),
        ({"clear": "Bed"}, False),
    ],
)
def test_a_goal_that_needs_a_pillow_behind_a_corner_bed_is_not_run(tmp_path, goal, possible):
    house = two_rooms()
    pillows = [placed(f"pillow {x}", "pillow_26", (x, 0.8, z)) for x, z in ((7.6, 0.3), (6.3, 1.9))]
    house["objects"][2] = placed("bed", "Bed_30", (6.93, 0.61, 1.25), *pillows)
    task = {
        "id": "a",
        "instruction": "move the pillows",
        "goal": goal,
        "scenes": write_house(tmp_path, house).name,
    }
    (suite := tmp_path / "suite.json").write_text(json.dumps({"tasks": [task]}))
    if possible:
        assert [result.success for result in crewplan.bench(suite, planners="oracle", jobs=1)] == [True]
    else:
        with pytest.raises(InputError, match="no robot can reach the Pillow"):
            crewplan.bench(suite, planners="oracle", jobs=1)
