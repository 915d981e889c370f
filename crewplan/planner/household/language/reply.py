"""A model's plan for a household. Each clause is one line of text, so the schema suits every provider."""

import json
from collections.abc import Collection, Sequence
from typing import Annotated, ClassVar, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict

from crewplan.core.briefing import Vocabulary
from crewplan.core.goals.clauses import Make, Nothing, Prepare, Put, several
from crewplan.core.goals.goal import Goal, selectors_of, walk
from crewplan.core.goals.recipes import rewritten
from crewplan.core.goals.selectors import Selector
from crewplan.core.goals.syntax import GoalModel, to_line
from crewplan.core.goals.words import Words
from crewplan.core.questions import MOST_OPTIONS, Question
from crewplan.core.things import FOR_GOOD
from crewplan.core.validation import at_field
from crewplan.planner.household.language.lines import LineError, check_goal, parse_goal
from crewplan.planner.pacv.replies import PlanReply, Remark, at_most

_Few = at_most(60)
_Line = Annotated[str, BeforeValidator(lambda given: json.dumps(given) if isinstance(given, dict) else given)]
_Lines = Annotated[list[_Line], BeforeValidator(several), _Few]


class ProvisionalGoal(Goal):
    """A goal that is to be made again once the team has looked round."""

    depends_on_room: ClassVar[bool] = True


class Choice(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    text: Remark
    options: _Lines
    default: int | None = None


class _Fields(BaseModel):
    goal: _Lines = []
    order: _Lines = []
    never: _Lines = []
    look_first: bool = False
    question: Choice | None = None
    assumptions: Annotated[list[Remark], BeforeValidator(several), _Few] = []


class GoalReply(PlanReply, _Fields):
    @property
    def plan(self) -> Goal:
        goal = parse_goal({"goal": self.goal, "order": self.order, "never": self.never})
        return ProvisionalGoal.model_construct(**dict(goal)) if self.look_first else goal

    @property
    def looks_first(self) -> bool:
        return self.look_first

    def check(self, vocabulary: Vocabulary, seen: Collection[str], robots: Collection[str]) -> None:
        """Raise `ValueError` for the first fault. Each option of a question must give a sound goal too."""
        if self.question is None:
            check_goal(self.plan, vocabulary, seen, robots)
            return
        for index in range(len(self.question.options)):
            try:
                check_goal(self._with_option(index).plan, vocabulary, seen, robots)
            except LineError as error:
                if error.path[:2] != ("goal", len(self.goal)):
                    raise
                raise ValueError(
                    at_field(("question", "options", index, *error.path[2:]), error.problem)
                ) from None
        options = self._options()
        if not 2 <= len(set(options)) == len(options) <= MOST_OPTIONS:
            raise ValueError(f"question.options: give 2 to {MOST_OPTIONS}, all different")
        if self.question.default not in (None, *range(len(options))):
            raise ValueError("question.default: should be the index of an option, from 0, or null")

    @property
    def is_idle(self) -> bool:
        return all(isinstance(clause, Nothing) for clause in self.plan.wanted)

    def bans(self) -> list[str]:
        return sorted({f"never: {to_line(ban)}" for ban in self.plan.never})

    def work(self) -> list[str]:
        goal = self.plan
        return [f"{key}: {to_line(clause)}" for key in ("goal", "order") for clause in getattr(goal, key)]

    def in_words(self) -> list[str]:
        goal = self.plan
        return list(map(Words(goal.labels()).statement, goal.wanted))

    def with_bans_of(self, earlier: Self) -> Self:
        goal = earlier._with_option(0).plan if earlier.question else earlier.plan
        labels = goal.labels()

        def described(part: GoalModel) -> GoalModel:
            """A label means nothing in a later plan, so the ban covers all that it could have stood for."""
            if isinstance(part, Selector) and (label := labels.of(part)):
                return labels[label].model_copy(update={"as_": None, "state": part.state, "was": part.was})
            return part

        carried = [to_line(rewritten(ban, described)) for ban in goal.never]
        return self.model_copy(update={"never": list(dict.fromkeys([*self.never, *carried]))})

    def assumed(self) -> Sequence[str]:
        return [sentence for sentence in self.assumptions if sentence]

    def open_question(self) -> Question | None:
        if self.question is None:
            return None
        options, default = self._options(), self.question.default
        if default is not None and _cannot_be_undone(self._option_goals()[default]):
            default = None
        return Question(self.question.text, options, None if default is None else options[default])

    def answered(self, option: str) -> Self:
        return self._with_option(self._options().index(option))

    def _with_option(self, index: int) -> Self:
        """An option is one more line of the goal. Beside other work, `nothing` adds none."""
        assert self.question is not None
        line = self.question.options[index]
        chosen = self.model_copy(update={"goal": [*self.goal, line], "question": None})
        if (self.goal or self.order) and isinstance(chosen.plan.goal[-1], Nothing):
            return chosen.model_copy(update={"goal": self.goal})
        return chosen

    def _options(self) -> tuple[str, ...]:
        """Each option in our own words, so that the person sees just what would be done."""
        return tuple(Words(goal.labels()).statement(goal.goal[-1]) for goal in self._option_goals())

    def _option_goals(self) -> list[Goal]:
        """For each option, a goal that ends in it."""
        options = self.question.options if self.question else []
        return [parse_goal({"goal": [*self.goal, line], "order": self.order}) for line in options]


def _cannot_be_undone(goal: Goal) -> bool:
    """Whether the goal's last clause is unfit to be a default, whatever the model thinks."""
    labels = goal.labels()
    for _, part in walk(goal.goal[-1]):
        states = {state for _, each in selectors_of(part) for state in (*each.state, *each.was)}
        states |= {part.state} if isinstance(part, Make) else set()
        places = (
            [labels.get(labels.of(each) or "", each) for each in part.places] if isinstance(part, Put) else []
        )
        is_binned = any(name.startswith("GarbageCan") for place in places for name in place.type)
        if is_binned or states & FOR_GOOD or isinstance(part, Prepare):
            return True
    return False
