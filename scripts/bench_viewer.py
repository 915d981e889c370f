"""The size of crewplan's pages, and how long they take to write and to show.

    python -m scripts.bench_viewer

The large report repeats one real run under further seeds. Times are medians, by the clock and in CPU time.
"""

import statistics
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

import crewplan
from crewplan.benchmarks.run_folder import RunWriter, record_path
from tests.support.browser import launch

EPISODES = 5000
_PAINTED = """() => new Promise((resolve) => {
  const check = () => document.querySelector("main[data-ready]")
    ? requestAnimationFrame(() => setTimeout(() => resolve(performance.now() / 1000)))
    : setTimeout(check);
  check();
})"""


def repeated(run: crewplan.Run, folder: Path) -> Path:
    writer = RunWriter(folder, run.info.model_copy(update={"planned": EPISODES}))
    for index in range(EPISODES):
        seed, position = divmod(index, len(run))
        source = run[position]
        result = source.model_copy(
            update={"seed": seed, "episode": source.episode.replace(".s0.", f".s{seed}.")}
        )
        record_path(folder, result).hardlink_to(record_path(run.folder, source))
        writer.add(result, None)
    return folder


def measure(browser: Browser, name: str, source: Path) -> None:
    clock, cpu = time.perf_counter(), time.process_time()
    path = crewplan.write_page(source)
    written = f"written in {time.perf_counter() - clock:.2f} s ({time.process_time() - cpu:.2f} s CPU)"
    times = []
    for _ in range(5):
        page = browser.new_page(viewport={"width": 1360, "height": 850})
        page.goto(path.as_uri())
        shown = page.evaluate(_PAINTED)
        processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
        times.append((shown, max(each["cpuTime"] for each in processes if each["type"] == "renderer")))
        page.close()
    shown, busy = map(statistics.median, zip(*times, strict=True))
    print(
        f"{name}: {path.stat().st_size / 1000:,.0f} kB, {written}, shown in {shown:.2f} s ({busy:.2f} s CPU)"
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        browser = launch(playwright) or sys.exit("Chromium is not on PATH")
        tasks = ["fridge-three-foods", "sofa-three-items", "silverware", "clear-table"]
        run = crewplan.bench(
            "map-thor",
            planners=["pacv", "oracle"],
            robots=[2, 5],
            tasks=tasks,
            jobs=1,
            out=Path(scratch, "run"),
        )
        records = sorted(
            (record_path(run.folder, result) for result in run), key=lambda path: path.stat().st_size
        )
        measure(browser, "median episode", records[len(records) // 2])
        measure(browser, "largest episode", records[-1])
        large = repeated(run, Path(scratch, "large"))
        measure(browser, f"report of {EPISODES:,}", large)
        measure(browser, "the same again", large)
        print(f"its replays: {sum(path.stat().st_size for path in large.glob('*_replays/*')) / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
