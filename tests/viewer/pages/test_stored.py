import tarfile
from pathlib import Path

import pytest
from playwright.sync_api import expect

import crewplan


@pytest.mark.parametrize(
    "archive", sorted(Path(__file__).parents[2].glob("stored/*.tar.xz")), ids=lambda p: p.name
)
def test_a_released_versions_records_still_play(visit, archive, tmp_path):
    with tarfile.open(archive) as samples:
        samples.extractall(tmp_path, filter="data")
    for folder in ("household", "rescue", "mission", "instruction"):
        path = min((tmp_path / folder).glob("episodes/*"))
        record = crewplan.load_record(path)
        page = visit(crewplan.write_page(path), "step=9999")
        expect(page.locator(".readout")).to_contain_text(f"Step {len(record.steps)} of")
        expect(page.locator(".robot")).to_have_count(record.result.robots)
        if folder in ("household", "rescue"):
            assert page.locator("[data-verdict=met]").count() > 0
            assert (page.locator("[data-verdict=unmet]").count() == 0) == record.result.success
    page = visit(crewplan.write_page(tmp_path / "household"))
    page.locator(".list td:first-child a").first.click()
    expect(page.locator(".verdict")).to_contain_text("of the goal met")
