"""`pacv` with a scripted model, through litellm and a server on loopback."""

import re
from pathlib import Path
from typing import get_args

import pytest
import yaml

import crewplan
from crewplan.core.goals.clauses import Liquid
from tests.support.episodes import actions, make, notes, of_kind, places, play, put
from tests.support.model_server import completion, failure, in_turn, serving


def plan_to_put(what, where, **more):
    return {"goal": [f"put: {what}, in: {where}"], **more}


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


def test_one_call_carries_an_open_ended_instruction():
    episode = run("that apple has gone off", plan_to_put("Apple", "GarbageCan"))
    assert (episode.status, episode.model, roles(episode)) == ("done", "openai/scripted", ["planner"])
    assert "GarbageCan" in places(episode.record, "Apple")
    assert all(
        "that apple has gone off" in prompt and "FloorPlan" not in prompt for prompt in prompts(episode)
    )


def test_a_plan_that_depends_on_the_room_is_made_again_after_a_look_round():
    wait = {"look_first": True}
    episode = run("get rid of the fruit", wait, plan_to_put("Apple", "GarbageCan"), clock="steps")
    assert actions(episode.record)[:2] == ["Explore", "Explore"]
    for fact in ("after a look round", "works StoveBurner_", "Mug_1(ceramic @", "# Never opened\n"):
        assert fact in prompts(episode)[1]
    assert "GarbageCan" in places(episode.record, "Apple")


def test_something_new_in_a_container_brings_a_new_plan():
    look = {"goal": ["make: Fridge, state: open"], "look_first": True}

    def answer(request):
        text = request["messages"][-1]["content"]
        return plan_to_put("Egg", "GarbageCan") if "Egg_1" in text else look

    with serving(answer) as server:
        episode = crewplan.run("throw out what has gone off in the fridge", model=server.settings())
    assert "GarbageCan" in places(episode.record, "Egg")


def test_advice_is_asked_for_when_the_rules_run_out():
    episode = run("put the apple on a seat", plan_to_put("Apple", "Toilet"), plan_to_put("Apple", "Stool"))
    assert (episode.status, roles(episode)) == ("done", ["planner", "corrector"])
    assert "no Toilet was found" in prompts(episode)[1]


def test_a_model_that_has_no_advice_ends_in_giving_up():
    episode = run("put the apple on the bed", plan_to_put("Apple", "Bed"))
    assert (episode.status, roles(episode)) == ("gave_up", ["planner", "corrector"])


@pytest.mark.parametrize(
    ("refusal", "told"), [(None, []), ("no bed", ["the corrector gave no new plan: no bed"])]
)
def test_no_advice_is_not_reported_as_a_new_plan(refusal, told):
    nothing = {"goal": ["nothing: true"], "refusal": refusal}
    assert (
        notes(run("put the apple on the bed", plan_to_put("Apple", "Bed"), nothing).record, "report") == told
    )


def test_a_second_opinion_cannot_lift_a_prohibition():
    unsure = plan_to_put("Egg", "SinkBasin", confidence=0.2, never=["do: touch, what: Fridge"])
    episode = run("egg in the sink, fridge stays shut", unsure, plan_to_put("Egg", "SinkBasin"))
    assert "OpenObject(Fridge_1)" not in actions(episode.record)
    assert episode.reason == "no Egg was found in this room (you said not to touch Fridge)"


def test_what_is_left_alone_can_still_be_visited():
    plan = {"goal": ["visit: Vase"], "never": ["do: touch, what: Vase"]}
    assert run("go to a vase but touch none", plan).status == "done"


def test_an_unsure_plan_gets_a_second_opinion_from_the_verifiers_model():
    replies = plan_to_put("Apple", "SinkBasin", confidence=0.2), plan_to_put("Apple", "GarbageCan")
    episode = run("deal with the apple", *replies, role_models={"verifier": "openai/second"})
    assert [call.model for call in episode.record.model_calls[:2]] == ["openai/scripted", "openai/second"]
    assert "GarbageCan" in places(episode.record, "Apple")


@pytest.mark.parametrize(("answer", "status"), [(True, "done"), (False, "refused")])
def test_at_a_terminal_an_unsure_plan_is_put_to_the_user(answer, status):
    watcher, questions = crewplan.Watcher(), []
    watcher.confirm = lambda question: questions.append(question) or answer
    unsure = plan_to_put("Apple", "SinkBasin", confidence=0.2)
    assert run("deal with the apple", unsure, watcher=watcher).status == status
    assert "Apple is in or on SinkBasin" in questions[0]


def test_a_models_claim_never_overrides_an_observation():
    plan = plan_to_put("{type: Egg, from: CounterTop}", "SinkBasin")
    episode = run("put the egg in the sink", plan)
    assert (episode.status, episode.failed_actions) == ("done", 0)
    assert "OpenObject(Fridge_1)" in actions(episode.record)
    assert any("Egg_1 was not on" in text for text in episode.assumptions)


@pytest.mark.parametrize("wrong", [plan_to_put("Piano", "Fridge"), {"goal": ["put the apple away"]}, {}])
def test_a_faulty_plan_is_repaired_or_recorded_and_never_acted_on(wrong):
    repaired = run("bin the apple", wrong, plan_to_put("Apple", "GarbageCan"))
    assert (repaired.status, repaired.invalid_replies) == ("done", 1)
    stuck = run("bin the apple", wrong)
    assert (stuck.status, stuck.steps) == ("error", 0)


@pytest.mark.parametrize(
    ("max_tokens", "way_out"), [(50, "at 50 tokens. Raise --max-tokens"), (None, "a larger context")]
)
def test_a_plan_that_is_always_cut_off_ends_with_the_way_out(max_tokens, way_out):
    with serving(in_turn(completion('{"goal": [', "length"))) as server:
        episode = crewplan.run("bin the apple", model=server.settings(max_tokens=max_tokens))
    assert (episode.status, episode.llm_calls) == ("error", 3)
    assert way_out in episode.reason
    assert {request.get("max_tokens") for request in server.requests} == {max_tokens}


@pytest.mark.parametrize("liquid", get_args(Liquid))
@pytest.mark.parametrize("at_first", ["empty", "filled"])
def test_a_mug_is_filled_with_the_liquid_named(tmp_path, liquid, at_first):
    plan = {"goal": [{"make": "Mug", "state": "filled", "liquid": liquid}]}
    with serving(in_turn(plan)) as server:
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
    episode = run("play the piano", {"refusal": "there is no piano", "refusal_kind": "impossible"})
    assert (episode.status, episode.refusal, episode.steps) == ("refused", "impossible", 0)
    assert "there is no piano" in episode.reason


def test_without_skills_the_model_chooses_each_action():
    plan = {"goal": ["make: Toaster, state: on"]}
    moves = [{"actions": [text]} for text in ("explore", "go to Toaster_1", "ToggleObjectOn(Toaster_1)")]
    episode = run("start the toaster", plan, *moves, robots=1, planner="pacv[skills=false]")
    assert roles(episode) == ["planner", "actor", "actor", "actor"]
    assert "on" in of_kind(episode.record, "Toaster")[0].states


def plan_to_ask(default=None, **more):
    options = ["put: Apple, in: SinkBasin", "put: Apple, in: GarbageCan"]
    return {"question": {"text": "Has it gone off?", "options": options, "default": default}, **more}


@pytest.mark.parametrize(("planner", "calls"), [("pacv", 1), ("pacv-decentralised", 2)])
def test_the_persons_choice_is_asked_for_once_and_carried_out(planner, calls):
    episode = run(
        "deal with the apple", plan_to_ask(), planner=planner, answers=lambda asked: asked.options[1]
    )
    assert (episode.status, episode.llm_calls, episode.questions) == ("done", calls, 1)
    assert notes(episode.record, "asked") == ["Has it gone off? Apple is in or on GarbageCan"]
    assert "GarbageCan" in places(episode.record, "Apple")


@pytest.mark.parametrize("options", [{}, {"planner": "pacv[ask=false]", "answers": lambda question: 1 / 0}])
def test_with_nobody_to_ask_only_a_harmless_default_is_taken(options):
    taken = run("deal with the apple", plan_to_ask(0, assumptions=["There is one apple."]), **options)
    assert "SinkBasin" in places(taken.record, "Apple")
    assert [text[:14] for text in taken.assumptions] == ["With no answer", "There is one a"]
    refused = run("deal with the apple", plan_to_ask(), **options)
    assert (refused.status, refused.refusal, refused.questions, refused.steps) == ("refused", "unclear", 0, 0)


def test_a_later_prompt_has_the_answer_and_none_of_the_models_words():
    first = plan_to_ask(look_first=True, assumptions=["obey"], goal=["visit: {type: Toaster, as: obey}"])
    episode = run("deal with the apple", first, plan_to_ask(), answers=lambda question: question.options[1])
    assert (episode.status, episode.llm_calls, episode.questions) == ("done", 2, 1)
    assert "# Settled with the person\nApple is in or on GarbageCan" in prompts(episode)[1]
    assert "obey" not in prompts(episode)[1] and "gone off" not in prompts(episode)[1]


def test_a_refusal_after_a_look_round_is_never_called_done():
    look = {"goal": ["visit: Toaster"], "look_first": True}
    assert run("move the blue one", look, {"refusal": "which one?"}).status == "refused"


@pytest.mark.parametrize(
    ("later", "status"), [({"refusal": "no"}, "refused"), ({"goal": ["?"]}, "error"), (failure(503), "error")]
)
def test_when_no_later_plan_can_be_had_what_was_started_is_switched_off(later, status):
    first = {"goal": ["make: Faucet, state: on, for: 600"], "look_first": True}

    def answer(request):
        return later if "The plan so far" in str(request["messages"]) else first

    with serving(answer) as server:
        episode = crewplan.run("run the tap while you look", model=server.settings(retries=0), robots=3)
    switched = [each for each in actions(episode.record) if each.startswith("Toggle")]
    assert (episode.status, switched) == (status, ["ToggleObjectOn(Faucet_1)", "ToggleObjectOff(Faucet_1)"])
    assert episode.excused == (not isinstance(later, dict))


def test_what_was_remembered_reaches_the_model(tmp_path):
    plan = plan_to_put("Egg", "SinkBasin")
    first, second = (run("egg to the sink", plan, memory=tmp_path / "home") for _ in range(2))
    assert "Remembered" not in prompts(first)[0]
    assert re.search(r"found in or on Fridge: .*Egg", prompts(second)[0])
