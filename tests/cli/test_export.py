import json
from pathlib import Path

import pytest

import crewplan
from tests.support.model_server import in_turn, serving
from tests.support.outside import write_trajectory

SHORT = "pacv[short_prompt=true]"
SUITE = """
tasks:
  - id: apple
    instruction: Put the apple in the fridge. Keep the microwave shut.
    goal: [{put: Apple, in: Fridge}]
    never: [{do: open, what: Microwave}]
    scenes: [FloorPlan1]
  - id: tomato
    instruction: See that the red fruit lasts
    goal: [{put: Tomato, in: Fridge}]
    scenes: [FloorPlan1]
"""


@pytest.fixture
def suite(command):
    Path("errands.yaml").write_text(SUITE)
    return "errands.yaml"


def chats(file="out.jsonl"):
    return [json.loads(line)["messages"] for line in Path(file).read_text().splitlines()]


def parrot(learnt):
    """A model that knows the exported prompts by heart, and no others."""
    replies = {json.dumps(chat[:-1]): chat[-1]["content"] for chat in learnt}
    return serving(lambda request: replies.get(json.dumps(request["messages"]), "unknown prompt"))


@pytest.mark.parametrize(("planner", "short"), [("pacv", False), (SHORT, True)])
def test_a_model_that_learnt_a_suites_goals_solves_it(suite, planner, short):
    assert crewplan.export(suite, "out.jsonl", short_prompt=short).examples == 2
    with parrot(chats()) as server:
        run = crewplan.bench(suite, planners=planner, model=server.settings())
    assert [(result.success, result.llm_calls, result.planner) for result in run] == [(True, 1, planner)] * 2


def test_act_with_a_model_that_learnt_a_runs_actions_repeats_it(command, suite):
    taught = crewplan.bench(suite, tell="goal", jobs=1, out="run")
    assert command("export", "run", "--kind", "action", "--out", "out.jsonl").code == 0
    with parrot(chats()) as server:
        run = crewplan.bench(suite, planners="act", model=server.settings())
    assert [(result.success, result.steps) for result in run] == [(True, result.steps) for result in taught]


def test_a_free_running_episode_gives_an_example_for_each_step(suite):
    run = crewplan.bench(suite, tasks="apple", tell="goal", clock="free", jobs=1, out="run")
    crewplan.export("run", "out.jsonl", kind="action")
    steps = run.record(run[0]).steps
    chosen = [json.loads(chat[-1]["content"])["actions"] for chat in chats()]
    assert len(chosen) == len(steps) + 1
    for step, actions in zip(steps, chosen, strict=False):
        plain = {robot: action.removeprefix("Instead ") for robot, action in actions.items()}
        assert step.report.under_way.items() <= plain.items()


@pytest.mark.parametrize(
    ("planner", "kind", "tier"),
    [("pacv", "goal", "plain"), ("act", "action", "plain"), ("act", "action", "change")],
)
def test_a_teamwork_run_is_exported_in_the_prompts_that_are_sent(tmp_path, planner, kind, tier):
    task = {"split": "train", "tasks": f"train-0-{tier}"}
    crewplan.bench("teamwork", tell="goal", jobs=1, out=tmp_path / "run", **task)
    crewplan.export(tmp_path / "run", tmp_path / "out.jsonl", kind=kind)
    with parrot(chats(tmp_path / "out.jsonl")) as server:
        [result] = crewplan.bench("teamwork", planners=planner, model=server.settings(), **task)
    assert (result.transport_rate, result.invalid_replies) == (1, 0)


def test_actions_that_follow_from_a_question_are_left_out(tmp_path):
    crewplan.bench("teamwork", split="train", tasks="train-0-ask", tell="goal", jobs=1, out=tmp_path / "run")
    with pytest.raises(crewplan.InputError, match="answer to a question"):
        crewplan.export(tmp_path / "run", tmp_path / "out.jsonl", kind="action", failures=True)


def test_failures_are_left_out_unless_asked_for(command, suite):
    assert [result.success for result in crewplan.bench(suite, jobs=1, out="run")] == [True, False]
    ran = command("export", "run", "--short-prompt", "--out", "out.jsonl")
    assert "Left out 1: not a success" in ran.out
    [[_, reply]] = chats()
    assert json.loads(reply["content"]) == {
        "goal": ["put: Apple, in: Fridge"],
        "never": ["do: open, what: Microwave"],
    }
    ran = command("export", "run", "run", "--all", "--out", "all.jsonl", "--json")
    assert json.loads(ran.out) == {"examples": 2, "episodes": 4, "repeats": 2, "left_out": {}}


def test_a_bare_instruction_gives_the_models_accepted_plan_or_the_readers(command):
    plan = {"goal": ["put: Tomato, in: Fridge"]}
    with serving(in_turn("no JSON", plan)) as server:
        command("run", "chill the red fruit", "--model", "m", "--api-base", server.url, "--out", "asked")
    command("run", "put the apple in the fridge", "--out", "read")
    assert command("export", "asked", "read", "--short-prompt", "--out", "out.jsonl").code == 0
    assert [json.loads(chat[1]["content"])["goal"] for chat in chats()] == [
        plan["goal"],
        ["put: Apple, in: Fridge"],
    ]
    command("export", "asked", "--kind", "call", "--out", "calls.jsonl")
    reply = {"role": "assistant", "content": json.dumps(plan)}
    assert chats("calls.jsonl") == [[*server.requests[1]["messages"], reply]]


def test_a_stuck_team_sends_the_short_prompt_that_was_exported_with_furniture(suite):
    order = "Put the apple where it stays cold"
    Path(suite).write_text(SUITE.replace("Put the apple in the fridge. Keep the microwave shut.", order))
    crewplan.export(suite, "out.jsonl", short_prompt=True, tasks="apple")
    with serving(in_turn({"goal": ["put: Apple, in: Safe"]}, chats()[0][1]["content"])) as server:
        [result] = crewplan.bench(suite, planners=SHORT, tasks="apple", model=server.settings())
    assert result.success
    assert [each["messages"] for each in server.requests] == [
        [{"role": "user", "content": order}],
        chats()[0][:1],
    ]
    assert " Fridge " in chats()[0][0]["content"]
    assert "Apple" not in chats()[0][0]["content"]


def test_a_model_that_learnt_teamwork_asks_and_follows_a_change_of_order(tmp_path):
    chosen = {"split": "train", "tasks": ["train-0-ask", "train-0-change"]}
    assert crewplan.export("teamwork", tmp_path / "out.jsonl", short_prompt=True, **chosen).examples == 3

    def words(messages):
        return messages[0]["content"].partition("\nSeen:")[0]

    replies = {words(chat): chat[1]["content"] for chat in chats(tmp_path / "out.jsonl")}
    with serving(lambda request: replies[words(request["messages"])]) as server:
        run = crewplan.bench("teamwork", planners=SHORT, model=server.settings(), **chosen)
    assert {each.tier: (each.questions > 0, each.llm_calls, each.transport_rate) for each in run} == {
        "ask": (True, 1, 1),
        "change": (False, 2, 1),
    }


def test_clauses_come_as_the_instruction_names_their_subjects(suite):
    Path(suite).write_text("""
    tasks:
      - id: four
        instruction: The remote goes on the sofa, and the tissue box too. Then the keys, and last the box.
        goal:
          - {make: FloorLamp, state: off}
          - {put: Box, in: Sofa}
          - {put: KeyChain, in: Sofa}
          - {put: TissueBox, in: Sofa}
          - {put: RemoteControl, in: Sofa}
        scenes: [FloorPlan201]
    """)
    crewplan.export(suite, "out.jsonl")
    lines = json.loads(chats()[0][-1]["content"])["goal"]
    subjects = [line.split(",")[0].split()[1] for line in lines]
    assert subjects == ["RemoteControl", "TissueBox", "KeyChain", "Box", "FloorLamp"]


@pytest.mark.parametrize(("split", "warned"), [("train", False), ("valid_unseen", True), (None, True)])
def test_all_but_a_training_split_is_warned_of(tmp_path, caplog, split, warned):
    write_trajectory(tmp_path / "data", split=split or "valid_seen")
    part = {"data": tmp_path / "data", "split": split}
    crewplan.bench("alfred", jobs=1, out=tmp_path / "run", **part)
    crewplan.export(["alfred", tmp_path / "run"], tmp_path / "out.jsonl", **part)
    assert caplog.text.count("is for scoring") == 2 * warned


def test_a_goal_that_names_an_id_and_the_oracles_actions_are_left_out(suite):
    Path(suite).write_text(SUITE.replace("put: Tomato", 'put: "Mug|-01.76|+00.90|-00.62"'))
    [cause] = crewplan.export(suite, "out.jsonl").left_out
    assert "object's id" in cause
    crewplan.bench(suite, planners="oracle", tasks="apple", jobs=1, out="run")
    with pytest.raises(crewplan.InputError, match="played by the oracle"):
        crewplan.export("run", "actions.jsonl", kind="action")


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("errands.yaml --out errands.yaml", "never overwritten"),
        ("errands.yaml --out errands.yaml/out.jsonl", "cannot write"),
        ("errands.yaml --kind action --out out.jsonl", "export the run's folder"),
        ("errands.yaml --kind call --short-prompt --out out.jsonl", "only goals"),
        ("errands.yaml --sample 0 --out out.jsonl", "sample"),
        (". --out out.jsonl", "not a run's folder"),
        (". --split train --out out.jsonl", "narrows a suite"),
        ("alfrd --out out.jsonl", "alfred"),
        ("sar --sample 1 --out out.jsonl", "not a household task"),
    ],
)
def test_bad_input_is_refused_and_leaves_nothing(command, suite, arguments, said):
    ran = command("export", *arguments.split())
    assert (ran.code, said in ran.err) == (2, True), ran.err
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [(suite, SUITE)]
