import json
from concurrent.futures import ThreadPoolExecutor

import pytest

import crewplan
from crewplan.core.errors import InputError
from crewplan.core.goals.bans import Ban
from crewplan.envs.household.extension import read_extension
from crewplan.envs.household.pack import load_scene
from crewplan.envs.household.scenes.files import write_export
from crewplan.envs.household.scenes.library import find_scene
from crewplan.episodes.scoring import final_state
from crewplan.planner.household.bans.bans import Bans
from crewplan.planner.wording import parse_wording
from tests.support.episodes import actions
from tests.support.model_server import serving, text_of
from tests.support.puppet import Puppet

FILE = """\
types:
  Banana: {size: [0.18, 0.04, 0.04], in: CounterTop, materials: food}
states:
  charged: {types: [CellPhone, Laptop], opposite: flat}
  mopped: {types: Floor}
actions:
  Charge: {makes: charged, unless: on, skill: toggle, words: plug in}
  Mop: {makes: mopped, skill: clean}
"""
TASK = {
    "id": "evening",
    "instruction": "charge the laptop, mop, and put the banana on the sofa",
    "setup": [{"add": "Banana", "to": "DiningTable"}, {"set": "Laptop", "to": "on"}],
    "goal": [
        {"make": "Laptop", "state": "charged"},
        {"make": "Floor", "state": "mopped"},
        {"put": "Banana", "in": "Sofa"},
    ],
    "scenes": "FloorPlan201",
}
PLAN = {"goal": ["make: Laptop, state: charged", "make: Floor, state: mopped", "put: Banana, in: Sofa"]}


@pytest.fixture
def file(tmp_path):
    (path := tmp_path / "more.yaml").write_text(FILE)
    return path


def suite(file, **keys):
    (path := file.with_name("suite.yaml")).write_text(json.dumps({"tasks": [TASK], **keys}))
    return path


def test_a_model_plans_with_the_additions_and_the_record_needs_no_file(file, tmp_path):
    with serving(lambda request: PLAN) as server:
        [result] = crewplan.bench(suite(file), extend=file, model=server.settings(), out=tmp_path / "run")
    asked = server.requests[0]
    assert all(words in text_of(asked["messages"][0]) for words in ("|charged|mopped", "Banana"))
    assert (result.success, result.status, result.failed_actions) == (True, "done", 0)
    file.unlink()
    record = crewplan.load_record(next((tmp_path / "run").rglob("evening.*")))
    taken = [action for action in actions(record) if "Laptop" in action and "Navigate" not in action]
    assert taken == ["ToggleObjectOff(Laptop_1)", "Charge(Laptop_1)"]
    assert next(t for t in final_state(record).values() if t.kind == "Laptop").states & {"flat"} == set()
    assert crewplan.score(record).success


def test_a_run_goes_on_only_with_the_same_additions(file, tmp_path):
    options = {"planners": "oracle", "out": tmp_path / "run", "jobs": 1}
    path = suite(file, extend="more.yaml")
    assert [result.success for result in crewplan.bench(path, **options)] == [True]
    assert len(crewplan.bench(path, **options)) == 1
    file.write_text(FILE.replace("0.18", "0.2"))
    with pytest.raises(InputError, match="suite"):
        crewplan.bench(path, **options)


def test_an_experiment_takes_the_file_from_its_own_folder(file):
    suite(file)
    (path := file.with_name("e.yaml")).write_text("{suite: suite.yaml, extend: more.yaml, planners: oracle}")
    assert [result.success for result in crewplan.bench(path, jobs=1)] == [True]


def test_episodes_on_threads_keep_their_own_types(file):
    (other := file.with_name("other.yaml")).write_text("types: {Kiwi: {in: CounterTop}}")
    orders = [(name, path) for name in ("banana", "kiwi") for path in (file, other, None)]
    with ThreadPoolExecutor(3) as pool:
        played = pool.map(lambda o: crewplan.run(f"put the {o[0]} in the sink", extend=o[1]), orders)
    assert [each.status == "done" for each in played] == [True, False, False, False, True, False]


def test_hazard_rules_can_name_the_additions(file):
    rules = file.with_name("rules.yaml")
    rules.write_text(
        "rules:\n- {name: browning, thing: {kinds: Banana}, inside: {kinds: Fridge}}\n"
        "- {name: full, thing: {state: charged}, inside: {kinds: Fridge}}"
    )
    episode = crewplan.run("put the banana in the fridge", extend=file, hazards=[rules])
    assert episode.status != "done" and "browning" in episode.record.model_dump_json()
    with pytest.raises(InputError, match=r"rules\.yaml:2: .*Banana"):
        crewplan.run("open the fridge", hazards=[rules])


def test_a_scene_file_may_hold_the_additions(file):
    for name, scene in (("kitchen.json", "FloorPlan1"), ("lounge.json", "FloorPlan201")):
        write_export(find_scene(scene, read_extension(file)), file.with_name(name))
    done = crewplan.run("put the banana in the sink", file.with_name("kitchen.json"), extend=file)
    assert done.status == "done"
    with pytest.raises(InputError, match=r"unknown (state|ability) .*--extend"):
        crewplan.run("open the laptop", file.with_name("lounge.json"))


def test_a_plan_for_an_object_of_an_unlisted_type_is_checked_and_not_a_crash(tmp_path):
    write_export(load_scene("FloorPlan1"), room := tmp_path / "room.json")
    room.write_text(room.read_text().replace('"Apple"', '"Kiwi"'))
    task = {"id": "a", "instruction": "x", "goal": {"put": "Kiwi", "in": "Fridge"}, "scenes": "room.json"}
    (tmp_path / "suite.yaml").write_text(json.dumps({"tasks": [task]}))
    assert [each.success for each in crewplan.bench(tmp_path / "suite.yaml", planners="oracle", jobs=1)] == [
        True
    ]


def test_masks_and_wording_follow_the_table(file):
    vocabulary = read_extension(file).vocabulary()
    assert str(parse_wording("plug in the laptop", vocabulary, ["Laptop_1"])) == "Charge(Laptop_1)"
    pytest.importorskip("pettingzoo")
    env = crewplan.parallel_env(suite(file), extend=file, robots=1, max_objects=64)
    observations, _ = env.reset(seed=0)
    assert env.observation_space("Alice").contains(observations["Alice"])
    plain = crewplan.parallel_env("map-thor", robots=1, max_objects=64)
    assert env.action_space("Alice").n == plain.action_space("Alice").n + 2 * 64


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("Banana:", "apple:", "2: types.apple: the name apple is taken"),
        ("Banana:", "Ripe Banana:", "2: .*no space"),
        ("materials: food", "can: fly", "2: .*unknown ability 'fly'"),
        ("materials: food", "can: slice", "2: .*no pieces"),
        ("in: CounterTop", "in: Apple", "2: .*Apple cannot hold things"),
        ("0.18", "18", r"2: .*size\[0\]"),
        ("CellPhone", "Phone", "4: .*unknown type 'Phone'. Nearest: CellPhone"),
        ("opposite: flat", "opposite: empty", "4: .*the name empty is taken"),
        ("opposite: flat", "opposite: mopped", "4: .*the name mopped is taken"),
        ("makes: charged", "makes: chargd", "7: .*Nearest: charged"),
        ("makes: charged", "makes: hot", "7: .*only an appliance"),
        ("unless: on", "unless: flat", "7: .*could never"),
        ("plug in", "wash", "7: .*both CleanObject and Charge"),
        ("Mop:", "Idle:", "8: .*is taken"),
        ("Mop:", "charge:", "8: .*is taken"),
        ("skill: clean", "skill: mop", "8: .*should be 'carry'"),
        (FILE, "types:", "1: it adds nothing"),
    ],
)
def test_a_fault_names_its_line(file, old, new, message):
    file.write_text(FILE.replace(old, new))
    with pytest.raises(InputError, match=f"more.yaml:{message}"):
        crewplan.run("open the fridge", extend=file)


@pytest.mark.parametrize("env", ["ai2thor", "rescue"])
def test_other_worlds_refuse_the_file(file, env):
    with pytest.raises(InputError, match="extend"):
        crewplan.run("open the fridge", env=env, extend=file)


def test_a_ban_holds_back_an_added_action_that_does_what_is_banned(file):
    file.write_text("actions: {Smash: {makes: broken}}")

    vocabulary, kitchen = read_extension(file).vocabulary(), Puppet()
    belief = crewplan.Belief()
    belief.update(kitchen.observations)
    bans = Bans(belief, vocabulary)
    bans.add([Ban(do="break")])
    assert bans.on_action(crewplan.Action("Smash", ("Mug_1",)))
    assert not bans.on_action(crewplan.Action("CleanObject", ("Mug_1",)))
