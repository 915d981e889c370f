"""The first screen of a failed episode says what is unmet, and links to its step."""

import json
import re

import pytest
from playwright.sync_api import expect

import crewplan
from tests.support.episodes import make, play, put
from tests.support.planners import Scripted


def alice(*actions):
    return [{"Alice": action} for action in actions]


def at(thing, *verbs):
    return [f"{verb}({thing}_1)" for verb in ("NavigateTo", *verbs)]


LOOK, STORED = ["Explore"] * 3, [put("Apple", "Fridge")]
TAP, OPEN = make("Faucet", "on"), make("Fridge", "open")
TAKE, RUN_TAP, OPEN_UP = (
    at("Apple", "PickupObject"),
    at("Faucet", "ToggleObjectOn"),
    at("Fridge", "OpenObject"),
)
#: The task, what Alice does, the words on the first screen, and the step that they link to.
FAILURES = {
    "wrong place": ({"goal": STORED}, [*TAKE, *at("SinkBasin", "PutObject"), "Idle"], "in SinkBasin_1", 7),
    "still held": ({"goal": STORED}, [*TAKE, "Idle"], "it is held by Alice", 5),
    "undone": ({"goal": [TAP]}, [*RUN_TAP, "ToggleObjectOff(Faucet_1)", "Idle"], "was undone", 6),
    "banned action": (
        {"goal": [TAP], "never": [{"do": "open", "what": "Fridge"}]},
        [*OPEN_UP, *RUN_TAP], "Alice did, with OpenObject(Fridge_1)", 5,
    ),
    "banned state": ({"goal": [TAP], "never": [OPEN]}, [*OPEN_UP, *RUN_TAP], "was forbidden", 5),
    "wrong order": ({"goal": [TAP, OPEN], "order": [TAP, OPEN]}, [*OPEN_UP, *RUN_TAP], "too soon", 5),
    "late": ({"goal": [TAP | {"within": 1}]}, [*RUN_TAP, "Idle"], "the deadline was 1 s", 5),
    "wrong robot": ({"goal": [TAP | {"by": "Bob"}]}, [*RUN_TAP, "Idle"], "last handled by Alice", 5),
    "too short": (
        {"goal": [TAP | {"for": 120}]}, [*RUN_TAP, "ToggleObjectOff(Faucet_1)", "Idle"], "was to last 120", 6,
    ),
    "no answer": ({"goal": [{"how_many": "Apple"}]}, [], "it gave no answer", 3),
    "disturbed": ({"goal": [{"nothing": True}]}, [*RUN_TAP, "Idle"], "Faucet_1 was disturbed", 5),
    "out of steps": ({"goal": STORED, "max_steps": 4}, TAKE, "Apple_1 should be in or on Fridge", 4),
}  # fmt: skip


@pytest.mark.parametrize("kind", FAILURES)
def test_the_first_screen_names_what_is_unmet_and_links_to_its_step(visit, page_of, tmp_path, kind):
    task, actions, words, step = FAILURES[kind]
    record = play(tmp_path, kind, task["goal"], task=task, planner=Scripted(*alice(*LOOK, *actions)))
    page = visit(page_of(record))
    rows = page.locator("[data-verdict=unmet], [data-verdict=broken]")
    said = [f"{text} (step {when.removeprefix('Step ')})" for _, text, when in map(cells, rows.all())]
    assert said == list(record.result.unmet)
    row = rows.filter(has_text=words)
    expect(row).to_be_in_viewport(ratio=1)
    row.get_by_role("button").click()
    expect(page.locator(".readout")).to_contain_text(f"Step {step} of")
    logged = page.locator("[data-kind=unmet], [data-kind=broken]").filter(has_text=words)
    expect(logged).to_contain_text(f"Step {step}")
    expect(logged).not_to_have_class("future")
    expect(logged).to_be_in_viewport()


def of_faults(folder, task, scene, planner="pacv"):
    run = crewplan.bench(
        "faults", tasks=[task], scenes=[scene], planners=planner, robots=3, jobs=1, out=folder / "run"
    )
    return run.record(run[0])


def cells(row):
    return row.locator("> *").all_text_contents()


def test_belief_stands_apart_from_truth_and_the_moment_they_part_is_marked(visit, page_of, tmp_path):
    record = of_faults(tmp_path, "groceries-combined", "FloorPlan3", "pacv[verifier=false]")
    assert (record.result.status, record.result.success) == ("done", False)
    left = [sentence.split()[0] for sentence in record.result.unmet]
    batches = [*(step.notes for step in record.steps), record.closing_notes]
    claims = [f"put {name} in/on Fridge_1" for name in left]
    first = next(
        step for step, notes in enumerate(batches) for n in notes if n.kind == "verified" and n.text in claims
    )
    page = visit(page_of(record))
    expect(page.locator(".verdict")).to_contain_text(f"In truth, {6 - len(left)} of 6 parts of the goal met")
    belief = page.locator(".belief")
    expect(belief).to_be_in_viewport(ratio=1)
    expect(belief).to_contain_text(re.compile("6 of 6 subtasks done.*was verified, but not so"))
    page.locator(".flag.untrue").first.click()
    expect(page.locator(".readout")).to_contain_text(f"Step {first} of")
    expect(belief.get_by_role("button")).to_have_text(f"Step {first}")
    page.keyboard.press("End")
    page.get_by_role("button", name="Team's view").click()
    expect(page.locator(".subtasks .pill.bad:visible")).to_have_text(["untrue"] * len(left))
    expect(page.locator(".frame .item.unmet")).to_have_count(len(left))


def test_a_success_lists_what_was_met_and_when_with_no_false_belief(visit, page_of, tmp_path):
    task = {"never": [{"do": "open", "what": "Fridge"}]}
    record = play(tmp_path, "slice the apple", [make("Apple", "sliced")], task=task)
    cut = next(n for n, step in enumerate(record.steps, 1) if any(t.cut_from for t in step.report.changed))
    page = visit(page_of(record), "step=99")
    assert cells(page.locator("[data-verdict=met]")) == ["met", "Apple_1 is sliced", f"Step {cut}"]
    expect(page.locator("[data-verdict=kept]")).to_contain_text("Nobody was to open")
    assert page.locator(".belief, .flag").count() == 0
    slices = page.locator(".frame .item", has_text="Sliced")
    assert slices.count() == slices.and_(page.locator(".task")).count() > 1
    expect(page.locator("[data-kind=verified] .when").first).to_have_text(f"Step {cut}")


def test_a_mistaken_sighting_keeps_the_name_in_use_and_says_what_it_was(visit, page_of, tmp_path):
    record = of_faults(tmp_path, "all-cards-remotes-mistaken_sighting", "FloorPlan203")
    kinds = {thing.id: thing.kind for thing in record.scene.things}
    reports = [record.start, *(step.report for step in record.steps)]
    wrong = [
        each
        for report in reports
        for each in report.discovered
        if not each.name.startswith(kinds[each.id] + "_")
    ]
    page = visit(page_of(record))
    expect(page.locator("[data-kind=mistaken]")).to_have_count(len(wrong))
    step, robot, name = next(
        (number, robot, each.name)
        for number, report in enumerate(reports)
        for robot, outcome in report.outcomes.items()
        for each in wrong
        if outcome.success and outcome.action == f"PickupObject({each.name})"
    )
    page.evaluate(f"location.hash = 'step={step}'")
    expect(page.locator(f".lane[data-robot={robot}] .now")).to_contain_text(f"holds {name} (really a")
    expect(page.locator("[data-kind=renamed]", has_text=f"saw that {name} is a")).to_have_count(1)


def test_questions_answers_and_assumptions_have_rows(visit, page_of):
    class Talker(Scripted):
        def reset(self, briefing):
            for kind in ("assumed", "asked", "answer"):
                briefing.note(crewplan.Note(kind, f"<i>{kind}</i> words"))

    page = visit(page_of(crewplan.run("שלום", planner=Talker({"Alice": "Explore"})).record))
    page.get_by_label("Show").select_option("Questions and assumptions")
    expect(page.locator(".log li:visible .text")).to_have_text(
        [f"<i>{kind}</i> words" for kind in ("assumed", "asked", "answer")]
    )
    expect(page.locator("[data-verdict=answer]")).to_contain_text("<i>answer</i> words")
    expect(page.locator("h1 [dir=auto]")).to_have_css("direction", "rtl")


def test_a_world_that_cannot_be_loaded_still_shows_what_was_unmet(visit, tmp_path):
    data = play(tmp_path, "any", STORED, planner=Scripted()).model_dump(mode="json")
    data["result"]["env"] = "moon.py:Moon"
    (tmp_path / "moon.json").write_text(json.dumps(data))
    page = visit(crewplan.write_page(tmp_path / "moon.json"))
    expect(page.locator("[data-verdict=unmet] .text")).to_have_text(data["result"]["unmet"])


def test_a_goal_that_is_met_late_is_called_late_and_not_wrongly_done(visit, page_of, tmp_path):
    planner = Scripted(*alice(*LOOK, *RUN_TAP, "Wait(40)"))
    record = play(tmp_path, "slow", [TAP], task={"timing": {"deadline_s": 40}}, planner=planner)
    page = visit(page_of(record))
    expect(page.locator("h1 .pill")).to_have_text("Late")
    [(_, text, when)] = map(cells, page.locator("[data-verdict=late]").all())
    assert (f"{text} ({when.lower()})",) == record.result.unmet
    assert "within 40 s, but took" in text
    expect(page.locator(".belief")).to_have_count(0)
    expect(page.locator("[data-kind=ending]")).to_contain_text("too late")
