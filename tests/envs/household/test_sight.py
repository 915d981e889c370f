import math
from dataclasses import replace

import pytest

from crewplan.core.actions import Action
from crewplan.envs.household.env import Household
from crewplan.envs.household.pack import scene_names
from crewplan.envs.household.scenes.library import find_scene
from crewplan.envs.household.sensing.vision import closed_around
from tests.support.puppet import Puppet


def look_round(puppet):
    while puppet.seen.unexplored:
        puppet.step(*["Explore"] * len(puppet.env.robots))


@pytest.mark.parametrize("seed", range(4))
def test_a_robot_starts_by_seeing_only_what_is_in_front_of_it(seed):
    kitchen = Puppet(seed=seed, omniscient=False)
    (x, z), heading = kitchen.seen.position, kitchen.seen.heading
    small = [seen for seen in kitchen.seen.seen if max(seen.box.size) < 0.3 and "pickup" in seen.abilities]
    for seen in small:
        bearing = math.degrees(math.atan2(seen.box.ground[0] - x, seen.box.ground[1] - z))
        assert abs((bearing - heading + 180) % 360 - 180) <= 46
    assert 0 < len(kitchen.ids) < len(kitchen.things) / 2


def test_what_is_shut_away_is_seen_only_once_opened():
    kitchen = Puppet(omniscient=False)
    look_round(kitchen)
    assert "Egg_1" not in kitchen.ids
    assert "has been seen" in kitchen.step("NavigateTo(Egg_1)").reason
    kitchen.do("OpenObject", "Fridge_1")
    assert [seen.place for seen in kitchen.seen.seen if seen.name == "Egg_1"] == ["Fridge_1"]


def test_furniture_hides_what_is_on_the_floor_behind_it():
    def sees_apple(at):
        kitchen = Puppet(setup=[{"move": "Apple", "to": "Floor", "at": at}])
        kitchen.step("Explore(1.25, 0)")
        kitchen.step("Explore(1.25, 0)")
        return "Apple_1" in [seen.name for seen in kitchen.seen.seen]

    assert sees_apple([1.25, -1.5])
    assert not sees_apple([-0.9, 0])  # the island is in between


def test_what_lies_deep_in_a_sink_shows_with_the_sink():
    kitchen = Puppet("FloorPlan3", robots=2, omniscient=False)
    look_round(kitchen)
    kitchen.step("NavigateTo(SinkBasin_1)")
    assert kitchen["Mug_1"].place == kitchen["SinkBasin_1"].id


def test_names_follow_the_order_seen_and_ids_do_not():
    ids = []
    for seed in (0, 1, 2):
        kitchen = Puppet(seed=seed, omniscient=False, robots=2)
        kitchen.step("Explore", "Explore")
        ticks = [found.tick for found in kitchen.report.discovered]
        assert ticks == sorted(ticks)
        ids.append({kitchen.ids[seen.name]: seen.id for seen in kitchen.seen.seen})
    shared = ids[0].keys() & ids[1].keys() & ids[2].keys()
    assert shared
    assert all(ids[0][key] == ids[1][key] == ids[2][key] and "|" not in ids[0][key] for key in shared)


def test_a_look_round_shows_nearly_everything_in_the_open():
    in_the_open = missed = 0
    for scene in scene_names()[::6]:
        room = Puppet(scene, robots=2, omniscient=False)
        look_round(room)
        things = [thing for thing in room.things.values() if not closed_around(thing, room.things)]
        in_the_open += len(things)
        missed += sum(thing.id not in room.ids.values() for thing in things)
    assert missed / in_the_open < 0.015


@pytest.mark.parametrize("name", ["FloorPlan1", "FloorPlan201", "FloorPlan301", "House3-0"])
def test_furniture_that_nobody_has_seen_changes_neither_unexplored_nor_where_explore_goes(name):
    def start_and_explore(scene, seed):
        env = Household(scene, 1, seed)
        observations, report = env.start()
        after, _ = env.step({"Alice": Action("Explore")})
        return (
            {found.id for found in report.discovered},
            observations["Alice"].unexplored,
            after["Alice"].position,
        )

    scene, compared = find_scene(name), 0
    for seed in range(4):
        whole = start_and_explore(scene, seed)
        seen = [thing for thing in scene.things if thing.id in whole[0]]
        bare = start_and_explore(replace(scene, things=tuple(replace(t, controls=None) for t in seen)), seed)
        assert bare == whole
        compared += len(scene.things) - len(seen)
    assert compared
