"""Whole rescue episodes for each comparison planner. A scripted model dictates a winning run."""

import re

import pytest

import crewplan
from tests.support.model_server import serving, text_of
from tests.support.scripted.model import PLANNERS
from tests.support.scripted.situation import Situation

TEAM = ("Alice", "Bob")


def play(planner, **options):
    run = crewplan.bench("sar", planners=[planner], tasks="scene-1", seeds=1, jobs=1, **options)
    return run[0]


@pytest.fixture(scope="module")
def winning_steps(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pacv")
    assert play("pacv", out=folder).success
    [path] = (folder / "episodes").iterdir()
    steps = crewplan.load_record(path).steps
    return [{robot: outcome.action for robot, outcome in step.report.outcomes.items()} for step in steps]


def dictating(steps):
    def answer(request):
        system, user = map(text_of, request["messages"][:2])
        if system.splitlines()[-1].startswith('{"Alice"'):
            return {robot: ["do it all"] for robot in TEAM}
        taken = int(used[1]) if (used := re.search(r"\((\d+) of \d+ used\)", user)) else 0
        actions = steps[taken] if taken < len(steps) else dict.fromkeys(TEAM, "Done")
        asked = Situation(user).lines("Robots")
        return dict.fromkeys(("thought", "reasoning", "memory", "reason", "cause", "advice"), "go on") | {
            "subtasks": ["do it all"],
            "completed": [],
            "message": "",
            "actions": actions,
            "action": actions[asked[0].split()[0]] if asked else "Idle",
            "stages": [{robot: [action] for robot, action in step.items()} for step in steps],
        }

    return answer


@pytest.mark.parametrize("planner", [name for name in PLANNERS if not name.startswith("pacv")])
def test_it_plays_a_whole_rescue(planner, winning_steps):
    with serving(dictating(winning_steps)) as server:
        result = play(planner, model=server.settings())
    assert (result.status, result.success, result.invalid_replies) == ("done", True, 0), result.reason
    assert result.steps == len(winning_steps)
