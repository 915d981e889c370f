"""No command overwrites a file that crewplan did not write."""

from pathlib import Path

import pytest

from tests.support import missions
from tests.support.missions import drone, inspect, mission

RUN = ["run", "open the fridge", "--out", "out"]


def mine(name):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("my own notes on crewplan")
    return path


def files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize("name", ["routes.geojson", "u1.plan", "schedule.json", "replans/1/u1.waypoints"])
def test_fly_writes_nothing_if_an_export_has_the_name_of_a_users_file(command, name):
    mine(f"out/{name}")
    before = files()
    ran = command("fly", missions.FARM, "--out", "out")
    assert (ran.code, files()) == (2, before)
    assert "never overwritten" in ran.err


def test_fly_may_write_beside_the_mission_and_other_files(command, tmp_path):
    path = missions.save(mission([drone(1)], [inspect("a", (0, 90))]), tmp_path)
    for name in ("replay.html", "routes.partial", "run.partial"):
        mine(name)
    before = files()
    ran = command("fly", path, "--out", ".")
    assert ran.code == 0 and "replay-2.html" in ran.out
    assert files().items() > before.items()


def test_a_run_leaves_a_users_checkpoints_alone(command):
    mine("out/checkpoints/training.log")
    before = files()
    assert (command(*RUN).code, files()) == (2, before)


@pytest.mark.parametrize("name", ["a.html", "a.png", "a.svg"])
def test_a_page_or_picture_replaces_only_its_own_kind(command, name):
    if name == "a.png":
        pytest.importorskip("pybullet")
    assert command(*RUN).code == 0
    line = ["safety", "swap", "--seconds", "1"] if name == "a.svg" else ["view", "out"]
    assert [command(*line, "--out", name).code for _ in range(2)] == [0, 0]
    mine(name)
    before = files()
    ran = command(*line, "--out", name)
    assert (ran.code, files()) == (2, before)
    assert "never overwritten" in ran.err


@pytest.mark.parametrize("kind", ["gif", "mp4"])
def test_a_video_is_known_again(tmp_path, kind):
    pytest.importorskip("av")
    from PIL import Image

    from crewplan.core.outputs import may_replace
    from crewplan.viewer.three_d import encoders

    with (tmp_path / "video").open("wb") as file:
        getattr(encoders, f"write_{kind}")(iter([Image.new("RGB", (32, 32))] * 2), file)
    assert may_replace(tmp_path / "video")
