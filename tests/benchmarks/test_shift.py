import json
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import crewplan
from crewplan.benchmarks.household.shift.handover import Handover
from crewplan.benchmarks.household.world import WORLD
from crewplan.benchmarks.sweep.experiment import load_experiment
from crewplan.episodes.scoring import final_state
from tests.support.browser import browser as browser
from tests.support.browser import visit as visit
from tests.support.model_server import in_turn, serving
from tests.support.planners import Asker, Quitter


def write(folder, **shift):
    path = folder / "shift.json"
    path.write_text(json.dumps({"shift": {"scene": "FloorPlan1", "instructions": 6, **shift}}))
    return path


def places(things):
    return {thing.id: thing.place for thing in things}


def test_each_instruction_starts_from_the_home_that_the_last_one_left(tmp_path):
    run = crewplan.bench(write(tmp_path, moves=0, instructions=10), out=tmp_path / "run")
    assert [(result.position, result.success) for result in run] == [(n, True) for n in range(1, 11)]
    records = [run.record(result) for result in run]
    for before, after in pairwise(records):
        left, found = places(final_state(before).values()), places(after.scene.things)
        moved = {key.partition("|")[0] for key in left if left[key] != found[key]}
        assert all(kind.lower() in after.instruction.replace(" ", "") for kind in moved)
    assert len(places(records[0].scene.things).items() - places(records[-1].scene.things).items()) > 3


def test_people_change_each_teams_home_alike_and_each_has_its_own_memory(tmp_path):
    path, memory = write(tmp_path, instructions=2), tmp_path / "memory.db"
    run = crewplan.bench(path, planners=["pacv", Quitter], seeds=2, memory=memory, out=tmp_path / "run")
    firsts = [run.record(result) for result in run if result.position == 1]
    assert firsts[0].scene == firsts[1].scene != firsts[2].scene
    assert len({record.instruction for record in firsts}) == 1
    assert all("0 facts" in (r.steps[0].notes if r.steps else r.closing_notes)[0].text for r in firsts)
    assert run.record(run[1]).start.tracks != run.record(run[3]).start.tracks


@settings(max_examples=12)
@given(st.sampled_from(["FloorPlan1", "FloorPlan7", "FloorPlan209", "FloorPlan303"]), st.integers(0, 999))
def test_no_instruction_is_done_and_no_rule_broken_at_its_start(tmp_path_factory, scene, seed):
    path = write(tmp_path_factory.mktemp("shift"), scene=scene, seed=seed, moves=20)
    for episode, _ in load_experiment(path).episodes():
        case = Handover((), None).prepare(episode).case
        parts = WORLD.scorer(case, case.build_scene()).parts()
        assert all(part.holds == (part.fault == "forbidden") for part in parts)


class Nosy(Quitter):
    """Opens the fridge, whatever it was told."""

    def act(self, observations):
        step = observations["Alice"].step
        script = ["Explore"] * 3 + ["NavigateTo(Fridge_1)", "OpenObject(Fridge_1)"]
        return {"Alice": script[step]} if step < len(script) else super().act(observations)


def test_a_broken_rule_is_counted(tmp_path):
    path = write(tmp_path, instructions=60)
    cases = load_experiment(path).cases
    ruled = next(case for case in cases if case.instruction.endswith("Do not open the fridge."))
    free = next(case for case in cases if not case.never)
    run = crewplan.bench(path, planners=Nosy, tasks=[ruled.task, free.task])
    assert {result.task: result.broken_rules for result in run} == {ruled.task: 1, free.task: 0}


def test_the_report_plots_each_model_along_the_shift(visit, tmp_path):
    path, good = write(tmp_path, instructions=20), {"action": "Done"}
    for name, answers in (("steady", [good]), ("tiring", [good] * 18 + ["nonsense"])):
        with serving(in_turn(*answers)) as server:
            crewplan.bench(path, planners=Asker, model=server.settings(f"openai/{name}"), out=tmp_path / name)
    page = visit(crewplan.write_page(tmp_path / "steady", tmp_path / "tiring"))
    card = page.get_by_label("Along the shift")
    titles = [f"{figure} by position" for figure in ("Success", "Invalid replies", "Broken rules")]
    assert card.locator(".heading").all_text_contents() == titles
    points = card.get_by_label(titles[1]).locator("title").all_text_contents()
    steady, tiring = "Asker, model openai/steady", "Asker, model openai/tiring"
    means = [f"{steady}: 0"] * 10 + [f"{tiring}: 0"] * 9 + [f"{tiring}: 3"]
    assert [point.partition(" [")[0] for point in points] == means
    assert "openai/tiring" in card.text_content()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("shift: {scene: FloorPlan99999}", "shift.scene: unknown scene"),
        ("shift: {scene: FloorPlan1, instructions: 0}", "shift.instructions"),
        ("shift: {scene: FloorPlan1}\ninclude: [{suite: map-thor, tier: a}]", "stands alone"),
        ("include: [{suite: shift, tier: a}]", "stands alone"),
    ],
)
def test_a_faulty_shift_is_refused(text, message, tmp_path):
    (tmp_path / "shift.yaml").write_text(text)
    with pytest.raises(crewplan.InputError, match=message):
        load_experiment(tmp_path / "shift.yaml")
