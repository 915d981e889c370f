"""The rescue world's scorer."""

from crewplan.core.actions import Action
from crewplan.core.steps import StepReport
from crewplan.core.text import counted
from crewplan.core.things import Thing
from crewplan.episodes.verdict import JudgedPart
from crewplan.episodes.world import DetailedScorer, Figures


class RescueScorer(DetailedScorer):
    def __init__(self, subjects: list[Thing]) -> None:
        """`subjects` are the fires and people that the goal covers."""
        self._subjects = {thing.id: thing for thing in subjects}
        self._acted_on: set[str | None] = set()
        self._steps = 0
        #: The last step in which each changed.
        self._changed: dict[str, int] = {}

    def update(self, report: StepReport) -> None:
        self._steps += 1
        for thing in report.changed:
            if thing.id in self._subjects:
                self._subjects[thing.id], self._changed[thing.id] = thing, self._steps
        self._acted_on.update(
            outcome.target
            for outcome in report.outcomes.values()
            if outcome.success and Action.parse(outcome.action).verb in ("UseSupply", "Carry")
        )

    def progress(self) -> float:
        return sum(map(_is_safe, self._subjects.values())) / len(self._subjects)

    def verdict(self) -> list[JudgedPart]:
        return [
            JudgedPart(
                f"{key} {_standing(each)}", _is_safe(each), self._changed.get(key, self._steps), (key,)
            )
            for key, each in self._subjects.items()
        ]

    def figures(self) -> Figures:
        return {
            "coverage": len(self._acted_on.intersection(self._subjects)) / len(self._subjects),
            "disturbed": len(self._acted_on.difference(self._subjects)),
        }


def _is_safe(thing: Thing) -> bool:
    return bool(thing.place) or thing.details.get("burning") == []


def _standing(thing: Thing) -> str:
    if thing.kind != "Fire":
        return f"is at {thing.place}" if thing.place else "was not brought to the deposit"
    burning = len(thing.details["burning"])
    return f"still burns in {counted(burning, 'cell')}" if burning else "is out"
