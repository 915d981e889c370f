"""Each study behind docs/figures.md still runs, and the page holds what it makes."""

import re
import shutil

import pytest

from scripts.figures import __main__ as figures
from scripts.figures.lab import Lab

NEEDS = {"bullet": "pybullet", "monitor-speed": "pyrvo", "solver": "ortools", "tuned": "torch"}


def table_on_page(name):
    return re.search(rf"<!-- {name} -->\n((?:\|.*\n)*)", figures.PAGE.read_text("utf-8"))[1].splitlines()


@pytest.mark.parametrize(
    "name", [name for name in figures.STUDIES if name != "speed"]
)  # The manual's runs it.
def test_a_study_makes_the_table_that_the_page_has(name, tmp_path):
    pytest.importorskip(NEEDS.get(name, "crewplan"))
    if name == "pages" and not shutil.which("chromium"):
        pytest.skip("needs Chromium")
    heading, _, *rows = figures.table_of(name, Lab(tmp_path, quick=True))
    shown, _, *shown_rows = table_on_page(name)
    assert heading.split("|")[2:] == shown.split("|")[2:]
    assert rows and shown_rows
    assert {row.count("|") for row in rows + shown_rows} == {heading.count("|")}


def test_a_table_is_written_in_its_place_and_a_miss_is_told(tmp_path, monkeypatch, capsys):
    def slow(lab):
        yield "Robots | ms"
        lab.expect(False, "1 ms")
        yield "2 | 9"

    monkeypatch.setattr("scripts.figures.rescue_step.rescue_step", slow)
    monkeypatch.setattr(figures, "PAGE", page := tmp_path / "page.md")
    page.write_text("Before\n<!-- rescue-step -->\n| old |\n\nAfter\n| other |\n")
    assert figures.main(["rescue-step", "--write"]) == 1
    new = "| Robots | ms |\n|---|---|\n| 2 | 9 |\n"
    assert page.read_text() == f"Before\n<!-- rescue-step -->\n{new}\nAfter\n| other |\n"
    assert "missed its target: 1 ms" in capsys.readouterr().err
