"""What a memory saves by the fifth visit to a home, and what a stale one costs."""

from collections.abc import Iterator
from pathlib import Path
from random import Random
from statistics import fmean

from crewplan.benchmarks.household.case import HouseholdCase
from crewplan.benchmarks.household.shift.chores import Shift, shift_cases
from crewplan.benchmarks.household.shift.handover import Handover
from crewplan.benchmarks.suite import load_suite
from crewplan.core.records import Result
from crewplan.core.setup import MoveThing
from crewplan.envs.household.scenes.library import find_scene
from crewplan.episodes.conditions import Conditions
from crewplan.episodes.loop import EpisodeLoop, Watcher
from crewplan.episodes.planner_spec import choose_planner
from crewplan.episodes.settings import EpisodeSettings
from scripts.figures.lab import Lab, Rows

_ROOMS = [f"FloorPlan{base + number}" for number in range(1, 31) for base in (0, 200, 300)]
#: Enough that people have moved most of a room's loose things.
_MOVES = 100


def episode(case: HouseholdCase, seed: int, memory: Path | None = None) -> EpisodeSettings:
    conditions = Conditions(memory=memory)
    return EpisodeSettings(case=case, conditions=conditions, planner="pacv", robots=2, seed=seed)


def play(case: HouseholdCase, seed: int, memory: Path | None, planner: str = "pacv") -> Result:
    return EpisodeLoop(episode(case, seed, memory), choose_planner(planner), None, Watcher()).play().result


def lived_in(scene: str, seed: int) -> tuple[HouseholdCase, HouseholdCase]:
    """An errand of a shift, in a home where people have put things anywhere; and after they did so again."""
    shift = Shift(scene=scene, moves=_MOVES, seed=seed, max_steps=200)
    case = next(case for case in shift_cases(shift, find_scene(scene)) if case.tier == "fetch")
    one, other = (Handover((), None).prepare(episode(case, luck)).case for luck in (0, 1))
    return one.model_copy(update={"turn": None}), other.model_copy(update={"turn": None})


def published(count: int) -> Iterator[tuple[HouseholdCase, HouseholdCase]]:
    """Each case of MAP-THOR, as it is remembered wrongly and as it is."""
    cases = load_suite("map-thor").cases
    for case in Random(0).sample(cases, min(count, len(cases))):
        shuffled = [change for change in lived_in(case.scene, 0)[1].setup if isinstance(change, MoveThing)]
        yield case, case.model_copy(update={"setup": shuffled})


def row(name: str, pairs: Iterator[tuple[HouseholdCase, HouseholdCase]], lab: Lab) -> str:
    columns = []
    for index, (case, otherwise) in enumerate(pairs):
        true, stale = lab.folder / f"{name}-{index}.db", lab.folder / f"{name}-{index}-stale.db"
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
    saved = 1 - fifth[0] / first[0]
    lab.expect(saved >= 0.3 or "map-thor" in name, f"30% saved on: {name}")
    lab.expect(not lost, f"no loss to a stale memory on: {name}")
    return (
        f"{name} | {len(columns)} | {cells[0]} | {cells[1]} | {saved:.0%} | {cells[2]} | {lost} | {cells[3]}"
    )


def memory(lab: Lab) -> Rows:
    yield "Task | N | First visit | Fifth | Saved | Stale memory | Lost to it | Oracle"
    homes = lab.size(40, 1)
    yield row(
        "An errand in a room", (lived_in(scene, seed) for seed, scene in enumerate(_ROOMS[:homes])), lab
    )
    houses = (lived_in(f"House4-{seed}", seed) for seed in range(lab.size(8, 1)))
    yield row("An errand in a house of 4 rooms", houses, lab)
    yield row("A sample of `map-thor`", published(homes), lab)
