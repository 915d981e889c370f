"""The rescue world's scorer."""

from crewplan.core.actions import Action
from crewplan.core.steps import StepReport
from crewplan.core.things import Thing
from crewplan.episodes.world import DetailedScorer, Figures


class RescueScorer(DetailedScorer):
    def __init__(self, subjects: list[Thing]) -> None:
        """`subjects` are the fires and people that the goal covers."""
        self._subjects = {thing.id: thing for thing in subjects}
        self._acted_on: set[str | None] = set()

    def update(self, report: StepReport) -> None:
        self._subjects.update((thing.id, thing) for thing in report.changed if thing.id in self._subjects)
        self._acted_on.update(
            outcome.target
            for outcome in report.outcomes.values()
            if outcome.success and Action.parse(outcome.action).verb in ("UseSupply", "Carry")
        )

    def progress(self) -> float:
        things = self._subjects.values()
        return sum(bool(each.place) or each.details.get("burning") == [] for each in things) / len(things)

    def figures(self) -> Figures:
        return {
            "coverage": len(self._acted_on.intersection(self._subjects)) / len(self._subjects),
            "disturbed": len(self._acted_on.difference(self._subjects)),
        }
