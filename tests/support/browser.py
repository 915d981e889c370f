"""Headless Chromium, found on PATH, and the measures that tests take of a rendered page."""

import io
import itertools
import re
import shutil

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright

_PATIENCE_MS = 30_000
_TEXTS = """() => {
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), found = [];
  while (walker.nextNode()) {
    const node = walker.currentNode, element = node.parentElement, range = new Range();
    if (!node.data.trim() || !element.checkVisibility()) continue;
    const style = getComputedStyle(element);
    const colour = element instanceof SVGElement ? style.fill : style.color;
    range.selectNode(node);
    for (const line of range.getClientRects()) {
      const { left, top, bottom } = line, right = Math.min(line.right, element.getBoundingClientRect().right);
      const onTop = document.elementFromPoint((left + right) / 2, (top + bottom) / 2);
      const shows = (element.closest("svg") ?? element.parentElement).contains(onTop);
      if (shows) found.push({ text: node.data, colour, box: [left, top, right, bottom] });
    }
  }
  return found;
}"""
_NO_TEXT = "* { -webkit-text-fill-color: transparent !important } text { fill: none !important }"


def launch(playwright):
    """None where Chromium is not installed."""
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    return path and playwright.chromium.launch(executable_path=path, args=["--disable-lcd-text"])


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=_PATIENCE_MS)
    with sync_playwright() as playwright:
        yield launch(playwright) or pytest.skip("Chromium is not on PATH")


@pytest.fixture
def visit(browser):
    """Opens a file. The test fails on any console error, and on any request that is not for a file."""
    faults, contexts = [], []

    def open_page(path, link="", width=1280, height=720, scheme="light", ready=True):
        contexts.append(browser.new_context(viewport={"width": width, "height": height}, color_scheme=scheme))
        page = contexts[-1].new_page()
        page.set_default_timeout(_PATIENCE_MS)
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("request", lambda request: request.url.startswith("file:") or faults.append(request.url))
        page.goto(f"{path.as_uri()}#{link}")
        if ready:
            page.wait_for_selector("main[data-ready]")
        return page

    open_page.faults = faults
    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


def contrasts(page):
    """Each piece of text in view, with WCAG's ratio of its colour to the worst pixel behind its letters."""
    texts = page.evaluate(_TEXTS)
    written = _pixels(page)
    style = page.add_style_tag(content=_NO_TEXT)
    blank = _pixels(page)
    style.evaluate("style => style.remove()")
    ratios = []
    for text in texts:
        left, top, right, bottom = (max(round(side), 0) for side in text["box"])
        area = np.s_[top:bottom, left:right]
        colour = np.array(re.findall(r"[\d.]+", text["colour"])[:3], dtype=float)
        behind = blank[area]
        # A pixel belongs to a letter if the text moved it at least halfway to its own colour.
        inked = abs(written[area] - behind).sum(axis=2) >= abs(colour - behind).sum(axis=2) / 2
        if inked.any():
            ink, ground = _luminance(colour) + 0.05, _luminance(behind[inked]) + 0.05
            ratios.append((text["text"], float((np.maximum(ink, ground) / np.minimum(ink, ground)).min())))
    return ratios


def overlapping(page, selector):
    """The pairs of matching elements that cover one another."""
    boxes = page.eval_on_selector_all(
        selector, "all => all.map((each) => [each.textContent, each.getBoundingClientRect().toJSON()])"
    )
    return [
        (one, other)
        for (one, a), (other, b) in itertools.combinations(boxes, 2)
        if a["left"] < b["right"]
        and b["left"] < a["right"]
        and a["top"] < b["bottom"]
        and b["top"] < a["bottom"]
    ]


def _pixels(page):
    return np.asarray(Image.open(io.BytesIO(page.screenshot())).convert("RGB"), dtype=float)


def _luminance(colour):
    share = colour / 255
    linear = np.where(share <= 0.04045, share / 12.92, ((share + 0.055) / 1.055) ** 2.4)
    return linear @ (0.2126, 0.7152, 0.0722)
