"""The one channel for a planner's questions, whoever answers them."""

from collections.abc import Callable

from crewplan.core.briefing import Note
from crewplan.core.errors import CrewplanError, as_listed
from crewplan.core.questions import MOST_QUESTIONS, YES, Ask, Question
from crewplan.core.text import printable
from crewplan.episodes.checkpoint import Checkpoint


class Questions:
    """Puts each question to `person` once, by way of the checkpoint, and notes it with its answer."""

    def __init__(self, person: Ask | None, checkpoint: Checkpoint, note: Callable[[Note], None]) -> None:
        self._person, self._checkpoint, self._note = person, checkpoint, note
        self._asked = 0
        #: As it was when the episode began. If the person has left since, new questions get no answer.
        self.can_ask = checkpoint.once("user", bool, lambda: person is not None)

    def ask(self, question: Question) -> str | None:
        if not isinstance(question, Question):
            raise CrewplanError(f"briefing.ask takes a crewplan.Question, not {question!r:.80}")
        self._asked += 1
        if self._asked > MOST_QUESTIONS:
            raise CrewplanError(f"it asked more than the limit of {MOST_QUESTIONS} questions")
        form: type[str | bool | None] = str | bool | None  # type: ignore[assignment]
        saved = self._checkpoint.paid_once(f"answer {self._asked}", form, lambda: self._fetch(question))
        answer = _option(question, saved)
        self._note(Note("asked", printable(f"{question.text} {answer or '(no answer)'}"), question=question))
        return answer

    def confirm(self, text: str) -> bool:
        return self.ask(Question(text)) == YES

    def _fetch(self, question: Question) -> str | None:
        return _option(question, self._person(question) if self._person else None)


def _option(question: Question, answer: str | bool | None) -> str | None:
    if isinstance(answer, bool) and question.is_yes_or_no:
        return question.options[not answer]
    return None if answer is None else as_listed("answer", str(answer), question.options)
