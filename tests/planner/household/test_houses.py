import json

import pytest

import crewplan
from crewplan.benchmarks.household.world import WORLD
from crewplan.benchmarks.suite import load_suite
from crewplan.core.errors import RefusalError
from crewplan.core.goals.goal import selectors_of
from crewplan.envs.household.scenes.library import find_scene
from crewplan.envs.household.vocabulary import VOCABULARY
from crewplan.episodes.scoring import final_state
from crewplan.planner.household.reader import read
from tests.support.houses import write_house

HOUSE = ("kitchen", "living room", "bedroom")


def rooms_of(goal):
    return [selector.room for _, part in goal.walk() for _, selector in selectors_of(part)]


@pytest.mark.parametrize(
    ("instruction", "rooms"),
    [
        ("turn off the lamp in the bedroom", ["bedroom"]),
        ("turn off the bedroom's lamp", ["bedroom"]),
        ("turn off the lamp and the tv in the lounge", ["living room", "living room"]),
        ("turn on the bedroom lamp and turn off the living room lamp", ["bedroom", "living room"]),
        ("put the mug from the bedroom on the kitchen counter", ["bedroom", "kitchen"]),
        ("put the kitchen knife on the kitchen table", [None, "kitchen"]),
        ("turn off the lights in every room", [None]),
    ],
)
def test_a_room_narrows_its_group_in_a_house_and_not_elsewhere(instruction, rooms):
    reading = read(instruction, VOCABULARY, HOUSE)
    assert (rooms_of(reading.goal), reading.assumptions) == (rooms, ())
    assert not any(rooms_of(read(instruction, VOCABULARY).goal))


@pytest.mark.parametrize(
    "instruction",
    [
        "make the bedroom dark",
        "put the mug on the kitchen floor",
        "go to the bedroom and turn off the lamp",
        "in the kitchen, put the mug in the sink",
        "turn off the lamp in the other bedroom",
        "turn off the lamps in this room",
        "turn off the lamp in the office",
        "open the cabinet in the bathroom",
        "turn off all the lamps except in the bedroom",
    ],
)
def test_a_room_that_the_plan_cannot_hold_is_refused(instruction):
    with pytest.raises(RefusalError, match=r"room|kitchen|office"):
        read(instruction, VOCABULARY, HOUSE)


@pytest.mark.parametrize(("room", "mug"), [("kitchen", "near mug"), ("bedroom", "far mug")])
def test_only_the_named_rooms_things_are_moved(tmp_path, room, mug):
    episode = crewplan.run(f"put the {room} mugs on the bed", scene=write_house(tmp_path))
    assert episode.status == "done"
    assert {t.id for t in final_state(episode.record).values() if t.place == "bed"} == {"book", mug}


@pytest.mark.parametrize("order", ["close the book", "close the books"])
def test_a_thing_that_is_only_in_another_room_is_reported(tmp_path, order):
    episode = crewplan.run(f"{order} in the kitchen", scene=write_house(tmp_path))
    assert (episode.status, episode.reason) == ("gave_up", "no Book was found in the kitchen")


def test_the_suites_tasks_have_20_to_100_subtasks():
    for case in load_suite("houses").cases:
        parts = WORLD.scorer(case, find_scene(f"{case.scene}-0")).parts()
        assert 20 <= sum(not part.holds for part in parts) <= 100, case.task


def test_each_seed_plays_a_fresh_house_and_a_larger_team_is_quicker():
    run = crewplan.bench("houses", tasks="wash-day", scenes="House8", robots=[2, 8], seeds=2, jobs=1)
    assert {result.scene for result in run} == {"House8-0", "House8-1"}
    assert all(result.success and not result.collisions for result in run)
    steps = {robots: sum(result.steps for result in run if result.robots == robots) for robots in (2, 8)}
    assert steps[2] > 2.5 * steps[8]


def test_a_fresh_house_in_which_the_goal_already_holds_is_not_scored(tmp_path):
    def is_on(seed):
        return any(t.kind == "Television" and "on" in t.states for t in find_scene(f"House2-{seed}").things)

    state = "off" if is_on(0) else "on"
    seed = next(seed for seed in range(20) if is_on(seed) != is_on(0))
    goal = [{"make": "Television", "state": state}]
    task = {"id": "tv", "instruction": f"turn {state} the tv", "goal": goal, "scenes": "House2"}
    (tmp_path / "tv.json").write_text(json.dumps({"tasks": [task]}))
    with pytest.warns(UserWarning, match=f"House2-{seed}, the goal is already true"):
        run = crewplan.bench(tmp_path / "tv.json", seeds=seed + 1, jobs=1)
    assert len(run) == seed


def test_a_crowd_takes_turns_at_one_sink():
    episode = crewplan.run("put all the pens and CDs in the kitchen sink", scene="House6-5", robots=14)
    assert (episode.status, episode.collisions) == ("done", 0)
