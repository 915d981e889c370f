"""Success when one robot of three falsely claims half of its work, with checks and without.

Its share is of the actions on objects, real or feigned, in the episodes in which it lied: up to its first
lie, and after it. docs/trust.md has the results.
"""

import sys
from collections import Counter
from statistics import fmean
from tempfile import TemporaryDirectory

import crewplan
from crewplan.core.builds import SKILL_FOR
from crewplan.core.records import EpisodeRecord


def work_in(record: EpisodeRecord) -> Counter[tuple[bool, bool]]:
    """Actions on objects, by whether they came after the first lie and whether they were the liar's."""
    work = [
        (number, robot, "falsely" in (outcome.reason or ""))
        for number, step in enumerate(record.steps)
        for robot, outcome in step.report.outcomes.items()
        if outcome.action.partition("(")[0] in SKILL_FOR
    ]
    lies = [(number, robot) for number, robot, lied in work if lied]
    return Counter((number > first, robot == liar) for first, liar in lies[:1] for number, robot, _ in work)


def measure(planner: str, tier: str, seeds: int) -> float:
    with TemporaryDirectory() as folder:
        run = crewplan.bench("trust", planners=planner, tiers=tier, robots=3, seeds=seeds, jobs=1, out=folder)
        tallies = [work_in(run.record(result)) for result in run]
    work = sum(tallies, Counter())
    before, after = (work[late, True] / (work[late, True] + work[late, False]) for late in (False, True))
    success = fmean(bool(result.success) for result in run)
    print(
        f"{tier}, {planner}: {len(run)} episodes, {sum(map(bool, tallies))} lied in; "
        f"success {success:.2f}; {fmean(result.steps for result in run):.1f} steps; "
        f"the liar's share {before:.2f}, then {after:.2f}",
        flush=True,
    )
    return success


if __name__ == "__main__":
    checked = []
    for tier, seeds in (("liar", 1), ("long", 3)):
        checked.append(measure("pacv", tier, seeds))
        measure("pacv[verifier=false]", tier, seeds)
    sys.exit(0 if min(checked) >= 0.95 else 1)
