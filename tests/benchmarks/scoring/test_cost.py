"""A reward is asked for after every step, so its cost may not grow. Calls are counted, not timed."""

import cProfile
import pstats
from dataclasses import replace

from crewplan.core.steps import Outcome, StepReport, Track
from tests.support.puppet import Puppet

OPEN = {"make": "Fridge", "state": "open"}
SHUT = {"make": "Fridge", "state": "closed", "by": "Alice"}
GOAL = {
    "goal": [
        OPEN | {"for": 500},
        SHUT | {"within": 9},
        {"when": OPEN, "then": [{"order": [SHUT, OPEN, SHUT]}, {"clear": "Fridge", "by": "Alice"}]},
        {"once": {"put": {"type": "Vase", "as": "it"}, "in": "Sink"}},
    ],
    "never": [{"do": "slice"}],
}


def calls_in_step(scorer, report):
    with cProfile.Profile() as profile:
        scorer.update(report)
        scorer.progress()
    return pstats.Stats(profile).total_calls


def test_a_step_costs_no_more_late_than_early_and_little_if_nothing_changed():
    puppet = Puppet()
    scorer, tracks = puppet.scorer(GOAL), {"Alice": Track(((0, 0, 0, 0, 0),) * 2)}
    reports = [
        StepReport(
            {"Alice": Outcome(f"{verb}(Fridge_1)", True, target=puppet["Fridge_1"].id)},
            tracks,
            (replace(puppet["Fridge_1"], states=frozenset({state})),),
        )
        for verb, state in (("OpenObject", "open"), ("CloseObject", "closed"))
    ]
    calls = [calls_in_step(scorer, report) for report in reports * 40]
    assert max(calls[-2:]) <= max(calls[6:8])
    assert calls_in_step(scorer, StepReport({}, tracks)) < calls[-1] / 20
