"""Settle a choice that the instruction leaves open."""

from crewplan.core.briefing import Briefing, Note
from crewplan.core.errors import RefusalError
from crewplan.core.questions import Question


def settle(briefing: Briefing, question: Question) -> str:
    """Return the person's choice. With none, take the default and note that, or raise `RefusalError`."""
    if briefing.ask and (answer := briefing.ask(question)) is not None:
        return answer
    if question.default is None:
        raise RefusalError(
            f"this needs an answer, and none was given: {question.text} ({'; or '.join(question.options)}). "
            "Say which in the instruction"
        )
    briefing.note(Note("assumed", f'With no answer to "{question.text}", took: {question.default}.'))
    return question.default
