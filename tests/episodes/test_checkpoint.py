import json
import os
import random
import signal
import time

import pytest

import crewplan
from crewplan import InputError
from crewplan.core.model import StopRunError
from crewplan.envs.household.faults import FaultInjector
from crewplan.episodes.checkpoint import Checkpoint
from tests.support.commands import start
from tests.support.model_server import serving
from tests.support.planners import Quitter
from tests.support.scripted.model import answer_request

ORDER = "put the egg and the bread on the counter"


class Killer(crewplan.Watcher):
    def __init__(self, step):
        self.step = step

    def stepped(self, number, report):
        if number == self.step:
            raise KeyboardInterrupt


def cut_short(out, step=3, order=ORDER, watcher=None, **options):
    with pytest.raises(KeyboardInterrupt):
        crewplan.run(order, out=out, watcher=watcher or Killer(step), **options)
    [path] = (out / "checkpoints").iterdir()
    return path


def outcome(episode):
    return episode.record.model_dump(exclude={"result": {"wall_s"}})


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("planner", ["pacv", "pacv-decentralised", "llamar", "coela"])
def test_an_episode_goes_on_to_the_same_record_and_no_call_is_paid_twice(planner, tmp_path):
    with serving(answer_request) as server:
        options = {"planner": planner, "model": server.settings(), "max_steps": 5}
        whole = crewplan.run(ORDER, **options)
        calls = len(server.requests)
        for step in (1, 3):
            cut_short(tmp_path, step, **options)
        resumed = crewplan.run(ORDER, out=tmp_path, **options)
        assert len(server.requests) == 2 * calls > 0
    assert outcome(resumed) == outcome(whole)
    assert not (tmp_path / "checkpoints").exists()


def test_replies_within_a_step_are_kept_and_a_spent_budget_can_be_raised(tmp_path):
    with serving(answer_request) as server:
        options = {"planner": "llamar", "max_steps": 2, "out": tmp_path}
        with pytest.raises(StopRunError, match="budget"):
            crewplan.run(ORDER, model=server.settings(budget="1 token"), **options)
        assert crewplan.run(ORDER, model=server.settings(), **options).llm_calls == len(server.requests)


class Fickle(Quitter):
    def act(self, observations):
        return dict.fromkeys(observations, f"SendMessage({random.random()})")


def test_the_recorded_actions_bind_a_planner_that_no_seed_fixes(tmp_path):
    saved = cut_short(tmp_path, 2, planner=Fickle, max_steps=3).read_text()
    steps = crewplan.run(ORDER, out=tmp_path, planner=Fickle, max_steps=3).record.steps
    said = [crewplan.Action.parse(step.report.outcomes["Bob"].action).args[0] for step in steps]
    assert [text in saved for text in said] == [True, True, False]


class Shy(Quitter):
    def reset(self, briefing):
        self.verb = "LookUp" if briefing.confirm("May I?") else "Done"

    def act(self, observations):
        return dict.fromkeys(observations, self.verb)


def test_the_users_answer_is_kept(tmp_path):
    user = Killer(1)
    user.confirm = lambda question: True
    cut_short(tmp_path, watcher=user, planner=Shy, max_steps=2)
    assert crewplan.run(ORDER, out=tmp_path, planner=Shy, max_steps=2).steps == 2


def test_it_goes_on_with_the_memory_that_it_began_with(tmp_path):
    memory = tmp_path / "memory.db"
    whole = crewplan.run(ORDER, memory=memory)
    memory.unlink()
    cut_short(tmp_path / "run", 1, memory=memory)
    crewplan.run(ORDER, memory=memory)
    assert outcome(crewplan.run(ORDER, memory=memory, out=tmp_path / "run")) == outcome(whole)


def test_a_line_that_the_kill_cut_short_is_passed_over(tmp_path):
    path = cut_short(tmp_path)
    path.write_bytes(path.read_bytes()[:-9])
    assert Checkpoint(cut_short(tmp_path, 4)).steps == 4
    assert outcome(crewplan.run(ORDER, out=tmp_path)) == outcome(crewplan.run(ORDER))


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda text: text.replace(b"Explore", b"Explode", 1), "is damaged at line 4"),
        (lambda text: b"\xff\x00" * 99, "is damaged at line 1"),
        (lambda text: text.partition(b"\n")[2], "does not have format 1"),
    ],
)
def test_a_damaged_checkpoint_is_named_and_left_as_it_was(spoil, message, tmp_path):
    path = cut_short(tmp_path, 1)
    path.write_bytes(spoil(path.read_bytes()))
    before = files(tmp_path)
    with pytest.raises(InputError, match=f"{path.name} {message}"):
        crewplan.run(ORDER, out=tmp_path)
    assert files(tmp_path) == before
    path.unlink()
    assert crewplan.run(ORDER, out=tmp_path).status == "done"


def test_another_command_or_a_changed_simulator_cannot_take_it_up(tmp_path, monkeypatch):
    cut_short(tmp_path, crewplan.run(ORDER).steps)
    before = files(tmp_path)
    with pytest.raises(InputError, match=r"settings\.seed"):
        crewplan.run(ORDER, seed=1, out=tmp_path)
    monkeypatch.setattr(FaultInjector, "slip", lambda self: "reported")
    with pytest.raises(InputError, match="went otherwise"):
        crewplan.run(ORDER, out=tmp_path)
    assert files(tmp_path) == before


def test_a_folder_takes_one_run_at_a_time(tmp_path):
    class Intruder(crewplan.Watcher):
        def stepped(self, number, report):
            with pytest.raises(InputError, match="another run is writing"):
                crewplan.run(ORDER, out=tmp_path, max_steps=1)

    assert crewplan.run(ORDER, out=tmp_path, max_steps=1, watcher=Intruder()).steps == 1


def test_a_killed_shift_goes_on_to_the_same_results(tmp_path):
    suite, out = tmp_path / "suite.json", tmp_path / "run"
    suite.write_text(json.dumps({"shift": {"scene": "FloorPlan1", "instructions": 12}}))
    whole = crewplan.bench(suite, memory=tmp_path / "other.db")
    process = start(tmp_path, "bench", suite, "--memory", tmp_path / "memory.db", "--out", out)
    while process.poll() is None and not list(out.glob("checkpoints/0000[4-9]*")):
        time.sleep(0.002)
    os.killpg(process.pid, signal.SIGKILL)
    process.communicate()
    assert crewplan.load_run(out).missing > 0
    crewplan.bench(suite, memory=tmp_path / "memory.db", out=out)
    first, second = (
        [r.model_dump(exclude={"wall_s"}) for r in run] for run in (whole, crewplan.load_run(out))
    )
    assert first == second
