"""What a replay says of the goal: each part as the scorer judged it, and what the team got wrong."""

from dataclasses import asdict
from typing import Any

from crewplan.benchmarks.household.false_beliefs import false_beliefs
from crewplan.benchmarks.household.scoring.scorer import GoalScorer
from crewplan.benchmarks.household.scoring.verdict import verdict
from crewplan.benchmarks.rescue.scorer import RescueScorer
from crewplan.core.errors import InputError
from crewplan.core.records import EpisodeRecord
from crewplan.episodes.conditions import Conditions
from crewplan.episodes.registry import world_of
from crewplan.episodes.scoring import scorer_at_end, stored_case
from crewplan.episodes.verdict import JudgedPart


def explain(record: EpisodeRecord) -> dict[str, Any]:
    parts = [] if record.result.success is None else _parts(record)
    unmet = {key for part in parts if not part.holds for key in part.things}
    return {
        "parts": list(map(asdict, parts)),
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
    return [JudgedPart(text, False, len(record.steps)) for text in record.result.unmet]
