"""The person, for a planner that acts in words: the questions put to them, and the orders that they add."""

import re
from collections.abc import Iterator, Mapping

from crewplan.core.briefing import Briefing
from crewplan.core.goals.goal import Goal
from crewplan.core.observations import Observation
from crewplan.core.questions import MOST_OPTIONS, MOST_QUESTIONS, Question
from crewplan.core.things import PERSON
from crewplan.planner.prompts import Part, guidance, hearsay, instruction_part, with_new_order
from crewplan.planner.published.extras import goal_part
from crewplan.planner.wording import LONGEST_ACTION

_FORM = "Ask(subject, option, option, ...)"
_HOW_TO_ASK = f"""
Where the instruction leaves open a choice that only the person can make, any robot that is not busy can \
take the action {_FORM}, such as Ask(Mug, Shelf, Sofa). You then see which option is right. Each \
question costs the team {{seconds:g}} s, so ask nothing that the instruction tells.
"""
_ASK = re.compile(r"\W*ask\b[ :(]*", re.IGNORECASE)


class Dialogue:
    def __init__(self, briefing: Briefing) -> None:
        self._briefing, self._goal = briefing, briefing.goal
        self._said = briefing.instruction.strip()
        self._answers: dict[Question, str | None] = {}

    @property
    def seconds(self) -> float:
        """What the questions have cost, which the robots' clocks leave out."""
        return len(self._answers) * self._briefing.question_s

    def hear(self, observations: Mapping[str, Observation]) -> None:
        """Every robot gets each new order, so one robot's messages have them all."""
        for seen in list(observations.values())[:1]:
            for message in (each for each in seen.messages if each.sender == PERSON):
                self._said = with_new_order(self._said, message.text)
                self._goal = message.data if isinstance(message.data, Goal) else self._goal

    def is_question(self, wording: str) -> bool:
        return self._briefing.ask is not None and _ASK.match(wording) is not None

    def ask(self, wording: str) -> str | None:
        """Put a question, unless it has been put before. Returns why it cannot be put, if it cannot."""
        assert self._briefing.ask
        if len(wording) > LONGEST_ACTION:
            return f"an action has at most {LONGEST_ACTION} characters"
        asked = _ASK.sub("", " ".join(wording.split()), count=1).rstrip(").`'\"* ")
        subject, *options = (each.strip(" '\"") for each in re.split(r",|\bor\b|[:?](?!\s*,)", asked))
        choices = tuple(dict.fromkeys(filter(None, options)))
        if not (subject and 2 <= len(choices) <= MOST_OPTIONS):
            return f"write it as {_FORM}, with 2 to {MOST_OPTIONS} options"
        question = Question(f"{subject.rstrip('?')}: which of these?", choices, about=subject)
        if question not in self._answers:
            if len(self._answers) == MOST_QUESTIONS:
                return f"the limit of {MOST_QUESTIONS} questions has been reached"
            self._answers[question] = self._briefing.ask(question)
        return None

    def standing_parts(self) -> list[Part]:
        how = _HOW_TO_ASK.format(seconds=self._briefing.question_s)
        return [guidance(how, "Asking")] if self._briefing.ask else []

    def situation_parts(self) -> Iterator[Part]:
        yield instruction_part(self._said)
        if self._goal:
            yield goal_part(self._goal)
        if self._answers:
            lines = (
                f"{question.about} ({' or '.join(question.options)}): {answer or 'no answer'}"
                for question, answer in self._answers.items()
            )
            yield hearsay("The person's answers", lines)
