"""The goal language: `pacv` on random goals, and the scorer against second opinions."""

import warnings

import crewplan
from scripts.figures.lab import Lab, Rows, solved
from tests.support.brute_force.compare import trial
from tests.support.random_goals import KINDS, kinds_of, write_suite
from tests.support.removals import removals as removals_in

RULES = ("thor", "real")
#: Planners are developed on the seeds below this.
FIRST_SEED = 10_000


def goals(lab: Lab) -> Rows:
    yield "Tasks | `thor` rules | `real` rules"
    seeds, runs = range(FIRST_SEED, FIRST_SEED + lab.size(250, 2)), []
    for rules in RULES:
        suite = write_suite(lab.folder / f"{rules}.json", seeds, rules)
        with warnings.catch_warnings(action="error", category=UserWarning):  # None may be left out unseen.
            runs.append(list(crewplan.bench(suite, model="none", tell="goal", jobs=1)))
        lab.expect(sum(bool(each.success) for each in runs[-1]) >= 0.98 * len(seeds), f"0.98 under {rules}")
    yield f"All | {' | '.join(map(solved, runs))}"
    houses = ([each for each in run if each.scene.startswith("House")] for run in runs)
    yield f"In houses | {' | '.join(map(solved, houses))}"
    for kind in KINDS:
        cells = (solved([each for each in run if kind in kinds_of(each.task)]) for run in runs)
        yield f"With `{kind}` | {' | '.join(cells)}"


def scorer(lab: Lab) -> Rows:
    yield "Brute force says | Episodes | The scorer agrees"
    verdicts = [(each.success, each.agrees) for each in map(trial, range(lab.size(10_000, 10)))]
    lab.expect(all(agrees for _, agrees in verdicts), "agreement on every episode")
    for name, verdict in (("Success", True), ("Failure", False)):
        agreed = [agrees for success, agrees in verdicts if success == verdict]
        yield f"{name} | {len(agreed):,} | {sum(agreed):,}"


def removals(lab: Lab) -> Rows:
    yield "Rules | Solutions | Actions left out | Needed | Needed, and the scorer fails it"
    for rules in lab.size(RULES, RULES[:1]):
        seeds = range(FIRST_SEED, FIRST_SEED + lab.size(len(KINDS), 1))
        found = list(removals_in(lab.folder / rules, seeds, rules))
        failed = [not each.success for each in found if each.needed]
        lab.expect(all(failed), "no success without a needed action")
        solutions = {each.task for each in found}
        yield f"`{rules}` | {len(solutions)} | {len(found)} | {len(failed)} | {sum(failed)}"
