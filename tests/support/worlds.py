"""The manual's toy world, for tests of worlds that plug in."""

from tests.manual.pages import ROOT, Page

LAMPS, WALKER = "lamps.py:Lamps", "walker.py:Walker"


def write_lamps(folder, *edit):
    """Write the page's files. `edit` is a text in them, and what to put in its place."""
    for block in Page(ROOT / "docs" / "how-to" / "world.md").blocks:
        if block.file_name:
            (folder / block.file_name).write_text(block.text.replace(*edit) if edit else block.text)
