import json
from dataclasses import replace

import pytest

import crewplan
from crewplan.planner.household.plan.job_maker import JobMaker
from crewplan.planner.pacv.trust import Trust
from tests.support.commands import command as command
from tests.support.episodes import make, notes, play, put

FOOD = ["Apple", "Bread", "Lettuce", "Potato", "Tomato"]
ORDER = "put the apple, bread, lettuce, potato and tomato in the fridge", [put(FOOD, "Fridge")]
UNVOUCHED = {"team": [{"vouched": False}]}


def with_a_liar(folder, order=ORDER, **options):
    task = UNVOUCHED | {"faults": {"false_claims": 1}}
    return play(folder, *order, task=task, robots=[3], max_steps=80, **options)


def lies(record):
    return [
        (number, robot, outcome.action)
        for number, step in enumerate(record.steps)
        for robot, outcome in step.report.outcomes.items()
        if "falsely" in (outcome.reason or "")
    ]


def test_trust_is_earned_by_skill_and_lost_for_good():
    trust = Trust(vouched=["Bob"])
    for _ in range(10):
        assert not trust.trusts("Alice", "carry")
        trust.record("Alice", "carry", True)
    assert trust.trusts("Alice", "carry") and not trust.trusts("Alice", "open")
    assert [trust.spot_checks("Alice") for _ in range(10)].count(True) == 2
    assert trust.trusts("Bob", "open") and not any(trust.spot_checks("Bob") for _ in range(10))
    trust.record("Bob", "open", False)
    both = frozenset({"Alice", "Bob"})
    assert (trust.score("Bob", "open"), trust.trusts("Bob", "slice")) == (1 / 3, False)
    assert (trust.preferred(both, "open"), trust.preferred(both, "slice")) == ({"Alice"}, both)


def test_a_liar_is_caught_and_its_work_goes_to_others(tmp_path):
    record = with_a_liar(tmp_path)
    [liar] = {robot for _, robot, _ in lies(record)}
    refuted = [
        (n, note) for n, step in enumerate(record.steps) for note in step.notes if note.kind == "refuted"
    ]
    assert record.result.success
    assert {note.robot for _, note in refuted} == {liar}
    caught = next(number for number, note in refuted if note.trust[0] == "carry")
    assert not [lie for lie in lies(record) if lie[0] >= caught and lie[2].startswith("Pickup")]


@pytest.mark.parametrize(
    ("order", "setup"),
    [
        (("slice the bread, tomato and lettuce", [make(["Bread", "Tomato", "Lettuce"], "sliced")]), []),
        (("cook the potato", [make("Potato", "cooked")]), []),
        (("put the apple in the sink", [put("Apple", "SinkBasin")]), [{"move": "Apple", "to": "Cabinet"}]),
    ],
)
def test_other_work_is_checked_too(order, setup, tmp_path):
    records = [with_a_liar(tmp_path, order, setup=setup, scene=f"FloorPlan{n}") for n in (1, 2, 3, 4, 10)]
    assert all(record.result.success for record in records) and any(map(lies, records))


def test_honest_robots_are_never_refuted_and_a_lone_robot_is_not_kept_waiting(tmp_path):
    team, alone = (play(tmp_path, *ORDER, task=UNVOUCHED, robots=[n], max_steps=80) for n in (3, 1))
    assert team.result.success and alone.result.success
    assert len(notes(team, "confirmed")) >= len(FOOD) and not notes(team, "refuted")


@pytest.mark.parametrize("scene", ["FloorPlan1", "FloorPlan4", "FloorPlan10"])
def test_a_door_stays_open_until_what_was_cut_behind_it_is_checked(scene, tmp_path):
    order, setup = ("slice the lettuce", [make("Lettuce", "sliced")]), [{"move": "Lettuce", "to": "Fridge"}]
    record = play(tmp_path, *order, scene=scene, setup=setup, task=UNVOUCHED, robots=[3])
    assert (record.result.status, record.result.success) == ("done", True)
    assert any("Lettuce_1 is sliced" in text for text in notes(record, "confirmed"))


@pytest.mark.parametrize("things", [["Potato", "Apple"], ["Pot", "Pan"]])
def test_an_appliance_serves_one_job_at_a_time(things, command, tmp_path):
    record = play(
        tmp_path, f"heat the {' and the '.join(things).lower()}", [make(things, "hot")], max_steps=60
    )
    assert record.result.success
    assert "pass    AG !clash" in audit(command, tmp_path, record).out


def audit(command, folder, record, *options):
    (folder / "episode.json").write_text(record.model_dump_json())
    return command("verify", folder / "episode.json", *options)


def test_the_audit_passes_checked_work_and_finds_a_false_claim_that_was_accepted(command, tmp_path):
    assert audit(command, tmp_path, with_a_liar(tmp_path)).code == 0
    fooled = with_a_liar(tmp_path, planner="pacv[verifier=false]")
    ended = audit(command, tmp_path, fooled, "--json")
    failures = [result for result in json.loads(ended.out)["results"] if result["verdict"] == "fail"]
    assert (fooled.result.success, ended.code) == (False, 1)
    assert lies(fooled)[0][1] in failures[0]["formula"] and "verified: put" in failures[0]["path"][-1]


def test_the_audit_finds_a_shared_appliance_and_a_broken_hand_off(command, tmp_path, monkeypatch):
    order = "slice the apple, and then open the fridge", [make("Apple", "sliced"), make("Fridge", "open")]
    record = play(tmp_path, *order, task=UNVOUCHED)
    assert "pass    AG(needs:1:Apple_1" in audit(command, tmp_path, record).out
    undone = [step.model_copy(update={"report": replace(step.report, changed=())}) for step in record.steps]
    assert "fail    AG(needs:1:Apple_1" in (
        out := audit(command, tmp_path, record.model_copy(update={"steps": undone})).out
    )
    assert "fail    AG !(trust_rises" in out
    monkeypatch.setattr(JobMaker, "_appliance_is_taken", lambda *_: False)
    monkeypatch.setattr("crewplan.planner.household.act.held_back", lambda *_: set())
    order = "heat the potato and the apple", [make(["Potato", "Apple"], "hot")]
    assert (
        "fail    AG !clash"
        in audit(command, tmp_path, play(tmp_path, *order, planner="pacv[verifier=false]")).out
    )


def test_work_cut_short_is_pending_and_a_record_with_no_commitments_is_no_pass(command, tmp_path):
    record = play(tmp_path, *ORDER, max_steps=2)
    ended = audit(command, tmp_path, record)
    assert ended.code == 0 and "still pending" in ended.out
    silent = {"steps": [step.model_copy(update={"notes": []}) for step in record.steps], "closing_notes": []}
    ended = audit(command, tmp_path, record.model_copy(update=silent))
    assert ended.code == 2 and "nothing to audit" in ended.err


def test_the_suite():
    run = crewplan.bench("trust", scenes=["FloorPlan2", "FloorPlan209"], robots=3, jobs=1)
    assert {result.tier for result in run} == {"liar", "long", "notes"}
    assert all(result.success for result in run)
