"""`pacv` when things go wrong, in mixed teams, and with no coordinator."""

import json
from dataclasses import replace

import pytest

import crewplan
from crewplan.planner.household.decentralised.decentralised import Decentralised
from tests.support.episodes import actions, make, notes, play, put

THREE_FOODS = (
    "put the apple, the bread and the tomato in the fridge",
    [put(["Apple", "Bread", "Tomato"], "Fridge")],
)


def under(tmp_path, faults, order=THREE_FOODS, **options):
    return play(tmp_path, *order, max_steps=80, task={"faults": faults}, **options)


def events(record):
    return [event for step in record.steps for event in step.report.events]


def by_robot(record, verb):
    outcomes = [entry for step in record.steps for entry in step.report.outcomes.items()]
    return {robot for robot, outcome in outcomes if outcome.action.startswith(verb)}


def test_slips_are_tried_again(tmp_path):
    result = under(tmp_path, {"action_failure": 0.4}).result
    assert (result.status, result.success, result.failed_actions > 0) == ("done", True, True)


def test_only_the_verifier_catches_a_success_that_did_nothing(tmp_path):
    assert under(tmp_path, {"silent_failure": 0.5}).result.success
    trusting = under(tmp_path, {"silent_failure": 0.5}, planner="pacv[verifier=false]").result
    assert (trusting.status, trusting.success) == ("done", False)


def test_a_stalled_job_is_run_again_once_and_then_reported(tmp_path):
    record = under(tmp_path, {"silent_failure": 1}, ("turn on the toaster", [make("Toaster", "on")]))
    assert [text.rpartition(": ")[2] for text in notes(record, "corrected")] == [
        "it is run again",
        "a dead end",
    ]
    assert (record.result.status, by_robot(record, "Toggle")) == ("gave_up", {"Alice", "Bob"})


def test_a_moved_thing_is_looked_for_and_not_tracked_by_magic(tmp_path):
    records = [under(tmp_path, {"object_moves": 3}, robots=[1], scene=f"FloorPlan{n}") for n in (1, 2, 3)]
    assert all(len(events(record)) >= 2 and record.result.success for record in records)
    assert any("no longer there" in text for record in records for text in notes(record, "corrected"))


def test_the_episodes_of_one_seed_do_not_share_their_luck(tmp_path):
    records = [under(tmp_path, {"robot_loss": 1}, robots=[3], scene=f"FloorPlan{n}") for n in range(1, 6)]
    assert len({event for record in records for event in events(record)}) > 1


@pytest.mark.parametrize("order", [THREE_FOODS, ("heat the potato", [make("Potato", "hot")])])
def test_with_no_fault_the_verifier_is_not_missed(tmp_path, order):
    assert under(tmp_path, {}, order, planner="pacv[verifier=false]", robots=[3]).result.success


@pytest.mark.parametrize("scene", ["FloorPlan1", "FloorPlan5", "FloorPlan8"])
def test_the_last_robot_finishes_the_work_of_those_that_broke_down(tmp_path, scene):
    order = "put all the food in the fridge", [put(["Apple", "Bread", "Potato", "Tomato"], "Fridge")]
    record = under(tmp_path, {"robot_loss": 5}, order, scene=scene, robots=[3])
    lost = {event.split()[0] for event in events(record)}
    assert (len(lost), record.result.success, record.result.collisions) == (2, True, 0)
    last = record.steps[-1].report
    assert lost.isdisjoint(last.outcomes)
    assert all(len({pose[:2] for pose in last.tracks[robot].poses}) == 1 for robot in lost)


def test_a_mistaken_thing_gets_its_true_name_from_a_closer_look(tmp_path):
    record = under(tmp_path, {"mistaken_sighting": 0.5})
    reports = [record.start, *(step.report for step in record.steps)]
    named = [found for report in reports for found in report.discovered]
    assert any(
        not found.id.startswith(found.name.rpartition("_")[0]) for found in named if "Basin" not in found.name
    )
    assert (record.result.success, record.result.disturbed) == (True, 0)


@pytest.mark.parametrize(
    ("task", "scene"),
    [("shakers", "FloorPlan4"), ("groceries", "FloorPlan3"), ("clear-island", "FloorPlan2")],
)
def test_after_a_surprise_it_looks_round_again_before_it_says_done(tmp_path, task, scene):
    faults = dict.fromkeys(("action_failure", "silent_failure", "missed_sighting", "mistaken_sighting"), 0.2)
    faults |= {"object_moves": 2, "robot_loss": 1}
    suite = tmp_path / "suite.json"
    suite.write_text(
        json.dumps({"include": [{"suite": "map-thor", "tier": "all", "more_steps": 2, "faults": faults}]})
    )
    [result] = crewplan.bench(suite, tasks=f"{task}-all", scenes=scene, robots=3, jobs=1)
    assert (result.status, result.success) == ("done", True)


def test_a_thing_that_gets_its_true_name_in_the_hand_still_counts_as_cleared_from_its_place():
    only = {"tasks": "clear-island-mistaken_sighting", "scenes": ["FloorPlan6", "FloorPlan30"]}
    assert [result.success for result in crewplan.bench("faults", robots=3, jobs=1, **only)] == [True, True]


def test_work_goes_to_the_robots_that_have_the_skills(tmp_path):
    team = [{"skills": ["carry"]}, {"skills": ["open", "slice"]}]
    goal = [put("Apple", "Fridge", count="all"), make("Apple", "sliced"), make("Fridge", "closed")]
    record = play(tmp_path, "slice the apple and put it in the fridge", goal, task={"team": team})
    assert (record.result.success, record.result.failed_actions) == (True, 0)
    assert (by_robot(record, "Pickup"), by_robot(record, "Open") | by_robot(record, "Slice")) == (
        {"Alice"},
        {"Bob"},
    )


def test_a_heavy_thing_goes_to_the_strong_robot_and_speeds_are_kept(tmp_path):
    team = [{"payload": 0.05}, {"speed": 0.3}]
    record = play(tmp_path, *THREE_FOODS, task={"team": team})
    assert (record.result.success, by_robot(record, "Pickup")) == (True, {"Bob"})
    speeds = [abs(complex(*pose[2:4])) for step in record.steps for pose in step.report.tracks["Bob"].poses]
    assert 0.25 < max(speeds) < 0.33


@pytest.mark.parametrize(
    ("build", "status", "reason"),
    [
        ({"skills": ["open"]}, "refused", "the skill carry"),
        ({"skills": ["carry"]}, "gave_up", "the skill open"),
        ({"payload": 0.01}, "gave_up", "no robot can lift"),
    ],
)
def test_what_no_robot_can_do_is_named(tmp_path, build, status, reason):
    result = play(tmp_path, *THREE_FOODS, task={"team": [build]}).result
    assert (result.status, result.failed_actions) == (status, 0)
    assert reason in result.reason


WASH_FIRST = {"order": [make("Mug", "clean"), put("Mug", "Cabinet")]}


@pytest.mark.parametrize(
    ("instruction", "planner", "success"),
    [
        ("wash the mug before you put it in a cabinet", "pacv", True),
        ("put the mug in a cabinet and then wash it", "pacv", False),
        ("anything", "oracle", True),
    ],
)
def test_an_order_is_scored_over_the_whole_episode(tmp_path, instruction, planner, success):
    setup = [{"set": "Mug", "to": "dirty"}]
    record = play(tmp_path, instruction, WASH_FIRST["order"], setup=setup, planner=planner, task=WASH_FIRST)
    assert (record.result.status, record.result.success) == ("done", success)


def test_what_must_never_happen_counts_even_once_undone(tmp_path):
    never = {"never": [make("Fridge", "open")]}
    assert play(tmp_path, "put the apple in the sink", [put("Apple", "Sink")], task=never).result.success
    record = play(tmp_path, "put the egg in the sink", [put("Egg", "Sink")], task=never)
    assert "CloseObject(Fridge_1)" in actions(record)
    assert (record.result.success, record.result.transport_rate) == (False, 0.5)


class BobIsBlind(Decentralised):
    """Bob sees only what he holds, and when he drives to or acts on something that he knows of."""

    def act(self, observations):
        bob = observations["Bob"]
        if not (bob.last_action and bob.last_action.args):
            bob = replace(bob, seen=tuple(each for each in bob.seen if each.name == bob.holding))
        return super().act({**observations, "Bob": bob})


@pytest.mark.parametrize(("loss", "drives"), [(0, True), (1, False)])
def test_with_no_coordinator_a_robot_knows_only_what_it_saw_or_heard(tmp_path, loss, drives):
    record = under(tmp_path, {"message_loss": loss}, planner=BobIsBlind)
    assert (record.result.success, "Bob" in by_robot(record, "NavigateTo")) == (True, drives)


@pytest.mark.parametrize("scene", ["FloorPlan4", "FloorPlan5"])
def test_a_thing_that_a_teammate_has_sliced_is_not_taken_for_missing(scene):
    only = {"tasks": "slice-everything-message_loss", "scenes": scene, "robots": 3, "jobs": 1}
    [result] = crewplan.bench("faults", planners="pacv-decentralised", **only)
    assert (result.status, result.success) == ("done", True)


@pytest.mark.parametrize("clock", ["steps", "free"])
@pytest.mark.parametrize("tier", ["message_loss", "message_delay"])
def test_with_no_coordinator_the_team_gets_by_on_a_bad_radio(tier, clock):
    only = {"tiers": tier, "sample": 10, "robots": 3, "jobs": 1, "clock": clock}
    run = crewplan.bench("faults", planners="pacv-decentralised", **only)
    assert [(result.success, result.collisions) for result in run] == [(True, 0)] * 10


def test_robots_that_chose_different_counters_settle_on_one():
    only = {"tasks": "counter-three-items-message_loss", "scenes": "FloorPlan2", "robots": 3, "jobs": 1}
    [result] = crewplan.bench("faults", planners="pacv-decentralised", **only)
    assert (result.status, result.success) == ("done", True)


@pytest.mark.parametrize(
    ("planner", "tier", "robots"), [("pacv", "combined", 3), ("pacv-decentralised", "message_loss", 2)]
)
def test_the_faults_suite(planner, tier, robots):
    scenes = ["FloorPlan2", "FloorPlan203"]
    run = crewplan.bench("faults", planners=planner, tiers=tier, scenes=scenes, robots=robots, jobs=1)
    assert len(run) > 20
    assert sum(result.success for result in run) >= 0.95 * len(run)
    assert sum(result.collisions for result in run) == 0
