"""Count progress by another benchmark's own conditions."""

from collections.abc import Sequence

from crewplan.benchmarks.household.scoring.history import History
from crewplan.benchmarks.household.scoring.scorer import GoalScorer
from crewplan.core.goals.clauses import Clauses
from crewplan.core.goals.goal import Goal


class ChecklistScorer(GoalScorer):
    """Progress is the share of the conditions that hold, each judged alone. Success is still the goal's."""

    def __init__(
        self, goal: Goal, history: History, may_change: Sequence[str], checklist: Sequence[Clauses]
    ) -> None:
        super().__init__(goal, history, may_change)
        self._conditions = [GoalScorer(Goal.model_construct(goal=each), history) for each in checklist]

    def progress(self) -> float:
        if super().progress() == 1:
            return 1.0
        met = sum(condition.progress() == 1 for condition in self._conditions)
        # Two robots can meet a condition each where the goal needs one robot to meet both.
        return min(met, len(self._conditions) - 1) / len(self._conditions)
