import json
from collections import Counter

import pytest

from crewplan.benchmarks.household.suite import Task
from crewplan.benchmarks.suite import load_suite, suite_names
from crewplan.core.errors import InputError

SUITE = """\
name: chores
tasks:
  - id: mug
    instruction: Put the mug in the fridge
    setup: [{set: Faucet, to: on}]
    goal:
      - {put: [Mug], in: Fridge}
    scenes:
      - FloorPlan1
"""
CLAUSE = "{put: [Mug], in: Fridge}"


def load(folder, text):
    (folder / "suite.yaml").write_text(text)
    return load_suite(folder / "suite.yaml")


def test_a_scene_adds_its_setup_and_replaces_the_rest(tmp_path):
    entry = (
        "{scene: floorplan1, setup: [{move: Mug, to: Floor}], instruction: Shut it, goal: [{clear: Floor}]}"
    )
    plain, changed = load(tmp_path, f"{SUITE}      - {entry}\n").cases
    assert (plain.max_steps, plain.variant, len(plain.setup)) == (40, 1, 1)
    assert (changed.scene, changed.variant, changed.instruction) == ("FloorPlan1", 2, "Shut it")
    assert (changed.setup[0], len(changed.setup), changed.goal[0].clear.type[0]) == (
        plain.setup[0],
        2,
        "Floor",
    )


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("FloorPlan1", "FloorPlan31", r"9: tasks\[0\].scenes\[0\]: unknown scene.*FloorPlan3"),
        ("[Mug]", "[Mugg]", r"7: tasks\[0\].goal\[0\].put\[0\]: .*unknown type 'Mugg'. Nearest: Mug"),
        ("[Mug]", '["Mug|1|2|3"], count: all', r"7: .*unknown object id.*Nearest: Mug\|"),
        ("[Mug]", "[Pillow]", "7: .*in FloorPlan1, .*needs 1 Pillow, and the room has none"),
        ("[Mug]", "[Mug], count: 2", "7: .*needs 2 Mug, and the room has 1"),
        ("[Mug]", "[Mug], count: 0", r"7: tasks\[0\].goal\[0\].count: .*whole number"),
        ("[Mug]", "[Mug], count: 00", r"7: tasks\[0\].goal\[0\].count: .*whole number"),
        ("[Mug]", "[Mug], count: None", r"7: .*count: .*'all'"),
        ("[Mug]", "[Toaster]", "7: .*Toaster cannot be picked up"),
        ("[Mug]", "[Pillow], count: all", "6: .*already true"),
        ("in: Fridge", "in: Sofa", "7: .*has no Sofa"),
        ("in: Fridge", "in: Apple", "7: .*Apple cannot hold things"),
        ("in: Fridge", "in: Toaster", "7: .*Toaster cannot hold Mug"),
        ("in: Fridge", "inn: Fridge", r"7: .*inn: unknown key. Nearest: in"),
        (CLAUSE, "{make: Mug, state: open}", "7: .*Mug cannot be open"),
        (CLAUSE, "{make: Mug, state: shiny}", "7: .*unknown state 'shiny'. Nearest"),
        (CLAUSE, "{make: Faucet, state: on}", "6: .*already true"),
        (CLAUSE, "{wash: Mug}", "7: .*one of the keys put, bring, make, clear"),
        (CLAUSE, CLAUSE + "\n      - {put: Mug, in: Sink}", "8: .*cannot both hold"),
        (CLAUSE, CLAUSE + "\n      - {clear: Fridge}", "8: .*both clears Fridge"),
        (CLAUSE, "{make: Fridge, state: open}\n      - {make: Fridge, state: closed}", "8: .*both hold"),
        (
            "to: on}",
            "to: on}, {move: Fridge, to: Floor}",
            r"5: tasks\[0\].setup\[1\]: Fridge cannot be moved",
        ),
        ("    goal:", "    may_change: [Spon]\n    goal:", r"6: .*may_change\[0\]: .*Spoon"),
        ("    instruction: Put the mug in the fridge\n", "", "3: .*'instruction' is missing"),
        ("Put the mug in the fridge", '" "', "4: .*instruction"),
        ("- FloorPlan1\n", "- FloorPlan1\n" + SUITE.partition("tasks:\n")[2], "10: .*two tasks have the id"),
    ],
)
def test_a_fault_names_its_file_line_and_field(tmp_path, old, new, message):
    with pytest.raises(InputError, match=f"suite.yaml:{message}"):
        load(tmp_path, SUITE.replace(old, new))


@pytest.mark.parametrize(
    "clause",
    [
        "{put: BreadSliced, in: Toaster}",
        "{make: Bread, state: cooked}",
        "{put: Apple, in: Bowl}\n      - {put: Apple, in: Fridge}",
        "{put: Vase, in: Sink}\n      - {put: Vase, in: Fridge}",
    ],
)
def test_a_goal_that_takes_some_doing_is_not_called_impossible(tmp_path, clause):
    assert len(load(tmp_path, SUITE.replace(CLAUSE, clause)).cases) == 1


@pytest.mark.parametrize("name", sorted({*suite_names()} - {"alfred", "eb-alfred", "safe-agent-bench"}))
def test_every_built_in_suite_loads(name):
    assert load_suite(name).cases


def test_map_thor_has_the_documented_counts():
    cases = load_suite("map-thor").cases
    assert Counter(case.tier for case in cases) == {1: 47, 2: 35, 3: 26, 4: 30}
    assert len({case.task for case in cases}) == 27


def test_map_thor_holds_the_benchmarks_facts(shared_data):
    tasks = [
        Task.model_validate({key: value for key, value in task.items() if key in Task.model_fields})
        for task in json.loads((shared_data / "map-thor.json").read_text())["tasks"]
    ]
    facts = [
        (
            task.id,
            task.tier,
            task.max_steps,
            task.may_change,
            e.scene,
            task.setup + e.setup,
            e.goal or task.goal,
        )
        for task in tasks
        for e in task.scenes
    ]
    cases = load_suite("map-thor").cases
    assert [(c.task, c.tier, c.max_steps, c.may_change, c.scene, c.setup, c.goal) for c in cases] == facts
