"""An episode's figures, worked out from its record alone."""

from collections import Counter, deque
from typing import Any

import numpy as np

from crewplan.benchmarks.conduct import conduct_parts, states_of
from crewplan.benchmarks.progress import count_disturbed, goal_parts
from crewplan.benchmarks.settings import Case, EpisodeSettings
from crewplan.core.actions import DONE, IDLE, Action
from crewplan.core.records import EpisodeRecord, ModelCall, Result
from crewplan.core.steps import Outcome
from crewplan.core.things import Thing
from crewplan.geometry.clearance import measure_clearance
from crewplan.geometry.floor import Floor

Figures = dict[str, Any]


def score(record: EpisodeRecord) -> Result:
    """The record's result, with every figure but `wall_s` worked out afresh."""
    case = EpisodeSettings.model_validate(record.settings).case
    outcomes = [(robot, outcome) for step in record.steps for robot, outcome in step.report.outcomes.items()]
    work = [(robot, outcome) for robot, outcome in outcomes if _is_work(outcome)]
    shares = Counter(dict.fromkeys(record.start.tracks, 0))
    shares.update(robot for robot, _ in work)
    figures: Figures = {
        "steps": len(record.steps),
        "failed_actions": sum(not outcome.success for _, outcome in outcomes),
        "balance": min(shares.values()) / max(1, *shares.values()),
        **dict.fromkeys(("success", "transport_rate", "coverage", "disturbed")),
        **_model_use(record.model_calls),
        **_motion(record),
    }
    if case.goal and not record.result.excused:
        figures |= _progress(record, case, [outcome for _, outcome in work])
    return record.result.model_copy(update=figures)


def final_state(record: EpisodeRecord) -> dict[str, Thing]:
    """Every object as the episode left it, by id."""
    return dict(deque(states_of(record), maxlen=1)[0])


def _verb(outcome: Outcome) -> str:
    return Action.parse(outcome.action).verb


def _is_work(outcome: Outcome) -> bool:
    return outcome.success and _verb(outcome) not in (IDLE.verb, DONE.verb)


def _progress(record: EpisodeRecord, case: Case, work: list[Outcome]) -> Figures:
    goal = case.goal or []
    start, end = {thing.id: thing for thing in record.scene.things}, final_state(record)
    acted_on = {outcome.target for outcome in work if outcome.target and _verb(outcome) != "NavigateTo"}
    parts = goal_parts(goal, start, end, acted_on)
    subjects = {part.subject for part in parts}
    neglected = {part.subject for part in parts if not (part.holds or part.acted_on)}
    parts += conduct_parts(case.order, case.never, record)
    return {
        "success": all(part.holds for part in parts),
        "transport_rate": sum(part.holds for part in parts) / len(parts),
        "coverage": len(subjects - neglected) / len(subjects),
        "disturbed": count_disturbed([*goal, *case.order], case.may_change, start, end),
    }


def _model_use(calls: list[ModelCall]) -> Figures:
    costs = [call.cost_usd for call in calls if call.prompt_tokens or call.completion_tokens]
    return {
        "llm_calls": len(calls),
        "prompt_tokens": sum(call.prompt_tokens for call in calls),
        "completion_tokens": sum(call.completion_tokens for call in calls),
        "cost_usd": None if None in costs else sum(filter(None, costs), 0.0),
    }


def _motion(record: EpisodeRecord) -> Figures:
    """The steps are measured as one trajectory, so a contact that lasts across two of them counts once."""
    reports = [step.report for step in record.steps]
    paths = [
        [*track.poses, *(pose for report in reports for pose in report.tracks[robot].poses[1:])]
        for robot, track in record.start.tracks.items()
    ]
    poses = np.array(paths, dtype=float).swapaxes(0, 1)
    ticks = len(poses) - 1
    obstacles = Floor(record.scene.floor).obstacles
    clearance = measure_clearance(poses[..., :2], poses[..., 2:4], record.period, record.radius, obstacles)
    on_baseline = sum(len(track.baseline) for report in reports for track in report.tracks.values())
    return {
        "collisions": max(clearance.collisions, sum(report.contacts or 0 for report in reports)),
        "min_separation": clearance.min_separation,
        "baseline_share": on_baseline / max(1, ticks * len(paths)),
        "sim_time_s": round(ticks * record.period, 6),
    }
