"""A planner that acts in words is told all that a timed task of a mixed team needs."""

import json

import pytest

import crewplan
from tests.support.model_server import serving, text_of

TASK = {
    "id": "t",
    "instruction": "Tidy up",
    "goal": {"put": "Mug", "in": "SinkBasin"},
    "scenes": "FloorPlan1",
}
PERSON = {"knows": {"about": "Mug", "answer": "SinkBasin"}}


@pytest.fixture
def suite(tmp_path):
    def write(**task):
        path = tmp_path / "suite.yaml"
        path.write_text(json.dumps({"rules": "real", "clock": "free", "tasks": [TASK | task]}))
        return path

    return write


def looked_round(path):
    env = crewplan.agent_env(path, robots=2)
    env.reset(0)
    while "Unexplored: 0%" not in env.text:
        do(env, Alice="Explore", Bob="Explore")
    return env


def do(env, **actions):
    """Give the actions, and let every robot finish."""
    text, _, _ = env.step(actions)
    while "busy with" in text:
        text, _, _ = env.step({"Alice": "Idle"})
    assert "failed" not in text
    return text


def test_a_lockstep_prompt_has_none_of_it():
    text = crewplan.agent_env("houses").reset(0)
    titles = [line[2:].partition(" (")[0] for line in text.splitlines() if line.startswith("# ")]
    assert titles[3:] == ["Your job", "Instruction", "Team", "Objects seen", "Latest steps", "Robots"]


def test_two_robots_carry_a_load_as_the_prompt_says(suite):
    env = looked_round(suite(team=[{"payload": 0.6}, {"payload": 0.6, "skills": "carry"}], max_steps=99))
    assert "Alice: lifts at most 0.6 kg\nBob: lifts at most 0.6 kg; cannot OpenObject" in env.rules
    assert "Mug_1 (clean empty 1 kg)" in env.text and "Fork_1 (" not in env.text
    do(env, Alice="NavigateTo(Mug_1)", Bob="NavigateTo(Mug_1)")
    assert "helping to carry Mug_1" in do(env, Bob="HelpCarry(Mug_1)")
    for action in ("PickupObject(Mug_1)", "NavigateTo(SinkBasin_1)", "PutObject(SinkBasin_1)"):
        do(env, Alice=action)
    assert env.step("Done")[1:] == (1, True)


def test_a_busy_robot_carries_on_unless_told_instead(suite):
    env = crewplan.agent_env(suite(timing={"deadline_s": 90}), robots=2)
    env.reset(0)
    text = env.step({"Alice": "Wait(50)", "Bob": "Wait(2)"})[0]
    assert "busy with Wait(50)" in text and "2.0 s used; deadline: 90 s" in text
    assert "busy with Wait(50)" in env.step({"Alice": "Explore", "Bob": "Wait(1)"})[0]
    text = env.step({"Alice": "instead wait 3 s"})[0]
    assert "6.0 s: Alice: Wait(3) ok" in text and "busy" not in text and "Bob: Idle" not in text


def test_the_clock_tells_how_long_an_appliance_has_run(suite):
    env = looked_round(suite())
    do(env, Alice="NavigateTo(Microwave_1)")
    do(env, Alice="ToggleObjectOn(Microwave_1)")
    assert "Microwave_1 was switched on 7.0 s ago" in do(env, Alice="Wait(7)")
    assert " ago" not in do(env, Alice="ToggleObjectOff(Microwave_1)")


def test_a_question_is_answered_charged_once_and_recorded(suite):
    env = crewplan.agent_env(suite(person=PERSON), robots=2)
    assert "Ask(subject" in env.reset(0)
    text = env.step({"Alice": "Ask(Mug_1, Shelf, SinkBasin)", "Bob": "ask Mug_1: Shelf or SinkBasin"})[0]
    assert "Mug_1 (Shelf or SinkBasin): SinkBasin" in text and "10.1 s used" in text
    assert "Ask(Mug) failed (write it as Ask(subject" in env.step({"Alice": "Ask(Mug)"})[0]
    assert "at most 2000 characters" in env.step({"Alice": "Ask(Mug, a, " + ")" * 10**5 + "b"})[0]
    assert env.copy().text == env.text
    result = env.result()
    assert (result.questions, result.needed_questions, result.sim_time_s) == (1, 1, 10.3)


@pytest.mark.parametrize("planner", ["act", "llamar", "coela"])
def test_a_planner_asks_and_hears_a_new_order_with_its_goal(suite, planner):
    def answer(request):
        prompts.append(text := text_of(request["messages"][1]))
        action = (
            "Done" if "Later" in text else "Wait(1)" if "answers" in text else "Ask(Mug, Shelf, SinkBasin)"
        )
        texts = dict.fromkeys(("reasoning", "memory", "reason", "message"), "")
        return json.dumps(
            texts | {"subtasks": [], "completed": [], "action": action, "actions": {"Alice": action}}
        )

    prompts, told = [], {"put": "Mug", "in": "Shelf"}
    path = suite(person=PERSON, told=told, new_orders=[{"at_s": 2, "says": "No, the sink."}])
    with serving(answer) as server:
        [result] = crewplan.bench(
            path, planners=planner, robots=1, tell="goal", model=server.settings(), jobs=1
        )
    assert (result.status, result.needed_questions) == ("done", 1)
    assert "in: Shelf" in prompts[0] and "in: SinkBasin" not in prompts[0]
    assert "in: SinkBasin" in prompts[-1] and prompts[-1].count("No, the sink.") == 1


def test_a_prompt_gives_what_this_persons_answer_costs(suite):
    env = crewplan.agent_env(suite(person=PERSON | {"seconds": 40}), robots=2)
    assert "costs the team 40 s" in env.reset(0)
