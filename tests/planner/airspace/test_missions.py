import numpy as np
import pytest
import yaml

import crewplan
from crewplan.missions.reading import read_mission
from tests.support import missions
from tests.support.best_routes import earliest_finish
from tests.support.missions import at, box, deliver, drone, inspect, mission, survey

FARM = yaml.safe_load(missions.FARM.read_bytes())


@pytest.fixture
def fly(tmp_path):
    """Flies a mission, which must break no rule."""

    def flown(data, *aborts):
        result = crewplan.fly(missions.save(data, tmp_path), aborts=aborts)
        assert result.status in ("done", "gave_up"), result.reason
        assert missions.faults(data, result.record) == []
        return result

    return flown


@pytest.fixture(scope="module")
def farm():
    return crewplan.fly(missions.FARM)


def _work(flown):
    return [t.details for step in flown.record.steps for t in step.report.changed if t.kind == "Work"]


def _swept(flown):
    return sum(np.linalg.norm(np.subtract(work["end"], work["start"])) for work in _work(flown))


@pytest.mark.parametrize("share", [0.1, 0.5, 0.9])
@pytest.mark.parametrize("name", ["u1", "u2", "u3"])
def test_after_an_abort_all_that_can_be_flown_is_flown_once(fly, farm, name, share):
    when = missions.moment_of_flight(farm.record, name, share)
    flown = fly(FARM, f"{name}@{when}")
    delivered = next(work for work in _work(farm) if work["task"] == "kit")
    parcel_lost = name == delivered["drone"] and when < delivered["end_s"]
    expected = [("kit", f"the parcel is on board {name}, which aborted")] if parcel_lost else []
    assert [(task["id"], task["reason"]) for task in flown.unfinished] == expected
    assert missions.coverage(FARM, flown.record, "field") >= 0.99
    assert flown.replans == 1
    assert _swept(flown) == pytest.approx(_swept(farm), abs=5)
    assert all(work["end_s"] <= when for work in _work(flown) if work["drone"] == name)


@pytest.mark.parametrize("seed", range(5))
def test_random_missions_break_no_rule_and_account_for_every_task(fly, seed):
    data = missions.random_mission(seed)
    flown = fly(data, *missions.random_aborts(data, seed))
    told = [*flown.completed, *(task["id"] for task in flown.unfinished)]
    assert sorted(told) == sorted(task["id"] for task in data["operation"])
    assert not any(task["reason"].startswith("only") for task in flown.unfinished)


def test_crossing_routes_conflict_only_with_deconfliction_off(fly, tmp_path):
    fleet = [drone(1, sensors=["a"]), drone(3, sensors=["b"])]
    data = mission(fleet, [inspect("a", (200, 300), needs=["a"]), inspect("b", (-120, 300), needs=["b"])])
    assert fly(data).success
    reckless = crewplan.fly(missions.save(data, tmp_path), deconflict=False, out=tmp_path / "out")
    assert missions.faults(data, reckless.record) == [("separation", "u1", "u3")]
    assert reckless.separation_losses
    assert not reckless.success
    assert not list(tmp_path.rglob("*.plan"))
    # They are on a collision course, so their monitors step in.
    assert reckless.baseline_share > 0
    assert reckless.collisions == 0


@pytest.mark.parametrize("seed", range(4))
def test_the_finish_is_near_the_optimum(tmp_path, seed):
    small = read_mission(missions.save(missions.small_mission(seed), tmp_path))
    best = earliest_finish(small)
    assert 0.99 <= crewplan.fly(small, deconflict=False).finish_s / best <= 1.05
    # That optimum takes no heed of separation, which costs the worst of these 6%.
    assert 0.99 <= crewplan.fly(small).finish_s / best <= 1.07


def test_work_that_cannot_be_flown_is_listed_with_its_reason(fly):
    tasks = {
        "no drone has lidar": inspect("scan", (0, 100), needs=["lidar"]),
        "weighs 3 kg": deliver("anvil", (50, 100), mass_kg=3),
        "out of range": inspect("far", (0, -9000)),
        "cannot be done by 20 s": inspect("rush", (300, 0), deadline_s=20),
        "waits for far": inspect("later", (0, 80), after=["far"]),
        "separation of the zone mast": inspect("near", (0, 265)),
    }
    mast = {"id": "mast", "circle": at(0, 300) | {"radius_m": 30}}
    flown = fly(mission([drone(1, payload_kg=2)], [*tasks.values(), inspect("easy", (90, 90))], mast))
    reasons = {task["id"]: task["reason"] for task in flown.unfinished}
    assert flown.completed == ["easy"]
    assert [words for words, task in tasks.items() if words not in reasons[task["id"]]] == []


def test_priority_decides_what_a_short_battery_is_spent_on(fly):
    tasks = [inspect("near", (0, 400)), inspect("urgent", (0, -600), priority=1)]
    assert fly(mission([drone(1, endurance_s=250)], tasks)).completed == ["urgent"]


def test_parcels_too_heavy_together_take_two_flights(fly):
    flown = fly(mission([drone(1, payload_kg=1.5)], [deliver("a", (0, 200)), deliver("b", (30, 200))]))
    first, second = (work["end_s"] for work in _work(flown))
    times, paths = missions.sample(flown.record)
    assert paths["u1"][(first < times) & (times < second), 2].min() < 0.05


def test_a_parcel_that_has_not_left_goes_with_another_drone(fly):
    data = mission([drone(1, payload_kg=1), drone(2, payload_kg=1)], [deliver("a", (-90, 200))])
    assert [[work["drone"] for work in _work(fly(data, *lost))] for lost in ([], ["u1@0"])] == [
        ["u1"],
        ["u2"],
    ]


def test_a_zone_with_hours_is_waited_out_on_the_ground(fly):
    zone = {"id": "show", "circle": at(0, 300) | {"radius_m": 60}, "active_s": [0, 400]}
    flown = fly(mission([drone(1, endurance_s=200)], [inspect("a", (0, 300))], zone))
    assert flown.success
    assert flown.finish_s > 400


def test_a_drone_whose_home_would_close_behind_it_leaves_once_it_has_opened(fly):
    zone = {"id": "fair", "circle": at(0, 0) | {"radius_m": 30}, "active_s": [100, 3000]}
    flown = fly(mission([drone(1)], [inspect("a", (0, 900))], zone))
    assert flown.success and flown.finish_s > 3000


def test_a_survey_passes_over_a_low_zone(fly):
    zone = {"id": "crowd", "circle": at(50, 200) | {"radius_m": 30}, "alt_m": [0, 25]}
    flown = fly(mission([drone(1)], [survey("s", box(-50, 150, 150, 250), alt_m=50)], zone))
    assert flown.surveys == {"s": {"covered": 1, "closed_m2": 0}}


@pytest.mark.parametrize(("trouble", "at_home"), [("link_lost", True), ("low_battery", False)])
def test_a_drone_in_trouble_does_what_its_file_says(fly, trouble, at_home):
    data = mission([drone(1, mitigations={"low_battery": "land"})], [inspect("a", (0, 600))])
    flown = fly(data, f"u1@40:{trouble}")
    assert (np.linalg.norm(missions.sample(flown.record)[1]["u1"][-1]) < 1) == at_home
    assert flown.unfinished == [{"id": "a", "reason": "every suitable drone has aborted", "done": 0}]


def test_fast_drones_sweep_up_to_a_zone_with_a_narrow_margin(tmp_path):
    fleet = [each | {"speed_mps": 25} for each in FARM["fleet"]]
    flown = crewplan.fly(missions.save(FARM | {"fleet": fleet, "separation": {"horizontal_m": 5}}, tmp_path))
    assert (flown.success, flown.replans) == (True, 0)


def test_a_fleet_may_be_larger_than_a_household_team(fly):
    flown = fly(mission([drone(n) for n in range(1, 10)], [survey("s", box(-500, 100, 800, 1225))]), "u4@99")
    assert flown.success
    assert all(flown.flown_s.values())


def test_a_seed_fixes_the_record_and_the_record_fixes_the_figures(farm):
    assert crewplan.fly(missions.FARM).record.steps == farm.record.steps
    stored = crewplan.EpisodeRecord.model_validate_json(farm.record.model_dump_json())
    assert crewplan.score(stored) == farm.record.result
