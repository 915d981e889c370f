"""What a memory saves by the fifth visit to a home, and what a stale one costs.

Usage, from the repository's root: python -m scripts.bench_memory [--homes N] [--only KIND]
"""

import argparse
import tempfile
from collections.abc import Iterator
from pathlib import Path
from random import Random
from statistics import fmean

from crewplan.benchmarks.entrants import choose_entrant
from crewplan.benchmarks.episode import EpisodeLoop, Watcher
from crewplan.benchmarks.settings import Case, Conditions, EpisodeSettings
from crewplan.benchmarks.shift.chores import Shift, shift_cases
from crewplan.benchmarks.shift.handover import Handover
from crewplan.benchmarks.suite import load_suite
from crewplan.core.records import Result
from crewplan.core.setup import MoveThing
from crewplan.envs.household.library import find_scene

_ROOMS = [f"FloorPlan{base + number}" for number in range(1, 31) for base in (0, 200, 300)]
#: Enough that people have moved most of a room's loose things.
_MOVES = 100


def episode(case: Case, seed: int, memory: Path | None = None) -> EpisodeSettings:
    conditions = Conditions(memory=memory)
    return EpisodeSettings(case=case, conditions=conditions, planner="pacv", robots=2, seed=seed)


def play(case: Case, seed: int, memory: Path | None, planner: str = "pacv") -> Result:
    return EpisodeLoop(episode(case, seed, memory), choose_entrant(planner), None, Watcher()).play().result


def lived_in(scene: str, seed: int) -> tuple[Case, Case]:
    """An errand of a shift, in a home where people have put things anywhere; and after they did so again."""
    shift = Shift(scene=scene, moves=_MOVES, seed=seed, max_steps=200)
    case = next(case for case in shift_cases(shift, find_scene(scene)) if case.tier == "fetch")
    one, other = (Handover((), None).prepare(episode(case, luck)).case for luck in (0, 1))
    return one.model_copy(update={"turn": None}), other.model_copy(update={"turn": None})


def published(count: int) -> Iterator[tuple[Case, Case]]:
    """Each case of MAP-THOR, as it is remembered wrongly and as it is."""
    cases = load_suite("map-thor").cases
    for case in Random(0).sample(cases, min(count, len(cases))):
        shuffled = [change for change in lived_in(case.scene, 0)[1].setup if isinstance(change, MoveThing)]
        yield case, case.model_copy(update={"setup": shuffled})


def row(name: str, pairs: Iterator[tuple[Case, Case]], folder: Path) -> str:
    columns = []
    for index, (case, otherwise) in enumerate(pairs):
        true, stale = folder / f"{name}-{index}.db", folder / f"{name}-{index}-stale.db"
        # The first visit and the fifth start alike, and the others elsewhere.
        visits = [play(case, seed % 4, true) for seed in range(5)]
        play(otherwise, 0, stale)
        columns.append((visits[0], visits[4], play(case, 0, stale), play(case, 0, None, "oracle")))
    first, fifth, *others = (
        (fmean(result.steps for result in results), sum(bool(result.success) for result in results))
        for results in zip(*columns, strict=True)
    )
    lost = sum(bool(fresh.success and not misled.success) for fresh, _, misled, _ in columns)
    cells = [f"{steps:.1f} ({solved})" for steps, solved in (first, fifth, *others)]
    saved = f"{1 - fifth[0] / first[0]:.0%}"
    return (
        f"| {name} | {len(columns)} | {cells[0]} | {cells[1]} | {saved} | {cells[2]} | {lost} | {cells[3]} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--homes", type=int, default=60, help="rooms; there are a fifth as many houses")
    parser.add_argument("--only", choices=("rooms", "houses", "map-thor"))
    given = parser.parse_args()
    kinds = {
        "rooms": (lived_in(scene, seed) for seed, scene in enumerate(_ROOMS[: given.homes])),
        "houses": (lived_in(f"House4-{seed}", seed) for seed in range(max(1, given.homes // 5))),
        "map-thor": published(given.homes),
    }
    print("household, pacv, 2 robots, no model. Mean steps (episodes solved).\n")
    print(
        "| Homes | N | First visit | Fifth | Saved | Stale memory | Lost to it | Oracle |\n|---"
        + "|--:" * 7
        + "|"
    )
    with tempfile.TemporaryDirectory() as folder:
        for name, pairs in kinds.items():
            if given.only in (None, name):
                print(row(name, pairs, Path(folder)), flush=True)


if __name__ == "__main__":
    main()
