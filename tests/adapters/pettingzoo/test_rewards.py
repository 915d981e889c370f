"""Rewards and results come from one scorer."""

import json
import random

import pytest

import crewplan
from crewplan.benchmarks.household.scoring.effects import Effects

OPEN = {kind: {"make": kind, "state": "open"} for kind in ("Fridge", "Microwave")}
DARK = {"make": "LightSwitch", "state": "off"}
TASKS = {
    "never": {"goal": [OPEN["Fridge"], DARK], "never": [OPEN["Microwave"]]},
    "order": {"goal": [OPEN["Fridge"], DARK], "order": [DARK, OPEN["Fridge"]]},
}
ERRANDS = [("Open", "Fridge"), ("Close", "Fridge"), ("Open", "Microwave"), ("Close", "Microwave")]


def write_suite(folder, task):
    common = {"id": "t", "instruction": "do it", "scenes": "FloorPlan1", "max_steps": 60}
    (folder / "suite.json").write_text(json.dumps({"tasks": [common | TASKS[task]]}))
    return folder / "suite.json"


def random_script(luck):
    errands = [f"{verb}Object({kind}_1)" for verb, kind in ERRANDS] + ["ToggleObjectOff(LightSwitch_1)"] * 2
    chosen = [*luck.sample(errands, 3), errands[0]]
    luck.shuffle(chosen)
    return ["Explore"] * 4 + [each for act in chosen for each in (f"NavigateTo({act.split('(')[1]}", act)]


class Scripted:
    def __init__(self, script):
        self.script = script

    def reset(self, briefing): ...

    def act(self, observations):
        return {"Alice": [*self.script, "Done"][observations["Alice"].step]}


@pytest.mark.parametrize("task", TASKS)
def test_the_return_is_what_bench_scores_less_what_held_at_the_start(tmp_path, task):
    suite, verdicts = write_suite(tmp_path, task), set()
    env = crewplan.parallel_env(suite, robots=1)
    for seed in range(25):
        total, played = env.reset(seed=0)[1]["Alice"]["progress"], []
        for action in random_script(random.Random(seed)):
            if env.agents:
                played.append(action)
                total += env.step({"Alice": action})[1]["Alice"]
        [result] = crewplan.bench(suite, planners=Scripted(played), robots=1, jobs=1)
        assert total == pytest.approx(result.transport_rate)
        assert result.success == (not env.agents)
        verdicts.add((result.success, round(total, 2)))
    assert verdicts >= {(True, 1), (False, 0.67)}


def test_a_late_step_is_scored_with_no_more_work_than_an_early_one(tmp_path, monkeypatch):
    calls, findings = [], Effects.findings
    monkeypatch.setattr(Effects, "findings", lambda *given: calls.append(1) or findings(*given))
    env = crewplan.parallel_env(write_suite(tmp_path, "never"), robots=1)
    env.reset(seed=0)
    for action in [*["Explore"] * 4, "NavigateTo(Fridge_1)"]:
        env.step({"Alice": action})
    work = []
    for action in ["OpenObject(Fridge_1)", "CloseObject(Fridge_1)"] * 25:
        calls.clear()
        env.step({"Alice": action})
        work.append(len(calls))
    assert work[-1] == max(work[1:]) == work[1] > 0


def test_the_scorer_is_told_where_the_robots_start(tmp_path, monkeypatch):
    goal = [{"if": {"visit": "Floor"}, "then": [DARK, {"visit": "Floor"}], "else": OPEN["Fridge"]}]
    monkeypatch.setitem(TASKS, "start", {"goal": goal})
    env = crewplan.parallel_env(write_suite(tmp_path, "start"), robots=1)
    assert env.reset(seed=0)[1]["Alice"]["progress"] == 0.5
