import json
import sys
import webbrowser

import pytest

from crewplan.episodes.run_folder import record_path


@pytest.fixture
def opened(monkeypatch):
    addresses = []
    monkeypatch.setattr(webbrowser, "open", addresses.append)
    return addresses


def test_run_names_a_command_that_writes_its_replay(command, tmp_path):
    advice = command("run", "turn on the faucet", "--out", "first").out.splitlines()[-1]
    viewed = command(*advice.partition("crewplan ")[2].split())
    assert (viewed.code, viewed.out) == (0, "Wrote first/replay.html\n")
    assert "<title>turn on the faucet" in (tmp_path / "first/replay.html").read_text(encoding="utf-8")


def test_with_no_path_the_newest_run_is_shown(command, tmp_path):
    assert "there is no run in runs/" in command("view").err
    for name in ("b", "c", "a"):
        command("run", "turn on the faucet", "--out", f"runs/{name}")
    (tmp_path / "runs/safety").mkdir()
    assert command("view").out == "Wrote runs/a/replay.html\n"


@pytest.mark.parametrize("part", ["results.jsonl", "run.json", "episodes"])
def test_a_part_of_a_run_stands_for_the_run(command, run, part):
    assert command("view", run.folder / part).out == f"Wrote {run.folder / 'report.html'}\n"
    assert command("compare", run.folder / part).out == command("compare", run.folder).out != ""


def test_pages_stay_out_of_the_folder_of_records(command, run):
    assert command("view", run.folder).out == f"Wrote {run.folder / 'report.html'}\n"
    assert (
        command("view", record_path(run.folder, run[0])).out == f"Wrote {run.folder / run[0].episode}.html\n"
    )


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
@pytest.mark.parametrize(
    ("terminal", "display", "options", "count"),
    [
        (True, ":9", [], 1),
        (False, ":9", [], 0),
        (True, "", [], 0),
        (True, ":9", ["--out", "new/page.html"], 0),
    ],
)
def test_a_browser_opens_only_at_a_terminal_with_a_display(
    command, run, opened, monkeypatch, terminal, display, options, count
):
    monkeypatch.setenv("DISPLAY", display)
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    monkeypatch.setattr(sys.stdout, "isatty", lambda: terminal)
    assert command("view", run.folder, *options).code == 0
    assert opened == [(run.folder / "report.html").as_uri()] * count


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda data: data.update(version=99), "Upgrade crewplan"),
        (lambda data: data.pop("scene"), "damaged"),
        (lambda data: data.update(period=0), "damaged"),
        (
            lambda data: data["steps"][2]["report"]["tracks"].pop("Bob"),
            "step 3 does not account for every robot",
        ),
    ],
)
def test_a_bad_record_is_refused(command, record, tmp_path, spoil, message):
    data = record.model_dump(mode="json")
    spoil(data)
    (tmp_path / "bad.json").write_text(json.dumps(data))
    viewed = command("view", "bad.json")
    assert viewed.code == 2
    assert message in viewed.err
    assert not list(tmp_path.glob("*.html"))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["nowhere"], "cannot read nowhere"),
        (["."], "not a run's folder"),
        (["half.json"], "damaged"),
        (["whole.json", "half.json"], "whole.json is not a folder"),
        (["whole.json", "--out", "half.json/page.html"], "Choose another place"),
    ],
)
def test_bad_paths_are_refused(command, record, tmp_path, arguments, message):
    (tmp_path / "whole.json").write_text(record.model_dump_json())
    (tmp_path / "half.json").write_text(record.model_dump_json()[:5000])
    viewed = command("view", *arguments)
    assert viewed.code == 2
    assert message in viewed.err
