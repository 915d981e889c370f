import json
import os
import re
import signal
from pathlib import Path

import pytest

import crewplan
from tests.support.commands import start
from tests.support.model_server import failure, in_turn, serving
from tests.support.planners import Noisy, Scripted, spec

CONFIGS = Path(__file__).parents[2] / "configs"


def test_the_closing_table_names_simulator_planner_and_model(command):
    tasks = ["--task", "all-vases-counter", "--task", "kitchenware"]
    ended = command("bench", "map-thor", *tasks, "--planner", "oracle", "--jobs", 1, "--out", "my run")
    assert ended.code == 0
    assert re.findall(r"^(\w+) +(\d) +1.00 \[0\.\d\d, 1.00\]", ended.out, re.MULTILINE) == [
        ("2", "2"),
        ("3", "1"),
        ("all", "3"),
    ]
    assert all(text in ended.out for text in ("oracle, 2 robots", "not AI2-THOR", "Model: none", "the goal"))
    assert ended.out.endswith("crewplan view 'my run'\n")
    assert "3/3" in ended.err


def test_json_is_all_that_reaches_standard_output(tmp_path):
    process = start(
        tmp_path, "bench", CONFIGS / "chores.yaml", "--planner", spec(Noisy), "--json", "--jobs", 2
    )
    out, err = process.communicate()
    data = json.loads(out)
    assert (process.returncode, len(data["results"]), err.count("from print")) == (0, 4, 4)
    assert data["summary"][0]["tiers"]["all"]["failures"] == {"done": 4}
    assert len(crewplan.load_run(tmp_path / data["folder"])) == 4


def test_an_error_is_shown_and_exits_with_1(command, tmp_path):
    (tmp_path / "mine.py").write_text("class Mine:\n def reset(self, b): 1 / 0\n def act(self, o): ...")
    planners = ["--planner", "mine.py:Mine", "--planner", spec(Scripted)]
    ended = command("bench", CONFIGS / "chores.yaml", *planners, "--jobs", 1)
    assert ended.code == 1
    assert "and 3 more: the planner failed: ZeroDivisionError: division by zero (mine.py:2)" in ended.out
    assert "Failed: 4 wrongly done" in ended.out


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_keeps_what_has_ended(tmp_path, stop):
    process = start(tmp_path, "bench", CONFIGS / "chores.yaml", "--seeds", 25, "--jobs", 2, "--out", "run")
    next(line for line in process.stderr if "10/100" in line)
    os.killpg(process.pid, stop)
    _, err = process.communicate(timeout=60)
    run = crewplan.load_run(tmp_path / "run")
    assert (process.returncode, "Traceback" in err) == (130, False)
    assert err.count("repeat the command with --out run") == 1
    assert 10 <= len(run) < 100
    assert "error" not in {result.status for result in run}
    assert all(run.record(result).result == result for result in run)
    assert "interrupted" in run.info.stopped


def test_a_dry_run_needs_no_model_and_writes_nothing(command, tmp_path):
    arguments = ["bench", CONFIGS / "by-method.yaml", "--dry-run"]
    data = json.loads(command(*arguments, "--json").out)
    tokens = {row["planner"]: row["prompt_tokens"] for row in data["planners"]}
    assert data["episodes"] == 7 * 47
    assert 0 < tokens["pacv"] < tokens["llamar"]
    assert f"{tokens['llamar']:,}" in command(*arguments).out
    assert not list(tmp_path.iterdir())


def test_a_dry_run_counts_only_the_modules_that_are_on(command):
    planners = ["--planner", "llamar", "--planner", "llamar[planner=false,verifier=false]"]
    whole, actor = json.loads(command("bench", "map-thor", *planners, "--dry-run", "--json").out)["planners"]
    assert whole["calls"] == 3 * actor["calls"]


@pytest.mark.parametrize("line", [("run", "slice the bread"), ("bench", "map-thor", "--task", "groceries")])
def test_a_wrong_key_is_bad_input(command, line):
    with serving(in_turn(failure(401))) as server:
        ended = command(*line, "--model", "openai/any", "--api-base", server.url)
    assert (ended.code, ended.err.count("refused the key")) == (2, 1)


def test_planners_that_need_a_model_are_refused_without_one(command, tmp_path):
    ended = command("bench", CONFIGS / "by-method.yaml")
    assert (ended.code, "llamar, act" in ended.err, list(tmp_path.iterdir())) == (2, True, [])


def test_a_dry_run_checks_the_model_with_one_call_and_says_what_works(command):
    def answer(request):
        return failure(400, "no temperature here") if "temperature" in request else {"colour": "green"}

    check = "bench", "map-thor", "--dry-run", "--check-model", "--model", "openai/mine", "--api-base"
    with serving(answer) as server:
        ran = command(*check, server.url, "--temperature", "0")
    assert (ran.code, len(server.requests)) == (0, 2)
    assert "the reply was usable" in ran.out
    assert "temperature was refused" in ran.out
    with serving(lambda request: failure(401)) as server:
        ran = command(*check, server.url, "--json")
    [probe] = json.loads(ran.out)["models"]
    assert (ran.code, probe["answered"]) == (1, False)
    assert "refused the key" in probe["faults"][0]
    assert "--dry-run and --model" in command("bench", "map-thor", "--check-model").err


def test_a_dry_run_counts_a_round_for_each_robot_under_the_free_clock(command):
    arguments = "bench", "teamwork", "--planner", "act", "--dry-run", "--task"
    two, three = (command(*arguments, f"validation-{family}-plain", "--json").out for family in (0, 1))
    [two], [three] = json.loads(two)["planners"], json.loads(three)["planners"]
    assert (two["calls"], three["calls"]) == (24, 36)
    assert two["tokens_at_limit"] > 40 * two["prompt_tokens"]
    assert "teams of 3" in command(*arguments, "validation-1-plain").out


def test_a_refusal_that_fails_a_task_is_shown_with_its_reason(command):
    ended = command("bench", "teamwork", "--task", "validation-0-plain", "--jobs", 1)
    assert "Refused: validation-0-plain" in ended.out and "--model" in ended.out
