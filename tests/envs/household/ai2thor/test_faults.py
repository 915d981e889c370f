"""Whatever befalls the player, nothing hangs, nothing is left behind, and the cause is named."""

import ctypes.util
import os
import platform
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import crewplan
from crewplan.envs.household.ai2thor.player import Player, PlayerError
from crewplan.envs.household.ai2thor.settings import ThorSettings
from tests.support.thor.launch import standing_in

THOR = ("--env", "ai2thor")


def all_gone(pids):
    """Whether each player's whole process group has ended. A zombie has."""
    for _ in range(200):
        table = subprocess.run(["ps", "-A", "-o", "pgid=,stat="], capture_output=True, text=True, check=True)
        rows = map(str.split, table.stdout.splitlines())
        if not any(int(group) in pids and not state.startswith("Z") for group, state in rows):
            return bool(pids)
        time.sleep(0.05)
    return False


def new_player():
    return Player(ThorSettings.from_environment())


@pytest.mark.parametrize(
    ("variables", "system", "message"),
    [
        ({"DISPLAY": ""}, "Linux", "needs an X display"),
        ({}, "Windows", "no player for Windows"),
        ({"CLOUD": "1"}, "Darwin", "cloud rendering has no player for Darwin"),
        ({"PLAYER": ""}, "Linux", "never downloads it"),
        ({"PLAYER": "", "CLOUD": "1", "DISPLAY": ""}, "Linux", "platform.CloudRendering"),
        ({"PLAYER": "missing"}, "Linux", "not an executable file"),
        ({"STEP_TIMEOUT": "-1"}, "Linux", "CREWPLAN_THOR_STEP_TIMEOUT: should be greater than 0"),
        ({"DISPLY": ":1"}, "Linux", "Nearest: CREWPLAN_THOR_DISPLAY"),
    ],
)
def test_what_cannot_work_is_refused_before_any_launch(
    command, monkeypatch, tmp_path, variables, system, message
):
    with standing_in(tmp_path / "home") as player, monkeypatch.context() as patch:
        patch.delenv("DISPLAY", raising=False)
        patch.setattr(platform, "system", lambda: system)
        for name, value in variables.items():
            patch.setenv(f"CREWPLAN_THOR_{name}", value)
        for arguments in (("run", "open the fridge", *THOR), ("scenes", "export", "FloorPlan1")):
            ran = command(*arguments)
            assert ran.code == 2 and message in ran.err
        assert not player.pids() and not Path("runs").exists()


def test_where_there_is_no_player_rooms_are_still_listed_and_played(command, monkeypatch):
    monkeypatch.setattr(platform, "system", lambda: "Windows")
    monkeypatch.setitem(sys.modules, "ai2thor", None)
    assert "Fridge" in command("scenes", "FloorPlan1").out
    assert command("run", "open the fridge").code == 0


def test_more_than_six_robots_are_refused(command, tmp_path):
    with standing_in(tmp_path / "home") as player:
        ran = command("run", "open the fridge", "--robots", 7, *THOR)
    assert ran.code == 2 and "at most 6 agents" in ran.err and not player.pids()


@pytest.mark.parametrize(
    ("fault", "moment", "cause"),
    [
        ("exit", "launch", "exited with code 3"),
        ("hang", "launch", "gave no answer in 4 s"),
        ("exit", "pipe", "exited with code 3"),
        ("hang", "pipe", "gave no answer in 4 s"),
        ("exit", "greeting", "exited with code 3"),
        ("segfault", "greeting", "was ended by SIGSEGV"),
        ("refuse", "Initialize", "failed: refused on request"),
    ],
)
def test_a_player_that_fails_to_start_stops_the_run(tmp_path, monkeypatch, fault, moment, cause):
    with standing_in(tmp_path, "--fault", fault, "--on", moment) as player:
        monkeypatch.setenv("CREWPLAN_THOR_START_TIMEOUT", "4" if fault == "hang" else "120")
        with pytest.raises(
            crewplan.CrewplanError, match=f"while starting, AI2-THOR's player {cause}"
        ) as error:
            crewplan.bench("map-thor", tasks="groceries", env="ai2thor")
        assert "unity.log" in str(error.value)
        assert len(player.pids()) == 1 and all_gone(player.pids())


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("exit", "exited with code 3.* ends: stand-in fault"),
        ("segfault", "was ended by SIGSEGV"),
        ("hang", "gave no answer in 1 s"),
        ("sequence", "Sequence id mismatch"),
    ],
)
def test_a_player_that_fails_in_a_step_is_never_used_again(tmp_path, monkeypatch, fault, cause):
    with standing_in(tmp_path, "--fault", fault, "--on", "Pass") as standing:
        monkeypatch.setenv("CREWPLAN_THOR_STEP_TIMEOUT", "1" if fault == "hang" else "60")
        monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "0")
        player = new_player()
        with pytest.raises(PlayerError, match=f"while doing Pass.*{cause}"):
            player.step("Pass")
        with pytest.raises(PlayerError, match="already failed"):
            player.step("Pass")
        assert len(standing.pids()) == 1 and all_gone(standing.pids())


def test_a_crash_costs_one_episode_and_the_player_is_replaced(tmp_path):
    with standing_in(
        tmp_path, "--fault", "segfault", "--on", "GetInteractablePoses", "--in", "FloorPlan2"
    ) as player:
        rooms = ["FloorPlan1", "FloorPlan2", "FloorPlan3"]
        crewplan.bench("map-thor", tasks="groceries", scenes=rooms, env="ai2thor", out=tmp_path / "run")
    run = crewplan.load_run(tmp_path / "run")
    assert [(each.status, each.success) for each in run] == [("done", True), ("error", None), ("done", True)]
    assert run[1].excused and "SIGSEGV" in run[1].reason and run.record(run[1]).result == run[1]
    assert len(player.pids()) == 2 and all_gone(player.pids())


def test_threads_take_turns_and_death_between_steps_is_told(tmp_path):
    with standing_in(tmp_path) as standing:
        player = new_player()
        with ThreadPoolExecutor(4) as threads:
            assert all(threads.map(player.step, ["Pass"] * 20))
        os.kill(standing.pids()[0], signal.SIGTERM)
        assert all_gone(standing.pids())
        with pytest.raises(PlayerError, match="was ended by SIGTERM"):
            player.step("Pass")


def test_too_few_agents_a_refused_move_and_death_while_idle(tmp_path, make):
    with standing_in(tmp_path, "--most-agents", 1, "--fault", "refuse", "--on", "TeleportFull") as player:
        with pytest.raises(crewplan.InputError, match="1 of the 2 agents"):
            make(robots=2)
        os.kill(player.pids()[0], signal.SIGKILL)
        assert all_gone(player.pids())
        robot = make()
        assert robot.report.forced == ("Alice's move was forced: refused on request",)
        robot.env.close()


def test_a_killed_run_takes_its_hung_player_with_it(tmp_path):
    with standing_in(tmp_path, "--fault", "hang", "--on", "greeting") as player:
        line = [sys.executable, "-m", "crewplan", "scenes", "export", "FloorPlan1"]
        with subprocess.Popen(line, cwd=tmp_path) as run:
            while not player.pids() and run.poll() is None:
                time.sleep(0.05)
            run.kill()
        assert all_gone(player.pids())


def test_a_released_build_on_disk_is_used_for_cloud_rendering(tmp_path, monkeypatch):
    from ai2thor.build import COMMIT_ID

    with standing_in(tmp_path) as standing, monkeypatch.context() as patch:
        name = f"thor-CloudRendering-{COMMIT_ID}"
        build = tmp_path / ".ai2thor" / "releases" / name
        build.mkdir(parents=True)
        (build / "metadata.json").write_text('{"server_types": ["FIFO"]}')
        standing.path.rename(build / name)
        for variable, value in (("PLAYER", ""), ("DISPLAY", ""), ("CLOUD", "1")):
            patch.setenv(f"CREWPLAN_THOR_{variable}", value)
        patch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
        patch.setattr(ctypes.util, "find_library", lambda name: None)
        with pytest.raises(crewplan.CrewplanError, match="Vulkan"):
            new_player()
        patch.setattr(ctypes.util, "find_library", lambda name: name)
        new_player().stop()
        assert "ChangeQuality" in [each["action"] for each in standing.log()]
