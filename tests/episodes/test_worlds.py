import re
import sys

import pytest
from pettingzoo.test import parallel_api_test

import crewplan
from crewplan import InputError
from crewplan.testing import check_world
from tests.support.commands import command as command
from tests.support.worlds import LAMPS, WALKER, write_lamps


@pytest.fixture(autouse=True)
def lamps(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_lamps(tmp_path)


def test_the_manuals_world_is_short_and_uses_public_names_alone(tmp_path):
    text = (tmp_path / "lamps.py").read_text()
    assert len(text.splitlines()) <= 60
    assert re.findall("^(?:import|from) .*", text, re.MULTILINE) == ["import crewplan as cp"]
    assert not re.search(r"\b_[a-z]", text)


def test_workers_play_a_world_in_a_file_and_the_run_goes_on_only_with_that_file(tmp_path):
    run = crewplan.bench("corridor.yaml", planners=WALKER, jobs=1, out="run")
    assert [(each.task, each.success, each.steps) for each in run] == [("near", True, 10), ("far", True, 11)]
    assert run.record(run[1]).settings["case"]["lamps"] == [3, 7, 8]
    write_lamps(tmp_path, "x < 8", "x < 7")
    with pytest.raises(InputError, match="has been edited"):
        crewplan.bench("corridor.yaml", planners=WALKER, jobs=1, out="run")


def test_a_suite_that_names_no_world_is_for_the_one_that_the_run_names(tmp_path):
    write_lamps(tmp_path, f"env: {LAMPS}", "")
    parallel_api_test(crewplan.parallel_env("corridor.yaml", env=LAMPS), num_cycles=20)
    with pytest.raises(InputError, match="a suite for household, so it cannot be played in lamps"):
        crewplan.bench("map-thor", env=LAMPS)


def test_an_installed_world_goes_by_its_name(tmp_path, monkeypatch, command):
    (info := tmp_path / "lamps-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: lamps\nVersion: 1\n")
    entries = ["lamps = lamps:Lamps", "household = lamps:Lamps", "gone = lamps:Gone"]
    (info / "entry_points.txt").write_text("\n".join(["[crewplan.worlds]", *entries]))
    monkeypatch.syspath_prepend(tmp_path)
    episode = crewplan.run("light them", env="Lamps", planner=WALKER)
    del sys.modules["lamps"]
    assert (episode.env, episode.success, crewplan.score(episode.record).success) == ("lamps", True, True)
    assert crewplan.run("open the fridge").scene == "FloorPlan1"
    with pytest.raises(InputError, match=r"cannot load the world gone \(lamps:Gone\)"):
        crewplan.run("light them", env="gone")


def test_opening_a_stored_run_runs_no_file_that_it_names(tmp_path, command):
    episode = crewplan.run("light them", env=LAMPS, planner=WALKER, out="run")
    crewplan.bench("corridor.yaml", planners=WALKER, jobs=1, out="sweep")
    write_lamps(tmp_path, "WALLS = ", "open('ran', 'w').close()\nWALLS = ")
    for words in (
        ["view", "run", "--out", "a.html"],
        ["view", "run", "--out", "a.png"],
        ["view", "sweep"],
        ["verify", "run"],
    ):
        command(*words)
    assert crewplan.compare("sweep")
    with pytest.raises(InputError, match="never run"):
        crewplan.score(crewplan.load_record(episode.path))
    assert (tmp_path / "a.html").exists() and not (tmp_path / "ran").exists()
    assert crewplan.score(episode.record, env=LAMPS) == episode.record.result
    assert (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("open, scorer", "opne, scorer", "lamps.py:Lamps has no method open"),
        ("open, scorer", "open, score", "lamps.py:Lamps has no method scorer"),
        ("= LampCase,", "= dict,", "lamps.py:Lamps has no case_type"),
        ("def step(", "def stpe(", "Corridor, of the world lamps.py:Lamps, has no step"),
        ("def progress(", "def share(", "Tally, of the world lamps.py:Lamps, has no progress"),
        ("WALLS = ", "WALLS = 1 / 0, ", r"lamps.py, line 4: ZeroDivisionError"),
        (
            "class Lamps:",
            "class Lamps:\n    def __init__(self): 1 / 0",
            r"lamps.py, line \d+: ZeroDivisionError",
        ),
        (
            "settings.case.lamps}",
            "settings.case.lamps[9]}",
            r"lamps.py:Lamps failed: .*lamps.py, line \d+: IndexError",
        ),
    ],
)
def test_a_broken_world_is_named_before_anything_runs(tmp_path, old, new, said):
    write_lamps(tmp_path, old, new)
    with pytest.raises(InputError, match=said):
        crewplan.run("light them", env=LAMPS, planner=WALKER, out="run")
    with pytest.raises(InputError, match=said):
        crewplan.parallel_env("corridor.yaml")
    assert not (tmp_path / "run").exists()


def test_a_step_that_returns_no_report_ends_the_episode_as_the_simulators_fault(tmp_path):
    write_lamps(tmp_path, "return views, cp.", "return views, None if actions else cp.")
    episode = crewplan.run("light them", env=LAMPS, planner=WALKER)
    assert (episode.status, episode.excused, episode.success) == ("error", True, None)


def test_what_a_world_cannot_honour_is_refused(tmp_path):
    with pytest.raises(InputError, match="has no feedback"):
        crewplan.run("light them", env=LAMPS, planner=WALKER, feedback="reason")
    with pytest.raises(InputError, match="has no method oracle"):
        crewplan.bench("corridor.yaml", planners="oracle")
    write_lamps(tmp_path, "lamps: [3,", "lamsp: [3,")
    with pytest.raises(InputError, match=r"corridor.yaml:5: tasks\[1\].lamsp: unknown key. Nearest: lamps"):
        crewplan.bench("corridor.yaml", planners=WALKER)


@pytest.mark.parametrize(
    ("world", "case"), [("household", {"goal": [{"put": "Mug", "in": "Fridge"}]}), ("rescue", {"goal": {}})]
)
def test_the_built_in_worlds_pass_the_check(world, case):
    check_world(world, robots=(2,), steps=5, **case)


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("open, scorer", "opne, scorer", "no method open"),
        (".get(text, text in MEANINGS)", ".get(text, True)", "must fail"),
        ("text in MEANINGS", "bool(MEANINGS[text])", "step raised KeyError"),
        ("1 - x / 8", "__import__('random').random()", "went two ways"),
        ("1 - x / 8", "0, details={'all': self.lamps}", "holds a Thing"),
        ("seen, (),", "seen, [],", "use tuples"),
        ("Track(((x, z, 0, 0, 90),))", "Track(())", "needs a track"),
        ("Track(((x, z, 0, 0, 90),))", "Track(((x, z),))", "could not keep"),
        ("/ len(self.lamps)", "+ 2", "from 0 to 1"),
        (', "Done": "finish"', "", "lacks the verb Done"),
    ],
)
def test_the_check_finds_a_broken_promise(tmp_path, old, new, said):
    write_lamps(tmp_path, old, new)
    with pytest.raises(AssertionError, match=said):
        check_world(LAMPS)
