import json
from pathlib import Path

import pytest

from tests.support import missions
from tests.support.missions import drone, inspect, mission
from tests.support.model_server import in_turn, serving, text_of

SENTENCE = "Look at the roof at 47.401, 8.5 with my drone at 47.4, 8.5"


def test_it_flies_and_writes_every_output(command):
    ran = command("fly", missions.FARM, "--abort", "u2@120", "--out", "out", "--json")
    result = json.loads(ran.out)
    assert ran.code == 0
    assert (result["completed"], result["unfinished"]) == (["field", "roof", "kit"], [])
    assert (result["replans"], result["zone_entries"], result["model"]) == (1, 0, "none")
    assert result["min_separation"] >= 10
    assert result["finish_s"] == result["sim_time_s"] > 120
    own = {f"u{number}.{kind}" for number in (1, 2, 3) for kind in ("plan", "waypoints")}
    shared = {"schedule.json", "volumes.json", "routes.geojson"}
    assert {path.name for path in Path("out").iterdir()} >= {*own, *shared, "replay.html"}
    assert {path.name for path in Path("out/replans/1").iterdir()} == own | shared
    assert "never overwritten" in command("fly", missions.FARM, "--out", "out").err


def test_unfinished_work_is_told_and_fails_the_command(command, tmp_path):
    path = missions.save(mission([drone(1)], [inspect("a", (0, 90), needs="lidar")]), tmp_path)
    ran = command("fly", path, "--abort", "u1@999")
    assert ran.code == 1
    assert "ended before the time of 1 abort" in ran.out
    assert "Unfinished a: no drone has lidar" in ran.out


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["fly", missions.FARM, "--abort", "u2"], "ID@SECONDS"),
        (["fly", missions.FARM, "--abort", "u2@-1"], "ID@SECONDS"),
        (["fly", missions.FARM, "--abort", "u9@5"], "unknown drone"),
        (["fly", missions.FARM, "--abort", "u2@5:bird"], "unknown trouble"),
        (["fly", missions.FARM, "--abort", "u2@5", "--abort", "U2@9"], "only once"),
        (["fly", missions.FARM, "--model", "openai/any"], "only drafts"),
        (["fly", "no such.yaml"], "cannot read"),
        (["fly", SENTENCE], "--model"),
        (["run", "fly", "--env", "airspace"], "crewplan fly"),
    ],
)
def test_bad_input_is_refused_and_leaves_nothing(command, tmp_path, arguments, words):
    ran = command(*arguments)
    assert (ran.code, list(tmp_path.iterdir())) == (2, [])
    assert words in ran.err


def test_an_audit_with_nothing_to_check_is_no_pass(command):
    assert command("fly", missions.FARM, "--abort", "u3@200", "--out", "out").code == 1
    audit = command("verify", "out")
    assert audit.code == 2 and "household" in audit.err


def _draft(command, *replies):
    with serving(in_turn(*replies)) as server:
        return command(
            "fly", SENTENCE, "--model", "openai/scripted", "--api-base", server.url, "--out", "out"
        ), server


def test_a_draft_is_checked_repaired_saved_and_flown(command):
    swapped, right = (
        mission([drone(1, **home)], [inspect("roof", (0, 111))])
        for home in ({"home": {"lat": 8.5, "lon": 47.4}}, {})
    )
    ran, server = _draft(command, {"mission": swapped}, {"mission": right})
    assert ran.code == 0
    assert "look swapped" in text_of(server.requests[1]["messages"][-1])
    assert command("fly", "out/mission.yaml").code == 0


def test_a_draft_may_refuse(command):
    ran, _ = _draft(command, {"refusal": "where is the barn?"})
    assert (ran.code, Path("out").exists()) == (2, False)
    assert "where is the barn?" in ran.err


def test_a_draft_may_not_read_files(command):
    task = {
        "id": "s",
        "survey": {
            "geojson": str(missions.CONFIGS / "mission-flood-bank.geojson"),
            "alt_m": 40,
            "spacing_m": 20,
        },
    }
    ran, _ = _draft(command, {"mission": mission([drone(1)], [task])})
    assert ran.code == 1
    assert "give a circle or a polygon" in ran.err


MARKER = "MARKER_0badc0de"
_MARKED = inspect(MARKER, (0, 111))


@pytest.mark.parametrize(
    ("fleet", "tasks", "words"),
    [
        ([drone(1)], [_MARKED, _MARKED], "used twice"),
        ([drone(1)], [_MARKED | {"after": [f"{MARKER} too"]}], "unknown task"),
        ([drone(1)], [_MARKED | {"after": [MARKER]}], "cycle"),
        ([drone(1) | {"id": MARKER}, drone(1)], [_MARKED], "too near"),
        ([drone(1)], [inspect("mast", (0, 500))], "inside a zone"),
    ],
)
def test_a_repair_does_not_quote_the_draft(command, fleet, tasks, words):
    zone = {"id": MARKER, "circle": inspect("mast", (0, 500))["inspect"]["points"][0] | {"radius_m": 30}}
    faulty = mission(fleet, tasks) | {"airspace": {"no_fly": [zone]}}
    _, server = _draft(command, {"mission": faulty}, {"refusal": "no"})
    repair = text_of(server.requests[1]["messages"][-1])
    assert words in repair and MARKER not in repair
