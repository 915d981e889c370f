"""An episode as a function of time."""

import math
from bisect import bisect_right
from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np

from crewplan.core.actions import Action
from crewplan.core.records import EpisodeRecord
from crewplan.core.steps import Outcome, StepReport, Track
from crewplan.core.things import Scene, Thing
from crewplan.envs.household.camera.robots import Figure
from crewplan.envs.household.sensing.gaze import PITCH_START, PITCH_STEP

_TILTS = {"LookUp": -PITCH_STEP, "LookDown": PITCH_STEP}
#: A record has no time for an action's effect. It is shown this many seconds into the step.
_EFFECT_AFTER = 0.5
_MOST_MISSED, _HELD_FRAMES = 20, 6


@dataclass(frozen=True)
class Moment:
    seconds: float
    #: Counts from 1; 0 where no step was taken.
    step: int
    things: Mapping[str, Thing]
    team: tuple[Figure, ...]
    outcomes: Mapping[str, Outcome]
    ended: bool
    #: For each robot with no outcome: its unfinished action, "broken down", or nothing if it idles.
    otherwise: Mapping[str, str]

    def held_by(self, robot: str) -> Thing | None:
        return next((thing for thing in self.things.values() if thing.held_by == robot), None)

    def doing(self, robot: str) -> str:
        """The robot's action, and how it failed if it did."""
        outcome = self.outcomes.get(robot)
        if outcome is None:
            return self.otherwise.get(robot, "")
        return outcome.action if outcome.success else f"{outcome.action} failed: {outcome.reason}"


class Replay:
    """An episode's state at any time. Steps can be added while it is shown."""

    def __init__(self, scene: Scene, period: float, radius: float) -> None:
        self.scene, self.radius, self._period = scene, radius, period
        #: When each step starts, and last when the final one ends.
        self.starts = [0.0]
        self._reports: list[StepReport] = []
        self._things = [{thing.id: thing for thing in scene.things}]
        self._pitches: list[dict[str, float]] = [{}]

    @classmethod
    def of(cls, record: EpisodeRecord) -> "Replay":
        replay = cls(record.scene, record.period, record.radius)
        for report in [step.report for step in record.steps] or [record.start]:
            replay.add(report)
        return replay

    @property
    def duration(self) -> float:
        return self.starts[-1]

    def add(self, report: StepReport) -> None:
        ticks = max(len(track.poses) for track in report.tracks.values()) - 1
        self.starts.append(round(self.duration + ticks * self._period, 6))
        self._reports.append(report)
        self._things.append(self._things[-1] | {thing.id: thing for thing in report.changed})
        pitches = dict(self._pitches[-1])
        for robot, outcome in report.outcomes.items():
            tilt = _TILTS.get(Action.parse(outcome.action).verb, 0) if outcome.success else 0
            pitches[robot] = pitches.get(robot, PITCH_START) + tilt
        self._pitches.append(pitches)

    def at(self, seconds: float, lasting: float = 0.0) -> Moment:
        """The moment at a time.

        A robot is lit if its baseline drove in the `lasting` seconds it stands for.
        """
        index = min(bisect_right(self.starts, seconds), len(self._reports)) - 1
        return self._within(index, seconds, lasting)

    def moments(self, lasting: float) -> list[Moment]:
        """List a moment every `lasting` seconds, and the last. A failure between two is added and held."""
        times = [frame * lasting for frame in range(math.ceil(self.duration / lasting - 1e-6))]
        moments = [self.at(seconds, lasting) for seconds in (*times, self.duration)]
        shown = {moment.step - 1 for moment in moments}
        missed = [
            self._within(index, self.starts[index], lasting)
            for index, report in enumerate(self._reports)
            if index not in shown and not all(outcome.success for outcome in report.outcomes.values())
        ]
        return sorted(
            moments + missed[:_MOST_MISSED] * _HELD_FRAMES, key=lambda each: (each.step, each.seconds)
        )

    def _within(self, index: int, seconds: float, lasting: float) -> Moment:
        report, (start, end) = self._reports[index], self.starts[index : index + 2]
        state = index + (seconds >= min(start + _EFFECT_AFTER, end))
        tick = round((seconds - start) / self._period, 6)
        shown = range(int(tick), int(tick + max(lasting / self._period, 1)))
        team = tuple(
            _figure(robot, track, tick, shown, self._pitches[state].get(robot, PITCH_START))
            for robot, track in report.tracks.items()
        )
        ended = index == len(self._reports) - 1 and seconds >= end
        step = index + bool(report.outcomes or report.under_way)
        otherwise = {**report.under_way, **dict.fromkeys(_broken(report), "broken down")}
        return Moment(seconds, step, self._things[state], team, report.outcomes, ended, otherwise)


def _broken(report: StepReport) -> Collection[str]:
    """Older records name none. Where all robots act in every step, one that does not has broken down."""
    if report.steps_used is None and report.outcomes:
        return report.tracks.keys() - report.outcomes.keys()
    return report.broken


def _figure(name: str, track: Track, tick: float, shown: range, pitch: float) -> Figure:
    last = len(track.poses) - 1
    before, after = (np.array(track.poses[min(int(tick) + ahead, last)]) for ahead in (0, 1))
    change = after - before
    change[4] = (change[4] + 180) % 360 - 180
    x, z, _, _, heading = (before + change * (tick % 1)).tolist()
    lit = any(each in shown for each in track.baseline)
    return Figure(name, (x, z), heading, pitch, lit, track.route if tick < last else ())
