"""The real window, on a virtual display of the tests' own."""

import json
import shutil
import subprocess
import time

import numpy as np
import pytest

from tests.support.commands import start

ImageGrab = pytest.importorskip("PIL.ImageGrab")

PATIENCE_S = 180


@pytest.fixture
def display(monkeypatch):
    if missing := [program for program in ("Xvfb", "xdotool") if shutil.which(program) is None]:
        pytest.skip(f"needs {' and '.join(missing)} (Debian: xvfb xdotool libgl1 libgl1-mesa-dri)")
    line = ["Xvfb", "-displayfd", "1", "-screen", "0", "1024x768x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        name = f":{server.stdout.readline().strip()}"
        monkeypatch.setenv("DISPLAY", name)
        yield name
        server.terminate()


def screen_with_robots(display, process, unlike=None):
    """Wait until Alice's blue is on the screen, and it differs from `unlike`."""
    deadline = time.monotonic() + PATIENCE_S
    while time.monotonic() < deadline and process.poll() is None:
        pixels = np.array(ImageGrab.grab(xdisplay=display))
        blue = (pixels[..., 0] < 20) & (pixels[..., 2] > 90)
        if blue.sum() > 300 and (unlike is None or (pixels != unlike).any()):
            return pixels
        time.sleep(0.3)
    process.kill()
    pytest.fail(f"the window never showed it: {process.communicate()}")


def press(key):
    subprocess.run(["xdotool", "mousemove", "500", "400", "key", key], check=True)


def test_the_window_replays_steps_and_closes(display, episode, tmp_path):
    process = start(tmp_path, "view", episode.path, "--3d", "--at", 0)
    paused = screen_with_robots(display, process)
    press("Right")
    screen_with_robots(display, process, unlike=paused)
    press("q")
    out, err = process.communicate(timeout=PATIENCE_S)
    assert (process.returncode, err) == (0, "")
    assert out.startswith("Space pauses") and out.count("\n") == 1


def test_closing_the_window_of_a_live_run_loses_nothing(display, episode, tmp_path):
    process = start(
        tmp_path, "run", "open the toilet", "--scene", "FloorPlan401", "--watch", "--json", "--out", "r"
    )
    screen_with_robots(display, process)
    press("q")
    out, _ = process.communicate(timeout=PATIENCE_S)
    assert (process.returncode, json.loads(out)["status"]) == (0, "done")
    assert len(list((tmp_path / "r" / "episodes").iterdir())) == 1


@pytest.mark.skipif("sys.platform != 'linux'", reason="elsewhere there is always a display")
def test_no_display_is_bad_input_and_starts_nothing(command, episode, monkeypatch, tmp_path):
    monkeypatch.setenv("DISPLAY", "")
    for arguments in (("view", episode.path, "--3d"), ("run", "open the fridge", "--watch")):
        done = command(*arguments)
        assert (done.code, done.out) == (2, "")
        assert "there is no display" in done.err and "--out episode.mp4" in done.err
    assert not list(tmp_path.rglob("*.json*"))
