"""Measures what docs/figures.md reports. Run it from the repository's root, on Linux or macOS."""

import argparse
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path

from scripts.figures.lab import Lab

PAGE = Path(__file__).parents[2] / "docs/figures.md"
#: By module. A study is a function of a `Lab` that yields a table's heading, and then its rows.
_STUDIES_IN = {
    "speed": ("speed",),
    "big_runs": ("workers", "sweep", "kills"),
    "suites": ("map-thor", "faults", "decentralised", "houses", "sar", "sar-hard"),
    "outside": ("experts", "alfred", "safe-agent-bench"),
    "tuned": ("tuned",),
    "goals": ("goals", "scorer", "removals"),
    "teamwork": ("teamwork", "teamwork-ablations", "teamwork-tasks", "teamwork-speed"),
    "scripted": ("scripted", "slow-model"),
    "decisions": ("decisions",),
    "memory": ("memory",),
    "shift": ("shift",),
    "rescue_step": ("rescue-step",),
    "training": ("training-steps",),
    "thor": ("thor",),
    "pages": ("pages", "frame-rate"),
    "chat": ("long-talk", "live-page"),
    "monitor": ("hostile", "hostile-mixed", "progress", "passing"),
    "monitor_speed": ("monitor-speed", "wheels-speed"),
    "motion": ("motion", "clocks", "guarded", "bullet"),
    "liar": ("liar",),
    "logic": ("checker", "checker-growth"),
    "missions": ("aborts", "random-missions", "optimum", "replanning"),
    "solver": ("solver",),
}
STUDIES = {name: module for module, names in _STUDIES_IN.items() for name in names}


def table_of(name: str, lab: Lab) -> Iterator[str]:
    rows = getattr(import_module(f"scripts.figures.{STUDIES[name]}"), name.replace("-", "_"))(lab)
    heading = next(rows).split(" | ")
    yield f"| {' | '.join(heading)} |"
    yield "|---" * len(heading) + "|"
    yield from (f"| {row} |" for row in rows)


def measure(name: str, quick: bool, write: bool) -> bool:
    """Whether every target was met."""
    print(f"\n{name}\n")
    with tempfile.TemporaryDirectory() as folder:
        lab, table = Lab(Path(folder), quick), ""
        for line in table_of(name, lab):
            print(line, flush=True)
            table += f"{line}\n"
    if write:
        before, mark, after = re.split(rf"(<!-- {name} -->\n)(?:\|.*\n)*", PAGE.read_text("utf-8"))
        PAGE.write_text(before + mark + table + after, "utf-8")
    for target in lab.missed:
        print(f"{name} missed its target: {target}", file=sys.stderr)
    return not lab.missed


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m scripts.figures", description=__doc__)
    parser.add_argument("study", nargs="+", choices=[*STUDIES, "all"])
    effort = parser.add_mutually_exclusive_group()
    effort.add_argument("--quick", action="store_true", help="tiny inputs, only to see that a study works")
    effort.add_argument("--write", action="store_true", help="put each table into docs/figures.md")
    options = parser.parse_args(arguments)
    names = list(STUDIES) if "all" in options.study else options.study
    if len(names) == 1:
        return int(not measure(names[0], options.quick, options.write))
    # A process for each, so that none finds caches or memory as another left them.
    flags = ["--quick"] * options.quick + ["--write"] * options.write
    return max(
        abs(subprocess.call([sys.executable, "-m", "scripts.figures", name, *flags])) for name in names
    )


if __name__ == "__main__":
    sys.exit(main())
