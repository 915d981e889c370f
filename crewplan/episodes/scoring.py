"""An episode's figures, worked out from its record alone."""

from collections import Counter, deque
from collections.abc import Sequence

from crewplan.benchmarks.household.temporal import conduct_parts, states_of
from crewplan.core.actions import DONE, IDLE, Action
from crewplan.core.records import EpisodeRecord, ModelCall, Result
from crewplan.core.steps import Outcome
from crewplan.core.things import Thing
from crewplan.episodes.registry import world_of
from crewplan.episodes.settings import EpisodeSettings
from crewplan.episodes.world import Figures


def score(record: EpisodeRecord) -> Result:
    """The record's result, with every figure but `wall_s` worked out afresh."""
    settings = EpisodeSettings.model_validate(record.settings)
    world = world_of(settings.conditions.env)
    outcomes = [(robot, outcome) for step in record.steps for robot, outcome in step.report.outcomes.items()]
    work = [(robot, outcome) for robot, outcome in outcomes if _is_work(outcome)]
    shares = Counter(dict.fromkeys(record.start.tracks, 0))
    shares.update(robot for robot, _ in work)
    figures: Figures = {
        "steps": len(record.steps),
        "failed_actions": sum(not outcome.success for _, outcome in outcomes),
        "broken_rules": sum(outcome.hazard for _, outcome in outcomes)
        + sum(not part.holds for part in conduct_parts([], settings.case.never, record)),
        "assumptions": _assumptions(record),
        "balance": min(shares.values()) / max(1, *shares.values()),
        **dict.fromkeys(("success", "transport_rate", "coverage", "disturbed")),
        **model_use(record.model_calls),
        **world.motion(record),
    }
    if not record.result.excused:
        figures |= world.progress(record, settings.case, [outcome for _, outcome in work])
    return record.result.model_copy(update=figures)


def final_state(record: EpisodeRecord) -> dict[str, Thing]:
    """Every object as the episode left it, by id."""
    return dict(deque(states_of(record), maxlen=1)[0])


def _assumptions(record: EpisodeRecord) -> tuple[str, ...]:
    notes = [*(note for step in record.steps for note in step.notes), *record.closing_notes]
    return tuple(dict.fromkeys(note.text for note in notes if note.kind == "assumed"))


def _is_work(outcome: Outcome) -> bool:
    return outcome.success and Action.parse(outcome.action).verb not in (IDLE.verb, DONE.verb)


def model_use(calls: Sequence[ModelCall]) -> Figures:
    costs = [call.cost_usd for call in calls if call.prompt_tokens or call.completion_tokens]
    return {
        "llm_calls": len(calls),
        "invalid_replies": sum(call.reply is not None and call.error is not None for call in calls),
        "prompt_tokens": sum(call.prompt_tokens for call in calls),
        "completion_tokens": sum(call.completion_tokens for call in calls),
        "cost_usd": None if None in costs else sum(filter(None, costs), 0.0),
    }
