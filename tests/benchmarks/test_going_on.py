"""A run that goes on in its folder neither mixes unlike results nor pays for anything twice."""

import json
import time
from pathlib import Path

import pytest

import crewplan
from crewplan import InputError
from crewplan.envs.household.pack import load_scene
from crewplan.envs.household.scenes.files import write_export
from crewplan.episodes.run_writer import RunWriter
from crewplan.planner.memory.store import Memory
from tests.support.model_server import failure, in_turn, serving
from tests.support.planners import Asker, Quitter

ONE = {"tasks": "kitchenware", "jobs": 1, "out": "run"}
PLANNER = "class Mine:\n def reset(self, b): {}\n def act(self, o): return dict.fromkeys(o, 'Done')"
GOAL = {"instruction": "open the fridge", "goal": {"make": "Fridge", "state": "open"}}
LOOK, DONE = {"action": "Explore"}, {"action": "Done"}


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def suite_in(scene):
    Path("suite.json").write_text(json.dumps({"tasks": [{"id": "a", **GOAL, "scenes": scene}]}))
    return "suite.json"


def test_an_edited_scene_is_refused_but_not_another_path_to_it(monkeypatch):
    write_export(load_scene("FloorPlan1"), Path("room.json"))
    first = crewplan.bench(suite_in("room.json"), jobs=1, out="run")
    Path("below").mkdir()
    monkeypatch.chdir("below")
    assert list(crewplan.bench("../suite.json", jobs=1, out="../run")) == list(first)
    room = Path("../room.json")
    room.write_text(room.read_text().replace('"closed"', '"open"', 1))
    with pytest.raises(InputError, match=r"the scene \w+ has been edited"):
        crewplan.bench("../suite.json", jobs=1, out="../run")


def test_a_scene_that_is_edited_during_a_run_stops_it():
    write_export(load_scene("FloorPlan1"), room := Path("room.json"))
    before = room.read_text()

    class Editor(Quitter):
        def reset(self, briefing):
            room.write_text(before.replace('"closed"', '"open"', 1))

    with pytest.warns(UserWarning, match=r"2 episodes to go: .*room.json has changed"):
        run = crewplan.bench(suite_in("room.json"), planners=Editor, seeds=3, jobs=1, out="run")
    assert len(run) == 1


@pytest.mark.parametrize("kept", [None, 0, 5000, -1])
def test_an_episode_whose_record_is_missing_or_cut_short_is_played_again(kept, caplog):
    first, second = crewplan.bench("map-thor", planners=Quitter, seeds=2, **ONE)
    record = Path("run/episodes", f"{first.episode}.json")
    record.unlink() if kept is None else record.write_bytes(record.read_bytes()[:kept])
    run = crewplan.bench("map-thor", planners=Quitter, seeds=2, **ONE)
    assert ([run.record(result).result for result in run], run[1]) == (list(run), second)
    assert "Playing 1 episode again" in caplog.text


def test_a_lost_record_that_others_build_on_is_named():
    [result] = crewplan.bench("map-thor", planners=Quitter, memory="home.db", **ONE)
    Path("run/episodes", f"{result.episode}.json").unlink()
    with pytest.raises(InputError, match=f"{result.episode}.json is missing"):
        crewplan.bench("map-thor", planners=Quitter, memory="home.db", **ONE)
    assert list(crewplan.load_run("run")) == [result]


def test_edited_hazard_rules_are_refused():
    rules = "rules: [{name: mine, thing: {kinds: [Egg]}, inside: {kinds: [Microwave]}, why: it bursts}]"
    Path("rules.yaml").write_text(rules)
    crewplan.bench("map-thor", hazards="rules.yaml", **ONE)
    Path("rules.yaml").write_text(rules.replace("Microwave", "Fridge"))
    with pytest.raises(InputError, match=r"the rules rules.yaml has been edited"):
        crewplan.bench("map-thor", hazards="rules.yaml", **ONE)


def test_a_planner_keeps_its_text_through_a_run_and_may_not_be_edited_after():
    edit = "open('mine.py', 'w').write('broken(')"
    Path("mine.py").write_text(PLANNER.format(edit))
    run = crewplan.bench("map-thor", planners="mine.py:Mine", seeds=2, **ONE)
    assert [result.status for result in run] == ["done", "done"]
    Path("mine.py").write_text(PLANNER.format("..."))
    with pytest.raises(InputError, match=r"the planner mine.py:Mine has been edited"):
        crewplan.bench("map-thor", planners="mine.py:Mine", seeds=2, **ONE)


def test_a_death_leaves_no_record_of_an_earlier_try(caplog):
    for fault in ("b.seed or 1 / 0", "b.seed or __import__('os')._exit(3)"):
        Path("mine.py").write_text(PLANNER.format(fault))
        failed, _ = crewplan.bench("map-thor", planners="mine.py:Mine", seeds=2, **ONE)
    assert "died" in failed.reason
    assert not Path("run/episodes", f"{failed.episode}.json").exists()
    assert "mine.py:Mine has been edited" in caplog.text


def test_a_planner_that_exits_when_it_is_made_is_bad_input():
    Path("mine.py").write_text(PLANNER.format("...") + "\n def __init__(self): raise SystemExit(0)")
    with pytest.raises(InputError, match="cannot make the planner"):
        crewplan.bench("map-thor", planners="mine.py:Mine", **ONE)


def test_replies_before_a_servers_failure_are_not_paid_for_again():
    with serving(in_turn(LOOK, LOOK, failure(500), DONE)) as server:
        options = {"planners": Asker, "model": server.settings(retries=0), **ONE}
        [failed], [again] = crewplan.bench("map-thor", **options), crewplan.bench("map-thor", **options)
    assert (failed.excused, again.status, again.steps, len(server.requests)) == (True, "done", 2, 4)
    assert not Path("run/checkpoints").exists()


def test_an_episode_that_overruns_tells_what_it_spent():
    class Stalling(Asker):
        def act(self, observations):
            super().act(observations)
            while True:
                time.sleep(0.01)

    with serving(lambda request: DONE) as server:
        crewplan.run("look", planner=Asker, model=server.settings())  # A first request is slow.
        [result] = crewplan.bench("map-thor", planners=Stalling, model=server.settings(), time_limit=3, **ONE)
    assert (result.llm_calls, result.wall_s, result.prompt_tokens > 0) == (1, 3, True)


def test_a_visit_whose_result_was_not_written_counts_once(monkeypatch):
    def stop(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(RunWriter, "add", stop)
        crewplan.bench("map-thor", memory="broken.db", **ONE)
    crewplan.bench("map-thor", memory="broken.db", **ONE)
    crewplan.bench("map-thor", memory="whole.db", **ONE | {"out": "whole"})
    assert Memory(Path("broken.db")).contents() == Memory(Path("whole.db")).contents()


@pytest.mark.parametrize(
    ("spoil", "said"),
    [
        (lambda line: line * 2, ":2 is a second result"),
        (lambda line: f"{{\n{line}", ":1 is damaged.*Delete that line"),
    ],
)
def test_a_spoilt_results_file_is_named_with_the_way_out(spoil, said):
    crewplan.bench("map-thor", **ONE)
    results = Path("run/results.jsonl")
    results.write_text(spoil(results.read_text()))
    with pytest.raises(InputError, match=said):
        crewplan.bench("map-thor", **ONE)


def test_a_count_that_no_room_could_meet_is_refused():
    goal = {"put": "Mug", "in": "Fridge", "count": 10**12}
    Path("suite.json").write_text(
        json.dumps({"tasks": [{"id": "a", **GOAL, "goal": goal, "scenes": "FloorPlan1"}]})
    )
    with pytest.raises(InputError, match="from 1 to 9,999"):
        crewplan.bench("suite.json")
