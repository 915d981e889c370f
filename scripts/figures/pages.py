"""The size of crewplan's pages, and how long they take to write and to show.

The large report repeats one real run under further seeds.
"""

import statistics
import sys
import time
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

import crewplan
from crewplan.episodes.run_folder import record_path
from crewplan.episodes.run_writer import RunWriter
from scripts.figures.lab import Lab, Rows
from tests.support.browser import launch

_PAINTED = """() => new Promise((resolve) => {
  const check = () => document.querySelector("main[data-ready]")
    ? requestAnimationFrame(() => setTimeout(() => resolve(performance.now() / 1000)))
    : setTimeout(check);
  check();
})"""


def repeated(run: crewplan.Run, folder: Path, count: int) -> Path:
    writer = RunWriter(folder, run.info.model_copy(update={"planned": count}))
    for index in range(count):
        seed, position = divmod(index, len(run))
        source = run[position]
        result = source.model_copy(
            update={"seed": seed, "episode": source.episode.replace(".s0.", f".s{seed}.")}
        )
        writer.add(result, None)
        record_path(folder, result).hardlink_to(record_path(run.folder, source))
    return folder


def measure(lab: Lab, browser: Browser, name: str, source: Path, target_s: float) -> str:
    began = time.perf_counter()
    path = crewplan.write_page(source)
    written, times = time.perf_counter() - began, []
    for _ in range(lab.size(5, 1)):
        page = browser.new_page(viewport={"width": 1360, "height": 850})
        page.goto(path.as_uri())
        times.append(page.evaluate(_PAINTED))
        page.close()
    replays = sum(each.stat().st_size for each in source.glob("*_replays/*")) / 1e6
    lab.expect((shown := statistics.median(times)) < target_s, f"{target_s} s to show: {name}")
    return f"{name} | {path.stat().st_size / 1000:,.0f} | {replays:.0f} | {written:.2f} | {shown:.2f}"


def pages(lab: Lab) -> Rows:
    yield "Page | kB | Replays beside it, MB | To write, s | To show, s"
    tasks = lab.size(["fridge-three-foods", "sofa-three-items", "silverware", "clear-table"], "kitchenware")
    options = {"planners": ["pacv", "oracle"], "robots": [2, 5], "model": "none", "jobs": 1}
    run = crewplan.bench("map-thor", tasks=tasks, out=lab.folder / "run", **options)
    records = sorted((record_path(run.folder, each) for each in run), key=lambda path: path.stat().st_size)
    large = repeated(run, lab.folder / "large", count := lab.size(5000, 8))
    with sync_playwright() as playwright:
        browser = launch(playwright) or sys.exit("Chromium is not on PATH")
        yield measure(lab, browser, "Median episode", records[len(records) // 2], 1)
        yield measure(lab, browser, f"Largest of {len(records)}", records[-1], 1)
        yield measure(lab, browser, f"Report of {count:,}", large, 2)
        yield measure(lab, browser, "The same again", large, 2)
