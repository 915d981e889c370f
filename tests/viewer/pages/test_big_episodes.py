"""A house with twenty robots can be read."""

import math
from itertools import groupby

import pytest
from playwright.sync_api import expect

import crewplan


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def body(page, robot):
    return page.locator(f".robot[data-robot={robot}] circle.body")


def zoom_in(page, act):
    before = page.locator(".ruler path").get_attribute("d")
    act()
    expect(page.locator(".ruler path")).not_to_have_attribute("d", before)


def test_rooms_and_deliveries_are_named_and_each_robot_has_its_own_colour(visit, house):
    path, record = house
    page = visit(path, "step=999")
    assert (
        len(
            set(
                page.locator("circle.body").evaluate_all(
                    "all => all.map((each) => getComputedStyle(each).fill)"
                )
            )
        )
        == 20
    )
    names = page.locator(".label.area").all_text_contents()
    assert sorted(names) == sorted(room.kind.upper().replace("_", " ") for room in record.scene.rooms)
    expect(page.locator(".labels")).to_contain_text("book · on sofa")
    assert page.locator(".label.minor").count() == 0
    assert page.get_by_text("Bob Alice saw that").count() == 0
    assert (
        page.locator("[data-kind=confirmed]").count()
        > page.locator("[data-kind=confirmed] .badge").count()
        == 0
    )


def test_zoom_stays_at_the_pointer_a_drag_moves_the_plan_and_a_link_keeps_both(visit, house):
    page = visit(house[0])
    x, y = centre(body(page, "Alice"))
    page.mouse.move(x, y)
    for _ in range(2):
        zoom_in(page, lambda: page.mouse.wheel(0, -240))
    assert math.dist(centre(body(page, "Alice")), (x, y)) < 4
    before, (middle_x, middle_y) = centre(body(page, "Alice")), centre(page.locator(".frame"))
    move = math.copysign(40, middle_x - x), math.copysign(30, middle_y - y)
    page.mouse.down()
    page.mouse.move(x + move[0], y + move[1], steps=3)
    page.mouse.up()
    after = centre(body(page, "Alice"))
    assert (after[0] - before[0], after[1] - before[1]) == pytest.approx(move, abs=2)
    page.get_by_role("button", name="Copy link").click()
    page.reload()
    page.wait_for_selector("main[data-ready]")
    assert centre(body(page, "Alice")) == pytest.approx(after, abs=2)


def test_the_view_follows_a_chosen_robot_and_the_log_keeps_to_it(visit, house):
    path, record = house
    robot = next(
        note.robot for step in record.steps for note in reversed(step.notes) if note.kind == "assigned"
    )
    page = visit(path)
    page.mouse.click(*centre(body(page, robot)))
    expect(page.get_by_label("Follow", exact=True)).to_have_value(robot)
    expect(page.locator(f".lane[data-robot={robot}] .now")).to_be_in_viewport()
    for _ in range(3):
        zoom_in(page, page.get_by_label("Zoom in").click)
    windows = set()
    for share in (0.2, 0.5, 0.9):
        page.get_by_role("slider").click(position={"x": share * 600, "y": 8})
        expect(body(page, robot)).to_be_in_viewport(ratio=0.99)
        windows.add(page.locator(".frame > svg > .plan").get_attribute("transform"))
    assert len(windows) > 1
    rows = page.locator(".log li:visible:not([data-kind=confirmed])").all_text_contents()
    assert rows
    assert all(robot in row for row in rows)
    page.get_by_label("Filter the log").fill("assigned")
    assert 0 < page.locator(".log li:visible").count() == page.locator("[data-kind=assigned]:visible").count()


def test_people_takeovers_and_the_free_clock(visit, page_of):
    words = "put the apple, bread and tomato in the fridge"
    record = crewplan.run(words, robots=3, clock="free", people=2).record
    takeovers = [
        (robot, each)
        for step in record.steps
        for robot, track in step.report.tracks.items()
        for each in track.takeovers
    ]
    assert len(takeovers) == record.result.takeovers > 0
    page = visit(page_of(record))
    page.locator(".facts").get_by_role("button", name=str(len(takeovers))).click()
    rows = page.locator(".log li:visible")
    expect(rows).to_have_count(len(takeovers))
    robot = next(robot for robot, each in takeovers if each.reason == "person")
    row = rows.filter(has_text=f"{robot} was taken over by its safety monitor: a person was in the way").first
    start = centre(page.locator(".frame .walker").first)
    row.get_by_role("button").click()
    expect(page.locator(f".robot[data-robot={robot}] .halo")).to_be_visible()
    assert page.locator(".track .takeover").first.bounding_box()["width"] > 10
    assert page.locator(".frame .walker").count() == 2
    page.get_by_role("slider").evaluate(
        "(each) => { each.value = each.max; each.dispatchEvent(new Event('input')); }"
    )
    assert centre(page.locator(".frame .walker").first) != start
    # An action is one bar, however many of the record's steps it spans.
    spans = {
        robot: [
            (getattr(report.outcomes.get(robot), "action", None) or report.under_way.get(robot))
            for report in (step.report for step in record.steps)
        ]
        for robot in record.start.tracks
    }
    drives = [action for own in spans.values() for action, _ in groupby(own) if "NavigateTo" in str(action)]
    assert page.locator(".bar[title*=': NavigateTo']").count() == len(drives) < sum(map(len, spans.values()))
    idle = next(number for own in spans.values() for number, action in enumerate(own, 1) if action is None)
    page.evaluate(f"location.hash = 'step={idle}'")
    expect(page.locator(".readout")).to_contain_text(f"Step {idle} of")
    assert page.locator(".broken:visible").count() == 0


def test_the_stage_alone_takes_a_growing_episode_and_tells_of_clicks(visit, replay, record):
    page = visit(replay)
    script = """async ({ steps, scene, period, radius, start }) => {
      const modules = ["episode", "stage", "drawings"].map((name) => import(`replay/${name}.js`));
      const [{ Episode }, { stage }, { drawingFor }] = await Promise.all(modules);
      const episode = new Episode({ scene, period, radius, start, steps: [] });
      const onThing = (thing, name) => { document.title = `${thing.kind} ${name}`; };
      const plan = stage(episode, await drawingFor("household"), { onThing });
      document.body.replaceChildren(plan.element);
      for (const step of steps) {
        plan.update(episode.moment(episode.duration));
        episode.extend(step);
      }
      plan.update(episode.moment(episode.duration));
    }"""
    page.evaluate(script, record.model_dump(mode="json"))
    expect(page.locator(".labels")).to_contain_text("Apple_1 · in fridge")
    page.locator(".item", has_text="Apple_1").click()
    expect(page).to_have_title("Apple Apple_1")
