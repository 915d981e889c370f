"""What a team's cameras and arms tell it at the end of a step."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from crewplan.core.observations import Message, Observation
from crewplan.core.steps import Discovery
from crewplan.envs.household.robot import Attempt, Robot
from crewplan.envs.household.survey import Survey
from crewplan.envs.household.vocabulary import REACH
from crewplan.envs.household.world import HazardError, World
from crewplan.geometry.sight import Floats


@dataclass(frozen=True)
class Sensed:
    observations: dict[str, Observation]
    discovered: tuple[Discovery, ...]
    revealed: tuple[tuple[int, int, int], ...]


class Senses:
    def __init__(self, world: World, survey: Survey, give_reasons: bool) -> None:
        self._world, self._survey, self._give_reasons = world, survey, give_reasons

    def sense(
        self, step: int, team: Sequence[Robot], attempts: Sequence[Attempt], poses: Sequence[Floats]
    ) -> Sensed:
        world = self._world
        sights, revealed = [], []
        in_reach = world.vision.within(REACH, np.array([robot.position for robot in team]))
        for robot, attempt, track, near in zip(team, attempts, poses, in_reach, strict=True):
            views, ticks = attempt.gaze.views(track, robot.pitch)
            revealed += self._survey.look(views, ticks)
            held = world.held_by(robot.name)
            carried = world.close_look(held.id) if held else []
            robot.reaches = near + carried
            seen = {key: int(ticks[view]) for key, view in world.vision.first_sights(views).items()}
            sights.append(world.with_supports(dict.fromkeys(attempt.shows + carried, int(ticks[-1])) | seen))
        discovered = world.name_new(
            (tick, robot.name, key)
            for robot, seen in zip(team, sights, strict=True)
            for key, tick in seen.items()
        )
        messages = [
            Message(robot.name, attempt.action.args[0])
            for robot, attempt in zip(team, attempts, strict=True)
            if attempt.action and attempt.action.verb == "SendMessage" and attempt.failure is None
        ]
        unexplored = self._survey.unexplored()
        names = world.names.of
        observations = {}
        for robot, attempt, seen in zip(team, attempts, sights, strict=True):
            held = world.held_by(robot.name)
            reaches = set(robot.reaches)
            observations[robot.name] = Observation(
                robot=robot.name,
                step=step,
                position=robot.position,
                heading=robot.heading,
                holding=names[held.id] if held else None,
                seen=tuple(world.sighting(key) for key in names if key in seen),
                in_reach=tuple(name for key, name in names.items() if key in reaches),
                unexplored=unexplored,
                last_action=attempt.action,
                success=attempt.failure is None if attempt.action else None,
                reason=self._reason(attempt),
                messages=tuple(message for message in messages if message.sender != robot.name),
            )
        return Sensed(observations, tuple(discovered), tuple(revealed))

    def _reason(self, attempt: Attempt) -> str | None:
        if isinstance(attempt.failure, HazardError):
            return attempt.failure.for_planner
        return str(attempt.failure) if attempt.failure and self._give_reasons else None
