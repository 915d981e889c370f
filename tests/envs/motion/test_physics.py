import json
import subprocess
import sys

import numpy as np
import pytest

from crewplan.core.builds import Build
from crewplan.core.errors import MissingExtraError
from crewplan.core.things import Box
from crewplan.envs.household.pack import load_scene
from crewplan.envs.household.room import room_of
from crewplan.envs.motion.bodies import BODY, PERIOD, RADIUS
from crewplan.envs.motion.fleet import Fleet
from crewplan.envs.motion.physics import BulletPlant, margin, study_plant
from crewplan.envs.motion.placement import place_robots
from crewplan.safety.plant import IdealPlant
from crewplan.safety.studies.study import Study, run_study
from tests.support.floors import arrivals, drawn, lawful_drive, only

pytest.importorskip("pybullet")


def safety(tmp_path, *arguments):
    command = [sys.executable, "-m", "crewplan", "safety", *arguments, "--physics", "--json"]
    return subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)


def test_forces_move_a_body_as_the_proof_assumes():
    rng = np.random.default_rng(0)
    bodies, ideal = BulletPlant([[0, 0], [50, 0]], RADIUS, PERIOD), IdealPlant([[0, 0], [50, 0]], PERIOD)
    for _ in range(200):
        accelerations = rng.uniform(-1, 1, (2, 2)) - ideal.velocities
        bodies.advance(accelerations)
        ideal.advance(accelerations)
    assert np.allclose([bodies.positions, bodies.velocities], [ideal.positions, ideal.velocities], atol=1e-9)


@pytest.mark.parametrize(("gap", "contacts"), [(0.001, 0), (-0.0001, 1)])
@pytest.mark.parametrize("yaw", [0, 30, 100, 250])
def test_a_contact_is_counted_when_shapes_meet_and_not_before(gap, contacts, yaw):
    ahead = np.array([np.sin(np.radians(yaw)), np.cos(np.radians(yaw))])
    x, z = ahead * (RADIUS + gap + 0.1)
    with_furniture = BulletPlant([[0, 0]], RADIUS, PERIOD, solids=[Box((x, 0.4, z), (2, 0.8, 0.2), yaw)])
    with_robot = BulletPlant([[0, 0], ahead * (2 * RADIUS + gap)], RADIUS, PERIOD)
    for plant in (with_furniture, with_robot):
        plant.advance(np.zeros_like(plant.positions))
        assert plant.contacts == contacts


def test_furniture_that_the_floor_plan_lacks_stops_a_body_and_is_counted_once():
    plant = BulletPlant([[0, 0]], RADIUS, PERIOD, solids=[Box((1, 0.4, 0), (0.2, 0.8, 2))])
    for _ in range(40):
        plant.advance(np.array([[0.5, 0]]))
    assert plant.positions[0] == pytest.approx((0.7, 0), abs=margin(BODY))
    assert plant.contacts == 1


@pytest.mark.parametrize(
    "name", ["FloorPlan1", "FloorPlan25", "FloorPlan203", "FloorPlan302", "FloorPlan425"]
)
def test_a_team_trades_places_among_the_furniture_without_a_contact(name):
    scene, rng = load_scene(name), np.random.default_rng(0)
    room = room_of(scene)
    cells = place_robots(room.floor, 4, scene.start, rng)
    builds = [Build(), Build(drive="wheels", delay=1)] * 2
    fleet = Fleet(room.floor, cells, builds=builds, physics=True, solids=room.solids)
    goals = {robot: only(room.floor, cell) for robot, cell in enumerate(np.roll(fleet.cells, 1))}
    drive = lawful_drive(fleet, room.floor, goals, wheels=True)
    fleet.close()
    assert (all(arrivals(fleet, goals)), drive.contacts) == (True, 0)


@pytest.mark.parametrize("monitored", [True, False])
@pytest.mark.parametrize("drive", ["holonomic", "wheels"])
def test_a_fleet_that_rams_has_contacts_only_without_its_monitor(monitored, drive):
    floor, at = drawn("a.......\n.......b")
    options = {"builds": [Build(drive=drive)] * 2, "monitored": monitored, "controller": "ram"}
    drive = Fleet(floor, [at["a"], at["b"]], physics=True, **options).run([], 100)
    assert (drive.contacts == 0) == monitored
    assert np.linalg.norm(np.subtract(*drive.poses[-1, :, :2])) < 2 * RADIUS + 0.05


@pytest.mark.parametrize("controller", ["ram", "centre"])
@pytest.mark.parametrize("case", ["flocking", "rovers", "swap", "yard"])
def test_hostile_control_makes_contacts_only_without_the_monitor(case, controller):
    guarded, bare = (
        run_study(Study(case, 6, controller, baseline, seconds=15), study_plant)
        for baseline in ("proved", None)
    )
    assert guarded.figures["contacts"] == guarded.violations == 0
    assert bare.figures["contacts"] > 0


def test_the_command_prints_only_its_json(tmp_path):
    done = safety(tmp_path, "swap", "--controller", "ram", "--seconds", "5")
    assert (json.loads(done.stdout)["contacts"], done.stderr) == (0, "")


def test_the_microgrid_has_no_physics(tmp_path):
    done = safety(tmp_path, "microgrid")
    assert done.returncode == 2 and "--physics" in done.stderr


def test_without_pybullet_the_error_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "pybullet", None)
    floor, at = drawn("a..")
    with pytest.raises(MissingExtraError, match="--extra physics"):
        Fleet(floor, [at["a"]], physics=True)
