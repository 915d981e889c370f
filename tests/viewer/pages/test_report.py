import json
import shutil

import pytest
from playwright.sync_api import expect

import crewplan
from crewplan.benchmarks.results.statistics import success_rate
from crewplan.episodes.run_folder import record_path
from crewplan.viewer import pages


@pytest.fixture
def copy(run, tmp_path):
    return crewplan.load_run(shutil.copytree(run.folder, tmp_path / "copy"))


def column(page, title):
    page.locator(".list th").first.wait_for()
    position = page.locator(".list th").all_inner_texts().index(title)
    return page.locator(f".list td:nth-child({position + 1})").all_inner_texts()


def test_charts_give_each_groups_figure_and_interval(visit, report, run):
    page = visit(report)
    titles = [
        f"{figure} by {grouping}" for grouping in ("planner", "tier") for figure in ("Success", "Steps")
    ]
    expect(page.locator(".charts .heading")).to_have_text(titles)
    pairs = [result for result in run if result.planner == "oracle" and result.robots == 2]
    points = page.get_by_label("Success by planner").locator("title").all_text_contents()
    assert points[1] == f"oracle, team of 2: 100% [{success_rate(pairs).low:.0%}, 100%], n = 8"
    steps = page.get_by_label("Steps by planner").locator("title").all_text_contents()[1]
    mean = float(steps.partition(": ")[2].split()[0])
    assert mean == pytest.approx(sum(result.steps for result in pairs) / 8, abs=0.01)


def test_filter_sort_and_turn_pages(visit, report, run):
    page = visit(report)
    tally = page.get_by_role("status")
    page.get_by_role("button", name="Next").click()
    expect(tally).to_have_text("26 to 32 of 32")
    page.get_by_label("All outcomes").select_option("success")
    page.get_by_label("Search").fill("BOWL floorplan4")
    expect(tally).to_have_text("1 to 4 of 4")
    for _ in range(2):
        page.get_by_role("button", name="Steps").click()
    chosen = [
        each.steps for each in run if each.success and (each.task, each.scene) == ("bowl", "FloorPlan4")
    ]
    assert column(page, "Steps") == [str(steps) for steps in sorted(chosen, reverse=True)]
    page.get_by_label("Search").fill("no such task")
    expect(tally).to_have_text("No episode matches")


def test_a_cause_of_failure_lists_its_episodes(visit, report):
    page = visit(report)
    expect(page.locator(".causes")).to_contain_text("8 of 8 failed")
    page.get_by_role("button", name="wrongly done").first.click()
    assert column(page, "Outcome") == ["wrongly done"] * 8


def test_a_row_opens_its_replay_and_the_way_back_keeps_the_filter(visit, report):
    page = visit(report, "tier=2")
    page.get_by_role("link", name="bowl").first.click()
    expect(page.locator("h1")).to_contain_text("put the bowl in the fridge")
    page.get_by_role("link", name="Report").click()
    assert set(column(page, "Task")) == {"bowl"}


def test_two_runs_play_the_same_episode_together(visit, run, copy, tmp_path):
    page = visit(crewplan.write_page(run.folder, copy.folder, out=tmp_path / "both.html"))
    page.get_by_role("link", name="oracle, team of 1 (copy)").first.click()
    expect(page.locator(".episode")).to_have_count(2)
    stored = page.locator(".frame").get_by_text("Bread_1 · in fridge")
    expect(stored).to_have_count(0)
    page.keyboard.press("End")
    expect(stored).to_have_count(2)


def test_a_large_report_loads_each_replay_from_a_folder_beside_it(visit, copy, tmp_path, monkeypatch):
    monkeypatch.setattr(pages, "INLINE_BYTES", 0)
    path = crewplan.write_page(copy.folder, out=tmp_path / "my #1 report.html")
    assert len(list((tmp_path / "my #1 report_replays").iterdir())) == len(copy)
    assert path.stat().st_size < 300_000
    changed = record_path(copy.folder, copy[0])
    changed.write_text(changed.read_text().replace("put the bread", "stow the loaf"))
    page = visit(crewplan.write_page(copy.folder, out=path))
    page.get_by_role("link", name="bread").first.click()
    expect(page.locator("h1")).to_contain_text("stow the loaf")

    shutil.rmtree(tmp_path / "my #1 report_replays")
    page.go_back()
    page.get_by_role("link", name="bowl").first.click()
    expect(page.get_by_role("alert")).to_contain_text("must stay beside this page")
    assert "ERR_FILE_NOT_FOUND" in visit.faults.pop()


def test_a_bad_record_spoils_only_its_own_replay(visit, copy):
    damaged, newer, foreign, lost = (record_path(copy.folder, result) for result in copy[:4])
    damaged.write_text('{"steps": [</script>')
    newer.write_text(json.dumps({"version": 99}))
    foreign.write_text(foreign.read_text().replace('"env":"household"', '"env":"moon"'))
    lost.unlink()
    page = visit(crewplan.write_page(copy.folder))
    assert column(page, "Task")[3] == "bread (no record)"
    for row, message in enumerate(("damaged", "format 99")):
        page.locator(".list td:first-child a").nth(row).click()
        expect(page.get_by_role("alert")).to_contain_text(message)
        page.go_back()
    page.locator(".list td:first-child a").nth(2).click()
    expect(page.locator(".plain-thing").first).to_be_attached()  # An unknown world gets the plain drawing.


def test_episodes_without_a_score_are_announced(visit, copy):
    cut = copy[0].model_copy(
        update={"excused": True, "success": None, "status": "error", "reason": "<b>503</b>"}
    )
    (copy.folder / "results.jsonl").write_text(
        "\n".join(each.model_dump_json() for each in [cut, *copy[1:-2]])
    )
    page = visit(crewplan.write_page(copy.folder))
    expect(page.locator("header")).to_contain_text("unfinished, with 2 episodes to go")
    expect(page.locator("header")).to_contain_text("1 episode cut short")
    expect(page.locator(".list tbody tr").first).to_contain_text("not scored<b>503</b>")
