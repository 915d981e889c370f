"""Whether runs scale, last, and survive being killed."""

import os
import random
import signal
import subprocess
import time
from collections.abc import Iterator
from contextlib import nullcontext, suppress
from itertools import product
from pathlib import Path

import numpy as np
import psutil

import crewplan
from crewplan.core.text import counted
from scripts.figures.lab import CREWPLAN, Lab, Rows, yardstick_ms
from tests.support.cluster import dask_cluster

_LOOK_EVERY_S = 0.02


class _Bench:
    """`crewplan bench map-thor` under way, in a process group of its own."""

    def __init__(self, lab: Lab, name: str, seeds: int, *options: object) -> None:
        self.out = lab.folder / name
        narrowed = lab.size([], ["--task", "shakers"])
        chosen = ["--seeds", seeds, *narrowed, *options, "--model", "none", "--out", self.out]
        self.line = [*CREWPLAN, "bench", "map-thor", *map(str, chosen)]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        self.began = time.perf_counter()
        self.process = subprocess.Popen(self.line, start_new_session=True, **quiet)

    def stored_bytes(self) -> int:
        path = self.out / "results.jsonl"
        return path.stat().st_size if path.exists() else 0

    def running(self, every_s: float = _LOOK_EVERY_S) -> Iterator[None]:
        while self.process.poll() is None:
            yield
            time.sleep(every_s)

    def ending_times(self) -> np.ndarray:
        return np.sort([path.stat().st_mtime for path in (self.out / "episodes").iterdir()])


def _figures(folder: Path) -> list[str]:
    """Each result but for its time. Each must have its record too."""
    run = crewplan.load_run(folder)
    assert all(run.record(result).result == result for result in run)
    return sorted(result.model_dump_json(exclude={"wall_s"}) for result in run)


def workers(lab: Lab) -> Rows:
    """One worker and two take turns, and the best try of each counts, since a machine's speed drifts."""
    yield "Played on | Episodes | Whole command, s | Speed-up | Episodes a second | Speed-up | Same results"
    first = None
    for kind, turns in lab.size((("Local", 3), ("Dask", 2)), (("Local", 1),)):
        tries = {1: [], 2: []}
        for turn, count in product(range(turns), tries):
            with dask_cluster(lab.folder, count) if kind == "Dask" else nullcontext() as cluster:
                options = ("--scheduler", cluster.address) if cluster else ("--jobs", count)
                bench = _Bench(lab, f"{kind}-{count}-{turn}", lab.size(5, 1), *options)
                bench.process.wait()
                wall_s, times = time.perf_counter() - bench.began, bench.ending_times()
            figures = _figures(bench.out)
            first = first or figures
            tries[count].append(((len(times) - 1) / np.ptp(times), wall_s, figures == first))
        alone_rate, alone_s, _ = max(tries[1])
        for count, found in tries.items():
            (rate, wall_s, _), same = max(found), all(alike for *_, alike in found)
            name = f"{kind}, {counted(count, 'worker')}"
            lab.expect(same, f"the same results: {name}")
            # Dask's scheduler needs a core of its own.
            lab.expect(count == 1 or kind == "Dask" or rate >= 1.8 * alone_rate, f"1.8x the rate: {name}")
            yield (
                f"{name} | {len(first):,} | {wall_s:.1f} | {alone_s / wall_s:.2f} | {rate:.1f} "
                f"| {rate / alone_rate:.2f} | {'yes' if same else 'no'}"
            )


def sweep(lab: Lab) -> Rows:
    yield "Part | Episodes | Seconds | Episodes a second | Main, MB | Largest worker, MB | Yardstick, ms"
    bench, samples = _Bench(lab, "sweep", lab.size(145, 10), "--jobs", 2), []
    main = psutil.Process(bench.process.pid)
    for _ in bench.running(lab.size(1, 0.01)):
        with suppress(psutil.Error):
            sizes = [each.memory_info().rss / 2**20 for each in (main, *main.children())]
            samples.append((time.time(), sizes[0], max(sizes[1:], default=0), yardstick_ms()))
    clock, *memories, yardsticks = np.transpose(samples)
    parts = []
    for tenth, times in enumerate(np.array_split(bench.ending_times(), 10), 1):
        rate, sizes = (
            (len(times) - 1) / np.ptp(times),
            [np.interp(np.median(times), clock, m) for m in memories],
        )
        yardstick = np.interp(times, clock, yardsticks).mean()
        parts.append((rate * yardstick, sum(sizes)))
        pace = f"{len(times):,} | {np.ptp(times):.1f} | {rate:.1f}"
        if tenth in (1, 5, 10):
            yield f"Tenth {tenth} | {pace} | {sizes[0]:.0f} | {sizes[1]:.0f} | {yardstick:.1f}"
    lab.expect(parts[-1][0] >= 0.9 * parts[0][0], "the first tenth's rate in the last")
    lab.expect(parts[-1][1] <= 1.1 * parts[0][1], "the first tenth's memory in the last")


def kills(lab: Lab) -> Rows:
    yield "Killed | Kills | With episodes under way | Episodes | Same as an unbroken run"
    seeds, count, luck = lab.size(8, 4), lab.size(20, 1), random.Random(0)
    _Bench(lab, "whole", seeds).process.wait()
    whole = _figures(lab.folder / "whole")

    def row(name: str, bench: _Bench, under_way: int) -> str:
        same = bench.process.wait() == 0 and _figures(bench.out) == whole
        lab.expect(same, f"the same results when {name} is killed")
        return f"{name} | {count} | {under_way} | {len(whole):,} | {'yes' if same else 'no'}"

    def until_under_way(bench: _Bench, stored: int) -> bool:
        any(bench.stored_bytes() > stored for _ in bench.running())
        time.sleep(luck.uniform(0, lab.size(0.8, 0)))
        return bench.process.poll() is None

    under_way = 0
    for number in range(count):
        bench = _Bench(lab, "run", seeds)
        if number % 4 == 3:  # While it starts, and takes up the folder.
            time.sleep(luck.uniform(0.3, 2))
        else:
            under_way += until_under_way(bench, bench.stored_bytes())
        with suppress(ProcessLookupError):
            (os.killpg if number % 2 else os.kill)(bench.process.pid, signal.SIGKILL)
        bench.process.wait()
    yield row("the run", _Bench(lab, "run", seeds), under_way)
    if not lab.quick:
        with dask_cluster(lab.folder, 2) as cluster:
            bench, under_way = _Bench(lab, "dask", seeds, "--scheduler", cluster.address), 0
            for _ in range(count):
                under_way += until_under_way(bench, bench.stored_bytes() + 15_000)
                cluster.kill_worker()
                cluster.add_worker()
            yield row("a Dask worker", bench, under_way)
