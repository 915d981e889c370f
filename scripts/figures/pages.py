"""The size of crewplan's pages, and how long they take to write and to show, and how smoothly they play.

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


#: Each gap between frames, in seconds, while the replay plays for so many.
_PLAYED = """(seconds) => new Promise((resolve) => {
  const times = [];
  const frame = (now) => {
    times.push(now / 1000);
    if (times.at(-1) - times[0] < seconds) return requestAnimationFrame(frame);
    resolve(times.slice(1).map((time, index) => time - times[index]));
  };
  document.querySelector(".play").click();
  requestAnimationFrame(frame);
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


def _cpu_time(browser: Browser) -> float:
    """Of all the browser's processes, in seconds."""
    processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
    return float(sum(process["cpuTime"] for process in processes))


def frame_rate(lab: Lab) -> Rows:
    yield "View | Frames a second | CPU a frame, ms"
    robots, scene = lab.size((32, "House8-17"), (2, "FloorPlan201"))
    words = "put all the books on the sofa"
    episode = crewplan.run(words, scene, robots=robots, model="none", out=lab.folder / "house")
    path, seconds = crewplan.write_page(lab.folder / "house"), min(lab.size(30, 0.5), episode.sim_time_s)
    with sync_playwright() as playwright:
        browser = launch(playwright) or sys.exit("Chromium is not on PATH")
        for name, link in {"The whole house": "", "Following a robot at 4x zoom": "view=4_0_0_Alice"}.items():
            page = browser.new_page(viewport={"width": 1280, "height": 720})
            page.goto(f"{path.as_uri()}#{link}")
            page.evaluate(_PAINTED)
            before = _cpu_time(browser)
            gaps = page.evaluate(_PLAYED, seconds)
            spent = _cpu_time(browser) - before
            page.close()
            lab.expect((rate := len(gaps) / sum(gaps)) >= 30, f"30 frames a second: {name}")
            yield f"{name} | {rate:.0f} | {1000 * spent / len(gaps):.0f}"
