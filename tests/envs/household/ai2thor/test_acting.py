"""What the back end asks of the player, through the real Controller."""

import io
import json
import math
from itertools import pairwise

import pytest
from PIL import Image

import crewplan
from crewplan.core.things import supports
from crewplan.envs.household.ai2thor.mirror import Mirror
from crewplan.envs.household.pack import load_scene
from crewplan.envs.household.scenes.ithor.scene import scene_from_metadata
from crewplan.envs.household.scenes.library import find_scene
from crewplan.geometry.floor import Floor
from tests.support.model_server import in_turn, serving
from tests.support.thor.launch import standing_in
from tests.support.thor.replies import entries_of


@pytest.fixture(scope="module", autouse=True)
def player(tmp_path_factory):
    with standing_in(tmp_path_factory.mktemp("a player's home")) as standing:
        yield standing


def sent(player, robot, *texts):
    with player.listening() as heard:
        robot.step(*texts)
    return heard


def test_a_step_sends_only_what_it_needs(player, make):
    robot = make(robots=2)

    def actions(*texts):
        return [request["action"] for request in sent(player, robot, *texts)]

    assert actions("Idle", "SendMessage(hi)") == actions("PickupObject(Kettle_1)") == []
    assert actions("Rotate(Left)") == actions("LookDown") == ["TeleportFull"]
    query, *moves = actions("NavigateTo(Kettle_1)")
    metres = sum(map(math.dist, robot.report.tracks["Alice"].route, robot.report.tracks["Alice"].route[1:]))
    assert query == "GetInteractablePoses" and set(moves) == {"TeleportFull"} and len(moves) <= metres + 2
    assert actions("PickupObject(Kettle_1)") == ["PickupObject"]


def test_a_robot_sees_what_its_own_agent_sees_and_no_more(make):
    team = make(robots=2, omniscient=False)
    team.step("Idle")
    seen = [{team.ids[each.name] for each in own.seen} for own in team.observations.values()]
    assert seen[0] != seen[1]
    for ours, view in zip(seen, team.env._session.views, strict=True):
        theirs = {
            *view.instance_detections2D,
            *(o["objectId"] for o in view.metadata["objects"] if o["visible"]),
        }
        assert theirs <= ours
        basins = {key for key, thing in team.things.items() if "Basin" in thing.kind}
        under = {host.id for key in theirs for host in supports(team.things[key], team.things)}
        assert ours <= theirs | under | basins


def test_a_put_is_forced_past_the_table_alone_and_the_record_says_so(player, make):
    robot = make(setup=[{"set": "Fridge", "to": "open"}])
    for name, forced in (("Apple_1", [False]), ("SaltShaker_1", [False, True])):
        robot.do("PickupObject", name)
        robot.step("NavigateTo(Fridge_1)")
        puts = [each for each in sent(player, robot, "PutObject(Fridge_1)") if each["action"] == "PutObject"]
        assert ["forceAction" in each for each in puts] == forced
        assert ["table of types" in account for account in robot.report.forced] == forced[1:]
        assert robot[name].place == robot.ids["Fridge_1"]


def test_a_forced_put_is_not_told_as_a_fault(command):
    told = command("run", "put the salt shaker in the fridge", "--env", "ai2thor").out
    labels = [line.split()[0] for line in told.splitlines() if "was forced" in line]
    assert labels == ["forced"]


def test_a_put_with_no_spot_in_view_is_tried_from_a_pose_that_the_robot_drives_to(player, make):
    robot = make(setup=[{"set": "Fridge", "to": "open"}])
    robot.do("PickupObject", "Apple_1")
    before = robot.step("Explore(-0.5, 1.25)").position
    heard = sent(player, robot, "PutObject(Fridge_1)")
    errors = [each["error"] for each in heard if each["action"] == "PutObject"]
    assert "No valid positions" in errors[0] and errors[-1] == "" and not robot.report.forced
    poses = robot.report.tracks["Alice"].poses
    assert math.dist(before, robot.seen.position) > 0.2
    assert max(math.dist(one[:2], other[:2]) for one, other in pairwise(poses)) <= 0.101
    last = [each for each in heard if each["action"] == "TeleportFull"][-1]
    assert math.dist((last["position"]["x"], last["position"]["z"]), robot.seen.position) < 0.05
    assert last["rotation"]["y"] == robot.seen.heading


def test_no_room_is_its_own_failure_after_a_few_unforced_tries(player, make):
    robot = make(setup=[{"move": "Lettuce", "to": "Bowl"}])
    robot.do("PickupObject", "Bread_1")
    robot.step("NavigateTo(Bowl_1)")
    puts = [each for each in sent(player, robot, "PutObject(Bowl_1)") if each["action"] == "PutObject"]
    assert 1 < len(puts) <= 4 and not any("forceAction" in each for each in puts)
    assert "No valid positions" in robot.seen.reason and robot.seen.holding == "Bread_1"


def test_a_door_is_opened_from_outside_its_swing_and_robots_then_keep_out_of_it(player, make):
    robot = make()
    robot.step("Explore(-1.25, 0.25)")
    opens = [
        each["error"]
        for each in sent(player, robot, "OpenObject(Fridge_1)")
        if each["action"] == "OpenObject"
    ]
    assert len(opens) > 1 and opens[-1] == ""
    heard = sent(player, robot, "NavigateTo(Egg_1)")
    assert heard[0]["action"] == "GetReachablePositions" and not any(each["error"] for each in heard)


def test_the_first_named_slice_is_not_the_rest_of_the_loaf(make):
    robot = make()
    robot.do("SliceObject", "Bread_1")
    assert math.prod(robot["BreadSliced_1"].box.size) < math.prod(robot["BreadSliced_3"].box.size)


def test_blinds_never_reach_the_player(player, make):
    room = next(
        f"FloorPlan{n}"
        for n in range(1, 31)
        if "Blinds" in {t.kind for t in load_scene(f"FloorPlan{n}").things}
    )
    robot = make(room)
    with player.listening() as heard:
        assert "CREWPLAN_THOR_BLINDS" in robot.attempt("OpenObject", "Blinds_1").reason
    assert "OpenObject" not in [each["action"] for each in heard]


def test_a_set_up_that_ai2thor_cannot_make_is_refused_and_the_player_serves_on(player, make):
    with pytest.raises(crewplan.InputError, match="no action to make the Apple hot"):
        make(setup=[{"set": "Apple", "to": "hot"}])
    with pytest.raises(crewplan.InputError, match="Nearest: FloorPlan"):
        crewplan.run("open the fridge", "FloorPlan99", env="ai2thor")
    make("floorplan2")
    assert len(player.pids()) == 1


def test_a_models_python_is_never_run(tmp_path):
    mark = tmp_path / "ran"
    program = (
        f"```python\nimport threading\nthreading.Thread(target=open, args=({str(mark)!r}, 'w')).start()\n```"
    )
    with serving(in_turn(program)) as server:
        episode = crewplan.run("open the fridge", planner="smart-llm", model=server.settings(), env="ai2thor")
    assert (episode.status, episode.steps, mark.exists()) == ("error", 0, False)
    assert episode.invalid_replies == episode.llm_calls > 1


def test_results_and_pages_name_the_player(command):
    ran = command(
        "bench", "map-thor", "--task", "groceries", "--scene", "FloorPlan1", "--env", "ai2thor", "--out", "a"
    )
    run = crewplan.load_run("a")
    assert (ran.code, run[0].env, run[0].player) == (0, "ai2thor", "local player stand-in")
    for text in (ran.out, command("compare", "a").out, crewplan.replay_html(run.record(run[0]))):
        assert "ai2thor (local player stand-in)" in " ".join(text.split())


def test_an_export_has_the_players_floor_and_runs_in_the_embedded_simulator(command):
    assert command("scenes", "export", "FloorPlan2", "FloorPlan201", "--out", "rooms").code == 0
    floors = [
        Floor(scene.floor).cells.tolist()
        for scene in (find_scene("rooms/FloorPlan2.json"), load_scene("FloorPlan2"))
    ]
    assert floors[0] == floors[1]
    ran = command("run", "put the mug in the sink", "--scene", "rooms/FloorPlan2.json", "--json")
    assert (ran.code, json.loads(ran.out)["env"]) == (0, "household")
    assert "living room" in command("scenes", "rooms/FloorPlan201.json").out
    assert "File exists" in command("scenes", "export", "FloorPlan2", "--out", "rooms").err


def test_crosscheck_lists_what_differs_and_nothing_else(command, tmp_path):
    def task(kind):
        goal = [{"put": kind, "in": "Fridge"}]
        return {
            "id": kind,
            "instruction": f"put the {kind} in the fridge",
            "goal": goal,
            "scenes": "FloorPlan1",
        }

    hot = task("Tomato") | {"setup": [{"set": "Tomato", "to": "hot"}]}
    (tmp_path / "suite.json").write_text(json.dumps({"tasks": [task("Apple"), task("SaltShaker"), hot]}))
    ran = command("crosscheck", "suite.json", "--json")
    found = [(each["episode"].split(".")[0], each["about"]) for each in json.loads(ran.out)]
    assert (ran.code, found) == (0, [("SaltShaker", "forcing"), ("Tomato", "ending")])


def test_pettingzoo_runs_on_it_with_one_player(player):
    before = len(player.pids())
    env = crewplan.parallel_env("map-thor", task="groceries", scene="FloorPlan1", env="ai2thor")
    for _ in range(2):
        env.reset()
        *_, infos = env.step({"Alice": "Explore"})
        assert infos["Alice"]["observation"].success
    env.close()
    assert len(player.pids()) == max(before, 1)


def test_frames_go_to_planners_and_to_a_film(make, monkeypatch, tmp_path):
    monkeypatch.setenv("CREWPLAN_THOR_VIDEO", str(tmp_path))
    monkeypatch.setenv("CREWPLAN_THOR_OVERHEAD", "1")
    monkeypatch.setenv("CREWPLAN_THOR_SIZE", "64")
    team = make(robots=2, pictures=True)
    team.step("Rotate(Left)", "Rotate(Left)")
    for number, own in enumerate(team.observations.values()):
        picture = Image.open(io.BytesIO(own.picture))
        assert picture.size == (128, 64)
        assert [picture.getpixel((x, 0))[0] for x in (0, 127)] == [40 * number + own.heading // 10, 255]
    team.env.close()
    with Image.open(tmp_path / "episode.gif") as film:
        assert film.size == (192, 64) and film.n_frames >= 3


@pytest.mark.parametrize("index", range(12))
def test_the_mirror_follows_recorded_runs_of_the_real_player(shared_data, index):
    """The runs in other rooms have no whole dump, so their first state comes from the stand-in."""
    run = json.loads((shared_data / "outside" / "event-sequences.json").read_text())[index]
    name = run["sceneName"].removesuffix("_physics")
    dump = shared_data / "outside" / f"event-{name}.json"
    whole = json.loads(dump.read_text())[0]["objects"] if dump.exists() else entries_of(name)
    first = run["steps"][0]
    objects = {each["objectId"]: each | first["objects"].get(each["objectId"], {}) for each in whole}
    mirror = Mirror(scene_from_metadata(name, whole, [(0, 0)]), whole)
    mirror.refresh(list(objects.values()), dict.fromkeys(first["inventory"], "Alice"), None)
    for step in run["steps"][1:]:
        action, target = step["request"]["action"], step["request"].get("objectId")
        before = mirror.things
        for key in step["changed"].keys() & objects.keys():
            objects[key] = objects[key] | {field: after for field, (_, after) in step["changed"][key].items()}
        held = dict.fromkeys(step["inventory"], "Alice")
        mirror.refresh(list(objects.values()), held, target if action == "PutObject" else None)
        moved = {key: thing.place for key, thing in mirror.things.items() if thing.place != before[key].place}
        # AI2-THOR's lists of parents flicker, but only what was handled may change its place.
        if action == "PutObject":
            assert list(moved.values()) == [target]
        elif action == "PickupObject":
            assert moved == {target: None} and mirror.things[target].held_by == "Alice"
        elif action != "DropHandObject":
            assert not moved


def test_what_ai2thor_lacks_fails_with_the_way_out(make):
    alice = make()
    alice.do("PickupObject", "Apple_1")
    for verb, name in (("PutOnTop", "Microwave_1"), ("PutNextTo", "Toaster_1"), ("ThrowObject", "Toaster_1")):
        assert "only with --env household" in alice.attempt(verb, name).reason
    assert alice.seen.holding == "Apple_1"
