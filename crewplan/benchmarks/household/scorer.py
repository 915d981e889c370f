"""The household's scorer: the goal as things stand, the order kept so far, and what was never to happen."""

from crewplan.benchmarks.household.case import HouseholdCase
from crewplan.benchmarks.household.progress import count_disturbed, goal_parts
from crewplan.core.actions import Action
from crewplan.core.steps import StepReport
from crewplan.core.things import Scene
from crewplan.episodes.world import DetailedScorer, Figures


class HouseholdScorer(DetailedScorer):
    """Keeps no history, so a step costs the same however long the episode has run."""

    def __init__(self, case: HouseholdCase, scene: Scene) -> None:
        self._case, self._goal = case, case.goal or []
        self._start = {thing.id: thing for thing in scene.things}
        self._now = dict(self._start)
        self._acted_on: set[str] = set()
        self._step = 0
        #: The step at which each clause of `order`, then of `never`, was first true.
        self._first: dict[int, int] = {}
        self._progress: float | None = None
        self._note_firsts()

    def update(self, report: StepReport) -> None:
        self._step += 1
        self._acted_on.update(
            outcome.target
            for outcome in report.outcomes.values()
            if outcome.success and outcome.target and Action.parse(outcome.action).verb != "NavigateTo"
        )
        if report.changed:
            self._now.update((thing.id, thing) for thing in report.changed)
            self._progress = None
            self._note_firsts()

    def progress(self) -> float:
        """Each part of the goal counts once, as does each link of the order and each thing forbidden."""
        if self._progress is None:
            met = [part.holds for part in goal_parts(self._goal, self._start, self._now)]
            met += [*self._links_kept(), *self._bans_kept()]
            self._progress = sum(met) / len(met)
        return self._progress

    def figures(self) -> Figures:
        case, parts = self._case, goal_parts(self._goal, self._start, self._now, self._acted_on)
        subjects = {part.subject for part in parts}
        neglected = {part.subject for part in parts if not (part.holds or part.acted_on)}
        return {
            "coverage": len(subjects - neglected) / len(subjects),
            "disturbed": count_disturbed([*self._goal, *case.order], case.may_change, self._start, self._now),
            "broken_rules": self._bans_kept().count(False),
        }

    def _note_firsts(self) -> None:
        for index, clause in enumerate([*self._case.order, *self._case.never]):
            if index not in self._first:
                # A forbidden clause is broken by any one of its objects.
                enough = all if index < len(self._case.order) else any
                if enough(part.holds for part in goal_parts([clause], self._start, self._now)):
                    self._first[index] = self._step

    def _links_kept(self) -> list[bool]:
        first = self._first
        return [
            index in first and index + 1 in first and first[index] < first[index + 1]
            for index in range(len(self._case.order) - 1)
        ]

    def _bans_kept(self) -> list[bool]:
        return [len(self._case.order) + index not in self._first for index in range(len(self._case.never))]
