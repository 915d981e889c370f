"""Time and memory of the main commands, as a user starts them. Unix only.

Usage, from the repository's root: python -m scripts.bench_commands [--repeats N]
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time

COMMANDS = [
    ["--help"],
    ["run", "put all the groceries in the fridge", "--model", "none"],
    ["bench", "map-thor", "--model", "none", "--jobs", "2"],
]


def measure(arguments: list[str], folder: str) -> tuple[float, float, float]:
    """Wall seconds, CPU seconds of all its processes, and the largest one's peak in MB."""
    began = time.perf_counter()
    quiet = subprocess.DEVNULL
    line = [sys.executable, "-m", "crewplan", *arguments]
    with subprocess.Popen(line, cwd=folder, stdout=quiet, stderr=quiet) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"crewplan {arguments[0]} failed")
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return time.perf_counter() - began, usage.ru_utime + usage.ru_stime, megabytes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=3, help="the fastest of these is shown")
    repeats = parser.parse_args().repeats
    print("| Command | Wall s | CPU s | Peak MB of a process |\n|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        measure(COMMANDS[1], folder)  # The first run compiles.
        for arguments in COMMANDS:
            wall, cpu, peak = min(measure(arguments, folder) for _ in range(repeats))
            print(f"| `{arguments[0]}` | {wall:.2f} | {cpu:.2f} | {peak:.0f} |", flush=True)


if __name__ == "__main__":
    main()
