import json
import zipfile

import numpy as np
import pytest
import shapely

from crewplan.core.errors import UnknownNameError
from crewplan.core.things import ABILITY_FOR, OPPOSITE, supports
from crewplan.envs.household.kinds import KINDS
from crewplan.envs.household.pack import PACK, load_scene, scene_names, write_pack
from crewplan.envs.household.scenes.ithor.boxes import ground_under
from crewplan.geometry.floor import Floor


@pytest.fixture(scope="module")
def rooms():
    return [(scene, Floor(scene.floor)) for scene in map(load_scene, scene_names())]


def test_the_pack_holds_all_rooms_in_under_three_megabytes():
    numbers = [base + number for base in (0, 200, 300, 400) for number in range(1, 31)]
    assert scene_names() == tuple(f"FloorPlan{number}" for number in numbers)
    assert PACK.stat().st_size < 3_000_000


def test_names_take_any_letter_case():
    assert load_scene("floorplan201").name == "FloorPlan201"


def test_an_unknown_name_lists_the_nearest():
    with pytest.raises(UnknownNameError, match=r"Nearest: .*FloorPlan301"):
        load_scene("FlorPlan301")


def test_writing_what_was_read_gives_the_same_pack(tmp_path):
    for path in (tmp_path / "one.zip", tmp_path / "two.zip"):
        write_pack([load_scene("FloorPlan1")], path)
    assert (tmp_path / "one.zip").read_bytes() == (tmp_path / "two.zip").read_bytes()
    with zipfile.ZipFile(tmp_path / "one.zip") as written, zipfile.ZipFile(PACK) as shipped:
        assert written.read("FloorPlan1.json") == shipped.read("FloorPlan1.json")


def test_every_portable_thing_has_a_chain_of_supports_that_ends(rooms):
    for scene, _ in rooms:
        things = {thing.id: thing for thing in scene.things}
        assert [thing.box.top for thing in scene.things if thing.kind == "Floor"] == [0]
        for thing in scene.things:
            chain = [support for support, _ in zip(supports(thing, things), range(5), strict=False)]
            assert len(chain) < 5
            if "pickup" in thing.abilities:
                assert "receptacle" in chain[0].abilities, thing
            elif thing.kind.endswith("Basin"):
                assert [support.kind for support in chain] in (["Sink"], ["Bathtub"]), thing
            else:
                assert not chain, thing


def test_states_are_spelt_out_for_each_ability(rooms):
    for thing in (thing for scene, _ in rooms for thing in scene.things):
        assert thing.abilities <= KINDS[thing.kind]
        assert {ABILITY_FOR[state] for state in thing.states} <= thing.abilities
        for state in ("open", "on", "dirty", "filled"):
            sides = thing.states & {state, OPPOSITE[state]}
            assert len(sides) == (ABILITY_FOR[state] in thing.abilities), thing


def test_every_burner_has_a_knob_and_every_sink_a_tap(rooms):
    for scene, _ in rooms:
        things = {thing.id: thing for thing in scene.things}
        controlled = {thing.controls for thing in scene.things}
        for thing in scene.things:
            if thing.kind == "StoveBurner" or (
                thing.kind == "SinkBasin" and things[thing.place].kind == "Sink"
            ):
                assert thing.id in controlled


SETTLED = {
    ("FloorPlan201", "Laptop"): "DiningTable",
    ("FloorPlan9", "Mug"): "CoffeeMachine",
    ("FloorPlan5", "Tomato"): "Plate",
    ("FloorPlan21", "ButterKnife"): "SinkBasin",
    ("FloorPlan26", "Egg"): "Fridge",
    ("FloorPlan202", "Box"): "SideTable",
    ("FloorPlan312", "CellPhone"): "Shelf",
    ("FloorPlan426", "Towel"): "TowelHolder",
    ("FloorPlan219", "Box"): "Floor",
}


@pytest.mark.parametrize(("name", "kind"), SETTLED)
def test_several_or_no_reported_parents_are_settled(name, kind):
    things = {thing.id: thing for thing in load_scene(name).things}
    assert {things[thing.place].kind for thing in things.values() if thing.kind == kind} == {
        SETTLED[name, kind]
    }


def test_no_route_takes_a_body_into_a_thing_or_a_wall(rooms):
    for scene, floor in rooms:
        assert floor.polygon.is_valid
        assert shapely.Polygon(scene.outline).buffer(0.005).contains(floor.polygon)
        assert list(scene.start) in floor.cells.tolist()
        routes = shapely.multilinestrings(floor.cells[floor.links])
        for thing in scene.things:
            if thing.kind != "Floor" and thing.box.bottom < 1.8:
                assert ground_under(thing).distance(routes) > 0.195, (scene.name, thing.id)


def test_nearly_everything_is_within_reach(rooms):
    near = [
        ground_under(thing).distance(cells) <= 1.4
        for scene, floor in rooms
        for cells in [shapely.multipoints(floor.cells)]
        for thing in scene.things
    ]
    assert np.mean(near) > 0.995


def test_every_room_holds_five_robots(rooms):
    for scene, floor in rooms:
        cells = floor.cells
        for _ in range(5):
            assert len(cells), scene.name
            cells = cells[np.hypot(*(cells - cells[0]).T) >= 0.5]


def test_floors_agree_with_the_grids_recorded_in_ai2thor(shared_data, rooms):
    recorded = json.loads((shared_data / "outside/reachable.json").read_text())
    overlaps = []
    for scene, floor in rooms:
        if scene.name in recorded:
            ours, theirs = set(map(tuple, floor.cells.tolist())), set(map(tuple, recorded[scene.name]))
            overlaps.append(len(ours & theirs) / len(ours | theirs))
    tenth, median = np.percentile(overlaps, [10, 50])
    print(f"{len(overlaps)} rooms: median IoU {median:.3f}, tenth percentile {tenth:.3f}")
    assert median >= 0.82
    assert tenth >= 0.65
