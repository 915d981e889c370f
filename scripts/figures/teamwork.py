"""The `teamwork` benchmark, on its test split. CREWPLAN_FAMILIES plays only so many of its 40 families."""

import os
import time
from collections.abc import Mapping, Sequence
from statistics import fmean, median
from typing import Any

import crewplan
from crewplan.benchmarks.results.statistics import paired_difference, question_measures
from crewplan.benchmarks.teamwork.design import FAMILIES, SPLITS, TIERS, size_of
from crewplan.benchmarks.teamwork.solutions import stored_solution
from crewplan.benchmarks.teamwork.source import load_task
from crewplan.core.records import Result
from scripts.figures.lab import Lab, Rows, cpu_time, mean

#: Each part that is switched off, and the tier that is meant to need it.
_ABLATIONS: tuple[tuple[str, str, str, dict[str, Any]], ...] = (
    ("Corrector", "faults", "pacv[corrector=false]", {}),
    ("Corrector", "all", "pacv[corrector=false]", {}),
    ("Verifier", "faults", "pacv[verifier=false]", {}),
    ("Asking", "ask", "pacv[ask=false]", {}),
    ("Monitor", "faults", "pacv", {"monitor": False}),
)
#: Of `train`. The stride is prime to the number of tiers, so all tiers come up, each in a family of its own.
_SAMPLE = range(14, size_of("train"), 160)


class Idle:
    def reset(self, briefing: crewplan.Briefing) -> None: ...

    def act(self, observations: Mapping[str, crewplan.Observation]) -> dict[str, str]:
        return dict.fromkeys(observations, "Done")


def _families(lab: Lab) -> range:
    return range(lab.size(int(os.environ.get("CREWPLAN_FAMILIES", FAMILIES["test"])), 1))


def _play(lab: Lab, planner: Any, tiers: Sequence[str], **options: Any) -> list[Result]:
    tasks = [f"test-{family}-{tier}" for family in _families(lab) for tier in tiers]
    run = crewplan.bench(
        "teamwork",
        planners=[planner],
        split="test",
        tasks=tasks,
        tell="goal",
        model="none",
        **options,
    )
    results = sorted(run, key=lambda each: str(each.task))
    lab.expect(len(results) == len(tasks), "every task played")
    return results


def _difference(results: Sequence[Result], baseline: Sequence[Result], figure: str, unit: float = 1) -> str:
    if not results:
        return "-"
    found = paired_difference(results, baseline, figure)
    middle, *ends = (f"{x / unit:+.2f}" for x in (found.mean, found.low, found.high) if x is not None)
    return f"{middle} [{', '.join(ends)}]" if ends else middle


def _both_met(results: Sequence[Result], baseline: Sequence[Result]) -> tuple[list[Result], list[Result]]:
    pairs = [p for p in zip(results, baseline, strict=True) if all(r.details.get("goal_met") for r in p)]
    return [one for one, _ in pairs], [other for _, other in pairs]


def _makespan_change(results: Sequence[Result], baseline: Sequence[Result]) -> str:
    """As a share of the baseline's, over the tasks whose goal both met, in time or not."""
    ours, theirs = _both_met(results, baseline)
    return _difference(ours, theirs, "sim_time_s", mean(theirs, "sim_time_s")) if ours else "-"


def teamwork(lab: Lab) -> Rows:
    yield (
        "Tier | Tasks | Oracle | Idle | `greedy` | `pacv` | Success, `pacv` less `greedy` | "
        "Makespan, change from `greedy` | `pacv`'s efficiency"
    )
    tiers = lab.size(TIERS, TIERS[:1])
    runs = [_play(lab, planner, tiers) for planner in ("oracle", Idle, "greedy", "pacv")]
    for tier in (*tiers, None):
        oracle, idle, greedy, pacv = rows = [[r for r in run if tier in (None, r.tier)] for run in runs]
        cells = [f"{mean(results, 'success'):.2f}" for results in rows]
        cells += [_difference(pacv, greedy, "success"), _makespan_change(pacv, greedy)]
        label = f"`{tier}`" if tier else "Every tier"
        efficiency = fmean(each.details.get("efficiency", 0) for each in pacv)
        yield f"{label} | {len(pacv)} | {' | '.join(cells)} | {efficiency:.2f}"
    met = [each for run in runs for each in run if each.details.get("goal_met")]
    lab.expect(all(each.sim_time_s >= each.details["lower_bound_s"] for each in met), "no run beats a bound")
    lab.expect(mean(oracle, "success") >= 0.99, "0.99 for the oracle")
    lab.expect(mean(idle, "success") == 0, "nothing for an idle planner")
    lab.expect(mean(pacv, "success") - mean(greedy, "success") >= 0.2, "0.2 more success than greedy")
    ours, theirs = _both_met(pacv, greedy)
    lab.expect(sum(r.sim_time_s for r in ours) <= 0.8 * sum(r.sim_time_s for r in theirs), "20% less time")
    hardest = min(mean([each for each in pacv if each.tier == tier], "success") for tier in tiers)
    lab.expect(hardest <= 0.8, "a tier at or under 0.8")


def teamwork_ablations(lab: Lab) -> Rows:
    yield "Switched off | Tier | Tasks | Success | Change | Makespan, change | Collisions | Ask-F1"
    whole = _play(lab, "pacv", ("plain", "ask", "faults", "all"))

    def row(name: str, tier: str, results: list[Result], changes: str) -> str:
        f1, collisions = question_measures(results).get("Ask-F1"), sum(each.collisions for each in results)
        figures = f"{mean(results, 'success'):.2f} | {changes} | {collisions}"
        return f"{name} | {tier} | {len(results)} | {figures} | {'-' if f1 is None else f'{f1:.2f}'}"

    yield row("Nothing", "`ask`, `plain`", [each for each in whole if each.tier in ("ask", "plain")], "- | -")
    for tier in ("faults", "all"):
        yield row("Nothing", f"`{tier}`", [each for each in whole if each.tier == tier], "- | -")
    costs = dict.fromkeys((name for name, *_ in _ABLATIONS), False)
    for name, tier, planner, options in _ABLATIONS:
        without, full = _play(lab, planner, [tier], **options), [each for each in whole if each.tier == tier]
        worse = mean(without, "success") < mean(full, "success")
        costs[name] |= worse or mean(without, "collisions") > mean(full, "collisions")
        changes = f"{_difference(without, full, 'success')} | {_makespan_change(without, full)}"
        yield row(name, f"`{tier}`", without, changes)
    for name, has_cost in costs.items():
        lab.expect(has_cost, f"a cost on some tier for: {name}")


def teamwork_tasks(lab: Lab) -> Rows:
    yield "Split | Tasks | Draws | Did not fit | Not solved | Bound over reference | Deadline over reference"
    for split in SPLITS:
        stored = [stored_solution(split, index) for index in range(size_of(split))]
        draws, unsolved = sum(1 + each.attempt for each in stored), sum(each.unsolved for each in stored)
        indices = _SAMPLE if split == "train" else range(size_of(split))
        cases = [load_task(split, index) for index in lab.size(indices, indices[:2])]
        low, late = (
            median(getattr(case.timing, name) / case.timing.reference_s for case in cases)
            for name in ("lower_bound_s", "deadline_s")
        )
        counts = len(stored), draws, draws - len(stored) - unsolved, unsolved
        yield f"`{split}` | {' | '.join(f'{count:,}' for count in counts)} | {low:.2f} | {late:.2f}"


def teamwork_speed(lab: Lab) -> Rows:
    yield "Job | Time | Target"
    load_task("train", 0)
    seconds = sorted(cpu_time(load_task, "train", index)[0] for index in lab.size(_SAMPLE, _SAMPLE[:2]))
    lab.expect(median(seconds) <= 0.05, "a training task in 50 ms")
    yield f"Load a training task, median | {1e3 * median(seconds):.0f} ms | 50 ms"
    yield f"The same, 95th percentile | {1e3 * seconds[len(seconds) * 95 // 100]:.0f} ms | "
    began = time.perf_counter()
    crewplan.bench("teamwork", tell="goal", model="none", jobs=2, sample=lab.size(None, 2))
    lab.expect((took := time.perf_counter() - began) <= 120, "the validation split in 2 minutes")
    yield f"`pacv` plays the validation split, two jobs | {took:.0f} s | 120 s"
