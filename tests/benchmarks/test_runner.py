import json
import subprocess
import sys
from threading import Lock

import pytest

import crewplan
from crewplan import GiveUpError, InputError
from crewplan.core.model import StopRunError
from crewplan.episodes.planner_spec import all_planner_names
from tests.support.model_server import failure, in_turn, serving
from tests.support.planners import Asker, Fatal, Quitter, Scripted, spec
from tests.support.scripted.model import answer_request

CRAMPED = "FloorPlan425"
DONE = {"action": "Done"}


@pytest.fixture
def suite(tmp_path):
    def write(*scenes, **task):
        task = {
            "id": "fridge",
            "instruction": "open the fridge",
            "goal": [{"make": "Fridge", "state": "open"}],
            "scenes": scenes or ["FloorPlan1"],
        } | task
        (tmp_path / "suite.json").write_text(json.dumps({"tasks": [task]}))
        return tmp_path / "suite.json"

    return write


def timeless(results):
    return [result.model_copy(update={"wall_s": 0}) for result in results]


def test_a_planner_that_says_done_at_once_solves_none():
    results = crewplan.bench("map-thor", planners=Quitter, jobs=1)
    assert len(results) == 138
    assert {(result.status, result.success, result.steps, result.disturbed) for result in results} == {
        ("done", False, 0, 0)
    }


def test_every_figure_of_every_planner_comes_back_from_its_record(suite, tmp_path):
    with serving(answer_request) as server:
        path = suite(max_steps=6)
        crewplan.bench(
            path, planners=list(all_planner_names()), model=server.settings(), out=tmp_path / "run"
        )
    run = crewplan.load_run(tmp_path / "run")
    assert {result.planner for result in run} == set(all_planner_names())
    named = {"version", "episode", "task", "tier", "scene", "env", "robots", "seed", "planner", "model"}
    named |= {"rules", "tell", "clock", "think", "people", "controller"}
    ending = {
        "status",
        "reason",
        "refusal",
        "wall_s",
        "privileged",
        "excused",
        "memory",
        "position",
        "player",
        "details",
    }
    for result in run:
        wiped = result.model_copy(update=dict.fromkeys(set(dict(result)) - named - ending, -1))
        assert dict(crewplan.score(run.record(result).model_copy(update={"result": wiped}))) == dict(result)
        assert result.privileged == (result.model == "none")
        assert (result.llm_calls == 0) == (result.privileged or result.status == "refused")
    assert sum(result.llm_calls for result in run) == len(server.requests)


def test_half_a_goal_is_scored_as_half_whatever_the_ending(suite):
    class Half(Quitter):
        def act(self, observations):
            seen = observations["Alice"]
            if seen.last_action and seen.last_action.verb == "OpenObject":
                raise GiveUpError("that will do")
            if "Fridge_1" in seen.in_reach:
                return {"Alice": "OpenObject(Fridge_1)"}
            return {"Alice": "NavigateTo(Fridge_1)" if seen.unexplored == 0 else "Explore"}

    path = suite(goal=[{"make": ["Fridge", "Microwave"], "state": "open"}])
    [result] = crewplan.bench(path, planners=Half, jobs=1)
    assert (result.status, result.success, result.transport_rate, result.coverage) == (
        "gave_up",
        False,
        0.5,
        0.5,
    )


def test_workers_give_the_same_results_and_outlive_a_crash(suite, tmp_path):
    path = suite("FloorPlan1", "FloorPlan1")
    alone = crewplan.bench(path, seeds=2, jobs=1, out=tmp_path / "alone")
    shared = crewplan.bench(path, planners=["pacv", spec(Fatal)], seeds=2, jobs=2, out=tmp_path / "shared")
    assert timeless(shared[::2]) == timeless(alone)
    assert [result.status for result in shared[1::2]] == ["error", "error", "done", "done"]
    records = [
        json.loads((tmp_path / name / "episodes" / f"{alone[0].episode}.json").read_text()) | {"result": None}
        for name in ("alone", "shared")
    ]
    assert records[0] == records[1]
    assert len(list((tmp_path / "alone" / "episodes").iterdir())) == 4


def test_a_script_needs_no_main_guard_and_may_define_its_planner(suite, tmp_path):
    script = f"""import crewplan
class Mine:
    def reset(self, briefing): ...
    def act(self, observations): return dict.fromkeys(observations, "Done")
print([result.status for result in crewplan.bench({str(suite())!r}, planners=[Mine], jobs=2)])
"""
    (tmp_path / "script.py").write_text(script)
    ended = subprocess.run([sys.executable, tmp_path / "script.py"], capture_output=True, text=True)
    assert (ended.stdout, ended.stderr) == ("['done']\n", "")


def test_a_planner_that_cannot_travel_is_named(suite):
    with pytest.raises(InputError, match="Scripted cannot be sent"):
        crewplan.bench(suite(), planners=Scripted(Lock()), jobs=2)


def test_a_second_run_leaves_the_first_as_it_was(suite, tmp_path):
    out = tmp_path / "run"
    crewplan.bench(suite(), jobs=1, out=out)
    before = {path: path.read_bytes() for path in out.rglob("*.json*")}
    assert len(crewplan.bench(suite(), jobs=1, out=out)) == 1
    with pytest.raises(InputError, match=r"never overwritten.*settings.robots \[2\], and this one \[3\]"):
        crewplan.bench(suite(), robots=3, jobs=1, out=out)
    with pytest.raises(InputError, match="never overwritten"):
        crewplan.run("open the fridge", out=out)
    assert {path: path.read_bytes() for path in out.rglob("*.json*")} == before


def test_a_room_too_small_for_the_team_is_reported(suite, tmp_path):
    path = suite("FloorPlan1", CRAMPED, goal=[{"make": "LightSwitch", "state": "off"}])
    with pytest.warns(UserWarning, match="1 episode could not be run"):
        crewplan.bench(path, planners=Quitter, robots=8, jobs=1, out=tmp_path / "run")
    run = crewplan.load_run(tmp_path / "run")
    assert (len(run), run.missing) == (1, 0)
    assert [each.episode for each in run.info.not_run] == [f"fridge.{CRAMPED}.r8.s0.Quitter"]
    with pytest.raises(InputError, match="8"):
        crewplan.bench(path, planners=Quitter, robots=8, scenes=CRAMPED, jobs=1)
    with pytest.raises(InputError, match="8"):
        crewplan.run("turn off the light", CRAMPED, robots=8)


def test_an_empty_reply_is_the_planners_failure_and_a_servers_error_is_not(suite):
    with serving(in_turn(failure(500), "")) as server:
        model = server.settings(retries=0)
        down, empty = crewplan.bench(suite(), planners=Asker, seeds=2, jobs=1, model=model)
    assert (down.status, down.excused, down.success, down.transport_rate) == ("error", True, None, None)
    assert (empty.status, empty.excused, empty.success) == ("error", False, False)


def test_a_spent_budget_stops_the_run_and_keeps_what_ended(suite, tmp_path):
    with serving(in_turn(DONE)) as server, pytest.warns(UserWarning, match="stopped"):
        model = server.settings(budget="500 tokens", concurrency=2)
        returned = crewplan.bench(suite(), planners=Asker, seeds=30, model=model, out=tmp_path / "run")
    run = crewplan.load_run(tmp_path / "run")
    assert 0 < len(run) == len(returned) == len(server.requests) < 30
    assert "budget" in run.info.stopped


def test_a_wrong_key_stops_the_run_and_frees_its_folder(suite, tmp_path):
    with serving(in_turn(failure(401))) as server, pytest.raises(StopRunError):
        model = server.settings(concurrency=1)
        crewplan.bench(suite(), planners=Asker, seeds=30, jobs=4, model=model, out=tmp_path / "run")
    assert len(server.requests) == 1
    assert not (tmp_path / "run").exists()


def test_the_environments_default_model_can_be_overridden(suite, monkeypatch):
    with serving(in_turn(DONE)) as server:
        monkeypatch.setenv("CREWPLAN_MODEL", "openai/mine")
        assert crewplan.bench(suite(), planners=Asker, api_base=server.url)[0].model == "openai/mine"
    assert crewplan.bench(suite(), model="none", jobs=1)[0].model == "none"


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[:-20] + "\n", "is damaged"),
        (lambda text: text.replace('"status"', '"state"'), "is damaged.*status"),
        (lambda text: text.replace('"version":1', '"version":2'), "has format 2.*Upgrade"),
    ],
)
def test_a_damaged_or_newer_file_is_named(tmp_path, damage, message):
    episode = crewplan.run("look", planner=Quitter, out=tmp_path)
    for path in (episode.path, tmp_path / "results.jsonl"):
        path.write_text(damage(path.read_text()))
    with pytest.raises(InputError, match=f"Quitter.json {message}"):
        crewplan.load_record(episode.path)
    with pytest.raises(InputError, match=f"results.jsonl:1 {message}"):
        crewplan.load_run(tmp_path)


def test_a_tilde_is_the_home_folder_wherever_a_path_is_given(suite, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)
    crewplan.bench(suite(), jobs=1, out="~/suite")
    crewplan.run("open the fridge", out="~/one")
    crewplan.write_page("~/one", out="~/one.html")
    assert len(crewplan.load_run("~/suite")) == 1
    assert sorted(path.name for path in (tmp_path / "home").iterdir()) == ["one", "one.html", "suite"]
    assert not (tmp_path / "~").exists()


def test_what_a_suite_does_not_have_is_named(suite, tmp_path):
    with pytest.raises(InputError, match="this suite has no tiers"):
        crewplan.bench(suite(), tiers=1)
    (tmp_path / "mixed.yaml").write_text("include: [{suite: sar, tier: fires}]")
    with pytest.raises(InputError, match=r"mixed.yaml:1: .* a suite for rescue"):
        crewplan.bench(tmp_path / "mixed.yaml")
