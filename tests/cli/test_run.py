import io
import json
import re
import sys

import pytest

import crewplan
from tests.support.commands import start
from tests.support.model_server import in_turn, serving
from tests.support.planners import Asker, Noisy, spec


def test_each_step_is_told_and_the_record_kept(command, tmp_path):
    ended = command("run", "put the mug in the fridge")
    [run] = map(crewplan.load_run, (tmp_path / "runs").iterdir())
    assert ended.code == 0
    assert "Simulator: household. Planner: pacv. Model: none." in ended.out
    assert len(re.findall(r"^[\d.]+ s +(Alice|Bob)", ended.out, re.MULTILINE)) == len(
        run.record(run[0]).steps
    )
    assert re.search(r"planned(.|\n)*PickupObject\(Mug_1\)(.|\n)*verified(.|\n)*\nDone\n", ended.out)
    assert ended.out.endswith(f"crewplan view {run.folder.relative_to(tmp_path)}\n")


def test_json_is_all_that_reaches_standard_output(tmp_path):
    process = start(tmp_path, "run", "look", "--planner", spec(Noisy), "--json", "--out", "here")
    out, err = process.communicate()
    assert json.loads(out) == json.loads((tmp_path / "here" / "results.jsonl").read_text())
    assert all(text in err for text in ("from print", "from a child", "[red]plain[/red]"))
    assert "\x1b" not in err


def test_an_unfinished_episode_exits_with_1(command):
    ended = command("run", "put all the groceries in the fridge", "--max-steps", 1)
    assert (ended.code, "Out of steps" in ended.out) == (1, True)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([""], "empty"),
        (["put the piano in the fridge"], "piano"),
        (["look", "--hazards", "rules.yaml", "--no-hazards"], "only one"),
        (["look", "--budget", "$5"], "without a model"),
        (["look", "--model", "openai/x", "--role-model", "verifier"], "verifier=gpt-5.4"),
    ],
)
def test_bad_input_exits_with_2_and_one_line(command, arguments, message):
    ended = command("run", *arguments)
    assert (ended.code, ended.err.count("\n")) == (2, 1)
    assert message in ended.err


def test_the_options_reach_the_world_and_the_model(command, tmp_path):
    with serving(in_turn({"action": "Done"})) as server:
        model = ["--model", "openai/big", "--api-base", server.url, "--role-model", "actor=openai/small"]
        arguments = ["run", "look", "--planner", spec(Asker), "--json", "--cache", "cache", *model]
        first = command(*arguments, "--feedback", "reason", "--no-monitor", "--no-hazards", "--out", "first")
    again = command(*arguments, "--replay")
    assert [request["model"] for request in server.requests] == ["small"]
    assert json.loads(first.out)["prompt_tokens"] == json.loads(again.out)["prompt_tokens"] > 0
    settings = crewplan.load_run(tmp_path / "first").info.settings
    assert (settings["feedback"], settings["monitor"], settings["hazards"]) == ("reason", False, False)


@pytest.mark.parametrize("at_terminal", [True, False])
def test_a_planner_can_ask_only_a_user_at_a_terminal(command, monkeypatch, tmp_path, at_terminal):
    (tmp_path / "shy.py").write_text(
        "class Shy:\n"
        " def reset(self, b): print('answer:', b.confirm and b.confirm('Go on?'))\n"
        " def act(self, o): return dict.fromkeys(o, 'Done')\n"
    )
    monkeypatch.setattr(sys, "stdin", io.StringIO("y\n"))
    for stream in (sys.stdin, sys.stderr):
        monkeypatch.setattr(stream, "isatty", lambda: at_terminal)
    assert f"answer: {at_terminal or None}" in command("run", "look", "--planner", "shy.py:Shy").out


def test_a_wait_for_the_compiler_is_explained_once(command, tmp_path):
    (tmp_path / "jit.py").write_text(
        "import numba\n"
        "class Jit:\n"
        " def reset(self, b): numba.njit(lambda: 1)(), numba.njit(lambda: 2)()\n"
        " def act(self, o): return dict.fromkeys(o, 'Done')\n"
    )
    assert command("run", "look", "--planner", "jit.py:Jit").err.count("first run compiles") == 1
