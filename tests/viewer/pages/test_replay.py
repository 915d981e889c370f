import json
import math
from xml.etree import ElementTree

import numpy as np
import pytest
from playwright.sync_api import expect

import crewplan
from tests.support.planners import Scripted


def standing(page, record):
    """Each robot's x, z and heading, read off the screen with the room's walls as the ruler."""
    wall = page.locator(".wall").evaluate(
        "wall => { const { x, y, width } = wall.getBBox(); return [x, y, width]; }"
    )
    xs, zs = zip(*record.scene.outline, strict=True)
    scale = wall[2] / (max(xs) - min(xs))
    found = {}
    for robot in record.start.tracks:
        body = page.locator(f".robot[data-robot={robot}] circle.body")
        cos, sin, x, y = body.evaluate(
            "body => { const { a, b, e, f } = body.getCTM(); return [a, b, e, f]; }"
        )
        found[robot] = min(xs) + (x - wall[0]) / scale, max(zs) - (y - wall[1]) / scale, math.atan2(sin, cos)
    return found


def assert_at(page, record, poses):
    for robot, (x, z, heading) in standing(page, record).items():
        assert (x, z) == pytest.approx(poses[robot][:2], abs=0.005)
        assert math.cos(heading - math.radians(poses[robot][4])) == pytest.approx(1, abs=1e-4)


def test_robots_stand_where_the_record_says_after_each_step(visit, replay, record):
    page = visit(replay)
    for number, report in enumerate([record.start, *(step.report for step in record.steps)]):
        expect(page.locator(".readout")).to_contain_text(f"Step {number} of 7")
        assert_at(page, record, {robot: track.poses[-1] for robot, track in report.tracks.items()})
        page.keyboard.press("ArrowRight")


def test_between_ticks_a_robot_is_between_its_poses(visit, replay, record):
    page = visit(replay, f"t={12.5 * record.period}")
    for robot, (x, z, _) in standing(page, record).items():
        around = np.array(record.steps[0].report.tracks[robot].poses[12:14])[:, :2]
        assert math.dist(*around) > 0.03
        assert (x, z) == pytest.approx(around.mean(axis=0), abs=0.008)


def test_play_pause_and_speed(visit, replay):
    page = visit(replay)
    scrubber = page.get_by_role("slider")
    page.get_by_label("Play", exact=True).click()
    page.wait_for_function("() => document.querySelector('[type=range]').value > 0.2")
    page.get_by_label("Pause").click()
    paused = scrubber.input_value()
    page.wait_for_timeout(100)
    assert scrubber.input_value() == paused
    page.locator("h1").click()
    for key in "+++ ":
        page.keyboard.press(key)
    expect(page.get_by_label("Speed")).to_have_value("8")
    expect(page.get_by_label("Play", exact=True)).to_be_visible()
    assert float(scrubber.input_value()) == pytest.approx(float(scrubber.get_attribute("max")))


def test_scrubbing_by_the_slider_and_by_a_lane(visit, replay):
    page = visit(replay)
    scrubber = page.get_by_role("slider")
    duration = float(scrubber.get_attribute("max"))
    scrubber.click()
    assert float(scrubber.input_value()) == pytest.approx(duration / 2, rel=0.02)
    box = page.locator(".track").first.bounding_box()
    page.mouse.move(box["x"] + 5, box["y"] + 5)
    page.mouse.down()
    page.mouse.move(box["x"] + 0.8 * box["width"], box["y"] + 60)
    assert float(scrubber.input_value()) == pytest.approx(0.8 * duration, rel=0.02)


def test_the_address_names_the_moment(visit, replay, record):
    page = visit(replay, "step=2")
    for key in "....":
        page.keyboard.press(key)
    ticks = sum(len(step.report.tracks["Bob"].poses) - 1 for step in record.steps[:2]) + 4
    page.wait_for_url(f"**/*#step=3&t={ticks * record.period:g}")
    again = visit(replay, page.url.partition("#")[2])
    assert again.locator(".readout").inner_text() == page.locator(".readout").inner_text()
    assert_at(
        again, record, {robot: track.poses[4] for robot, track in record.steps[2].report.tracks.items()}
    )


def test_a_link_past_either_end_stops_there(visit, replay):
    page = visit(replay)
    for link, step in (("step=99", 7), ("t=-4", 0), ("t=1e9", 7), ("step=x&t=y", 0)):
        page.goto(f"{replay.as_uri()}#{link}")
        expect(page.locator(".readout")).to_contain_text(f"Step {step} of")


def test_a_robot_is_lit_only_while_its_baseline_drives(visit, replay, record):
    page = visit(replay, f"t={19 * record.period}")
    expect(page.locator("[data-robot=Bob] .halo")).to_be_visible()
    expect(page.locator(".lane[data-robot=Bob]").get_by_text("taken over")).to_be_visible()
    expect(page.locator("[data-robot=Alice] .halo")).to_be_hidden()
    page.keyboard.press(".")
    expect(page.locator("[data-robot=Bob] .halo")).to_be_hidden()


def test_the_plan_shows_loads_doors_and_switches(visit, replay):
    page = visit(replay, "step=3")
    plan = page.locator(".frame")
    lit = plan.locator(".glow").count()
    page.get_by_label("Next step").click()
    expect(plan.get_by_text("Alice · holds Apple_1")).to_be_visible()
    expect(plan.get_by_text("LightSwitch_1 · off")).to_be_visible()
    assert (plan.locator(".glow").count(), plan.locator(".door").count()) == (lit - 1, 0)
    page.keyboard.press("End")
    expect(plan.locator(".labels").get_by_text("Apple_1 · in fridge")).to_be_visible()
    expect(plan.get_by_text("Fridge_1 · open")).to_be_visible()
    assert plan.locator(".door").count() == 1


def test_shade_lifts_from_what_the_team_looks_at(visit, replay, record):
    page = visit(replay)
    (xs, zs), squares = zip(*record.scene.outline, strict=True), record.steps[0].report.revealed
    inner = [(i / 4, j / 4) for i, j, _ in squares if abs(i) < 7 and abs(j) < 7]
    shares = [((x - min(xs)) / np.ptp(xs), (max(zs) - z) / np.ptp(zs)) for x, z in inner]
    shaded = """(fog, shares) => {
      const { x, y, width, height } = document.querySelector(".wall").getBBox();
      const points = shares.map(([u, v]) => ({ x: x + u * width + 1, y: y + v * height + 2 }));
      return points.filter((point) => fog.isPointInFill(point)).length;
    }"""
    assert page.locator(".frame .fog").evaluate(shaded, shares) == len(shares) > 10
    page.keyboard.press("ArrowRight")
    assert page.locator(".frame .fog").evaluate(shaded, shares) == 0


def test_panels_keep_in_step(visit, replay, record):
    page = visit(replay, "step=1")
    subtask, failure = page.locator(".subtasks li"), page.locator("[data-kind=failed]")
    expect(subtask).to_have_text("in handstore the appleAAlice")
    expect(failure).to_have_class("future")
    expect(failure).to_contain_text(record.steps[1].report.outcomes["Alice"].reason)
    expect(failure).to_contain_text("Correction: drive to the apple first")
    failure.get_by_role("button").click()
    expect(failure).not_to_have_class("future")
    expect(page.locator(".lane[data-robot=Alice] .now")).to_contain_text("failed", use_inner_text=True)
    page.keyboard.press("End")
    expect(subtask).to_contain_text("verified")
    ends = [track.poses[-1][:2] for track in record.steps[-1].report.tracks.values()]
    expect(page.locator(".separation code")).to_have_text(f"{math.dist(*ends):.2f} m")


def test_the_log_filters_and_opens_a_models_call(visit, replay):
    page = visit(replay)
    page.get_by_label("Show").select_option("Model")
    expect(page.locator(".log li:visible")).to_have_count(1)
    page.get_by_text("corrector · scripted").click()
    expect(page.locator("pre:visible")).to_have_text(["You plan.", "What next?", '{"go": "apple"}'])


def test_a_saved_picture_stands_alone(visit, replay):
    page = visit(replay, "step=4")
    with page.expect_download() as saving:
        page.get_by_role("button", name="Save SVG").click()
    text = saving.value.path().read_text()
    assert "Alice · holds Apple_1" in "".join(ElementTree.fromstring(text).itertext())
    assert "Planner: Fumbler. Model: none." in text
    assert "not AI2-THOR" in text
    assert "var(" not in text
    assert "file:" not in text


def test_markup_shows_as_text(visit, record, tmp_path):
    markup = "</script></title><img src=x onerror=alert(1)><!-- $data"
    text = record.model_dump_json()
    for original in (record.instruction, "Apple_1", "drive to the apple first", "What next?", "kitchen"):
        text = text.replace(original, markup)
    data = json.loads(text)
    data["model_calls"][0]["reply"] = markup
    (tmp_path / "marked.json").write_text(json.dumps(data))
    page = visit(crewplan.write_page(tmp_path / "marked.json"), "step=7")
    assert page.title() == f"{markup} · crewplan"
    for part in ("h1", ".facts", ".correction", "pre >> nth=-1"):
        expect(page.locator(part)).to_contain_text(markup)
    expect(page.locator(".labels")).to_contain_text(markup[:30])
    assert page.locator("img").count() == 0


def test_an_episode_with_no_steps_says_why(visit, tmp_path):
    crewplan.run("fly", robots=1, planner=Scripted(crewplan.RefusalError("robots cannot fly")), out=tmp_path)
    page = visit(crewplan.write_page(tmp_path))
    page.keyboard.press(" ")
    expect(page.locator("[data-kind=ending]")).to_contain_text("Robots cannot fly")
    expect(page.locator(".robot")).to_have_count(1)


def test_an_episode_shows_itself_in_a_notebook(visit, tmp_path):
    episode = crewplan.run('look "round"', planner=Scripted({"Alice": "Explore"}))
    (tmp_path / "notebook.html").write_text(f"<meta charset=utf-8>{episode._repr_html_()}", encoding="utf-8")
    page = visit(tmp_path / "notebook.html", ready=False)
    frame = page.frame_locator("iframe")
    frame.get_by_label("Next step").click()
    expect(frame.locator(".readout")).to_contain_text("Step 1 of 1")
    expect(frame.locator("h1")).to_contain_text('look "round"')
    page.wait_for_timeout(250)  # Long enough for the page to try to change its address.


def test_an_added_type_and_state_are_shown(visit, tmp_path):
    (file := tmp_path / "more.yaml").write_text(
        "{types: {Banana: {in: CounterTop}}, states: {ripe: {types: Banana, opposite: green}}}"
    )
    episode = crewplan.run("put the banana in the sink", extend=file)
    (path := tmp_path / "replay.html").write_text(crewplan.replay_html(episode.record), encoding="utf-8")
    expect(visit(path).locator("title", has_text="Banana_1, green")).to_have_count(1)


def test_space_plays_after_a_click_but_presses_a_button_that_the_keyboard_reached(visit, replay):
    page = visit(replay)
    page.get_by_label("Next step").click()
    page.keyboard.press(" ")
    expect(page.get_by_label("Pause")).to_be_visible()
    page.keyboard.press("Home")
    page.get_by_label("Next step").focus()
    page.keyboard.press(" ")
    expect(page.locator(".readout")).to_contain_text("Step 1 of")
    expect(page.get_by_label("Play", exact=True)).to_be_visible()
