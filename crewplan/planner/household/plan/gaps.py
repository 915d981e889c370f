"""Ask the person for what a goal leaves open."""

from typing import TypeVar

from crewplan.core.briefing import Briefing
from crewplan.core.goals.clauses import Put
from crewplan.core.goals.selectors import Selector
from crewplan.core.goals.syntax import GoalModel
from crewplan.core.questions import MOST_OPTIONS, Question
from crewplan.planner.asking import settle

_Part = TypeVar("_Part", bound=GoalModel)


class Gaps:
    """Keeps the answers, so that a changed order asks nothing twice."""

    def __init__(self, briefing: Briefing) -> None:
        self._briefing = briefing
        self._answers: dict[tuple[str, frozenset[str]], str] = {}

    @property
    def seconds(self) -> float:
        """The time that the questions have taken from a deadline."""
        return len(self._answers) * self._briefing.question_s

    def filled(self, part: _Part) -> _Part:
        """Return a goal, or a part of one, with one place for each put that says `ask`."""
        if isinstance(part, Put):
            return part.model_copy(update=self._settled(part)) if part.ask else part
        changes: dict[str, object] = {}
        for name, value in part:
            if isinstance(value, GoalModel):
                changes[name] = self.filled(value)
            elif isinstance(value, tuple) and value and isinstance(value[0], GoalModel):
                changes[name] = tuple(map(self.filled, value))
        changes = {name: value for name, value in changes.items() if value != getattr(part, name)}
        return part.model_copy(update=changes) if changes else part

    def _settled(self, put: Put) -> dict[str, object]:
        places: dict[str, Selector] = {}
        for place in put.places:
            for each in [place.model_copy(update={"type": (kind,)}) for kind in place.type] or [place]:
                places.setdefault(_in_words(each), each)
        if not 2 <= len(places) <= MOST_OPTIONS:
            return {"ask": False}
        about = " and ".join(map(_in_words, put.subjects))
        key, options = (about, frozenset(places)), tuple(places)
        if key not in self._answers:
            harmless = next((option for option in options if not option.startswith("GarbageCan")), None)
            question = Question(f"Where does the {about} go?", options, harmless, about)
            self._answers[key] = settle(self._briefing, question)
        return {"ask": False, "in_" if put.in_ else put.relation: (places[self._answers[key]],)}


def _in_words(selector: Selector) -> str:
    kinds = " or ".join(kind.partition("|")[0] for kind in selector.type) or "thing"
    return f"{kinds} in the {selector.room}" if selector.room else kinds
