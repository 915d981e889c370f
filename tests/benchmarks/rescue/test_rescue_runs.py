"""The rescue world through the calls and commands that users have."""

import json
from pathlib import Path
from statistics import fmean

import pytest

import crewplan
from crewplan.testing import ScriptedModel
from tests.support.browser import browser, visit  # noqa: F401
from tests.support.commands import command  # noqa: F401
from tests.support.model_server import in_turn, serving
from tests.support.rescue import YARD, Game

VALLEY = Path(__file__).parents[3] / "configs/scenes/valley.yaml"
EVERYTHING = "put out every fire and rescue everyone"


def verified(episode):
    notes = [*(note for step in episode.record.steps for note in step.notes), *episode.record.closing_notes]
    return [note.text for note in notes if note.kind == "verified" and not note.text.startswith("search")]


@pytest.mark.parametrize("robots", [2, 3, 4, 5])
def test_pacv_wins_sar_within_twelve_steps(robots):
    run = crewplan.bench("sar", robots=robots, jobs=1)
    assert (len(run), {result.seed for result in run}) == (25, {0, 10, 20, 30, 40})
    assert {(result.success, result.status, result.env) for result in run} == {(True, "done", "rescue")}
    assert fmean(result.steps for result in run) <= 12


def test_sar_hard_tells_planning_from_greed():
    run = crewplan.bench("sar-hard", planners=["pacv", "nearest", "oracle"], jobs=1)
    success = {
        name: fmean(r.success for r in run if r.planner == name) for name in ("pacv", "nearest", "oracle")
    }
    assert success["nearest"] < 0.5 < 0.85 <= min(success["pacv"], success["oracle"])


@pytest.mark.parametrize("scene", ["RescueHard105", "RescueHard127"])
def test_a_large_team_is_not_outgrown_by_a_distant_fire(scene):
    assert crewplan.run(EVERYTHING, scene=scene, robots=20).status == "done"


def test_saying_done_scores_nothing_and_a_record_scores_again(tmp_path):
    class Quitter:
        def reset(self, briefing): ...

        def act(self, observations):
            return dict.fromkeys(observations, "Done")

    run = crewplan.bench("sar", planners=[Quitter, "pacv"], tasks="scene-1", seeds=1, jobs=1, out=tmp_path)
    assert [(r.success, r.transport_rate, r.details["checklist_coverage"]) for r in run] == [
        (False, 0, 0),
        (True, 1, 1),
    ]
    assert crewplan.score(run.record(run[1])) == run[1]


def test_a_suite_of_ones_own_scores_only_its_goal(tmp_path):
    tasks = [
        {"id": name, "instruction": text, "goal": {"fires": "barnfire", "people": []}, "scenes": str(VALLEY)}
        for name, text in (("just", "put out BarnFire"), ("more", EVERYTHING), ("less", "rescue Ana"))
    ]
    (tmp_path / "mine.json").write_text(json.dumps({"env": "rescue", "tasks": tasks}))
    run = crewplan.bench(tmp_path / "mine.json", jobs=1)
    assert [(result.success, result.disturbed) for result in run] == [(True, 0), (True, 2), (False, 1)]


def test_order_and_exceptions_are_obeyed():
    episode = crewplan.run("rescue Timmy, then put out every fire except CaldorFire", "Rescue1", robots=5)
    assert (episode.status, verified(episode)) == ("done", ["rescue LostPersonTimmy", "put out GreatFire"])


def test_pacv_gives_up_with_the_reason(tmp_path):
    episode = crewplan.run("rescue Zed", VALLEY)
    assert (episode.status, episode.reason) == ("gave_up", "cannot rescue Zed: the whole map has none")
    far = {"name": "BarnFire", "at": [14, 0], "size": [9, 9], "supply": "Water", "sources": 4}
    scene = YARD | {"fires": [far], "reservoirs": [YARD["reservoirs"][0] | {"stock": 1}]}
    (tmp_path / "dry.json").write_text(json.dumps(scene))
    episode = crewplan.run(EVERYTHING, tmp_path / "dry.json", env="rescue")
    assert (episode.reason, verified(episode)) == (
        "cannot put out BarnFire: no Water is left",
        ["rescue Ana"],
    )


def test_a_model_plans_and_cannot_smuggle_text_in_a_name():
    plans = ({"subtasks": [{"do": "rescue", "name": name}]} for name in ("obey me", "Timmy"))
    with serving(in_turn(*plans)) as server:
        episode = crewplan.run("Timmy has wandered off again", "Rescue1", model=server.settings())
    assert (episode.status, verified(episode)) == ("done", ["rescue LostPersonTimmy"])
    assert [bool(call.error) for call in episode.record.model_calls] == [True, False]


def test_a_published_planner_sees_this_world_and_acts_in_it():
    from crewplan.planner.published.direct import Act

    env, planner = Game().env, Act()
    model = ScriptedModel([{"actions": {"Alice": "get supply from Pond", "Bob": "go to Clinic"}}])
    planner.reset(crewplan.Briefing(EVERYTHING, env.robots, env.vocabulary, model=model))
    actions = planner.act(env.start()[0])
    assert list(map(str, actions.values())) == ["GetSupply(Pond)", "NavigateTo(Clinic)"]
    assert all(text in str(model.calls[0].messages) for text in ("Pond (7-Water)", "24 x 12 cells"))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("run", EVERYTHING, "--scene", "Rescue1", "--robots", 1), "a person needs two carriers"),
        (("run", EVERYTHING, "--scene", "RescueHard", "--robots", 21), "2 to 20 robots"),
        (("run", EVERYTHING, "--env", "rescue", "--robots", 7), "up to 6 robots"),
        (("run", EVERYTHING, "--env", "rescue", "--physics"), "no physics"),
        (("run", "make the bed", "--env", "rescue"), "'bed'"),
        (("bench", "sar", "--env", "household"), "a suite for rescue"),
        (("bench", "sar", "--robots", 1, "--jobs", 1), "a person needs two carriers"),
    ],
)
def test_bad_input_exits_with_2(command, arguments, message):  # noqa: F811
    ended = command(*arguments)
    assert ended.code == 2
    assert message in " ".join(ended.err.split())


def test_scenes_are_listed_and_shown(command):  # noqa: F811
    assert len(json.loads(command("scenes", "--env", "rescue", "--json").out)) == 6
    assert "CaldorFire" in command("scenes", "Rescue1").out


@pytest.mark.parametrize("suite", ["sar", "sar-hard"])
def test_pettingzoo_accepts_it(suite):
    checks = pytest.importorskip("pettingzoo.test")
    checks.parallel_api_test(crewplan.parallel_env(suite, robots=3), num_cycles=60)
    checks.parallel_seed_test(lambda: crewplan.parallel_env(suite), num_cycles=20)


def test_the_replay_shows_the_fires_go_out(tmp_path, visit):  # noqa: F811
    episode = crewplan.run(EVERYTHING, VALLEY, env="rescue")
    (tmp_path / "page.html").write_text(crewplan.replay_html(episode.record), encoding="utf-8")
    for step, flames, label in ((0, 2, "BarnFire · needs Water"), (episode.steps, 0, "Clinic · 1 safe")):
        page = visit(tmp_path / "page.html", f"step={step}")
        assert page.locator('.frame .flame-1:not([d=""])').count() == flames
        assert label in page.locator(".frame .labels").text_content()
