from pathlib import Path

from playwright.sync_api import expect

import crewplan
from tests.support import missions
from tests.support.browser import overlapping


def test_the_replay_follows_zones_work_and_heights(visit, tmp_path):
    crewplan.fly(missions.FLOOD, aborts=["heron@90:link_lost"], out=tmp_path / "out")
    page = visit(crewplan.write_page(tmp_path / "out"), "t=60")
    expect(page.locator(".frame .air-zone:not(.open)")).to_have_count(2)
    expect(page.locator(".frame .air-target.done")).to_have_count(0)
    expect(page.locator(".frame .label.tag", has_text="heron")).to_have_text("heron · 50 m")
    assert page.locator(".fog").count() == 0
    assert overlapping(page, ".frame .label") == []
    swept = len(page.locator(".frame .air-swath").get_attribute("d"))
    page.keyboard.press("End")
    expect(page.locator(".frame .air-zone.open")).to_have_count(1)
    expect(page.locator(".frame .air-target.done")).to_have_count(4)
    expect(page.locator(".story")).to_contain_text("4 of 4 verified")
    assert len(page.locator(".frame .air-swath").get_attribute("d")) > swept


def test_an_abort_is_marked_at_its_time_and_a_survey_credited_to_all_who_flew_it(visit, tmp_path):
    farm = Path(__file__).parents[3] / "configs/mission-farm.yaml"
    crewplan.fly(farm, aborts=["u3@100:low_battery"], out=tmp_path / "out")
    page = visit(crewplan.write_page(tmp_path / "out"), "t=99")
    expect(page.locator("[data-verdict=dropped]")).to_contain_text("the parcel is on board u3")
    row, mark = page.locator("[data-kind=fault]"), page.locator(".frame .air-abort")
    expect(row).to_have_class("future")
    expect(mark).to_have_count(0)
    row.get_by_role("button").click()
    expect(page.locator(".readout")).to_contain_text("100.0 s")
    expect(page.locator(".labels")).to_contain_text("u3: low battery at 100 s")
    drone, warning = page.locator(".robot[data-robot=u3] circle.body").bounding_box(), mark.bounding_box()
    assert abs(drone["x"] - warning["x"]) + abs(drone["y"] - warning["y"]) < 8
    page.keyboard.press("End")
    survey = page.locator(".subtasks li", has_text="survey field")
    assert sorted(name[-2:] for name in survey.locator(".badge").all_text_contents()) == ["u1", "u2", "u3"]
