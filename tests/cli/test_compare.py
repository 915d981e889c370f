import csv
import json
import shutil
from pathlib import Path
from statistics import fmean

import pytest

import crewplan
from tests.support.planners import Quitter

CHORES = Path(__file__).parents[2] / "configs" / "chores.yaml"


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs")
    crewplan.bench(CHORES, planners=["oracle", Quitter], jobs=1, out=folder / "both")
    crewplan.bench(CHORES, planners=Quitter, tasks="bedtime", feedback="reason", jobs=1, out=folder / "part")
    return folder


def edited(source, target, *changes):
    shutil.copytree(source, target)
    for name, old, new in changes:
        (target / name).write_text((target / name).read_text().replace(old, new))
    return target


def test_rows_are_paired_with_the_first(command, runs):
    data = json.loads(command("compare", runs / "both", "--json").out)
    oracle, quitter = data["rows"]
    steps = fmean(result.steps for result in crewplan.load_run(runs / "both") if result.privileged)
    assert (data["shared"], data["warnings"]) == (4, [])
    assert (oracle["success"], oracle["steps"], oracle["success_difference"]) == (1, steps, None)
    assert (quitter["success_difference"], quitter["steps_difference"], quitter["failed_done"]) == (
        -1,
        -steps,
        4,
    )


def test_only_shared_episodes_count_and_differences_are_told(command, runs):
    ended = command("compare", runs / "both", runs / "part")
    assert "the same 2 episodes" in ended.out
    assert "differ in feedback: flag against reason" in ended.out
    assert "differ in episodes" in ended.out
    assert "Quitter (part)" in ended.out


def test_another_simulator_or_suite_is_told(runs, tmp_path):
    changes = [("run.json", "household", "ai2thor"), ("run.json", '"chores"', '"errands"')]
    other = edited(runs / "both", tmp_path / "other", *changes, ("results.jsonl", ".FloorPlan", ".Room"))
    warnings = " ".join(crewplan.compare(runs / "both", other).warnings)
    assert all(text in warnings for text in ("in simulator", "in suite", "no episodes in common"))


def test_an_episode_that_a_server_cut_short_counts_for_nobody(runs):
    run = crewplan.load_run(runs / "both")
    excused = run[0].model_copy(update={"success": None, "excused": True, "status": "error"})
    rows = crewplan.compare(crewplan.Run(run.info, (excused, *run[1:]))).data()
    assert [(row["episodes"], row["not_scored"], row["failed_error"]) for row in rows] == [
        (3, 1, 0),
        (3, 0, 0),
    ]


def test_a_name_stays_text_in_every_form(command, runs, tmp_path):
    odd = edited(runs / "part", tmp_path / "odd", ("results.jsonl", '"Quitter"', '"=a_b|[red]&"'))
    [row] = csv.DictReader(command("compare", odd, "--format", "csv").out.splitlines())
    assert (row["planner"], row["success"]) == ("'=a_b|[red]&", "0.0")
    assert r"| =a\_b\|[red]\& | 2 | 0.00 [" in command("compare", odd, "--format", "markdown").out
    assert r"=a\_b\textbar{}{[}red{]}\& & 2 &" in command("compare", odd, "--format", "latex").out
    assert "=a_b|[red]& " in command("compare", odd).out


def test_team_sizes_are_paired_only_where_they_play_one_map():
    options = {"planners": Quitter, "robots": [2, 3], "seeds": 1, "jobs": 1}
    assert crewplan.compare(crewplan.bench("sar", scenes="Rescue1", **options)).shared == 1
    compared = crewplan.compare(crewplan.bench("sar-hard", **options))
    assert (compared.shared, compared.data()[1]["success_difference"]) == (0, None)
    assert "another map for each team size" in compared.warnings[0]


def test_a_tier_keeps_its_row_whatever_its_name(command, tmp_path):
    task = {"instruction": "open it", "goal": {"make": "Fridge", "state": "open"}, "scenes": "FloorPlan1"}
    tasks = [{"id": n, "tier": tier, **task} for n, tier in enumerate(["all", "none", None, "all (tier)"])]
    (tmp_path / "suite.json").write_text(json.dumps({"tasks": tasks}))
    [summary] = json.loads(command("bench", "suite.json", "--jobs", 1, "--json").out)["summary"]
    counts = {tier: row["episodes"] for tier, row in summary["tiers"].items()}
    assert counts == {"all (tier)": 1, "all (tier) (tier)": 1, "none": 1, "none (tier)": 1, "all": 4}


def test_a_folder_without_a_run_is_bad_input(command, tmp_path):
    ended = command("compare", tmp_path)
    assert (ended.code, "no run.json" in ended.err) == (2, True)
