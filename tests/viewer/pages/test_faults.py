from dataclasses import replace

from playwright.sync_api import expect

import crewplan
from crewplan.viewer.three_d.replay import Replay
from tests.support.episodes import play, put


def test_a_replay_shows_what_befell_the_team(visit, tmp_path):
    order = "put the apple, bread and tomato in the fridge", [put(["Apple", "Bread", "Tomato"], "Fridge")]
    record = play(tmp_path, *order, task={"faults": {"robot_loss": 1, "object_moves": 1}}, robots=[3])
    record = record.model_copy(update={"start": replace(record.start, forced=("<b>Bob</b> was forced",))})
    (tmp_path / "episode.json").write_text(record.model_dump_json())
    path = crewplan.write_page(tmp_path / "episode.json")
    [lost] = record.start.tracks.keys() - record.steps[-1].report.outcomes.keys()
    events = [event for step in record.steps for event in step.report.events]
    assert len(events) == 2

    page = visit(path, "step=0")
    expect(page.locator("[data-kind=fault].future .text")).to_have_text(events)
    expect(page.locator("[data-kind=forced] .text")).to_have_text("<b>Bob</b> was forced")
    expect(page.locator(".broken:visible")).to_have_count(0)
    page.keyboard.press("End")
    expect(page.locator("[data-kind=fault]:not(.future) .text")).to_have_text(events)
    expect(page.locator(".broken:visible")).to_have_count(1)
    expect(page.locator(f".robot[data-robot={lost}] .broken")).to_be_visible()
    expect(page.locator(f".lane[data-robot={lost}] .pill.bad")).to_have_text("broken down")
    in_3d = Replay.of(record)
    assert in_3d.at(in_3d.duration).doing(lost) == "broken down"
