"""Every adapter pays what `bench` scores, so a late team gets nothing."""

import json

import pytest

import crewplan
from crewplan.adapters.source import EpisodeSource
from crewplan.adapters.text.session import Session

OPENED = {"make": "Fridge", "state": "open"}


def suite(folder, goal):
    task = {"id": "t", "instruction": "x", "goal": goal, "scenes": "FloorPlan1", "max_steps": 99}
    task |= {"timing": {"deadline_s": 60}, "person": {"seconds": 10}}
    (folder / "timed.yaml").write_text(json.dumps({"clock": "free", "tasks": [task]}))
    return folder / "timed.yaml"


OPEN = ["Explore", "Explore", "NavigateTo(Fridge_1)", "OpenObject(Fridge_1)"]


@pytest.mark.parametrize(
    ("dawdling", "reward", "status"),
    [
        ([], 1, "done"),
        (["Wait(60)"], 0, "done"),
        ([f"Ask(thing {n}, this, that)" for n in range(6)], 0, "done"),
        (["Wait(120)"], 0, "step_limit"),
    ],
)
def test_text_pays_for_success_in_time_alone(tmp_path, dawdling, reward, status):
    env = crewplan.agent_env(path := suite(tmp_path, [OPENED]), robots=1)
    session = Session(EpisodeSource(path, robots=1, text=True), None, tmp_path, 1)
    env.reset(0), session.start(0, None)
    paid = 0
    for action in [*OPEN, *dawdling, "Done"]:
        if not env.done:
            paid, told = paid + env.step(action)[1], session.act({"Alice": action})
    result = env.result()
    assert (paid, env.progress, result.success, result.status) == (reward, 1, bool(reward), status)
    assert f"Score: {reward:.2f}" in told


@pytest.mark.parametrize(("wait", "total"), [(1, 1), (60, 0)])
def test_pettingzoo_returns_nothing_for_a_late_episode(tmp_path, wait, total):
    env = crewplan.parallel_env(suite(tmp_path, [{"once": OPENED}, {"hold": "Apple"}]), robots=1)
    env.reset(0)
    actions = [*OPEN, f"Wait({wait})", "NavigateTo(Apple_1)", "PickupObject(Apple_1)"]
    rewards = [env.step({"Alice": action})[1]["Alice"] for action in actions if env.agents]
    assert (sum(rewards), max(rewards), env.agents) == (total, 0.5, [])
