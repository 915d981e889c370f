from playwright.sync_api import expect

import crewplan
from tests.support.worlds import LAMPS, WALKER, write_lamps


def test_a_plug_in_world_is_drawn_plainly(visit, tmp_path):
    write_lamps(tmp_path)
    crewplan.run(
        "light them", env=f"{tmp_path}/{LAMPS}", planner=f"{tmp_path}/{WALKER}", out=tmp_path / "run"
    )
    path = crewplan.write_page(tmp_path / "run")
    for step, lit in ((0, 0), (3, 1), (10, 2)):
        stage = visit(path, f"step={step}").locator(".stage")
        expect(stage.locator("rect.plain-thing[transform]")).to_have_count(2)
        expect(stage.locator("rect.changed[transform]")).to_have_count(lit)
    expect(stage).to_contain_text("Lamp_5 · on")
