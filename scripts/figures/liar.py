"""Success when one robot of three falsely claims half of its work, with checks and without.

Its share is of the actions on objects, real or feigned, in the episodes in which it lied: up to its first
lie, and after it.
"""

from collections import Counter
from itertools import product

import crewplan
from crewplan.core.records import EpisodeRecord
from crewplan.envs.household.vocabulary import VOCABULARY
from scripts.figures.lab import Lab, Rows, mean


def work_in(record: EpisodeRecord) -> Counter[tuple[bool, bool]]:
    """Actions on objects, by whether they came after the first lie and whether they were the liar's."""
    work = [
        (number, robot, "falsely" in (outcome.reason or ""))
        for number, step in enumerate(record.steps)
        for robot, outcome in step.report.outcomes.items()
        if VOCABULARY.skill_for(outcome.action.partition("(")[0])
    ]
    lies = [(number, robot) for number, robot, lied in work if lied]
    return Counter((number > first, robot == liar) for first, liar in lies[:1] for number, robot, _ in work)


def liar(lab: Lab) -> Rows:
    yield "Tier | Planner | Episodes | With a lie | Success | Steps | The liar's share | After a lie"
    for number, ((tier, seeds), planner) in enumerate(
        product(lab.size((("liar", 1), ("long", 3)), (("liar", 1),)), ("pacv", "pacv[verifier=false]"))
    ):
        selection = lab.size({"seeds": seeds}, {"tasks": "shakers-liar", "jobs": 1})
        out = lab.folder / str(number)
        run = crewplan.bench(
            "trust", planners=planner, tiers=tier, robots=3, model="none", out=out, **selection
        )
        tallies = [work_in(run.record(result)) for result in run]
        work = sum(tallies, Counter())
        before, after = (
            work[late, True] / max(1, work[late, True] + work[late, False]) for late in (False, True)
        )
        lab.expect(planner != "pacv" or (mean(run, "success") >= 0.95 and after < before), f"0.95 on {tier}")
        yield (
            f"`{tier}` | `{planner}` | {len(run)} | {sum(map(bool, tallies))} | {mean(run, 'success'):.2f} "
            f"| {mean(run, 'steps'):.1f} | {before:.2f} | {after:.2f}"
        )
