"""The `teamwork` benchmark, on its test split. CREWPLAN_FAMILIES plays only so many of its 40 families."""

import os
from collections.abc import Mapping, Sequence
from statistics import fmean, median
from typing import Any

import crewplan
from crewplan.benchmarks.results.statistics import paired_difference
from crewplan.benchmarks.teamwork.design import FAMILIES, TIERS, design_of, size_of
from crewplan.benchmarks.teamwork.replay import UnsolvedError
from crewplan.benchmarks.teamwork.solutions import stored_solutions
from crewplan.benchmarks.teamwork.solving import solve
from crewplan.benchmarks.teamwork.source import load_task
from crewplan.benchmarks.teamwork.tasks import make_task
from crewplan.core.records import Result
from scripts.figures.lab import Lab, Rows, cpu_time, mean

#: Each part that is switched off, and the tier that is meant to need it.
_ABLATIONS: tuple[tuple[str, str, str, dict[str, Any]], ...] = (
    ("Corrector", "faults", "pacv[corrector=false]", {}),
    ("Verifier", "faults", "pacv[verifier=false]", {}),
    ("Asking", "ask", "pacv[ask=false]", {}),
    ("Monitor", "faults", "pacv", {"monitor": False}),
)


class Idle:
    def reset(self, briefing: crewplan.Briefing) -> None: ...

    def act(self, observations: Mapping[str, crewplan.Observation]) -> dict[str, str]:
        return dict.fromkeys(observations, "Done")


def _families(lab: Lab) -> range:
    return range(lab.size(int(os.environ.get("CREWPLAN_FAMILIES", FAMILIES["test"])), 1))


def _play(lab: Lab, planner: Any, tiers: Sequence[str], **options: Any) -> list[Result]:
    """Each result takes its family's name as its task, so that intervals are clustered by family."""
    tasks = [f"test-{family}-{tier}" for family in _families(lab) for tier in tiers]
    run = crewplan.bench(
        "teamwork",
        planners=[planner],
        split="test",
        tasks=tasks,
        tell="goal",
        model="none",
        jobs=1,
        **options,
    )
    results = sorted(run, key=lambda each: str(each.task))
    lab.expect(len(results) == len(tasks), "every task played")
    return [each.model_copy(update={"task": str(each.task).rpartition("-")[0]}) for each in results]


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
    whole = _play(lab, "pacv", ("plain", "ask", "faults"))

    def row(name: str, tier: str, results: list[Result], changes: str) -> str:
        needed, collisions = sum(r.needed_questions or 0 for r in results), sum(r.collisions for r in results)
        chances = sum(r.questions + r.details.get("hidden_facts", 0) for r in results)
        return (
            f"{name} | {tier} | {len(results)} | {mean(results, 'success'):.2f} | {changes} | {collisions} | "
            + (f"{2 * needed / chances:.2f}" if chances else "-")
        )

    yield row("Nothing", "`ask`, `plain`", [each for each in whole if each.tier != "faults"], "- | -")
    yield row("Nothing", "`faults`", [each for each in whole if each.tier == "faults"], "- | -")
    for name, tier, planner, options in _ABLATIONS:
        without, full = _play(lab, planner, [tier], **options), [each for each in whole if each.tier == tier]
        worse = mean(without, "success") < mean(full, "success")
        lab.expect(worse or mean(without, "collisions") > mean(full, "collisions"), f"a cost for: {name}")
        changes = f"{_difference(without, full, 'success')} | {_makespan_change(without, full)}"
        yield row(name, f"`{tier}`", without, changes)


def teamwork_tasks(lab: Lab) -> Rows:
    yield "Figure | Value"
    stored = stored_solutions().values()
    draws, unsolved = sum(1 + each.attempt for each in stored), sum(each.unsolved for each in stored)
    yield f"Validation and test tasks with a replayed solution | {len(stored):,} of {2 * size_of('test'):,}"
    yield f"Their draws that did not fit the scene | {draws - len(stored) - unsolved} of {draws:,}"
    yield f"Their draws that were not solved | {unsolved} of {draws:,}"
    timings = [load_task("test", index).timing for index in range(len(_families(lab)) * len(TIERS))]
    known = [(t.lower_bound_s, t.reference_s, t.deadline_s) for t in timings if t and t.reference_s]
    yield f"Lower bound over reference, median | {median(low / best for low, best, _ in known):.2f}"
    yield f"Deadline over reference, median | {median(late / best for _, best, late in known):.2f}"
    # The stride is prime to the number of tiers, so each task has a family of its own and all tiers come up.
    sample = range(0, size_of("train"), lab.size(160, 8000))
    seconds = [cpu_time(load_task, "train", index)[0] for index in sample]
    lab.expect(median(seconds) <= 0.05, "a training task in 50 ms")
    yield f"CPU time to load a training task, median | {1e3 * median(seconds):.0f} ms"
    yield f"The same, at most | {1e3 * max(seconds):.0f} ms"
    yield f"Sampled training tasks solved in a replay | {sum(map(_is_solved, sample))} of {len(sample)}"


def _is_solved(index: int) -> bool:
    try:
        solve(make_task(design_of("train", index)))
    except UnsolvedError:
        return False
    return True
