"""Whether a long talk slows or its prompts grow, and how soon the live page's robots obey."""

import math
import sys
import time
from itertools import cycle, islice
from statistics import fmean, median

from playwright.sync_api import sync_playwright

import crewplan
from crewplan.viewer.live import serving
from scripts.figures.lab import Lab, Rows
from tests.support import model_server
from tests.support.browser import launch
from tests.support.talks import finish, held, talking

_PLACES = ("Fridge", "SinkBasin", "CounterTop")
_ORDERS = [(kind, place) for place in _PLACES for kind in ("Apple", "Tomato", "Potato")]
#: Submits the words, and gives the seconds until some robot is drawn in another pose, or 10 at most.
_UNTIL_MOVED = """async (words) => {
  const poses = () => [...document.querySelectorAll("[data-robot], [data-robot] *")]
    .map((each) => each.getAttribute("transform")).join();
  const [before, input] = [poses(), document.querySelector("form input")];
  input.value = words;
  const began = performance.now();
  input.form.requestSubmit();
  while (poses() === before && performance.now() - began < 10000) await new Promise(requestAnimationFrame);
  return (performance.now() - began) / 1000;
}"""


def long_talk(lab: Lab) -> Rows:
    yield "Orders | Done | Prompt tokens a call | CPU an order, ms | Saved crew, kB"
    count, window = lab.size((200, 36), (4, 1))
    reply: dict[str, list[str]] = {}
    spent, sizes = [], []
    with (
        model_server.serving(lambda request: reply) as server,
        talking(lab.folder, model=server.settings()) as talk,
    ):
        for kind, place in islice(cycle(_ORDERS), count):
            reply["goal"] = [f"put: {kind}, in: {place}"]
            began = time.process_time()
            talk.say(f"take the {kind.lower()} to the {place.lower()}")
            finish(talk)
            spent.append(1000 * (time.process_time() - began))
            sizes.append((lab.folder / "crew.json").stat().st_size / 1000)
    results, tokens, times = crewplan.load_run(lab.folder), [], []
    for start, end in ((0, 1), (1, 1 + window), (count // 2, count // 2 + window), (count - window, count)):
        some = results[start:end]
        tokens.append(sum(each.prompt_tokens for each in some) / sum(each.llm_calls for each in some))
        times.append(fmean(spent[start:end]))
        done, span = sum(each.status == "done" for each in some), f"{start + 1} to {end}" if start else "1"
        yield f"{span} | {done} of {len(some)} | {tokens[-1]:,.0f} | {times[-1]:.0f} | {sizes[end - 1]:.0f}"
    lab.expect(tokens[-1] < 1.05 * tokens[1], "the same size of prompt")
    lab.expect(times[-1] < 1.25 * times[1], "the same time an order")


def live_page(lab: Lab) -> Rows:
    yield "From | To | Tries | Median, s | Longest, s"
    waits = []
    with (
        talking(lab.folder / "page", speed=1) as talk,
        serving(talk, 0, 1) as address,
        sync_playwright() as playwright,
    ):
        browser = launch(playwright) or sys.exit("Chromium is not on PATH")
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        page.goto(address)
        page.wait_for_selector("main[data-ready]")
        for robot in islice(cycle(("Alice", "Bob")), lab.size(10, 1)):
            waits.append(page.evaluate(_UNTIL_MOVED, f"{robot}, go to the garbage can"))
            page.get_by_role("button", name="Undo").click()
            page.get_by_text("All is as it was").nth(len(waits) - 1).wait_for()
            page.get_by_role("status").get_by_text("ready").wait_for()
    lab.expect(max(waits) < 0.5, "half a second from an order to a move")
    yield f"An order in the page | A robot drawn to move | {_summary(waits)}"
    halts = [_to_halt(lab, seed) for seed in range(lab.size(30, 1))]
    lab.expect(max(halts) <= 1, "one simulated second to halt")
    yield f"Stop | All wheels still, simulated | {_summary(halts)}"


def _summary(seconds: list[float]) -> str:
    return f"{len(seconds)} | {median(seconds):.2f} | {max(seconds):.2f}"


def _to_halt(lab: Lab, seed: int) -> float:
    def is_moving(pose: tuple[float, ...]) -> bool:
        return math.hypot(*pose[2:4]) > 0.01

    def is_time(report: crewplan.StepReport) -> bool:
        return report.time_s > seed / 5 and any(is_moving(each.poses[-1]) for each in report.tracks.values())

    with (
        talking(folder := lab.folder / f"stop-{seed}", robots=2 + seed % 4, seed=seed) as talk,
        held(talk, "put all the groceries in the fridge", is_time) as then,
    ):
        talk.say("stop")
    run = crewplan.load_run(folder)
    record = run.record(run[0])
    still_at = max(
        step.report.time_s - (len(track.poses) - 2 - tick) * record.period
        for step in record.steps
        for track in step.report.tracks.values()
        for tick, pose in enumerate(track.poses)
        if is_moving(pose)
    )
    # At worst the word comes as a step begins, and is heard as it ends.
    return still_at - then.time_s + (len(next(iter(then.tracks.values())).poses) - 1) * record.period
