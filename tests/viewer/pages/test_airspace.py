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
    expect(page.locator(".subtasks")).to_contain_text("4 of 4 verified")
    assert len(page.locator(".frame .air-swath").get_attribute("d")) > swept
