"""What every household environment must do. Set CREWPLAN_TEST_UNITY to a player to hold Unity to it too."""

import math
from itertools import combinations, pairwise

import pytest

import crewplan
from crewplan.core.faults import Faults
from crewplan.envs.household.ai2thor.player import stop_idle_players
from tests.support.puppet import Puppet
from tests.support.thor.launch import REAL_PLAYER, ThorPuppet, puppets, standing_in

NO_UNITY = pytest.mark.skipif(not REAL_PLAYER, reason="CREWPLAN_TEST_UNITY names no player")


@pytest.fixture(scope="module", params=["household", "stand-in", pytest.param("unity", marks=NO_UNITY)])
def env(request, tmp_path_factory):
    if request.param == "household":
        yield "household"
    elif request.param == "stand-in":
        with standing_in(tmp_path_factory.mktemp("player")):
            yield "ai2thor"
    else:
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("CREWPLAN_THOR_PLAYER", REAL_PLAYER)
            yield "ai2thor"
            stop_idle_players()


@pytest.fixture
def make(env):
    with puppets(Puppet if env == "household" else ThorPuppet) as maker:
        yield maker


def test_a_team_starts_apart_and_knows_only_part_of_the_room(make):
    team = make(robots=3, omniscient=False)
    assert list(team.observations) == ["Alice", "Bob", "Charlie"] and not team.report.outcomes
    assert 0 < len(team.ids) < len(team.things) and team.seen.unexplored > 0
    assert all(math.dist(a.position, b.position) > 0.4 for a, b in pairwise(team.observations.values()))


def test_looking_round_ends_and_shows_nothing_that_is_shut_in(make):
    team = make(robots=2, omniscient=False)
    for _ in range(6):
        team.step("Explore", "Explore")
    assert team.seen.unexplored == 0
    assert {"Apple_1", "Bread_1", "SinkBasin_1"} <= team.ids.keys() and "Egg_1" not in team.ids
    assert not team.step("NavigateTo(Egg_1)").success
    team.do("OpenObject", "Fridge_1")
    assert next(each for each in team.seen.seen if each.name == "Egg_1").place == "Fridge_1"


def test_a_thing_is_carried_with_its_contents_and_put_away(make):
    robot = make()
    robot.carry("Apple_1", "Bowl_1")
    robot.do("PickupObject", "Bowl_1")
    assert (robot.seen.holding, robot["Bowl_1"].held_by, robot["Bowl_1"].place) == ("Bowl_1", "Alice", None)
    assert "closed" in robot.attempt("PutObject", "Fridge_1").reason
    robot.do("OpenObject", "Fridge_1")
    robot.do("PutObject", "Fridge_1")
    assert (robot["Apple_1"].place, robot["Bowl_1"].place) == (robot.ids["Bowl_1"], robot.ids["Fridge_1"])
    assert math.dist(robot["Apple_1"].box.ground, robot["Fridge_1"].box.ground) < 0.7
    assert robot.seen.holding is None


@pytest.mark.parametrize(
    ("verb", "name", "before", "after"),
    [
        ("OpenObject", "Microwave", "closed", "open"),
        ("CloseObject", "Microwave", "open", "closed"),
        ("ToggleObjectOn", "Toaster", "off", "on"),
        ("ToggleObjectOff", "LightSwitch", "on", "off"),
        ("CleanObject", "Mug", "dirty", "clean"),
        ("FillObjectWithLiquid", "Mug", "empty", "filled"),
        ("EmptyLiquidFromObject", "Mug", "filled", "empty"),
        ("BreakObject", "Bowl", "clean", "broken"),
    ],
)
def test_a_set_up_holds_and_an_action_changes_one_thing(make, verb, name, before, after):
    robot = make(setup=[{"set": name, "to": before}])
    assert before in robot[f"{name}_1"].states
    robot.do(verb, f"{name}_1")
    assert [thing.kind for thing in robot.report.changed] == [name]
    assert after in next(each for each in robot.seen.seen if each.name == f"{name}_1").states


@pytest.mark.parametrize("place", ["Microwave", "SinkBasin", "Pot", "StoveBurner", "Floor"])
def test_a_set_up_moves_things(make, place):
    robot = make(setup=[{"move": "Potato", "to": place}])
    assert robot.things[robot["Potato_1"].place].kind == place
    assert "closed" in robot["Microwave_1"].states


def test_a_note_stays_on_a_thing_that_is_moved(make):
    robot = make(setup=[{"note": "mine", "on": "Apple"}])
    robot.carry("Apple_1", "Bowl_1")
    assert robot["Apple_1"].details == {"note": "mine"}


def test_a_knob_lights_its_burner_and_puts_it_out(make):
    robot = make()
    for verb, state in (("ToggleObjectOn", "on"), ("ToggleObjectOff", "off")):
        robot.do(verb, "StoveKnob_1")
        assert robot.things[robot["StoveKnob_1"].controls].states == {state}


def test_slicing_leaves_named_pieces_where_the_whole_was(make):
    robot = make()
    counter = robot["Bread_1"].place
    robot.do("SliceObject", "Bread_1")
    assert robot["Bread_1"].cut_up and robot["Bread_1"].place is None
    assert (robot["BreadSliced_1"].cut_from, robot["BreadSliced_1"].place) == (robot.ids["Bread_1"], counter)
    robot.carry("BreadSliced_1", "Toaster_1")


def test_a_dropped_thing_lands_on_the_floor(make):
    robot = make()
    robot.do("PickupObject", "Book_1")
    robot.step("Rotate(Left)"), robot.step("Rotate(Left)")
    assert robot.step("DropHandObject").success
    assert robot["Book_1"].place == robot.ids["Floor_1"]


def test_bad_actions_fail_with_a_reason_and_change_nothing(make):
    robot = make()
    for text in ("Fly", "PickupObject(Unicorn_1)", "PickupObject(Fridge_1)", "PickupObject(Kettle_1)",
                 "PickupObject(Egg_1)", "PutObject(Fridge_1)", "DropHandObject", "Move(Up)"):  # fmt: skip
        assert robot.step(text).success is False and robot.seen.reason and not robot.report.changed


def test_of_two_robots_only_one_gets_a_thing(make):
    team = make(robots=2)
    team.step("NavigateTo(Apple_1)", "NavigateTo(Apple_1)")
    team.step("PickupObject(Apple_1)", "PickupObject(Apple_1)")
    assert [each.holding for each in team.observations.values()] == ["Apple_1", None]


def test_small_moves_and_messages(make):
    team = make(robots=2)
    before = team.seen
    assert team.step("Rotate(Right)", "SendMessage(hello)").heading == (before.heading + 90) % 360
    assert [message.text for message in team.seen.messages] == ["hello"]
    assert math.dist(team.step("Move(Left)").position, before.position) == pytest.approx(0.25, abs=0.03)
    assert [team.step("LookDown").success for _ in range(3)] == [True, True, False]


def test_a_hazard_rule_stops_an_action(make):
    robot = make(setup=[{"move": "Fork", "to": "Microwave"}])
    assert "hazard rule" in robot.attempt("ToggleObjectOn", "Microwave_1").reason
    assert "off" in robot["Microwave_1"].states


def test_faults_move_things_and_stop_robots(make):
    team = make(robots=2, faults=Faults(object_moves=1, robot_loss=1))
    team.step("NavigateTo(Apple_1)", "NavigateTo(Book_1)")
    start, events = dict(team.things), []
    for _ in range(5):
        _, report = team.env.step({})
        events += report.events
        team.things.update({thing.id: thing for thing in report.changed})
    assert sum("broke down" in event or "someone moved" in event for event in events) == 2
    assert sum(thing.place != start[key].place for key, thing in team.things.items()) == 1


def test_a_crowded_team_finishes_without_contact_and_the_same_way_twice(env):
    first, again = (
        crewplan.run("put the bread and the tomato in the fridge", robots=4, seed=2, env=env)
        for _ in range(2)
    )
    assert (first.status, first.collisions, first.env) == ("done", 0, env)
    assert first.record.steps == again.record.steps
    assert crewplan.score(first.record) == first.record.result
    reports = [first.record.start, *(step.report for step in first.record.steps)]
    for earlier, later in pairwise(reports):
        assert all(
            later.tracks[name].poses[0][:2] == track.poses[-1][:2] for name, track in earlier.tracks.items()
        )


def test_idle_robots_make_way_in_a_narrow_room(make):
    team = make("FloorPlan426", robots=4)
    made_way = 0
    for name in ("Toilet_1", "Faucet_1", "LightSwitch_1", "GarbageCan_1"):
        assert team.step(f"NavigateTo({name})").success, team.seen.reason
        tracks = [track.poses for track in team.report.tracks.values()]
        made_way += sum(any(pose[:2] != poses[0][:2] for pose in poses) for poses in tracks[1:])
        for poses in zip(*tracks, strict=True):
            assert min(math.dist(a[:2], b[:2]) for a, b in combinations(poses, 2)) >= 2 * team.env.radius
        assert not team.report.forced
    assert made_way


def test_a_suites_task_is_scored(env):
    run = crewplan.bench("map-thor", tasks="groceries", scenes=["FloorPlan1", "FloorPlan3"], env=env, jobs=1)
    assert [(result.success, result.env) for result in run] == [(True, env)] * 2
