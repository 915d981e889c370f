"""`pacv` with a scripted model, through litellm and a server on loopback."""

from pathlib import Path
from typing import get_args

import pytest
import yaml

import crewplan
from crewplan.planner.household.plan import Liquid
from tests.support.episodes import actions, make, notes, of_kind, places, play, put
from tests.support.model_server import completion, in_turn, serving

FINISHED = {"verdict": "finished"}


def plan_to_put(what, where, **more):
    groups = [{"id": 0, "kinds": [what]}, {"id": 1, "kinds": [where]}]
    return {"groups": groups, "subtasks": [{"do": "put", "what": 0, "to": 1}], **more}


def plan_to_hold(**group):
    return {"groups": [{"id": 0, **group}], "subtasks": [{"do": "hold", "what": 0}]}


def run(instruction, *replies, role_models=None, **options):
    with serving(in_turn(*replies)) as server:
        return crewplan.run(instruction, model=server.settings(role_models=role_models or {}), **options)


def roles(episode):
    return [call.role for call in episode.record.model_calls]


def prompts(episode):
    return ["\n".join(message["content"] for message in call.messages) for call in episode.record.model_calls]


@pytest.mark.parametrize(
    "case",
    yaml.safe_load(Path(__file__).with_name("model_replies.yaml").read_bytes()),
    ids=lambda case: case["instruction"],
)
def test_replies_that_a_model_wrote_lead_to_the_work_meant(case):
    episode = run(case["instruction"], *case["replies"], scene=case["scene"])
    work = [each for each in actions(episode.record) if not each.startswith(("Navigate", "Explore", "Idle"))]
    assert (episode.status, sorted(work)) == (case["status"], sorted(case["work"]))
    assert (episode.llm_calls, episode.invalid_replies) == (len(case["replies"]), 0)


def test_a_plan_and_a_closing_check_carry_an_open_ended_instruction():
    episode = run("that apple has gone off", plan_to_put("Apple", "GarbageCan"), FINISHED)
    assert (episode.status, episode.model, roles(episode)) == (
        "done",
        "openai/scripted",
        ["planner", "verifier"],
    )
    assert "GarbageCan" in places(episode.record, "Apple")
    assert all(
        "that apple has gone off" in prompt and "FloorPlan" not in prompt for prompt in prompts(episode)
    )


def test_a_plan_that_depends_on_the_room_is_made_again_after_a_look_round():
    wait = {"groups": [], "subtasks": [], "depends_on_room": True}
    episode = run("get rid of the fruit", wait, plan_to_put("Apple", "GarbageCan"), FINISHED)
    assert actions(episode.record)[:2] == ["Explore", "Explore"]
    assert "after a look round" in prompts(episode)[1]
    assert "GarbageCan" in places(episode.record, "Apple")


def test_something_new_in_a_container_brings_a_new_plan():
    look = {
        "groups": [{"id": 0, "kinds": ["Fridge"]}],
        "subtasks": [{"do": "make", "what": 0, "state": "open"}],
        "depends_on_room": True,
    }

    def answer(request):
        text = request["messages"][-1]["content"]
        if "Judge" in request["messages"][0]["content"]:
            return FINISHED
        return plan_to_put("Egg", "GarbageCan") if "Egg_1" in text else look

    with serving(answer) as server:
        episode = crewplan.run("throw out what has gone off in the fridge", model=server.settings())
    assert "GarbageCan" in places(episode.record, "Egg")


def test_advice_is_asked_for_when_the_rules_run_out():
    episode = run(
        "put the apple on a seat", plan_to_put("Apple", "Toilet"), plan_to_put("Apple", "Stool"), FINISHED
    )
    assert (episode.status, roles(episode)) == ("done", ["planner", "corrector", "verifier"])
    assert "no Toilet was found" in prompts(episode)[1]


def test_a_model_that_has_no_advice_ends_in_giving_up():
    episode = run("put the apple on the bed", plan_to_put("Apple", "Bed"))
    assert (episode.status, roles(episode)) == ("gave_up", ["planner", "corrector"])


@pytest.mark.parametrize(
    ("refusal", "told"), [(None, []), ("no bed", ["the corrector gave no new plan: no bed"])]
)
def test_no_advice_is_not_reported_as_a_new_plan(refusal, told):
    nothing = {"groups": [], "subtasks": [], "refusal": refusal}
    assert (
        notes(run("put the apple on the bed", plan_to_put("Apple", "Bed"), nothing).record, "report") == told
    )


def test_a_second_opinion_cannot_lift_a_prohibition():
    unsure = plan_to_put("Egg", "SinkBasin", confidence=0.2, leave_alone=["Fridge"])
    episode = run("egg in the sink, fridge stays shut", unsure, plan_to_put("Egg", "SinkBasin"))
    assert "OpenObject(Fridge_1)" not in actions(episode.record)
    assert episode.reason == "no Egg was found in this room (you said not to touch Fridge)"


def test_what_is_left_alone_can_still_be_visited():
    plan = {"groups": [{"id": 0, "kinds": ["Vase"]}], "subtasks": [{"do": "visit", "what": 0}]}
    assert run("go to a vase but touch none", plan | {"leave_alone": ["Vase"]}, FINISHED).status == "done"


def test_the_closing_check_sends_the_team_back_to_work():
    unfinished = {"verdict": "unfinished", "overlooked": ["Tomato_1"]}
    replies = plan_to_put("Apple", "SinkBasin"), unfinished, plan_to_put("Tomato", "SinkBasin"), FINISHED
    episode = run("put the red things in the sink", *replies)
    assert episode.status == "done"
    assert "SinkBasin" in places(episode.record, "Apple") & places(episode.record, "Tomato")


def test_work_that_the_check_finds_unfinished_is_never_called_done():
    plan, unfinished = plan_to_put("Apple", "SinkBasin"), {"verdict": "unfinished", "overlooked": ["Tomato"]}
    episode = run("put the red things in the sink", plan, unfinished, plan)
    assert episode.status == "gave_up"
    assert "Tomato" in episode.reason


def test_an_unsure_plan_gets_a_second_opinion_from_the_verifiers_model():
    replies = plan_to_put("Apple", "SinkBasin", confidence=0.2), plan_to_put("Apple", "GarbageCan"), FINISHED
    episode = run("deal with the apple", *replies, role_models={"verifier": "openai/second"})
    assert [call.model for call in episode.record.model_calls[:2]] == ["openai/scripted", "openai/second"]
    assert "GarbageCan" in places(episode.record, "Apple")


@pytest.mark.parametrize(("answer", "status"), [(True, "done"), (False, "refused")])
def test_at_a_terminal_an_unsure_plan_is_put_to_the_user(answer, status):
    watcher, questions = crewplan.Watcher(), []
    watcher.confirm = lambda question: questions.append(question) or answer
    unsure = plan_to_put("Apple", "SinkBasin", confidence=0.2)
    assert run("deal with the apple", unsure, FINISHED, watcher=watcher).status == status
    assert "put 1 Apple in/on 1 SinkBasin" in questions[0]


def test_a_models_claim_never_overrides_an_observation():
    plan = plan_to_put("Egg", "SinkBasin")
    plan["groups"] = [
        {"id": 0, "kinds": ["Egg"], "on": 2},
        plan["groups"][1],
        {"id": 2, "kinds": ["CounterTop"]},
    ]
    episode = run("put the egg in the sink", plan, FINISHED)
    assert (episode.status, episode.failed_actions) == ("done", 0)
    assert "OpenObject(Fridge_1)" in actions(episode.record)
    assert any("Egg_1 was not on" in text for text in episode.assumptions)


@pytest.mark.parametrize(
    "wrong",
    [
        plan_to_put("Piano", "Fridge"),
        plan_to_put("Fridge", "SinkBasin"),
        plan_to_put("Apple", "Tomato"),
        plan_to_put("Vase", "SinkBasin", leave_alone=["Vase"]),
        plan_to_hold(kinds=["Vase"], count="any"),
        plan_to_hold(kinds=["Mug"], names=["Bowl_1"]),
        plan_to_hold(kinds=[], names=["Bowl_1", "Toaster_1"]),
        plan_to_hold(kinds=[], names=["Apple_9"]),
        plan_to_hold(kinds=["Apple"], on=0),
        {"groups": [], "subtasks": [{"do": "hold", "what": 3}]},
        {"groups": [], "subtasks": []},
    ],
)
def test_a_faulty_plan_is_repaired_or_recorded_and_never_acted_on(wrong):
    repaired = run("bin the apple", wrong, plan_to_put("Apple", "GarbageCan"), FINISHED)
    assert (repaired.status, repaired.invalid_replies) == ("done", 1)
    stuck = run("bin the apple", wrong)
    assert (stuck.status, stuck.steps) == ("error", 0)


@pytest.mark.parametrize(
    ("max_tokens", "way_out"), [(50, "at 50 tokens. Raise --max-tokens"), (None, "a larger context")]
)
def test_a_plan_that_is_always_cut_off_ends_with_the_way_out(max_tokens, way_out):
    with serving(in_turn(completion('{"groups": [', "length"))) as server:
        episode = crewplan.run("bin the apple", model=server.settings(max_tokens=max_tokens))
    assert (episode.status, episode.llm_calls) == ("error", 3)
    assert way_out in episode.reason
    assert {request.get("max_tokens") for request in server.requests} == {max_tokens}


@pytest.mark.parametrize("liquid", get_args(Liquid))
@pytest.mark.parametrize("at_first", ["empty", "filled"])
def test_a_mug_is_filled_with_the_liquid_named(tmp_path, liquid, at_first):
    filling = {"do": "make", "what": 0, "state": "filled", "liquid": liquid}
    plan = {"groups": [{"id": 0, "kinds": ["Mug"]}], "subtasks": [filling]}
    with serving(in_turn(plan, FINISHED)) as server:
        setup, goal = [{"set": "Mug", "to": at_first}], [make("Mug", "hot")]
        record = play(tmp_path, f"a mug of {liquid}", goal, setup=setup, model=server.settings())
    pour_out = ["EmptyLiquidFromObject(Mug_1)"] * (at_first == "filled")
    pouring = [action for action in actions(record) if "Liquid" in action]
    assert pouring == [*pour_out, f"FillObjectWithLiquid(Mug_1, {liquid})"]
    assert (record.result.status, record.result.success) == ("done", liquid == "coffee")


def test_without_skills_the_model_is_asked_only_for_the_robots_that_still_work(tmp_path):
    def answer(request):
        listed = request["messages"][-1]["content"].count("; holds ")
        return {"actions": ["Explore"] * listed} if listed else plan_to_put("Apple", "SinkBasin")

    with serving(answer) as server:
        options = {"planner": "pacv[skills=false]", "max_steps": 7, "model": server.settings()}
        task = {"faults": {"robot_loss": 1}}
        result = play(tmp_path, "wash up", [put("Apple", "Sink")], task=task, **options).result
    assert (result.status, result.invalid_replies) == ("step_limit", 0)


def test_a_refusal_is_passed_on():
    episode = run("play the piano", {"refusal": "there is no piano"})
    assert (episode.status, episode.steps) == ("refused", 0)
    assert "there is no piano" in episode.reason


def test_without_skills_the_model_chooses_each_action():
    plan = {
        "groups": [{"id": 0, "kinds": ["Toaster"]}],
        "subtasks": [{"do": "make", "what": 0, "state": "on"}],
    }
    moves = [{"actions": [text]} for text in ("explore", "go to Toaster_1", "ToggleObjectOn(Toaster_1)")]
    episode = run("start the toaster", plan, *moves, FINISHED, robots=1, planner="pacv[skills=false]")
    assert roles(episode) == ["planner", "actor", "actor", "actor", "verifier"]
    assert "on" in of_kind(episode.record, "Toaster")[0].states
