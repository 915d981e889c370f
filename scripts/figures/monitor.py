"""Whether the monitor keeps robots apart, and whether they still arrive."""

from dataclasses import replace
from itertools import product

import numpy as np

from crewplan.safety.studies.controllers import HOSTILE
from crewplan.safety.studies.study import Study, run_study
from scripts.figures.lab import Lab, Rows
from scripts.figures.monitor_ablations import UNTOLD, violations_without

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


def hostile_mixed(lab: Lab) -> Rows:
    """Each hostile controller in the yard, with wheels, delays and people, exact and noisy, for 30 s."""
    yield " | No ".join(["Drive | Delay | Runs | Robot-steps | Violations | Unguarded", *UNTOLD])
    total, missed = 0, np.zeros(len(UNTOLD))
    for drive, delay in lab.size(list(product(("wheels", "mixed"), range(4))), [("mixed", 1)]):
        steps, violations, bare, ablated = 0, 0, 0, np.zeros(len(UNTOLD), int)
        cases = list(product(lab.size((2, 6, 20, 500), (2,)), HOSTILE, ERRORS.values()))
        for seed, (agents, controller, errors) in enumerate(cases):
            study = Study(
                "yard", agents, controller, seed=seed, seconds=lab.size(30, 1),
                drive=drive, delay=delay, people=1 + agents // 20, **errors,
            )  # fmt: skip
            run = run_study(study)
            steps, violations = steps + run.on_baseline.size, violations + run.violations
            if agents == lab.size(20, 2):
                bare += run_study(replace(study, baseline=None)).violations
                ablated += [violations_without(name, study) for name in UNTOLD]
        total, missed = total + steps, missed + ablated
        lab.expect(not violations and bare, f"violations only when unguarded: {drive}, delay {delay}")
        yield " | ".join([drive, *(f"{n:,}" for n in (delay, len(cases), steps, violations, bare, *ablated))])
    lab.expect(total >= 10_000_000 and missed.all(), "10 million robot-steps, and each extension needed")


def passing(lab: Lab) -> Rows:
    """Swaps of 2 to 50 robots that drive straight at their goals, with three seeds."""
    yield "Drive | Delay | Senses | Arrived | Time / straight | Violations"
    for (drive, delay), senses in product(
        (("holonomic", 0), ("wheels", 0), ("wheels", 2), ("mixed", 3)), ERRORS
    ):
        studies = [
            Study("swap", agents, "straight", seed=seed, drive=drive, delay=delay, **ERRORS[senses])
            for agents, seed in lab.size(list(product((2, 3, 4, 8, 12, 20, 35, 50), range(3))), [(2, 0)])
        ]
        runs, robots = list(map(run_study, studies)), sum(study.agents or 0 for study in studies)
        arrived, violations = sum(run.figures["arrived"] for run in runs), sum(run.violations for run in runs)
        ratio = np.mean([run.figures["time_ratio"] for run in runs])
        lab.expect(
            arrived >= 0.99 * robots and not violations, f"99% arrive: {drive}, delay {delay}, {senses}"
        )
        yield f"{drive} | {delay} | {senses} | {arrived} of {robots} | {ratio:.2f} | {violations}"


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
            in_time = (
                arrived >= 0.99 * 3 * agents if senses == "noisy" else arrived == 3 * agents and ratio <= 2.2
            )
            lab.expect(not violations and in_time, f"all safely within 2.2x: {case}, {agents}, {senses}")
        yield (
            f"{case} | {agents} | {baseline} | {senses} | {arrived} of {3 * agents} | {ratio:.2f} "
            f"| {share:.0%} | {violations:,}"
        )
