"""Observation to action, as the `act` planner asks it. A record has no observations, so it is replayed."""

from collections.abc import Callable, Mapping
from contextlib import closing
from dataclasses import replace
from typing import Any

from crewplan.benchmarks.export.example import Example, UnfitError
from crewplan.core.actions import DONE, IDLE, Action
from crewplan.core.model import Prompt, Reply
from crewplan.core.observations import Observation
from crewplan.core.records import EpisodeRecord
from crewplan.core.steps import KeepsTime, StepReport
from crewplan.episodes.briefing import plain_briefing
from crewplan.episodes.registry import open_environment
from crewplan.episodes.settings import EpisodeSettings
from crewplan.planner.published.direct import Act


class _Teacher:
    """Stands in for a model: it answers with `actions`, and keeps each exchange."""

    def __init__(self) -> None:
        self.actions: Mapping[str, Action] = {}
        self.examples: list[Example] = []

    def ask(self, prompt: Prompt, schema: type[Reply], check: Callable[[Reply], None] | None = None) -> Reply:
        worded = {robot: "Instead " * each.redirect + str(each) for robot, each in self.actions.items()}
        try:
            reply = schema.model_validate({"actions": worded})
        except ValueError:
            raise UnfitError("an action that is too long for a reply") from None
        self.examples.append(Example.of(prompt, reply))
        return reply


def action_examples(record: EpisodeRecord, settings: EpisodeSettings[Any]) -> list[Example]:
    """One for each step, and one for the closing `Done`."""
    if record.result.privileged:
        raise UnfitError("played by the oracle, which acts on what it has not seen")
    if record.result.questions:
        raise UnfitError("its actions follow from the answer to a question, which is no step of the record")
    # The examples are of a planner that is not told the goal, so no new order may bring it.
    untold = settings.conditions.model_copy(update={"tell": "instruction"})
    settings, person = settings.model_copy(update={"conditions": untold}), settings.case.person
    teacher, planner = _Teacher(), Act(pictures=False)
    with closing(open_environment(settings, omniscient=False)) as env:
        observations, _ = env.start()
        planner.reset(replace(plain_briefing(settings, env), model=teacher, ask=person and person.answer))
        for step in record.steps:
            teacher.actions = {
                robot: _chosen(robot, seen, step.report) for robot, seen in observations.items()
            }
            planner.act(observations)
            if step.thought_s and isinstance(env, KeepsTime):
                env.think(step.thought_s)
            observations, report = env.step(dict.fromkeys(env.robots, IDLE) | teacher.actions)
            if report.outcomes != step.report.outcomes:
                raise UnfitError("it goes differently when its actions are played again")
        if record.result.status == "done":
            teacher.actions = dict.fromkeys(observations, DONE)
            planner.act(observations)
    return teacher.examples


def _chosen(robot: str, seen: Observation, report: StepReport) -> Action:
    """The action that a robot was given. One that changed a busy robot's course is marked as doing so."""
    outcome = report.outcomes.get(robot)
    wording = report.under_way.get(robot) or (outcome.action if outcome else str(IDLE))
    action = Action.parse(wording)
    return Action(action.verb, action.args, redirect=seen.busy not in (None, action))
