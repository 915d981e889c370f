"""An episode's figures, worked out from its record alone."""

import math
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any

from crewplan.core.actions import DONE, IDLE, Action
from crewplan.core.briefing import Note
from crewplan.core.files import check_data
from crewplan.core.questions import Person
from crewplan.core.records import EpisodeRecord, ModelCall, Result
from crewplan.core.steps import Outcome
from crewplan.core.things import Thing
from crewplan.core.timing import Timing
from crewplan.episodes.conditions import Conditions
from crewplan.episodes.registry import world_of
from crewplan.episodes.settings import Case, OwnCase
from crewplan.episodes.world import DetailedScorer, Figures, Listening, Measured, Scored, Scorer, World

_NO_GOAL = dict.fromkeys(("success", "transport_rate", "coverage", "disturbed"))


def score(record: EpisodeRecord, *, env: str | None = None) -> Result:
    """The record's result, with every figure but `wall_s` worked out afresh.

    A record never chooses a file to run, so for a world in a file, name that in `env`.
    """
    world = world_of(Conditions(env=env).with_world_file() if env else Conditions(env=record.result.env))
    return score_case(world, stored_case(record, world.case_type), record)


def stored_case(record: EpisodeRecord, case_type: type[OwnCase]) -> OwnCase:
    data: Any = record.settings["case"]
    if "details" in data and "details" not in case_type.model_fields:
        # Early records gave every case a household's fields, and kept another world's own in `details`.
        data = {k: v for k, v in (data | data["details"]).items() if k in case_type.model_fields}
    return check_data(case_type, data)


def score_case(world: World[Any], case: Case, record: EpisodeRecord) -> Result:
    outcomes = [(robot, outcome) for step in record.steps for robot, outcome in step.report.outcomes.items()]
    shares = Counter(dict.fromkeys(record.start.tracks, 0))
    shares.update(robot for robot, outcome in outcomes if _is_work(outcome))
    notes = _notes(record)
    figures: Figures = {
        "steps": (record.steps and record.steps[-1].report.steps_used) or len(record.steps),
        "failed_actions": sum(not outcome.success for _, outcome in outcomes),
        "broken_rules": 0,
        "needed_questions": None,
        "assumptions": tuple(dict.fromkeys(note.text for note in notes if note.kind == "assumed")),
        "answer": "\n".join(note.text for note in notes if note.kind == "answer") or None,
        "questions": sum(note.kind == "asked" for note in notes),
        "balance": min(shares.values()) / max(1, *shares.values()),
        **_NO_GOAL,
        **model_use(record.model_calls),
        **(world.measure(case, record) if isinstance(world, Measured) else motion_between_steps(record)),
    }
    if (scorer := scorer_at_end(world, case, record)) is not None:
        progress = float(scorer.progress())
        figures |= {"success": progress == 1, "transport_rate": progress}
        figures |= scorer.figures() if isinstance(scorer, DetailedScorer) else {}
    if case.person:
        asked = [note.question for note in notes if note.question]
        figures["needed_questions"] = sum(case.person.needed(asked))
        figures["sim_time_s"] = round(figures["sim_time_s"] + case.person.seconds * len(asked), 6)
    if case.timing and figures["success"] is not None:
        figures |= _against_the_clock(figures, case.timing, case.person, len(record.steps))
    figures["blocked_actions"] = sum(outcome.hazard for _, outcome in outcomes)
    figures["broken_rules"] += figures["blocked_actions"]
    unscored: Figures = _NO_GOAL | {"details": {}, "unmet": ()} if record.result.excused else {}
    return record.result.model_copy(update=figures | unscored)


def scorer_at_end(world: World[Any], case: Case, record: EpisodeRecord) -> Scorer | None:
    """The world's scorer, once it has followed the whole record. None where there is no goal."""
    if not isinstance(world, Scored) or (scorer := world.scorer(case, record.scene)) is None:
        return None
    if isinstance(scorer, Listening):
        scorer.begin(record.start)
        scorer.hear(_notes(record))
    for step in record.steps:
        scorer.update(step.report)
    return scorer


def _notes(record: EpisodeRecord) -> list[Note]:
    return [*(note for step in record.steps for note in step.notes), *record.closing_notes]


def _against_the_clock(figures: Figures, timing: Timing, person: Person | None, step: int) -> Figures:
    """A goal that is met too late is a failure."""
    details = figures.get("details", {}) | timing.details(figures["sim_time_s"], figures["success"])
    if person:
        counts = {name: figures[name] for name in ("questions", "needed_questions")}
        details |= {name: float(n) for name, n in (counts | {"hidden_facts": len(person.knows)}).items()}
    if not timing.is_missed(figures["sim_time_s"]):
        return {"details": details}
    unmet = (*figures.get("unmet", ()), f"{timing.lateness(figures['sim_time_s'])} (step {step})")
    return {"details": details, "success": False, "unmet": unmet}


def motion_between_steps(record: EpisodeRecord) -> Figures:
    """For robots that have no bodies on the way: they are measured where each step leaves them."""
    reports = [record.start, *(step.report for step in record.steps)]
    ends = ([track.poses[-1][:2] for track in report.tracks.values()] for report in reports)
    gaps = [math.dist(*pair) for cells in ends for pair in combinations(cells, 2)]
    ticks = sum(max(len(track.poses) for track in report.tracks.values()) - 1 for report in reports)
    return {
        "collisions": sum(gap < 2 * record.radius for gap in gaps),
        "min_separation": min(gaps, default=None),
        "sim_time_s": round(ticks * record.period, 6),
    }


def states_of(record: EpisodeRecord) -> Iterator[dict[str, Thing]]:
    """Every object by id, at the start and after each step."""
    things = {thing.id: thing for thing in record.scene.things}
    yield things
    for step in record.steps:
        things = things | {thing.id: thing for thing in step.report.changed}
        yield things


def final_state(record: EpisodeRecord) -> dict[str, Thing]:
    """Every object as the episode left it, by id."""
    return deque(states_of(record), maxlen=1)[0]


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
