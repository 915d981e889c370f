"""These tests need the libraries of scripts/trainers.txt, and skip without them."""

import pytest

from tests.manual.pages import ROOT, Page


@pytest.fixture
def example(tmp_path, monkeypatch):
    """Runs a file that a page of the manual shows, and returns its names."""
    monkeypatch.chdir(tmp_path)

    def run(page, file_name):
        [block] = [each for each in Page(ROOT / "docs" / page).blocks if each.file_name == file_name]
        names = {}
        exec(block.text, names)
        return names

    return run
