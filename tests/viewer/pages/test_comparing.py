"""The report says which planner is better, in the same labels throughout."""

import json
import shutil

import pytest
from playwright.sync_api import expect

import crewplan
from crewplan.viewer import pages
from tests.support.model_server import failure, in_turn, serving
from tests.support.planners import Asker, Quitter

TIERS = ["action_failure", "combined", "message_delay", "message_loss", "missed_sighting",
         "mistaken_sighting", "object_moves", "robot_loss", "silent_failure"]  # fmt: skip


def write_suite(folder, tiers, scenes):
    task = {"goal": [{"make": "Faucet", "state": "on"}], "scenes": scenes}
    tasks = [
        task | {"id": f"t{n}", "tier": tier, "instruction": "please run the tap"}
        for n, tier in enumerate(tiers)
    ]
    (folder / "suite.json").write_text(json.dumps({"name": "taps", "tasks": tasks}))
    return folder / "suite.json"


@pytest.fixture(scope="module")
def two_runs(tmp_path_factory):
    """The oracle alone, and a team of two that does nothing."""
    folder = tmp_path_factory.mktemp("private")
    suite = write_suite(folder, TIERS, ["FloorPlan2", "FloorPlan21"])
    teams = {"oracle": 1, Quitter: 2}
    runs = [
        crewplan.bench(suite, planners=p, robots=n, jobs=1, out=folder / f"run{n}") for p, n in teams.items()
    ]
    return crewplan.write_page(*(run.folder for run in runs)), runs


def test_the_first_screen_says_which_is_better_and_by_how_much(visit, two_runs):
    path, runs = two_runs
    paired = crewplan.compare(*runs).rows[1].differences["success"]
    margin = f"100.0 percentage points [{-100 * paired.high:.1f}, 100.0]"
    page = visit(path)
    headline = page.locator(".findings b")
    expect(headline).to_have_text(
        f"oracle, team of 1 succeeds more often than Quitter, team of 2, by {margin}."
    )
    for part in (
        headline,
        page.get_by_label("Success: paired difference"),
        page.locator("section[aria-label='Success by tier']"),
    ):
        expect(part).to_be_in_viewport()


def test_labels_are_the_tables_everywhere_and_whole(visit, two_runs):
    path, runs = two_runs
    labels = [row.label for row in crewplan.compare(*runs).rows]
    page = visit(path)
    assert page.get_by_label("All planners").locator("option").all_text_contents()[1:] == labels
    assert page.locator(".list tbody tr").first.locator("td").last.inner_text() == labels[1]
    assert page.get_by_label("Steps by planner").locator(".name").all_text_contents() == labels
    chart = page.locator("figure", has=page.get_by_label("Success by tier"))
    assert chart.locator(".name").all_text_contents() == TIERS
    scores = page.locator("section[aria-label='Success by tier'] tbody tr")
    assert scores.first.locator("td").all_text_contents() == [labels[0], *["100% of 2"] * 9]
    with page.expect_download() as saving:
        chart.get_by_role("button").click()
    saved = saving.value.path().read_text(encoding="utf-8")
    assert all(label in saved for label in labels)
    assert "private" not in saved


def test_runs_that_differ_in_nothing_else_are_told_apart_by_the_end_of_their_paths(two_runs, tmp_path):
    copies = [shutil.copytree(two_runs[1][0].folder, tmp_path / name / "run") for name in "ab"]
    assert [row.label for row in crewplan.compare(*copies).rows] == ["oracle (a/run)", "oracle (b/run)"]


def test_search_finds_planners_words_and_whole_scenes_and_the_box_stays_put(visit, two_runs):
    page = visit(two_runs[0])
    search = page.get_by_label("Search")
    page.keyboard.press("End")
    page.locator("summary").scroll_into_view_if_needed()
    search.focus()
    page.wait_for_timeout(300)
    place = search.bounding_box()
    for words, tally in {
        "Quitter, team of 2": "of 18",
        "run the TAP": "of 36",
        "FloorPlan2": "of 18",
        "t3 FloorPlan21": "of 2",
    }.items():
        search.fill(words)
        expect(page.get_by_role("status")).to_contain_text(tally)
        assert search.bounding_box() == place


def test_a_models_tokens_and_cost_are_charted_and_an_unscored_episode_left_out(visit, tmp_path):
    suite = write_suite(tmp_path, [1, 2], ["FloorPlan1", "FloorPlan2"])
    with serving(in_turn(failure(500), {"action": "Done"})) as server:
        model = server.settings("openai/gpt-5.4", retries=0)
        run = crewplan.bench(suite, planners=Asker, model=model, jobs=1, out=tmp_path / "run")
    scored = [result for result in run if not result.excused]
    assert len(scored) == 3
    page = visit(crewplan.write_page(run.folder))
    for title, name in (
        ("Prompt tokens", "prompt_tokens"),
        ("Completion tokens", "completion_tokens"),
        ("Cost", "cost_usd"),
    ):
        point = page.get_by_label(f"{title} by planner").locator("title").text_content()
        assert point.endswith("n = 3")
        mean = sum(getattr(result, name) for result in scored) / 3
        assert 0 < float(point.split()[1].strip("$,")) == pytest.approx(mean, rel=0.05)
    expect(page.locator("header")).to_contain_text("1 episode cut short")
    page.get_by_label("All outcomes").select_option("not scored")
    page.locator(".list td:first-child a").click()
    expect(page.locator(".verdict")).to_contain_text("Not scored")
    assert page.locator("[data-verdict=unmet]").count() == 0


def test_view_says_that_the_folder_goes_along_and_a_move_repacks_nothing(command, run, tmp_path, monkeypatch):
    monkeypatch.setattr(pages, "INLINE_BYTES", 0)
    first = shutil.copytree(run.folder, tmp_path / "first", ignore=shutil.ignore_patterns("*.html"))
    assert "first/report_replays. To send the page, send that folder too." in command("view", "first").out
    moved = first.rename(tmp_path / "moved")
    scripts = moved / "report_replays"
    (scripts / "notes.js").write_text("mine")
    written = {path.name: path.stat().st_mtime_ns for path in scripts.iterdir()}
    command("view", "moved")
    assert {path.name: path.stat().st_mtime_ns for path in scripts.iterdir()} == written
    next(moved.glob("episodes/*")).touch()
    command("view", "moved")
    assert len(list(scripts.iterdir())) == len(written) == len(run) + 1
    assert (scripts / "notes.js").exists()
