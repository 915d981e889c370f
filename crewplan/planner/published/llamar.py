"""LLaMAR (Nayak et al., 2024): a model plans, acts, corrects and verifies on every step."""

from collections.abc import Mapping

from pydantic import BaseModel

from crewplan.core.actions import Action
from crewplan.core.briefing import Briefing, Note
from crewplan.core.observations import Observation
from crewplan.planner.prompts import Part, hearsay
from crewplan.planner.published.base import HOW_TO_ACT, Published
from crewplan.planner.published.replies import Lines, Paragraph, team_reply

_PLANNER = """
You plan for a team of robots. List the subtasks that are still needed to carry out the instruction.
A subtask is one short result for one robot, such as finding a thing or bringing it somewhere. Name no robot.
Keep the wording of open subtasks that still hold, add those that new sightings call for, and leave out \
the completed ones.
reason: why the list is as it is, in a sentence or two.
"""
_ACTOR = f"""
You direct a team of robots. Share the remaining work among them and choose each robot's next action.\
{HOW_TO_ACT}\
memory: all that your next step needs and the lists do not show, such as who is doing what and what was \
tried in vain. It replaces the old memory.
"""
_CORRECTOR = """
An action of the robot team has just failed. Work out why from the rules and from what the robots see.
cause: the likeliest cause of each failure.
advice: what each robot that failed should do next, so that the failure is not repeated.
"""
_VERIFIER = """
You check a robot team's progress. Decide which of the open subtasks are now completed.
Count one only if the objects seen or a successful action show its result.
reason: the evidence, in a sentence or two.
completed: those subtasks, word for word.
"""
#: The latest completed subtasks that a prompt lists.
_COMPLETED_RECALLED = 40


class OpenSubtasks(BaseModel):
    reason: Paragraph
    subtasks: Lines


class Correction(BaseModel):
    cause: Paragraph
    advice: Paragraph


class Progress(BaseModel):
    reason: Paragraph
    completed: Lines


class Llamar(Published):
    """Each of `planner`, `corrector` and `verifier` can be switched off. The actor always runs."""

    def __init__(
        self, planner: bool = True, corrector: bool = True, verifier: bool = True, pictures: bool = True
    ) -> None:
        super().__init__(pictures)
        self.planner, self.corrector, self.verifier = planner, corrector, verifier

    def reset(self, briefing: Briefing) -> None:
        super().reset(briefing)
        self._note = briefing.note
        self._open = [] if self.planner else [briefing.instruction]
        self._completed: list[str] = []
        self._memory: list[str] = []

    def act(self, observations: Mapping[str, Observation]) -> dict[str, Action]:
        self._log.update(observations)
        failed = any(seen.success is False for seen in observations.values())
        advice = [self._correct()] if self.corrector and failed else []
        if self.verifier and self._log.step:
            self._verify()
        if self.planner:
            self._plan()
        schema = team_reply(tuple(observations), "memory")
        reply = self._log.ask("actor", _ACTOR, schema, *self._lists(), *advice).model_dump()
        self._memory = [reply["memory"]]
        return self._log.actions(reply["actions"])

    def _lists(self) -> list[Part]:
        return [
            hearsay("Open subtasks", self._open),
            hearsay("Completed subtasks", self._completed[-_COMPLETED_RECALLED:]),
            hearsay("Memory", self._memory),
        ]

    def _correct(self) -> Part:
        correction = self._log.ask("corrector", _CORRECTOR, Correction, *self._lists())
        self._note(Note("corrected", f"{correction.cause} {correction.advice}"))
        return hearsay("Corrector's advice", [correction.cause, correction.advice])

    def _verify(self) -> None:
        for subtask in self._log.ask("verifier", _VERIFIER, Progress, *self._lists()).completed:
            if subtask not in self._completed:
                self._completed.append(subtask)
                self._note(Note("verified", subtask, subtask))
        self._open = [subtask for subtask in self._open if subtask not in self._completed]

    def _plan(self) -> None:
        planned = self._log.ask("planner", _PLANNER, OpenSubtasks, *self._lists()).subtasks
        before, self._open = self._open, list(dict.fromkeys(planned))
        for subtask in before:
            if subtask not in self._open:
                self._note(Note("dropped", subtask, subtask))
        for subtask in self._open:
            if subtask in self._completed:
                self._completed.remove(subtask)
                self._note(Note("reopened", subtask, subtask))
            elif subtask not in before:
                self._note(Note("planned", subtask, subtask))
