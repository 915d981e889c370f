"""SMART-LLM (Kannan et al., 2024): decompose, allocate and write one program, which is never revised.

The program is data that this file steps through. No code of the model's is run.
"""

from collections import deque
from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated

from pydantic import BaseModel, Field, create_model

from crewplan.core.actions import DONE, IDLE, Action
from crewplan.core.briefing import Briefing, Note
from crewplan.core.observations import Observation
from crewplan.planner.prompts import hearsay
from crewplan.planner.published.base import Published
from crewplan.planner.published.replies import Lines, Wording, per_robot
from crewplan.planner.wording import UnseenNameError, WordingError, parse_wording

_DECOMPOSE = """
You plan for a team of robots, once, before they start. Break the instruction into subtasks that one robot \
can do alone. Most objects have not been seen yet, so include those that the instruction needs and such a \
place is likely to have. Say where a subtask must wait for another.
"""
_ALLOCATE = """
You plan for a team of robots, once, before they start. Give each subtask to one robot, word for word, so \
that the team finishes as early as it can. List each robot's share in the order that it is to be done.
"""
_PROGRAM = """
You write the whole program for a team of robots, once, before they start. It cannot be revised, and it \
goes on past a failed action.
A program is a list of stages. A stage gives each robot a list of actions, written as under Actions; the \
robots work through their lists at the same time, and the next stage starts when all have ended. Begin a \
new stage only where work must wait for another robot's.
Objects are numbered as the team sees them, so you can name one that has not been seen: Type_1 is the \
first of its type, Type_2 the second. A robot explores by itself until the object that it needs is seen, \
and skips the action if it never is.
Go to each object before acting on it. At the end, close what the team opened, unless it is meant to stay \
open. Leave out Done.
"""
_Actions = Annotated[list[Wording], Field(max_length=200)]


class Subtasks(BaseModel):
    subtasks: Lines


class SmartLlm(Published):
    def reset(self, briefing: Briefing) -> None:
        super().reset(replace(briefing, ask=None))  # Its program could make no use of an answer.
        self._note = briefing.note
        self._stages: deque[dict[str, deque[str]]] | None = None

    def act(self, observations: Mapping[str, Observation]) -> dict[str, Action]:
        self._log.update(observations)
        if self._stages is None:
            self._stages = self._write_program(tuple(observations))
        while self._stages:
            stage = self._stages[0]
            actions = {
                robot: seen.busy or self._next(robot, stage[robot]) for robot, seen in observations.items()
            }
            if any(actions.values()):
                return {robot: action or IDLE for robot, action in actions.items()}
            self._stages.popleft()
        return dict.fromkeys(observations, DONE)

    def _write_program(self, robots: tuple[str, ...]) -> deque[dict[str, deque[str]]]:
        subtasks = self._log.ask("planner", _DECOMPOSE, Subtasks).subtasks
        for subtask in subtasks:
            self._note(Note("planned", subtask, subtask))
        listed = hearsay("Subtasks", subtasks)
        shares = self._log.ask("planner", _ALLOCATE, per_robot(robots, Lines), listed).model_dump()
        given = [(robot, subtask) for robot, share in shares.items() for subtask in share]
        for robot, subtask in given:
            self._note(Note("assigned", subtask, subtask, robot))
        allocation = hearsay("Allocation", (f"{robot}: {subtask}" for robot, subtask in given))
        stage = per_robot(robots, _Actions)
        schema = create_model("Program", stages=(list[stage], Field(max_length=20)))  # type: ignore[valid-type]
        stages = self._log.ask("actor", _PROGRAM, schema, allocation).model_dump()["stages"]
        return deque({robot: deque(lines) for robot, lines in stage.items()} for stage in stages)

    def _next(self, robot: str, lines: deque[str]) -> Action | None:
        """Return the robot's next action, or None once it has finished the stage."""
        while lines:
            if (unseen := self._unseen(lines[0])) is None:
                if (action := self._log.action(robot, lines.popleft())) != DONE:
                    return action
            elif self._log.observations[robot].unexplored:
                return Action("Explore")
            else:
                self._note(Note("report", f"skipped {lines.popleft()}: {unseen}", robot=robot))
        return None

    def _unseen(self, wording: str) -> WordingError | None:
        try:
            parse_wording(wording, self._log.briefing.vocabulary, self._log.names)
        except WordingError as error:
            return error if isinstance(error, UnseenNameError) else None
        return None
