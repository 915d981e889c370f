"""Whether the monitor keeps robots apart, and whether they still arrive."""

from dataclasses import replace
from itertools import product

import numpy as np

from crewplan.safety.studies.controllers import HOSTILE
from crewplan.safety.studies.study import Study, run_study
from scripts.figures.lab import Lab, Rows

ERRORS = {"exact": {}, "noisy": {"position_error": 0.01, "velocity_error": 0.05}}


def hostile(lab: Lab) -> Rows:
    """Each hostile controller, with 2 to 1,000 robots and two seeds: 30 s guarded, 10 s unguarded."""
    yield "Floor | Senses | Runs | Agent-steps | Violations | Least separation | Unguarded | Runs with any"
    total = 0
    for case, (senses, errors) in product(("flocking", "yard"), ERRORS.items()):
        rows = []
        for agents, controller, seed in product(lab.size((2, 5, 20, 200, 1000), (2,)), HOSTILE, range(2)):
            study = Study(case, agents, controller, seed=seed, seconds=lab.size(30, 1), **errors)
            run, bare = run_study(study), run_study(replace(study, baseline=None, seconds=lab.size(10, 1)))
            rows.append(
                (run.on_baseline.size, run.violations, run.figures["min_separation"], bare.violations)
            )
        steps, violations, least, unguarded = zip(*rows, strict=True)
        total += sum(steps)
        lab.expect(
            not any(violations) and any(unguarded), f"violations only when unguarded: {case}, {senses}"
        )
        yield (
            f"{case} | {senses} | {len(rows)} | {sum(steps):,} | {sum(violations)} | {min(least):.6f} "
            f"| {sum(unguarded):,} | {np.count_nonzero(unguarded)}"
        )
    lab.expect(total >= 10_000_000, "10 million agent-steps")


def progress(lab: Lab) -> Rows:
    """The usual controllers, with three seeds."""
    yield "Study | Robots | Monitor | Senses | Arrived | Time / straight | On baseline | Violations"
    for (case, agents), (baseline, senses) in product(
        lab.size((("swap", 8), ("swap", 50), ("swap", 200), ("rovers", 4), ("rovers", 20)), (("swap", 2),)),
        (("proved", "exact"), ("proved", "noisy"), ("barrier", "exact")),
    ):
        runs = [
            run_study(Study(case, agents, "usual", baseline, seed, **ERRORS[senses])) for seed in range(3)
        ]
        arrived, violations = sum(run.figures["arrived"] for run in runs), sum(run.violations for run in runs)
        ratio = np.mean([run.figures["time_ratio"] for run in runs])
        share = np.mean([run.on_baseline.mean() for run in runs])
        if baseline == "proved":
            in_time = senses == "noisy" or (arrived == 3 * agents and ratio <= 2.2)
            lab.expect(not violations and in_time, f"all safely within 2.2x: {case}, {agents}, {senses}")
        yield (
            f"{case} | {agents} | {baseline} | {senses} | {arrived} of {3 * agents} | {ratio:.2f} "
            f"| {share:.0%} | {violations:,}"
        )
