"""What a replay says of the goal: each part as the scorer judged it, and what the team got wrong."""

from dataclasses import asdict
from typing import Any

from crewplan.benchmarks.household.false_beliefs import false_beliefs
from crewplan.benchmarks.household.scoring.scorer import GoalScorer
from crewplan.benchmarks.household.scoring.verdict import verdict
from crewplan.benchmarks.rescue.scorer import RescueScorer
from crewplan.benchmarks.results.statistics import failure_of
from crewplan.core.errors import InputError
from crewplan.core.records import EpisodeRecord
from crewplan.core.timing import Timing
from crewplan.episodes.conditions import Conditions
from crewplan.episodes.registry import world_of
from crewplan.episodes.scoring import scorer_at_end, stored_case
from crewplan.episodes.verdict import JudgedPart


def explain(record: EpisodeRecord) -> dict[str, Any]:
    result = record.result
    parts = [] if result.success is None else _parts(record)
    unmet = {key for part in parts if not part.holds for key in part.things}
    return {
        "parts": list(map(asdict, parts)),
        "failure": failure_of(result),
        "lateness": Timing(deadline_s=result.details["deadline_s"]).lateness(result.sim_time_s)
        if result.late
        else None,
        "false_beliefs": list(map(asdict, false_beliefs(record, unmet))),
    }


def _parts(record: EpisodeRecord) -> list[JudgedPart]:
    try:
        world = world_of(Conditions(env=record.result.env))
        scorer = scorer_at_end(world, stored_case(record, world.case_type), record)
    except InputError:  # A world that is not installed, or is in a file, which a page never runs.
        scorer = None
    if isinstance(scorer, GoalScorer):
        return verdict(scorer)
    if isinstance(scorer, RescueScorer):
        return scorer.verdict()
    unmet = record.result.unmet[
        : -1 if record.result.late else None
    ]  # Lateness comes last, and is shown apart.
    return [JudgedPart(text, False, len(record.steps)) for text in unmet]
