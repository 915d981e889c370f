import json
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

import crewplan
from crewplan.core.facts import DeadEnd, ObjectAt
from crewplan.envs.household.env import Household
from crewplan.envs.household.pack import load_scene
from crewplan.envs.household.vocabulary import VOCABULARY
from crewplan.planner.memory.recorder import Recorder
from crewplan.planner.memory.store import Memory
from tests.support.commands import command as command
from tests.support.planners import Scripted


def ids(kind):
    return [thing.id for thing in load_scene("FloorPlan1").things if thing.kind == kind]


DRAWERS, CABINETS = ids("Drawer"), ids("Cabinet")
CARD = {"instruction": "put the credit card in the sink", "goal": [{"put": "CreditCard", "in": "SinkBasin"}]}
FORK = {"instruction": "put the fork in a drawer", "goal": [{"put": "Fork", "in": "Drawer"}]}


@pytest.fixture
def play(tmp_path):
    """Plays a task after moving things, and gives its record."""

    def visit(task, moves=(), memory=tmp_path / "memory.db", faults=None, **options):
        setup = [{"move": thing, "to": place} for thing, place in dict(moves).items()]
        full = {"id": "a", "scenes": "FloorPlan1", "max_steps": 90, "setup": setup, "faults": faults, **task}
        (tmp_path / "suite.json").write_text(json.dumps({"tasks": [full]}))
        out = tmp_path / f"run-{len(list(tmp_path.iterdir()))}"
        run = crewplan.bench(tmp_path / "suite.json", memory=memory, jobs=1, out=out, **options)
        return run.record(run[0])

    return visit


def facts(tmp_path, kind):
    entries = Memory(tmp_path / "memory.db").recall("FloorPlan1").entries
    return [entry.fact for entry in entries if isinstance(entry.fact, kind)]


def targets(record, verb):
    outcomes = (outcome for step in record.steps for outcome in step.report.outcomes.values())
    return [outcome.target for outcome in outcomes if outcome.action.startswith(verb)]


@pytest.mark.parametrize("planner", ["pacv", "pacv-decentralised"])
def test_a_later_visit_opens_only_the_right_door(play, planner):
    first, *_, third = (play(CARD, {"CreditCard": CABINETS[4]}, planners=planner) for _ in range(3))
    assert first.result.success and third.result.success and third.result.memory
    assert set(targets(third, "OpenObject")) == {CABINETS[4]}
    assert third.result.steps < 0.7 * first.result.steps


def test_an_empty_memory_changes_nothing(play):
    blank, without = play(CARD, {"CreditCard": "Fridge"}), play(CARD, {"CreditCard": "Fridge"}, memory=None)
    assert [step.report for step in blank.steps] == [step.report for step in without.steps]
    assert not without.result.memory


@pytest.mark.parametrize("now", [DRAWERS[0], CABINETS[1], "Fridge", "Floor"])
def test_a_stale_memory_gives_way_to_what_is_seen(play, now, tmp_path):
    wash = {"instruction": "put the mug in the sink", "goal": [{"put": "Mug", "in": "SinkBasin"}]}
    play(wash, {"Mug": CABINETS[4]})
    assert play(wash, {"Mug": now}).result.success
    [found] = [fact for fact in facts(tmp_path, ObjectAt) if (fact.kind, fact.fact) == ("Mug", "found")]
    assert found.place_kind == now.partition("|")[0]


def test_all_still_means_the_places_that_were_empty_before(play):
    task = {"instruction": "put all the bowls in the sink", "goal": [{"put": "Bowl", "in": "SinkBasin"}]}
    before = set(targets(play(task), "OpenObject"))
    assert set(targets(play(task), "OpenObject")) == before != set()


FILLERS = ("Apple", "Book", "Bread", "Lettuce", "Potato", "Tomato", "Spoon", "Knife")


def test_a_place_seen_to_be_as_full_as_before_is_not_tried_again(play, tmp_path):
    # Without the ban, the team would make room.
    order = "put the fork in the mug, but do not move the spoon, the knife or the spatula"
    task = {"instruction": order, "goal": [{"put": "Fork", "in": "Mug"}]}
    full = dict.fromkeys(("Spoon", "Knife", "Spatula"), "Mug")
    assert play(task, full).result.failed_actions >= 6
    assert [fact.why for fact in facts(tmp_path, DeadEnd)] == ["no_room"]
    again = play(task, full).result
    assert (again.status, again.failed_actions) == ("gave_up", 0)
    assert "earlier visit" in again.reason
    assert play(task).result.success
    assert facts(tmp_path, DeadEnd) == []


def test_a_full_drawer_is_passed_over_for_another(play):
    first = play(FORK, {"Fork": "Floor"}, memory=None)
    full = {"Fork": "Floor"} | dict.fromkeys(FILLERS, targets(first, "PutObject")[0])
    results = [play(FORK, full).result for _ in range(2)]
    assert [(result.success, result.failed_actions > 0) for result in results] == [
        (True, True),
        (True, False),
    ]


def test_a_dead_end_that_sight_cannot_confirm_is_the_last_resort(play, tmp_path):
    assert not play(CARD, faults={"action_failure": 1}).result.success
    assert [fact.why for fact in facts(tmp_path, DeadEnd)] == ["kept_failing"]
    assert play(CARD).result.success


def test_only_what_was_observed_is_stored(tmp_path):
    words = ["SendMessage(MARKER_1a2b)", "MARKERVERB(Floor_1)", "MARKERVERB(Floor_1)", "OpenObject(MARKER_1)"]
    planner = Scripted(*({"Alice": action, "Bob": action} for action in words))
    crewplan.run("MARKER_1a2b", planner=planner, memory=tmp_path / "memory.db")
    assert b"MARKER" not in (tmp_path / "memory.db").read_bytes()
    assert facts(tmp_path, ObjectAt) and "Egg" not in {fact.kind for fact in facts(tmp_path, ObjectAt)}


def test_the_oracle_leaves_nothing_and_rivals_cannot_share(play, tmp_path):
    assert not play(CARD, planners="oracle").result.memory
    assert not (tmp_path / "memory.db").exists()
    with pytest.raises(crewplan.InputError, match="memory of its own"):
        play(CARD, planners=["pacv", "pacv[thorough=true]"])


def test_the_commands_list_report_and_clear(command, tmp_path):
    visit = ("run", "open the fridge", "--memory", "home.db")
    assert json.loads(command(*visit, "--json").out)["memory"]
    assert "Egg #" in command("memory", "list", "home.db", "--home", "floorplan1").out
    with closing(sqlite3.connect(tmp_path / "home.db")) as database, database:
        database.execute("UPDATE facts SET entry = replace(entry, 'Egg', 'Mug')")
    again = command(*visit)
    assert (again.code, "1 altered row set aside" in again.out) == (0, True)
    assert "Nearest: Bob" in command("memory", "clear", "home.db", "--origin", "Rob").err
    assert command("memory", "clear", "home.db", "--origin", "bob").code == 0
    listed = command("memory", "list", "home.db", "--json")
    origins = {each for fact in json.loads(listed.out)["homes"]["FloorPlan1"] for each in fact["origins"]}
    assert (listed.code, "Alice" in origins, "Bob" in origins) == (1, True, False)
    command("memory", "clear", "home.db")
    assert command("memory", "list", "home.db").out == "0 facts of 0 homes.\n"


@pytest.mark.parametrize("path", ["notes.txt", "absent/home.db", "."])
def test_a_file_that_is_no_memory_stops_any_command_before_it_writes(command, path, tmp_path):
    (tmp_path / "notes.txt").write_text("milk\n" * 200)
    for start in (["run", "look", "--memory"], ["bench", "shift", "--memory"], ["memory", "clear"]):
        ended = command(*start, path)
        assert (ended.code, ended.err.count("\n")) == (2, 1)
    assert [(each.name, each.stat().st_size) for each in tmp_path.iterdir()] == [("notes.txt", 1000)]


def test_a_team_that_cannot_open_the_remembered_door_still_looks_round(play):
    play(CARD, {"CreditCard": "Fridge"})
    assert play(CARD | {"team": [{"skills": ["carry"]}]}, {"CreditCard": "Floor"}).result.success


def test_a_world_with_no_homes_refuses_a_memory(tmp_path):
    with pytest.raises(crewplan.InputError, match="no memory"):
        crewplan.bench("sar", memory=tmp_path / "memory.db")


def test_a_type_that_the_world_does_not_have_is_not_stored():
    observations, _ = Household(load_scene("FloorPlan1"), 1, 0).start()
    [(robot, observation)] = observations.items()
    *plain, odd = observation.seen
    recorder = Recorder(VOCABULARY, ())
    recorder.observe({robot: replace(observation, seen=(*plain, replace(odd, kind="MARKER_1a2b, a note")))})
    stored = {entry.fact.thing for entry in recorder.entries() if isinstance(entry.fact, ObjectAt)}
    assert stored == {thing.id for thing in plain} != set()
