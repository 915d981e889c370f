"""`crewplan view --out` with a picture or a video."""

import sys
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

pytest.importorskip("pybullet")
pytest.importorskip("av")
pytest.importorskip("PIL")

import av
from PIL import Image

import crewplan
from crewplan.envs.bullet import Bullet
from crewplan.envs.household.camera.robots import COLOURS, Figure
from crewplan.envs.household.camera.stage import Stage
from crewplan.envs.household.pack import load_scene
from crewplan.viewer.three_d import frames
from crewplan.viewer.three_d.captions import free_place
from crewplan.viewer.three_d.overview import best_side, overview
from crewplan.viewer.three_d.replay import Replay
from crewplan.viewer.three_d.shots import FromAbove

SMALL = (240, 180)


@pytest.fixture
def bullet():
    world = Bullet()
    yield world
    world.disconnect()


def test_a_gif_and_an_mp4_show_the_same_film(command, episode):
    for name in ("film.gif", "new/film.MP4"):
        done = command("view", episode.path, "--out", name)
        assert (done.code, done.out, done.err) == (0, f"Wrote {name}\n", "")
    with av.open("new/film.MP4") as video:
        frames = [frame.to_ndarray(format="rgb24").astype(int) for frame in video.decode()]
    with Image.open("film.gif") as gif:
        first = np.array(gif.convert("RGB"))
        gif.seek(gif.n_frames - 1)
        last = np.array(gif.convert("RGB"))
    assert (first != last).any()
    assert np.abs(frames[0] - first).mean() < 4 and np.abs(frames[-1] - last).mean() < 4


def test_a_film_is_the_same_on_one_core_or_shared_among_three(episode, monkeypatch):
    monkeypatch.setattr(frames, "_FRAMES_TO_START", 2)
    moments, films = Replay.of(episode.record).moments(0.2)[:9], []
    for cores in (1, 3):
        monkeypatch.setattr(frames, "cpu_count", lambda cores=cores: cores)
        films.append(np.array(list(frames.film(episode.record, None, SMALL, moments)), dtype=float))
    assert len(films[0]) == len(films[1]) == 9
    assert np.abs(films[0] - films[1]).mean(axis=(1, 2, 3)).max() < 0.05
    assert np.abs(films[0][0] - films[0][-1]).mean() > 0.05


def test_a_png_shows_the_moment_and_the_camera_asked_for(command, episode):
    def view(*options):
        assert command("view", episode.path.parents[1], "--out", "view.png", *options).code == 0
        with Image.open("view.png") as picture:
            return np.array(picture)[60:500]

    end = view("--camera", "alice")
    assert (view("--camera", "Alice", "--at", episode.sim_time_s) == end).all()
    assert (view("--camera", "Alice", "--at", 0) != end).mean() > 0.2
    assert (view("--camera", "Bob") != end).mean() > 0.2


def test_the_replay_stands_where_the_record_says(episode):
    record, replay = episode.record, Replay.of(episode.record)
    assert replay.duration == pytest.approx(episode.sim_time_s)
    for robot in replay.at(replay.starts[2] + record.period * 3).team:
        x, z, _, _, heading = record.steps[2].report.tracks[robot.name].poses[3]
        assert (*robot.position, robot.heading) == pytest.approx((x, z, heading))
    assert [robot.pitch for robot in replay.at(replay.duration).team] == [15, 45]


def test_a_video_misses_no_failure_and_no_takeover(episode):
    replay = Replay(episode.record.scene, 0.1, 0.2)
    first, *others = (step.report for step in episode.record.steps)
    for report in (replace(first, tracks={"Alice": replace(first.tracks["Alice"], baseline=(3,))}), *others):
        replay.add(report)
    moments = replay.moments(0.4)
    assert [moment.seconds for moment in moments if moment.step == 1 and moment.team[0].on_baseline] == [0]
    assert any("Nothing_1) failed" in moment.doing("Bob") for moment in moments)
    assert [moment.ended for moment in moments] == [False] * (len(moments) - 1) + [True]


def test_under_the_free_clock_a_robot_with_no_outcome_is_busy_or_idle():
    record = crewplan.run("put the apple in the fridge", robots=3, clock="free").record
    replay = Replay.of(record)
    for start, step in zip(replay.starts, record.steps, strict=False):
        moment = replay.at(start)
        assert "broken down" not in map(moment.doing, step.report.tracks)
    busy = next(index for index, step in enumerate(record.steps) if step.report.under_way)
    robot, action = next(iter(record.steps[busy].report.under_way.items()))
    assert replay.at(replay.starts[busy]).doing(robot) == action


def test_drawing_only_what_changed_gives_the_whole_picture(bullet):
    record = crewplan.run("put the bread in the fridge and turn off the light").record
    replay = Replay.of(record)
    film, whole = FromAbove(bullet, replay, SMALL), Bullet()
    for moment in replay.moments(replay.duration / 8):
        patched = np.array(film.shoot(moment), dtype=int)
    afresh = np.array(FromAbove(whole, replay, SMALL).shoot(moment))
    whole.disconnect()
    assert (np.abs(patched - afresh).max(axis=2) > 40).sum() < 10


@pytest.mark.parametrize("name", ["FloorPlan7", "FloorPlan203", "FloorPlan311", "FloorPlan414"])
def test_from_above_the_whole_floor_is_in_view_and_no_wall_hides_it(bullet, name):
    scene = load_scene(name)
    side = best_side(scene)
    lens, stage = overview(scene, side, (480, 360)), Stage(bullet, scene, 0.2, side)
    stage.show({}, ())
    ground = shapely.Polygon(scene.outline).buffer(-0.3).exterior.segmentize(0.2)
    points = np.insert(shapely.get_coordinates(ground), 1, 0, axis=1)
    columns, rows = lens.project(points).round().astype(int).T
    assert columns.min() >= 0 and rows.min() >= 0
    pixels = np.array(lens.shoot(stage))
    shades = {tuple(pixel) for pixel in pixels[rows, columns].tolist()}
    assert len(shades) == 2  # The floor has two shades, and a wall would add a third.


@given(st.lists(st.tuples(st.floats(0, 720), st.floats(0, 540)), max_size=2 * len(COLOURS)))
def test_tags_stay_on_the_page_and_apart(anchors):
    taken = []
    for anchor in anchors:
        taken.append(free_place(anchor, (130, 19), taken, (720, 540)))
    tags = [shapely.box(*place) for place in taken]
    assert all(shapely.box(0, 0, 720, 540).contains(tag) for tag in tags)
    assert not any(one.intersects(other) for one, other in combinations(tags, 2))


def test_an_episode_with_no_steps_makes_a_video(command):
    episode = crewplan.run("frobnicate the quux", "FloorPlan401", out="refused")
    assert episode.steps == 0
    assert command("view", "refused", "--out", "film.gif", "--camera", "Bob").code == 0
    with Image.open("film.gif") as gif:
        assert gif.n_frames == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--out", "a.avi"], ".gif, .mp4 or .png"),
        (["--3d", "--out", "a.html"], "Leave out --3d"),
        (["--out", "a.png", "--camera", "Alicia"], "Nearest: Alice"),
        (["--out", "a.png", "--at", "999"], "runs from 0 to"),
        (["--out", "a.png", "--at", "nan"], "runs from 0 to"),
        (["--3d", "--at", "-1"], "runs from 0 to"),
        (["--out", "a.gif", "--at", "1"], "whole episode"),
        (["--camera", "Bob"], "Add --3d"),
        (["--out", "file/a.png"], "cannot write"),
        (["another", "--3d"], "one episode"),
    ],
)
def test_bad_input_is_named(command, episode, tmp_path, options, message):
    (tmp_path / "file").touch()
    done = command("view", episode.path, *options)
    assert done.code == 2 and message in done.err
    assert [path.name for path in tmp_path.iterdir()] == ["file"]


@pytest.mark.parametrize(
    ("module", "arguments"),
    [
        ("pybullet", ["view", "--3d"]),
        ("pybullet", ["view", "--out", "a.png"]),
        ("PIL", ["view", "--out", "a.gif"]),
        ("av", ["view", "--out", "a.mp4"]),
        ("pybullet", ["run", "--watch"]),
        ("PIL", ["run", "--pictures"]),
    ],
)
def test_a_missing_extra_gives_the_install_command(command, episode, monkeypatch, module, arguments):
    monkeypatch.setitem(sys.modules, module, None)
    done = command(*arguments, episode.path if arguments[0] == "view" else "open the fridge")
    assert done.code == 2 and "uv sync --inexact --extra physics" in done.err


def test_only_a_household_is_drawn(command, tmp_path):
    order = "run", "put out the fires", "--scene", "Rescue1"
    assert command(*order, "--out", "fires").code == 0
    for arguments in (
        (*order, "--watch"),
        ("view", "fires", "--3d"),
        *(("view", "fires", "--out", name) for name in ("it.png", "it.gif", "it.mp4")),
    ):
        done = command(*arguments)
        assert done.code == 2 and "not the rescue world" in done.err
    assert [path.name for path in tmp_path.iterdir()] == ["fires"]


def test_a_team_larger_than_the_palette_is_drawn_whole(bullet):
    team = [Figure(f"R{n}", (n / 2 - 2, 0.0), 0, 0, False, ()) for n in range(len(COLOURS) + 1)]
    stage = Stage(bullet, load_scene("FloorPlan401"), 0.2)
    stage.show({}, team[:-1])
    bodies = bullet.getNumBodies()
    stage.show({}, team)
    assert bullet.getNumBodies() > bodies


def test_an_added_type_is_drawn(command, tmp_path):
    (file := tmp_path / "more.yaml").write_text("types: {Crate: {size: [0.5, 0.5, 0.5], in: CounterTop}}")
    for name, extend in (("plain", None), ("more", file)):
        crewplan.run("open the fridge", extend=extend, max_steps=1, robots=1, out=tmp_path / name)
        assert command("view", str(tmp_path / name), "--out", str(tmp_path / f"{name}.png")).code == 0
    plain, more = (np.asarray(Image.open(tmp_path / f"{name}.png")) for name in ("plain", "more"))
    assert (plain != more).any(axis=2).sum() > 500
