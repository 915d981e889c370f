"""Questions that a planner puts to the person, and a scripted person who answers them in a suite."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from crewplan.core.files import FileModel, OneOrMore

YES, NO = "yes", "no"
MOST_OPTIONS = 12
#: In one episode. A planner that asks in a loop would otherwise never end.
MOST_QUESTIONS = 100


@dataclass(frozen=True)
class Question:
    """A choice for the person. With no options given, it is answered with yes or no."""

    text: str
    options: tuple[str, ...] = (YES, NO)
    #: An option that does no harm if it is the wrong one, to take when nobody answers.
    default: str | None = None
    #: What it is about, such as the type of the object whose place a goal leaves open.
    about: str = ""

    def __post_init__(self) -> None:
        if not 2 <= len(set(self.options)) == len(self.options) <= MOST_OPTIONS:
            raise ValueError(f"a question has 2 to {MOST_OPTIONS} options, all different")
        if self.default not in (None, *self.options):
            raise ValueError("a question's default must be one of its options")

    @property
    def is_yes_or_no(self) -> bool:
        return tuple(self.options) == (YES, NO)


#: Returns one of the question's options, or None if the person chooses none.
Ask = Callable[[Question], str | None]


def by_confirming(confirm: Callable[[str], bool] | None) -> Ask | None:
    """Ask someone who can say only yes or no, by offering the options one after another."""
    if confirm is None:
        return None

    def ask(question: Question) -> str | None:
        if question.is_yes_or_no:
            return YES if confirm(question.text) else NO
        return next((option for option in question.options if confirm(f"{question.text} {option}?")), None)

    return ask


_Phrases = Annotated[tuple[Annotated[str, Field(pattern=r"[^\W_]", max_length=200)], ...], OneOrMore]


class HiddenFact(FileModel):
    """Something that the instruction leaves out. Each field lists wordings, of which any will do."""

    #: A question must mention this. Empty: any question.
    about: _Phrases = ()
    #: The right option mentions this.
    answer: Annotated[_Phrases, Field(min_length=1)]

    def picks(self, question: Question) -> str | None:
        """The one option that fits. If several do, or none, the question does not bring the fact out."""
        if self.about and not _mentions(
            " ".join((question.text, question.about, *question.options)), self.about
        ):
            return None
        fitting = [option for option in question.options if _mentions(option, self.answer)]
        return fitting[0] if len(fitting) == 1 else None


class Person(FileModel):
    """The scripted person of a task. Whatever they do not know, they leave unanswered."""

    knows: Annotated[tuple[HiddenFact, ...], OneOrMore] = ()
    #: The simulated time that each question takes.
    seconds: Annotated[float, Field(ge=0, le=3600)] = 10.0

    def answer(self, question: Question) -> str | None:
        return next(filter(None, (fact.picks(question) for fact in self.knows)), None)

    def needed(self, questions: Iterable[Question]) -> list[bool]:
        """For each question in turn, whether it brought out a fact that no earlier one had."""
        hidden, needed = list(self.knows), []
        for question in questions:
            told = [fact for fact in hidden if fact.picks(question)]
            hidden = [fact for fact in hidden if fact not in told]
            needed.append(bool(told))
        return needed


def _mentions(text: str, phrases: Iterable[str]) -> bool:
    """Match whole words in any letter case. `Mug` is mentioned by `Mug_1`, but `Mug_1` not by `Mug_12`."""

    def spaced(words: str) -> str:
        return " " + " ".join(re.findall(r"[^\W_]+", words.casefold())) + " "

    return any(spaced(phrase) in spaced(text) for phrase in phrases)
