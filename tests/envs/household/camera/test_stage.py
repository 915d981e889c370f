"""The scene, judged by the pictures that it gives."""

import math
from dataclasses import replace

import numpy as np
import pytest

pytest.importorskip("pybullet")
pytest.importorskip("PIL")

from crewplan.core.things import Box, Scene, Thing
from crewplan.envs.bullet import Bullet
from crewplan.envs.household.camera.layout import Layout
from crewplan.envs.household.camera.lens import Lens
from crewplan.envs.household.camera.models import model_of
from crewplan.envs.household.camera.robots import Figure
from crewplan.envs.household.camera.stage import Stage
from crewplan.envs.household.kinds import KINDS
from crewplan.envs.household.pack import load_scene, scene_names
from crewplan.geometry.sight import EYE_HEIGHT

SQUARE = ((-3, -3), (-3, 3), (3, 3), (3, -3))
ALICE = Figure("Alice", (0, 0), 0, 0)
SIDE = 96


def thing(kind, centre, size=(0.2, 0.2, 0.2), *states, **fields):
    return Thing(kind, kind, Box(centre, size), KINDS[kind], frozenset(states), **fields)


def room(*things):
    return Scene("Test", "kitchen", SQUARE, (SQUARE,), (0, 0), things)


def picture(*things, team=(ALICE,)):
    """From the first robot's camera."""
    bullet = Bullet()
    stage = Stage(bullet, room(*things), 0.2)
    stage.show({each.id: each for each in things}, team, without=team[0].name)
    pixels = np.array(Lens.of_robot(team[0], SIDE).shoot(stage), dtype=int)
    bullet.disconnect()
    return pixels


def red(pixels):
    return (pixels[..., 0] > 100) & (pixels[..., 0] > 3 * pixels[..., 1])


@pytest.mark.parametrize(
    ("heading", "pitch", "right"), [(0, 0, 0), (90, 15, 30), (200, 30, -40), (315, -10, 40)]
)
def test_a_thing_shows_where_a_90_degree_camera_at_eye_height_puts_it(heading, pitch, right):
    bearing, tilt = math.radians(heading + right), math.radians(pitch)
    apple = thing("Apple", (2 * math.sin(bearing), 1.2, 2 * math.cos(bearing)))
    rows, columns = np.nonzero(red(picture(apple, team=[Figure("Alice", (0, 0), heading, pitch)])))
    across, ahead, down = (
        2 * math.sin(math.radians(right)),
        2 * math.cos(math.radians(right)),
        EYE_HEIGHT - 1.2,
    )
    depth = ahead * math.cos(tilt) + down * math.sin(tilt)
    below = down * math.cos(tilt) - ahead * math.sin(tilt)
    assert columns.mean() == pytest.approx(SIDE / 2 * (1 + across / depth), abs=2)
    assert rows.mean() == pytest.approx(SIDE / 2 * (1 + below / depth), abs=2)


@pytest.mark.parametrize("kind", ["Box", "Cabinet", "Drawer", "Fridge", "LaundryHamper", "Microwave", "Safe"])
def test_what_is_shut_in_does_not_show_even_if_it_sticks_out(kind):
    def view(state, *contents):
        return picture(thing(kind, (0, 1.3, 2.7), (0.6, 0.5, 0.5), state), *contents)

    apple = thing("Apple", (0, 1.45, 2.5), (0.3, 0.3, 0.3), place=kind)
    assert (view("closed", apple) == view("closed")).all()
    assert red(view("open", apple)).any()


@pytest.mark.parametrize(
    ("kind", "before", "after"),
    [
        *(
            (kind, "closed", "open")
            for kind in ("Cabinet", "Drawer", "Fridge", "Laptop", "Toilet", "Blinds", "ShowerCurtain")
        ),
        *((kind, "off", "on") for kind in ("DeskLamp", "Faucet", "LightSwitch", "StoveBurner", "Television")),
        ("Plate", "clean", "dirty"),
        ("Mug", "empty", "filled"),
        ("Vase", "cold", "broken"),
    ],
)
def test_a_change_of_state_shows(kind, before, after):
    views = [
        picture(thing(kind, (0, 0.4, 2.6), (0.7, 0.6, 0.6), state), team=[Figure("Alice", (0, 1.6), 0, 45)])
        for state in (before, after)
    ]
    assert (views[0] != views[1]).any(axis=2).sum() > 10


def test_a_held_thing_goes_with_its_robot_and_takes_its_contents():
    plate = thing("Plate", (0, 1, -2), (0.3, 0.02, 0.3))
    apple = thing("Apple", (0, 1.1, -2), place="Plate")
    team = [ALICE, Figure("Bob", (0, 1.5), 90, 0)]
    assert not red(picture(plate, apple, team=team))[:, SIDE // 2 + 8 :].any()
    assert red(picture(replace(plate, held_by="Bob"), apple, team=team))[:, SIDE // 2 + 8 :].any()


def test_a_robot_on_its_baseline_lights_up():
    def yellow(lit):
        pixels = picture(team=[ALICE, Figure("Bob", (0, 2), 0, 0, on_baseline=lit)])
        return ((pixels[..., 1] > 120) & (pixels[..., 2] < 40)).sum()

    assert yellow(False) == 0 < yellow(True)


@pytest.mark.parametrize(("x", "z", "heading"), [(0, 2.6, 180), (2.6, 0, 270), (0, -2.6, 0), (-2.6, 1, 90)])
@pytest.mark.parametrize("kind", ["Fridge", "Cabinet", "ArmChair"])
def test_furniture_has_its_back_to_the_wall(kind, x, z, heading):
    piece = thing(kind, (x, 0.5, z), (0.8, 1, 0.8))
    assert Layout(room(piece)).frames(piece)[0].heading == heading


def test_every_kind_has_a_model_of_its_own():
    def look(kind):
        piece = replace(thing("Apple", (0, 0.1, 0)), kind=kind)
        return [
            (paint, mesh.tolist()) for paint, mesh in model_of(piece, Layout(room(piece)).frames(piece)[0])
        ]

    plain = look("Unheard")
    assert plain
    assert [kind for kind in KINDS if look(kind) == plain] == ["Floor"]


@pytest.mark.parametrize("name", scene_names()[::15])
def test_everything_in_a_room_has_a_sound_model(name):
    scene = load_scene(name)
    layout = Layout(scene)
    for each in scene.things:
        meshes = [mesh for frame in layout.frames(each) for _, mesh in model_of(each, frame)]
        assert meshes and np.isfinite(np.concatenate(meshes)).all(), each.id
