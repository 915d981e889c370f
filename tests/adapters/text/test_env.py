import json
import pickle
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import crewplan
from crewplan.adapters.text.replies import read_reply
from tests.support.agents import EPISODE, winning_turns

EXPLORE = {"Alice": "Explore", "Bob": "Idle"}


@pytest.fixture(scope="module")
def suite():
    return crewplan.agent_env("map-thor")


@pytest.fixture
def env(suite):
    env = suite.fresh()
    env.reset(0, EPISODE)
    return env


def own_suite(folder, **task):
    task = {"id": "t", "instruction": "do it", "scenes": "FloorPlan1"} | task
    (folder / "suite.json").write_text(json.dumps({"tasks": [task]}))
    return crewplan.agent_env(folder / "suite.json", robots=1)


def test_the_score_is_paid_once_at_the_end_and_the_record_agrees(env, tmp_path):
    turns = winning_turns(tmp_path)
    returned = [env.step(json.dumps(turn))[1:] for turn in turns]
    assert returned == [(0, False)] * (len(turns) - 1) + [(1, True)]
    assert env.step(EXPLORE)[1:] == (0, True)
    result = env.result(tmp_path / "run")
    assert (result.success, result.status, result.steps) == (True, "done", len(turns) - 1)
    assert crewplan.score(crewplan.load_record(result.path)).success
    assert crewplan.load_run(tmp_path / "run")[0].planner == "agent"


@pytest.mark.parametrize(
    ("name", "options"), [("map-thor", {}), ("map-thor", {"clock": "free"}), ("faults", {}), ("sar", {})]
)
def test_random_play_ends_and_is_scored_as_its_record_is(name, options):
    env, luck = crewplan.agent_env(name, **options), random.Random(0)
    verbs = ["Explore", "NavigateTo({})", "PickupObject({})", "OpenObject({})", "PutObject({})", "nonsense"]
    text, done = env.reset(1), False
    while not done:
        names = [word.strip(",:") for word in text.split() if "_" in word] or ["Depot"]
        turn = {robot: luck.choice(verbs).format(luck.choice(names)) for robot in env.robots}
        text, reward, done = env.step(turn)
    result = env.result()
    assert (result.transport_rate, result.steps, result.status) == (reward, env.steps, "step_limit")


def test_a_seed_fixes_the_episode(suite):
    def play(seed):
        env = suite.fresh()
        return [env.reset(seed), *(env.step(EXPLORE)[0] for _ in range(3))]

    assert play(7) == play(7) != play(8)


@pytest.mark.parametrize("copy", [crewplan.AgentEnv.copy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_goes_on_alike_and_apart(env, copy):
    turn = dict(EXPLORE)
    before = env.step(turn)[0]
    turn["Alice"] = "Idle"
    twin = copy(env)
    assert twin.text == before
    ahead = [twin.step(EXPLORE) for _ in range(3)]
    assert env.text == before and ahead == [env.step(EXPLORE) for _ in range(3)]


@pytest.mark.parametrize(
    "reply",
    [
        '{"alice": "Explore"}',
        'I will {look}.\n```json\n{"thought": "hm", "actions": {"Alice": "look around"}}\n```',
        '<think>{"Alice": "Done"}</think>Alice: Explore\nBob: Idle',
        "- **Alice**: `Explore`\n- **Bob**: wait",
        "Alice: Explore, Bob: Idle",
        "{'Alice': 'Explore', 'Bob': 'Idle'}",
        {"Alice": crewplan.Action("Explore")},
    ],
)
def test_replies_are_read_as_models_write_them(env, reply):
    text = env.step(reply)[0]
    assert "Alice: Explore ok; Bob: Idle ok" in text and "Not understood" not in text


@pytest.mark.parametrize(
    ("reply", "answer"),
    [
        ({"Alice": "Fly"}, "starts with no action"),
        ({"Alice": "PickupObject(Unicorn_1)"}, "has not been seen"),
        ({"Alice": "PutObject(Floor_1)"}, "failed ("),
        ({"Alice": "\ud800\x1b"}, "starts with no action"),
        ({"Alice": "x" * 5000}, "at most 2000"),
        ({"Zed": "Explore"}, "the team is Alice, Bob"),
        ({"Alice": 3}, "should be text"),
        ("Hello there", "no action was found"),
        (None, "no action was found"),
        ('{"a":' * 9000, "no action was found"),
        ("x" * 200_000, "more than 100,000"),
    ],
    ids=range(11),
)
def test_a_bad_action_is_answered_and_costs_a_step(env, reply, answer):
    text, reward, done = env.step(reply)
    assert answer in text and (reward, done, env.steps) == (0, False, 1)
    assert env.copy().text == text and env.result().steps == 1


@given(st.text() | st.lists(st.sampled_from([*'{}[]":,\n', "Alice", "actions", "answer", "1"])).map("".join))
def test_any_text_is_read_without_an_error(text):
    reply = read_reply(text, ["Alice", "Bob"])
    assert reply.wordings.keys() <= {"Alice", "Bob"}


def test_the_text_is_the_same_whatever_the_goal(tmp_path):
    def play(goal):
        env = own_suite(tmp_path, goal=[goal])
        return [env.reset(0), env.step("Explore"), env.step("Done")[0]]

    assert play({"make": "Fridge", "state": "open"}) == play({"put": "Egg", "in": "Pan"})


def test_a_question_is_scored_by_the_answer(tmp_path):
    env = own_suite(tmp_path, goal=[{"whether": {"make": "Fridge", "state": "open"}}])
    for answer, score in (("no", 1), ("yes", 0)):
        env.reset(0)
        assert env.step({"Alice": "Done", "answer": answer})[1] == score == env.result().transport_rate


@pytest.mark.parametrize(
    ("misuse", "message"),
    [
        (lambda env: env.fresh().step(EXPLORE), "Call reset"),
        (lambda env: env.reset(-1), "seed"),
        (lambda env: env.reset("1"), "seed"),
        (lambda env: env.reset(0, "grocery.FloorPlan1"), "Nearest: groceries.FloorPlan1"),
        (lambda env: crewplan.agent_env("map-thor", pictures=True), "Leave it out"),
        (lambda env: crewplan.agent_env("map-thor", clock="free", think=3), "think is for planners"),
        (lambda env: crewplan.agent_env("map-thor", model="gpt-5.4"), "model is for bench"),
        (lambda env: crewplan.agent_env("map-thor", seeds=3), "seeds is for bench"),
        (lambda env: crewplan.agent_env("map-thor", robots=[2, 3]), "one number"),
        (lambda env: crewplan.agent_env("map-thor", robots=0), "robots"),
        (lambda env: crewplan.agent_env("teamwork", task="validation-0-plain", robots=5), "of 2. None has 5"),
    ],
)
def test_misuse_names_its_cause_and_keeps_the_episode(env, misuse, message):
    with pytest.raises(crewplan.InputError, match=message):
        misuse(env)
    assert not env.step(EXPLORE)[2]
