"""The ways in which a case can end its episode early: too many failures, overtime, or the first success."""

from collections.abc import Sequence

from crewplan.core.briefing import Note
from crewplan.core.steps import StepReport
from crewplan.core.things import Scene
from crewplan.core.timing import OVERTIME
from crewplan.episodes.registry import world_of
from crewplan.episodes.settings import EpisodeSettings
from crewplan.episodes.world import Listening, Scored


class Limits:
    def __init__(self, settings: EpisodeSettings, scene: Scene, start: StepReport) -> None:
        case, world = settings.case, world_of(settings.conditions)
        self._max_failures, self._failures = case.max_failures, 0
        self._timing, self._person = case.timing, case.person
        self._seconds, self._questions = 0.0, 0
        self._scorer = (
            world.scorer(case, scene) if case.stop_at_success and isinstance(world, Scored) else None
        )
        if isinstance(self._scorer, Listening):
            self._scorer.begin(start)

    def update(self, report: StepReport, notes: Sequence[Note]) -> None:
        self._failures += sum(not outcome.success for outcome in report.outcomes.values())
        self._seconds = report.time_s or 0.0
        self.hear(notes)
        if self._scorer:
            self._scorer.update(report)

    def hear(self, notes: Sequence[Note]) -> None:
        self._questions += sum(note.question is not None for note in notes)
        if notes and isinstance(self._scorer, Listening):
            self._scorer.hear(notes)

    def is_late(self) -> bool:
        """Whether the deadline has passed. As in a result, the time that questions took counts."""
        asking = self._person.seconds * self._questions if self._person else 0.0
        return self._timing is not None and self._timing.is_missed(self._seconds + asking)

    def out_of_time(self) -> bool:
        return self._timing is not None and self._seconds > OVERTIME * self._timing.deadline_s

    def succeeded(self) -> bool:
        return self._scorer is not None and self._scorer.progress() == 1

    def failed_too_often(self) -> bool:
        return self._max_failures is not None and self._failures >= self._max_failures
