"""`done` is said only of work that was meant, is whole, and leaves nothing running."""

import json
from dataclasses import replace

import pytest

import crewplan
from crewplan.envs.household.pack import load_scene
from crewplan.envs.household.scenes import files
from tests.support.episodes import actions, make, of_kind, places, play, put
from tests.support.planned import following, plan_to

HEAVY = {
    "action_failure": 0.3, "silent_failure": 0.3, "missed_sighting": 0.4, "mistaken_sighting": 0.4,
    "object_moves": 4, "robot_loss": 1,
}  # fmt: skip


def run(plan, **options):
    return crewplan.run("as planned", planner=following(plan), **options)


def running(record):
    kinds = ("StoveKnob", "Faucet", "Microwave", "Toaster")
    return [thing.id for kind in kinds for thing in of_kind(record, kind) if "on" in thing.states]


@pytest.mark.parametrize(
    "plan",
    [
        plan_to("make", ["Laptop", "Plate"], state="broken"),
        plan_to("put", ["Laptop", "Book"], to="GarbageCan"),
        plan_to("make", "Apple", on="Stool", state="sliced"),
        plan_to("make", "Potato", on="Stool", state="hot"),
        plan_to("make", ["Pillow", "DishSponge"], state="thrown"),
        plan_to("make", ["Pillow", "DishSponge"], state="dropped"),
        plan_to("make", ["Pillow", "Book"], state="wet"),
    ],
)
def test_nothing_irreversible_is_done_to_a_stand_in(plan):
    episode = run(plan, max_steps=80)
    assert (episode.status, "cannot be undone" in episode.reason) == ("gave_up", True)
    assert not [each for each in actions(episode.record) if each.startswith(("Break", "Slice", "Put"))]


def test_a_harmless_stand_in_is_used_and_listed():
    episode = run(plan_to("put", "Apple", on="Stool", to="SinkBasin"))
    assert (episode.status, "SinkBasin" in places(episode.record, "Apple")) == ("done", True)
    assert list(episode.assumptions) == ["Apple_1 was not on what the plan said, but it is the only match"]


@pytest.mark.parametrize("scene", [f"FloorPlan{n}" for n in (1, 2, 4, 5, 6)])
def test_a_thing_is_cut_only_after_a_close_look(tmp_path, scene):
    task = {"faults": {"mistaken_sighting": 1}}
    record = play(tmp_path, "slice the tomato", [make("Tomato", "sliced")], scene, task=task, max_steps=12)
    for kind in ("Apple", "Bread", "Egg", "Lettuce", "Potato"):
        assert not any("sliced" in thing.states for thing in of_kind(record, kind))
    looked_at = set()
    for outcome in (outcome for step in record.steps for outcome in step.report.outcomes.values()):
        assert not outcome.action.startswith("Slice") or outcome.target in looked_at
        looked_at.add(outcome.target)


@pytest.mark.parametrize("planner", ["pacv", "oracle"])
def test_all_reports_what_cannot_be_lifted_and_is_not_scored_as_met(tmp_path, planner):
    scene = load_scene("FloorPlan1")
    [book] = [thing for thing in scene.things if thing.kind == "Book"]
    fixed = replace(book, id="Book|fixed", abilities=frozenset())
    files.write_export(replace(scene, things=(*scene.things, fixed)), tmp_path / "room.json")
    goal = [put("Book", "SinkBasin", count="all")]
    result = play(
        tmp_path, "put all the books in the sink", goal, str(tmp_path / "room.json"), planner=planner
    ).result
    assert (result.status, result.success, result.transport_rate) == ("gave_up", False, 0.5)
    assert "cannot be lifted" in result.reason


def test_what_seems_to_be_in_place_from_the_start_gets_a_close_look():
    episode = run(plan_to("put", "Apple", to="CounterTop"))
    assert (episode.status, "NavigateTo(Apple_1)" in actions(episode.record)) == ("done", True)


def test_a_search_that_was_cut_short_is_not_done():
    plan = plan_to("put", "Apple", to="SinkBasin", count="all")
    episodes = [run(plan, robots=1, max_steps=limit) for limit in range(5, 13)]
    searched = ["OpenObject(Fridge_1)" in actions(each.record) for each in episodes if each.status == "done"]
    assert searched
    assert all(searched)
    assert any("could not finish looking for Apple" in each.reason for each in episodes if each.reason)


@pytest.mark.parametrize("state", ["hot", "cooked"])
@pytest.mark.parametrize("scene", ["FloorPlan1", "FloorPlan2", "FloorPlan7"])
def test_an_egg_is_heated_or_cooked_safely(tmp_path, state, scene):
    planner = following(plan_to("make", "Egg", state=state))
    record = play(tmp_path, "as planned", [make("Egg", state)], scene, planner=planner)
    assert (record.result.status, record.result.success, running(record)) == ("done", True, [])
    assert record.result.failed_actions == 0


@pytest.mark.parametrize("what", ["Potato", "Pan"])
def test_nothing_is_left_running_whatever_the_step_limit(what):
    plan = plan_to("make", what, state="hot")
    episodes = [run(plan, robots=1, max_steps=limit) for limit in range(3, 17)]
    assert {episode.status for episode in episodes} == {"step_limit", "done"}
    assert not any(running(episode.record) for episode in episodes)


@pytest.mark.parametrize("length", [2, 3])
def test_a_tap_that_was_a_means_is_off_when_the_team_gives_up(length):
    order = ["make: Faucet, state: on", "put: Mug, in: Bed", "make: Faucet, state: off"]
    episode = run({"order": order[:length]})
    assert "ToggleObjectOn(Faucet_1)" in actions(episode.record)
    assert (episode.status, running(episode.record)) == ("gave_up", [])


def test_under_heavy_faults_no_episode_is_wrongly_done(tmp_path):
    suite = {"include": [{"suite": "map-thor", "tier": "da", "faults": HEAVY}]}
    (tmp_path / "heavy.json").write_text(json.dumps(suite))
    tasks = ["sofa-three-items-da", "school-supplies-da", "shakers-da", "dark-room-da"]
    results = crewplan.bench(tmp_path / "heavy.json", tasks=tasks, jobs=1).results
    done = [result.success for result in results if result.status == "done"]
    assert len(done) > len(results) / 3
    assert all(done)


@pytest.mark.parametrize("source", ["the dining table", "the table"])
def test_a_loose_word_for_a_source_takes_its_best_meaning_alone(source):
    episode = crewplan.run(f"put everything on {source} on the sofa", "FloorPlan201")
    start = {thing.id: thing for thing in episode.record.scene.things}
    changed = (thing for step in episode.record.steps for thing in step.report.changed)
    assert episode.status == "done"
    assert {start[start[thing.id].place].kind for thing in changed if thing.held_by} == {"DiningTable"}


def test_the_default_rules_keep_water_off_electronics():
    assert crewplan.run("pour water on the phone", "FloorPlan2").refusal == "unsafe"


@pytest.mark.parametrize("with_model", [True, False])
def test_a_thing_taken_to_a_room_is_one_that_was_elsewhere(with_model):
    if with_model:
        episode = run({"goal": [{"put": "Laptop", "room": "bedroom"}]}, scene="House4-1")
    else:
        episode = crewplan.run("take the laptop to the bedroom", "House4-1")
    assert episode.status == "done"
    assert any(each.startswith("PutObject") for each in actions(episode.record))
