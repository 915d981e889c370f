"""Success and steps on the built-in suites, with no model."""

import warnings
from collections.abc import Iterator
from itertools import groupby
from typing import Any

import crewplan
from crewplan.benchmarks.results.statistics import success_rate
from crewplan.core.records import Result
from scripts.figures.lab import Lab, Rows, mean, solved


def _play(suite: str, planner: str, robots: int, **selection: Any) -> list[Result]:
    with warnings.catch_warnings(action="error", category=UserWarning):  # None may be left out unseen.
        return list(crewplan.bench(suite, planners=planner, robots=robots, model="none", **selection))


def _by_tier(results: list[Result]) -> Iterator[tuple[str, list[Result]]]:
    tiers = list(dict.fromkeys(str(result.tier) for result in results))
    ordered = sorted(results, key=lambda result: tiers.index(str(result.tier)))
    return ((tier, list(group)) for tier, group in groupby(ordered, lambda result: str(result.tier)))


def _collisions(lab: Lab, results: list[Result]) -> int:
    count = sum(result.collisions for result in results)
    lab.expect(count == 0, "no collision")
    return count


def map_thor(lab: Lab) -> Rows:
    yield "Planner | Robots | Solved | Success, 95% interval | Steps | Disturbed | Collisions"
    selection, steps = lab.size({"seeds": 3}, {"tasks": "shakers", "jobs": 1}), {}
    for planner, robots in (("pacv", 2), ("oracle", 2), *(("pacv", count) for count in (1, 3, 4, 5))):
        results = _play("map-thor", planner, robots, **selection)
        rate, steps[planner, robots] = success_rate(results), mean(results, "steps")
        lab.expect(rate.mean >= (0.97 if robots == 2 else 0.95), f"success of {planner} with {robots}")
        yield (
            f"`{planner}` | {robots} | {solved(results)} | {rate.low:.2f} to {rate.high:.2f} "
            f"| {steps[planner, robots]:.1f} | {mean(results, 'disturbed'):.2f} | {_collisions(lab, results)}"
        )
    lab.expect(steps["pacv", 2] <= min(10, 1.3 * steps["oracle", 2]), "1.3x the oracle's steps")


def faults(lab: Lab) -> Rows:
    yield "Tier | `pacv` | No corrector | No verifier | Collisions"
    selection = lab.size({}, {"tasks": "kitchenware-combined", "jobs": 1})
    planners = ("pacv", "pacv[corrector=false]", "pacv[verifier=false]")
    columns = [dict(_by_tier(_play("faults", planner, 3, **selection))) for planner in planners]
    for tier in columns[0]:
        cells = (f"{mean(each[tier], 'success'):.2f}, {mean(each[tier], 'steps'):.1f}" for each in columns)
        everyone = [result for each in columns for result in each[tier]]
        yield f"`{tier}` | {' | '.join(cells)} | {_collisions(lab, everyone)}"
    lab.expect(mean(columns[0]["combined"], "success") >= 0.95, "0.95 under combined faults")


def decentralised(lab: Lab) -> Rows:
    yield "Tier | Solved | Steps | Collisions"
    selection = lab.size(
        {"tiers": ["message_loss", "message_delay"]}, {"tasks": "kitchenware-message_loss", "jobs": 1}
    )
    for tier, results in _by_tier(_play("faults", "pacv-decentralised", 3, **selection)):
        lab.expect(mean(results, "success") >= 0.95, f"0.95 under {tier}")
        yield f"`{tier}` | {solved(results)} | {mean(results, 'steps'):.1f} | {_collisions(lab, results)}"


def houses(lab: Lab) -> Rows:
    yield "Planner | Robots | Solved | Steps | Simulated seconds | Collisions"
    selection = lab.size({"seeds": 3}, {"tasks": "reading-matter", "scenes": "House8", "jobs": 1})
    steps = {}
    for robots in lab.size((2, 8), (8,)):
        for planner in lab.size(("pacv", "oracle"), ("oracle",)):
            results = _play("houses", planner, robots, **selection)
            steps[planner, robots] = mean(results, "steps")
            lab.expect(mean(results, "success") >= 0.9, f"0.90 for {planner} with {robots}")
            yield (
                f"`{planner}` | {robots} | {solved(results)} | {steps[planner, robots]:.1f} "
                f"| {mean(results, 'sim_time_s'):.0f} | {_collisions(lab, results)}"
            )
    if not lab.quick:
        lab.expect(
            all(steps["pacv", n] <= 1.5 * steps["oracle", n] for n in (2, 8)), "1.5x the oracle's steps"
        )
        lab.expect(steps["pacv", 2] >= 3 * steps["pacv", 8], "3x fewer steps with 8 robots")


def sar(lab: Lab) -> Rows:
    yield "Robots | `pacv` solved | Steps | Checklist success | `oracle` steps"
    for robots in lab.size((2, 3, 4, 5), (2,)):
        ours, oracle = (
            _play("sar", planner, robots, jobs=1, seeds=lab.size(None, 1)) for planner in ("pacv", "oracle")
        )
        checklist = sum(result.details["checklist_success"] for result in ours) / len(ours)
        lab.expect(mean(ours, "success") == 1 and mean(ours, "steps") <= 12, f"1.0 in 12 steps with {robots}")
        steps, fewest = mean(ours, "steps"), mean(oracle, "steps")
        yield f"{robots} | {solved(ours)} | {steps:.1f} | {checklist:.2f} | {fewest:.1f}"


def sar_hard(lab: Lab) -> Rows:
    yield "Robots | `pacv` | `nearest` | `oracle`"
    selection = lab.size({}, {"scenes": "RescueHard1", "jobs": 1})
    for robots, seeds in lab.size(((2, 4), (5, 2), (10, 1), (20, 1)), ((2, 1),)):
        runs = [
            _play("sar-hard", name, robots, seeds=seeds, **selection)
            for name in ("pacv", "nearest", "oracle")
        ]
        lab.expect(mean(runs[0], "success") >= 0.85, f"0.85 with {robots} robots")
        lab.expect(mean(runs[1], "success") < 0.5, f"under 0.5 for nearest with {robots} robots")
        yield f"{robots} | {' | '.join(map(solved, runs))}"
