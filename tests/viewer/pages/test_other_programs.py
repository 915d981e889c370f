"""The pages in Firefox, and saved drawings in Inkscape."""

import io
import shutil
import subprocess

import numpy as np
import pytest
from PIL import Image, ImageFilter
from playwright.sync_api import expect

from tests.support.firefox import running_firefox


def test_the_pages_work_in_firefox(replay, report, tmp_path):
    with running_firefox(tmp_path) as firefox:
        firefox.open(replay, "step=3")
        firefox.click("[aria-label='Next step']")
        assert "Alice · holds Apple_1" in firefox.text(".labels")
        firefox.press(" ")
        assert firefox.evaluate("document.querySelector('.play').ariaLabel") == "Pause"
        firefox.press(" ")
        firefox.click(".robot[data-robot=Bob] circle.body")
        assert firefox.text(".log [role=status]").endswith("about Bob")
        assert firefox.evaluate(
            "[document.documentElement.scrollWidth, document.documentElement.scrollHeight]"
        ) == [1280, 720]
        assert (
            firefox.evaluate("getComputedStyle(document.querySelector('.robot .body')).fill")
            == "rgb(11, 102, 195)"
        )

        firefox.open(report)
        assert "100%: oracle, team of 1; oracle, team of 2." in firefox.text(".findings")
        firefox.open(
            report, firefox.evaluate("[...document.querySelectorAll('.list td a')].at(-1).hash.slice(1)")
        )
        assert "should be in or on Fridge" in firefox.text(".episodes")
        assert firefox.errors == []


def blurred(image, size):
    """Two programs smooth their letters differently."""
    return np.asarray(
        image.convert("RGB").crop((0, 0, *size)).filter(ImageFilter.GaussianBlur(2)), dtype=float
    )


def saved_and_drawn(page, holder, folder):
    """The saved file's text, and the share of its pixels that Inkscape draws unlike the page."""
    inkscape = shutil.which("inkscape") or pytest.skip("Inkscape is not on PATH")
    with page.expect_download() as saving:
        holder.get_by_role("button", name="Save SVG").click()
    saving.value.save_as(file := folder / "saved.svg")
    drawing = holder.locator("svg[role=img]")
    shown = Image.open(io.BytesIO(drawing.screenshot(style="figure button { visibility: hidden }")))
    width = round(drawing.bounding_box()["width"])
    subprocess.run(
        [inkscape, file, "-w", str(width), "-o", folder / "drawn.png"], check=True, capture_output=True
    )
    size = width - 1, shown.height - 2
    apart = abs(blurred(shown, size) - blurred(Image.open(folder / "drawn.png"), size)).max(axis=2)
    return file.read_text(encoding="utf-8"), (apart > 32).mean()


def test_inkscape_draws_a_zoomed_plan_as_the_page_does_with_its_key(visit, replay, tmp_path):
    page = visit(replay, "t=1.5&view=2_0.4_0.45_")
    expect(page.locator(".frame.zoomed")).to_be_visible()
    text, unlike = saved_and_drawn(page, page.locator(".stage"), tmp_path)
    assert unlike < 0.005
    assert "not yet seen" in text


def test_inkscape_draws_a_chart_as_the_page_does(visit, report, tmp_path):
    page = visit(report)
    _, unlike = saved_and_drawn(
        page, page.locator("figure", has=page.get_by_label("Success by tier")), tmp_path
    )
    assert unlike < 0.01


def test_a_drawing_saved_in_the_dark_is_the_same_file(visit, replay):
    files = []
    for scheme in ("light", "dark"):
        page = visit(replay, "step=4", scheme=scheme)
        with page.expect_download() as saving:
            page.get_by_role("button", name="Save SVG").click()
        files.append(saving.value.path().read_text(encoding="utf-8"))
    assert files[0] == files[1]
