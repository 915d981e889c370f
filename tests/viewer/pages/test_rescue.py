from playwright.sync_api import expect

import crewplan
from crewplan.episodes.scoring import states_of
from tests.support.planners import Scripted


def test_loads_carriers_and_flames_under_a_robot_show(visit, page_of):
    words = "put out the fires and rescue everyone"
    record = crewplan.run(words, "Rescue1", env="rescue", robots=3).record
    states = list(enumerate(states_of(record)))
    page = visit(page_of(record))

    step, robot = next(
        (number, robot)
        for number, each in enumerate(record.steps, 1)
        for robot, outcome in each.report.outcomes.items()
        if outcome.success and outcome.action.startswith("GetSupply")
    )
    [(supply, units)] = states[step][1][f"{robot} load"].details["supplies"].items()
    page.evaluate(f"location.hash = 'step={step}'")
    expect(page.locator(".label.tag", has_text=robot)).to_have_text(f"{robot} · holds {units} {supply}")

    step, person = next(
        (n, t) for n, things in states for t in things.values() if len(t.details.get("carriers", ())) == 2
    )
    page.evaluate(f"location.hash = 'step={step}'")
    for one, other in (person.details["carriers"], person.details["carriers"][::-1]):
        expect(page.locator(f".lane[data-robot={one}]")).to_contain_text(f"carries {person.id} with {other}")

    step = next(
        number
        for number, things in states[1:]
        for thing in things.values()
        for track in record.steps[number - 1].report.tracks.values()
        if list(track.poses[-1][:2]) in [flame[:2] for flame in thing.details.get("burning", ())]
    )
    page.evaluate(f"location.hash = 'step={step}'")
    expect(page.locator(".blaze").first).to_be_visible()


def test_the_verdict_names_each_fire_and_person_left(visit, tmp_path):
    run = crewplan.bench(
        "sar", planners=Scripted({"Alice": "Explore"}), sample=1, jobs=1, out=tmp_path / "run"
    )
    page = visit(crewplan.write_page(*run.folder.glob("episodes/*")))
    expect(page.locator("[data-verdict=unmet]", has_text="still burns in").first).to_be_in_viewport()
    assert page.locator("[data-verdict=met]").count() == 0
