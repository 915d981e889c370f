"""Runs that are killed, starved or spread over a cluster lose nothing."""

import inspect
import json
import multiprocessing
import os
import random
import signal
import subprocess
import time
from contextlib import closing
from threading import Event, Thread

import psutil
import pytest

import crewplan
from crewplan.benchmarks.sweep.executors import play_all
from crewplan.core.errors import InputError
from tests.support.cluster import dask_cluster
from tests.support.commands import start
from tests.support.model_server import serving
from tests.support.planners import Asker, Fatal, Quitter, Sleeper, spec

SMALL = {"tasks": ["all-knobs-on", "shakers"], "seeds": 3}
SMALL_OPTIONS = ["--task", "all-knobs-on", "--task", "shakers", "--seeds", 3]


def figures(run):
    return sorted((result.episode, result.model_dump(exclude={"wall_s"})) for result in run)


def lines_in(folder):
    path = folder / "results.jsonl"
    return path.read_bytes().count(b"\n") if path.exists() else 0


def wait_until(holds, seconds=240):
    deadline = time.monotonic() + seconds
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.005)


@pytest.fixture(scope="module")
def unbroken():
    return figures(crewplan.bench("map-thor", jobs=1, **SMALL))


def test_a_run_and_its_resumes_can_be_killed_at_any_moment(tmp_path, unbroken):
    out, rng = tmp_path / "run", random.Random(0)
    for _ in range(3):
        enough = lines_in(out) + rng.randint(1, 8)
        process = start(tmp_path, "bench", "map-thor", *SMALL_OPTIONS, "--jobs", 2, "--out", out)
        wait_until(lambda enough=enough: lines_in(out) >= enough)
        os.killpg(process.pid, signal.SIGKILL)
        process.communicate()
    assert lines_in(out) < len(unbroken)
    crewplan.bench("map-thor", jobs=1, out=out, **SMALL)
    run = crewplan.load_run(out)
    assert figures(run) == unbroken
    assert all(run.record(result).result == result for result in run)


def test_a_full_disk_stops_the_run_and_damages_nothing(tmp_path, unbroken):
    out = tmp_path / "run"
    crewplan.bench("map-thor", jobs=1, out=out, **SMALL)
    results = out / "results.jsonl"
    results.write_bytes(results.read_bytes()[:-1500])
    missing = sorted({name for name, _ in unbroken} - {result.episode for result in crewplan.load_run(out)})
    (out / "episodes" / f"{missing[-1]}.partial").symlink_to("/dev/full")
    with pytest.raises(InputError, match=r"No space left.*repeat the command"):
        crewplan.bench("map-thor", jobs=1, out=out, **SMALL)
    (out / "episodes" / f"{missing[-1]}.partial").unlink()
    crewplan.bench("map-thor", jobs=1, out=out, **SMALL)
    assert figures(crewplan.load_run(out)) == unbroken


def test_only_what_ended_in_an_error_is_played_again(tmp_path):
    planner = tmp_path / "mine.py"
    source = "class Mine:\n def reset(self, b): 1 / {}\n def act(self, o): return dict.fromkeys(o, 'Done')"
    options = {
        "planners": f"{planner}:Mine",
        "tasks": "kitchenware",
        "seeds": 2,
        "jobs": 1,
        "out": tmp_path / "run",
    }
    planner.write_text(source.format("b.seed"))
    first = crewplan.bench("map-thor", **options)
    planner.write_text(source.format("(1 - b.seed)"))
    second = crewplan.bench("map-thor", **options)
    assert [[result.status for result in run] for run in (first, second)] == [
        ["error", "done"],
        ["done", "done"],
    ]
    assert (second[1], lines_in(tmp_path / "run")) == (first[1], 2)


def test_a_last_line_may_be_cut_anywhere(tmp_path):
    first, _ = crewplan.bench("map-thor", tasks="kitchenware", seeds=2, jobs=1, out=tmp_path)
    whole = (tmp_path / "results.jsonl").read_bytes()
    for length in range(whole.index(b"\n"), len(whole) - 1):
        (tmp_path / "results.jsonl").write_bytes(whole[:length])
        assert list(crewplan.load_run(tmp_path)) == [first]


@pytest.mark.parametrize(("planner", "cause"), [(Sleeper, "time limit of 1 s"), (Fatal, "died")])
def test_a_planners_file_that_hangs_or_crashes_costs_one_episode_even_with_one_job(planner, cause):
    """The limit is less than a new process takes to start, which must not count."""
    lost, next_one = crewplan.bench(
        "map-thor", planners=spec(planner), tasks="kitchenware", seeds=2, jobs=1, time_limit=1
    )
    assert (lost.status, lost.success, next_one.status) == ("error", False, "done")
    assert cause in lost.reason


def test_a_planner_that_spins_in_this_process_is_stopped():
    stopped = Event()

    class Spinner(Quitter):
        def act(self, observations):
            try:
                while self.briefing.seed == 0:
                    time.sleep(0.001)
            except KeyboardInterrupt:
                stopped.set()
                raise
            return super().act(observations)

    run = crewplan.bench("map-thor", planners=Spinner, tasks="kitchenware", seeds=2, jobs=1, time_limit=2)
    assert [result.status for result in run] == ["error", "done"]
    assert stopped.wait(60)


def test_an_episode_left_behind_on_its_thread_asks_and_writes_no_more(tmp_path):
    wake, ended = Event(), Event()

    class Late(Asker):
        def act(self, observations):
            if self.briefing.seed:
                return super().act(observations)
            wake.wait()
            try:
                return super().act(observations)
            finally:
                ended.set()

    with serving(lambda request: {"action": "Done"}) as server:
        crewplan.run("look", planner=Asker, model=server.settings())  # A first request is slow.
        options = {"tasks": "kitchenware", "seeds": 2, "jobs": 2, "time_limit": 3, "out": tmp_path}
        run = crewplan.bench("map-thor", planners=Late, model=server.settings(), **options)
        wake.set()
        assert ended.wait(60)
    assert ([result.status for result in run], len(server.requests)) == (["error", "done"], 2)
    assert not list(tmp_path.rglob("*.log"))


@pytest.mark.parametrize("hang", [" def __init__(self): time.sleep(600)", "time.sleep(600)"])
def test_a_planner_that_hangs_while_it_loads_is_refused(tmp_path, monkeypatch, hang):
    monkeypatch.setattr("crewplan.benchmarks.sweep.experiment._LOADING_S", 0)
    (tmp_path / "mine.py").write_text(f"import time\nclass Mine:\n reset = act = print\n{hang}")
    with pytest.raises(InputError, match=r"mine.py:Mine.*still ran after 0.2 s"):
        crewplan.bench("map-thor", planners=f"{tmp_path}/mine.py:Mine", time_limit=0.2)


def test_a_planner_can_terminate_its_own_children():
    class Parent(Quitter):
        def reset(self, briefing):
            program = subprocess.Popen(["sleep", "30"])
            fork = multiprocessing.get_context("fork").Process(target=time.sleep, args=(30,))
            fork.start()
            program.terminate()
            fork.terminate()
            fork.join()
            raise crewplan.GiveUpError(f"{program.wait()} {fork.exitcode}")

    [result] = crewplan.bench("map-thor", planners=Parent, tasks="kitchenware", jobs=2)
    assert result.reason == f"{-signal.SIGTERM} {-signal.SIGTERM}"


def test_a_killed_run_leaves_no_worker_behind(tmp_path):
    as_on_windows = "import os\nparent = os.getppid()\nos.getppid = lambda: parent\n"
    (tmp_path / "mine.py").write_text(as_on_windows + inspect.getsource(inspect.getmodule(Sleeper)))
    options = ["--task", "kitchenware", "--planner", "mine.py:Sleeper", "--seeds", 2, "--jobs", 2]
    process = start(tmp_path, "bench", "map-thor", *options, "--out", tmp_path / "run")
    wait_until(lambda: lines_in(tmp_path / "run") == 1)
    assert psutil.Process(process.pid).children()
    process.kill()
    process.communicate(timeout=60)  # The pipes stay open while any process that it started lives.


def test_executors_wait_for_a_slow_writer():
    drawn = []
    with closing(play_all((drawn.append(n) or n for n in range(1, 1000)), [lambda job: job] * 2)) as outcomes:
        next(outcomes)
        time.sleep(0.2)
        assert len(drawn) <= 4
        assert len(list(outcomes)) == 998


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    pytest.importorskip("distributed", reason="needs the cluster extra")
    with dask_cluster(tmp_path_factory.getbasetemp(), 2) as cluster:
        yield cluster


def test_a_planners_files_travel_with_it(cluster, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "last_word.py").write_text("from words.short import WORD")
    for folder in ("words", "matplotlib"):
        (tmp_path / folder).mkdir()
    (tmp_path / "words/__init__.py").touch()
    (tmp_path / "words/short.py").write_text("WORD = 'Done'")
    (tmp_path / "mine.py").write_text(
        "class Mine:\n def reset(self, b): ...\n"
        " def act(self, o):\n  from last_word import WORD\n  return dict.fromkeys(o, WORD)\n"
        " def plot(self): import matplotlib"
    )
    run = crewplan.bench("map-thor", planners="mine.py:Mine", tasks="kitchenware", scheduler=cluster.address)
    assert [(result.planner, result.status) for result in run] == [("mine.py:Mine", "done")]

    (tmp_path / "words/short.py").write_text("raise ValueError('edited')")
    options = {"planners": "mine.py:Mine", "tasks": "kitchenware", "seeds": 4, "scheduler": cluster.address}
    assert all("edited" in result.reason for result in crewplan.bench("map-thor", **options))


def test_a_world_and_a_part_travel_and_are_held_to_their_text(cluster, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "beside_world.py").write_text("from crewplan.benchmarks.household.world import WORLD")
    files = {
        "world.py": "from beside_world import WORLD\nclass Mine(type(WORLD)): ...",
        "part.py": "class Mine:\n def is_done(self, *_): raise ValueError('mine')",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    task = {"instruction": "open the fridge", "goal": {"make": "Fridge", "state": "open"}}
    (tmp_path / "suite.json").write_text(json.dumps({"tasks": [{"id": "a", **task, "scenes": "FloorPlan1"}]}))
    options = {"env": "world.py:Mine", "planners": ["pacv", "pacv[verifier=part.py:Mine]"], "out": "run"}
    plain, with_part = crewplan.bench("suite.json", scheduler=cluster.address, **options)
    assert (plain.success, plain.env, "mine" in with_part.reason) == (True, "world.py:Mine", True)
    assert len([name for name in crewplan.load_run("run").info.files if name.endswith(tuple(files))]) == 2
    (tmp_path / "world.py").write_text(files["world.py"] + "\n")
    with pytest.raises(InputError, match=r"the world world.py has been edited"):
        crewplan.bench("suite.json", **options)


def test_workers_call_the_model_themselves(cluster):
    with serving(lambda request: {"action": "Done"}) as server:
        options = {"planners": spec(Asker), "tasks": "kitchenware", "scheduler": cluster.address}
        [result] = crewplan.bench("map-thor", model=server.settings(), **options)
        assert (result.status, result.llm_calls, len(server.requests)) == ("done", 1, 1)
        with pytest.raises(InputError, match="a budget needs one machine"):
            crewplan.bench("map-thor", model=server.settings(budget="200k"), **options)


def test_a_cluster_gives_the_same_results_though_a_worker_is_killed(cluster, tmp_path, unbroken):
    out, codes = tmp_path / "run", []
    killer = Thread(
        target=lambda: (wait_until(lambda: lines_in(out) >= 5), codes.append(cluster.kill_worker()))
    )
    killer.start()
    crewplan.bench("map-thor", scheduler=cluster.address, out=out, **SMALL)
    killer.join()
    assert codes == [-signal.SIGKILL]
    assert figures(crewplan.load_run(out)) == unbroken


def test_a_cluster_with_no_worker_is_not_waited_for_in_silence_or_for_ever(tmp_path, monkeypatch, caplog):
    pytest.importorskip("distributed", reason="needs the cluster extra")
    monkeypatch.setattr("crewplan.benchmarks.sweep.cluster._LOOK_EVERY_S", 0.1)
    monkeypatch.setattr("crewplan.benchmarks.sweep.cluster._PATIENCE_S", 0.3)
    with dask_cluster(tmp_path, 0) as empty, pytest.raises(crewplan.CrewplanError, match="has had no worker"):
        crewplan.bench("map-thor", tasks="kitchenware", scheduler=empty.address)
    assert caplog.text.count("Waiting for a Dask worker") == 1


def test_an_address_that_is_no_scheduler_is_refused(tmp_path):
    pytest.importorskip("distributed", reason="needs the cluster extra")
    with pytest.raises(InputError, match="no Dask scheduler answers"):
        crewplan.bench("map-thor", scheduler="tcp://127.0.0.1:no-port", out=tmp_path / "run")
    assert not (tmp_path / "run").exists()
