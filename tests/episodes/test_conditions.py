import json

import pytest

import crewplan
from crewplan import Conditions, InputError
from crewplan.benchmarks.sweep.experiment import load_experiment
from crewplan.episodes.fingerprint import stable_options

TASK = {
    "id": "t",
    "instruction": "open it",
    "goal": {"make": "Fridge", "state": "open"},
    "scenes": "FloorPlan1",
}


def test_conditions_travel_as_one_object_and_a_keyword_overrides_it():
    conditions = Conditions(feedback="reason", monitor=False)
    stored = crewplan.run("open the fridge", conditions=conditions, monitor=True).record.settings[
        "conditions"
    ]
    assert (stored["feedback"], stored["monitor"]) == ("reason", True)
    run = crewplan.bench("sar", conditions=conditions, scenes="Rescue1", seeds=1, jobs=1)
    assert (run.info.settings["feedback"], run[0].env) == ("reason", "rescue")
    with pytest.raises(InputError, match=r"fedback: unknown key. Nearest: feedback"):
        crewplan.run("open the fridge", fedback="reason")


def test_a_suite_pins_conditions_that_hold_unless_the_run_gives_others(tmp_path):
    (tmp_path / "rules.yaml").write_text("rules: nonsense")
    path = tmp_path / "suite.json"
    path.write_text(json.dumps({"feedback": "reason", "hazards": "rules.yaml", "tasks": [TASK]}))
    with pytest.raises(InputError, match=r"suite.json:1: hazards: .*rules.yaml:1"):
        load_experiment(path)
    settings = load_experiment(path, hazards=False).settings
    assert (settings.feedback, settings.hazards) == ("reason", False)
    (tmp_path / "outer.json").write_text(json.dumps({"include": {"suite": "suite.json", "tier": "a"}}))
    with pytest.raises(InputError, match="that suite sets `feedback`"):
        load_experiment(tmp_path / "outer.json")


def test_a_later_condition_changes_no_digest_until_it_is_used():
    class Later(Conditions):
        weather: str = "dry"

    assert stable_options(Later()) == stable_options(Conditions())
    assert stable_options(Later(weather="wet"))["weather"] == "wet"


@pytest.mark.parametrize(
    ("suite", "digest"),
    [
        ("map-thor", "a85d9ae4cada14ed"), ("sar", "2e819114e4bc2cf8"),
        ("houses", "d7a808192cc4efa7"), ("trust", "b755fed69d02b444"),
    ],
)  # fmt: skip
def test_a_suite_keeps_the_digest_that_stored_runs_have(suite, digest):
    assert load_experiment(suite).suite_digest == digest
