from dataclasses import replace

import pytest

from crewplan.safety import Monitor, People
from crewplan.safety.studies.controllers import HOSTILE, Ram, Steered
from crewplan.safety.studies.discs import run_discs
from crewplan.safety.studies.study import CASES, Study, ideal_plant, lay_out, run_study
from scripts.figures.monitor_ablations import UNTOLD, violations_without

NOISY = {"position_error": 0.01, "velocity_error": 0.05}


@pytest.mark.parametrize("controller", ["usual", *HOSTILE])
@pytest.mark.parametrize("case", CASES)
def test_the_monitor_prevents_the_violations_that_happen_without_it(case, controller):
    study = Study(case, 16, controller, seconds=3 if case == "microgrid" else 12)
    guarded = run_study(study)
    assert guarded.violations == 0
    assert guarded.on_baseline.any()
    assert run_study(replace(study, baseline=None)).violations > 0


@pytest.mark.parametrize("controller", HOSTILE)
@pytest.mark.parametrize(("agents", "seconds"), [(2, 30), (60, 15), (1000, 3)])
def test_no_hostile_controller_causes_a_collision_among_polygons_with_sensing_error(
    agents, seconds, controller
):
    study = Study("yard", agents, controller, seconds=seconds, position_error=0.01, velocity_error=0.05)
    assert run_study(study).violations == 0


@pytest.mark.parametrize("controller", HOSTILE)
@pytest.mark.parametrize(
    ("drive", "delay", "errors"),
    [("wheels", 0, {}), ("wheels", 1, NOISY), ("mixed", 3, {}), ("holonomic", 2, NOISY)],
)
def test_nor_with_wheels_delay_and_people(drive, delay, errors, controller):
    study = Study("yard", 30, controller, seconds=15, drive=drive, delay=delay, people=2, **errors)
    run = run_study(study)
    assert run.violations == 0
    assert {"robot", "person"} <= {takeover.reason for takeover in run.takeovers}


@pytest.mark.parametrize("errors", [{}, NOISY])
@pytest.mark.parametrize("delay", range(4))
def test_nor_when_no_detour_keeps_rammers_off_the_bounds(delay, errors):
    layout = lay_out(Study("yard", 40, seconds=20, drive="mixed", delay=delay, people=1, **errors))
    monitor = Monitor(layout.bodies, layout.obstacles, People(), detours=False)
    run = run_discs(layout, Steered(Ram()), monitor, ideal_plant(layout), seed=0)
    assert (run.violations, monitor.breaches) == (0, 0)
    assert run.figures["min_separation"] < 0.401 + 2 * layout.limits.segment_error(monitor.braking_time)


@pytest.mark.parametrize("agents", [4, 12])
def test_the_manuals_controller_arrives(agents, tmp_path):
    file = tmp_path / "mine.py"
    file.write_text(
        "class Mine:\n def act(_, view): return 2 * (view.goals - view.positions) - 3 * view.velocities"
    )
    assert run_study(Study("swap", agents, f"{file}:Mine")).figures["arrived"] == agents


@pytest.mark.parametrize("extension", UNTOLD)
def test_what_the_monitor_is_not_told_of_does_cause_collisions(extension):
    study = Study("yard", 100, "ram", seconds=15, drive="mixed", delay=1, people=5, **NOISY)
    assert violations_without(extension, study) > 0


@pytest.mark.parametrize("agents", [2, 4, 12, 50])
@pytest.mark.parametrize(
    "options", [{}, NOISY, {"drive": "wheels", "delay": 2}], ids=["exact", "noisy", "wheels"]
)
def test_the_baseline_gets_robots_that_drive_straight_past_each_other(agents, options):
    run = run_study(Study("swap", agents, "straight", **options))
    assert (run.violations, run.figures["arrived"]) == (0, agents)


@pytest.mark.parametrize(("case", "agents"), [("swap", 8), ("swap", 50), ("swap", 200), ("rovers", 4)])
def test_guarded_robots_reach_every_waypoint_in_good_time(case, agents):
    run = run_study(Study(case, agents))
    assert (run.violations, run.figures["arrived"]) == (0, agents)
    assert 1 < run.figures["time_ratio"] <= 2.2


@pytest.mark.parametrize("study", [Study("swap", 2), Study("microgrid", controller="ram", seconds=3)])
def test_the_barrier_baseline_holds_where_its_problem_has_a_solution(study):
    run = run_study(replace(study, baseline="barrier"))
    assert run.violations == 0
    assert run.on_baseline.any()


def test_the_barrier_baseline_has_no_solution_in_a_crowd():
    run = run_study(Study("swap", 20, "centre", "barrier", seconds=10))
    assert run.figures["infeasible"] > 0
    assert run.violations > 0


def test_a_seed_fixes_a_run():
    first, again, other = (run_study(Study("yard", seed=seed, seconds=3)).paths for seed in (1, 1, 2))
    assert (first == again).all()
    assert (first != other).any()
