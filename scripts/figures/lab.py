"""What every study is given, and the ways in which they all measure."""

import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean
from typing import TypeVar

from crewplan.core.records import Result

#: A table's heading and then its rows, with " | " between cells.
Rows = Iterator[str]
CREWPLAN = (sys.executable, "-m", "crewplan")
_Value = TypeVar("_Value")


@dataclass
class Lab:
    #: Empty, and removed afterwards.
    folder: Path
    quick: bool
    missed: list[str] = field(default_factory=list)

    def size(self, full: _Value, quick: _Value) -> _Value:
        return quick if self.quick else full

    def expect(self, met: object, target: str) -> None:
        """Targets are set for the full inputs."""
        if not (met or self.quick):
            self.missed.append(target)


@dataclass(frozen=True)
class Cost:
    wall_s: float
    #: Of the largest of its processes.
    peak_mb: float
    words_printed: list[str]


#: A process's peak starts at its parent's, so each is started by one that holds next to nothing.
_LAUNCHER = """import os, sys, time
began = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
print("", time.perf_counter() - began, usage.ru_maxrss, os.waitstatus_to_exitcode(status))"""


def cost_of(line: Iterable[object], folder: Path) -> Cost:
    """Run a program to its end. It may exit with 1, which tells of an outcome and not of bad input."""
    words = list(map(str, line))
    launched = [sys.executable, "-S", "-c", _LAUNCHER, *words]
    ended = subprocess.run(launched, cwd=folder, capture_output=True, text=True, check=True)
    *output, wall_s, peak, code = ended.stdout.split()
    if code not in ("0", "1") or "Traceback" in ended.stderr:
        sys.exit(f"{' '.join(words)} failed:\n{ended.stderr}")
    return Cost(float(wall_s), megabytes(int(peak)), output)


def megabytes(maxrss: int) -> float:
    return maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def cpu_time(work: Callable[..., _Value], *arguments: object) -> tuple[float, _Value]:
    began = time.process_time()
    result = work(*arguments)
    return time.process_time() - began, result


def yardstick_ms() -> float:
    """CPU time of a fixed piece of plain Python, which tells how fast the machine is at this moment."""
    began = time.thread_time()
    sum(number * number for number in range(200_000))
    return 1e3 * (time.thread_time() - began)


def mean(results: Iterable[Result], figure: str) -> float:
    """An episode with no score counts as 0."""
    return fmean(getattr(result, figure) or 0 for result in results)


def solved(results: list[Result]) -> str:
    return f"{sum(bool(result.success) for result in results)} of {len(results)}"
