"""The ways in which a case can end its episode early: too many failures, or the first success."""

from crewplan.core.records import StepRecord
from crewplan.core.steps import StepReport
from crewplan.core.things import Scene
from crewplan.episodes.registry import world_of
from crewplan.episodes.settings import EpisodeSettings
from crewplan.episodes.world import Listening, Scored


class Limits:
    def __init__(self, settings: EpisodeSettings, scene: Scene, start: StepReport) -> None:
        case, world = settings.case, world_of(settings.conditions)
        self._max_failures, self._failures = case.max_failures, 0
        self._scorer = (
            world.scorer(case, scene) if case.stop_at_success and isinstance(world, Scored) else None
        )
        if isinstance(self._scorer, Listening):
            self._scorer.begin(start)

    def update(self, step: StepRecord) -> None:
        self._failures += sum(not outcome.success for outcome in step.report.outcomes.values())
        if isinstance(self._scorer, Listening):
            self._scorer.hear(step.notes)
        if self._scorer:
            self._scorer.update(step.report)

    def succeeded(self) -> bool:
        return self._scorer is not None and self._scorer.progress() == 1

    def failed_too_often(self) -> bool:
        return self._max_failures is not None and self._failures >= self._max_failures
