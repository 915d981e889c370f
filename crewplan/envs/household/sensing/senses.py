"""What a team's cameras and arms tell it at the end of a step."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from crewplan.core.observations import Observation, Writing
from crewplan.core.setup import LONGEST_NOTE
from crewplan.core.steps import Discovery
from crewplan.envs.household.faults import FaultInjector
from crewplan.envs.household.robot import Attempt, HazardError, Robot
from crewplan.envs.household.sensing.survey import Survey
from crewplan.envs.household.state import HouseholdState
from crewplan.envs.household.vocabulary import REACH
from crewplan.envs.radio import Radio, sent_with
from crewplan.geometry.sight import Floats


@dataclass(frozen=True)
class Sensed:
    observations: dict[str, Observation]
    discovered: tuple[Discovery, ...]
    revealed: tuple[tuple[int, int, int], ...]


class Senses:
    """Build each robot's observation at the end of a step."""

    def __init__(
        self, world: HouseholdState, survey: Survey, injector: FaultInjector, radio: Radio, give_reasons: bool
    ) -> None:
        self._world, self._survey, self._injector, self._radio = world, survey, injector, radio
        self._give_reasons = give_reasons

    def sense(
        self, step: int, team: Sequence[Robot], attempts: Sequence[Attempt], poses: Sequence[Floats]
    ) -> Sensed:
        world = self._world
        working = [(robot, attempts[robot.index]) for robot in team if not robot.broken]
        close: set[str] = set()
        sights = {}
        cameras = world.look(team, attempts, poses)
        for robot, attempt in working:
            _, ticks, in_view = cameras[robot.index]
            held = world.held_by(robot.name)
            robot.reaches = world.close_look(held.id) if held else []
            looked_at = dict.fromkeys(attempt.shows + robot.reaches, int(ticks[-1]))
            close.update(looked_at)
            sights[robot.name] = world.with_supports(looked_at | self._injector.noticed(in_view))
            if liar := self._injector.liars.get(robot.index):
                sights[robot.name] = {
                    k: tick for k, tick in sights[robot.name].items() if k not in liar.story
                }
        discovered = world.take_in(
            ((tick, robot, key) for robot, seen in sights.items() for key, tick in seen.items()),
            lambda thing: thing.kind if thing.id in close else self._injector.taken_for(thing, world),
        )
        owner = world.room.owner
        self._survey.add_furniture(owner[found.id] for found in discovered if found.id in owner)
        revealed = [square for robot, _ in working for square in self._survey.look(*cameras[robot.index][:2])]
        sent = (sent_with(r.name, a.action, not a.failure) for r, a in working if a.action)
        heard = self._radio.exchange(step, filter(None, sent), list(sights))
        in_reach = world.expected.within(REACH, np.array([robot.position for robot, _ in working]))
        unexplored = self._survey.unexplored()
        names = world.names.of
        sightings = {key: world.sighting(key) for key in set().union(*sights.values())}
        observations = {}
        for (robot, attempt), near in zip(working, in_reach, strict=True):
            held = world.held_by(robot.name)
            robot.reaches += near
            liar = self._injector.liars.get(robot.index)
            robot.reaches += [key for key, thing in liar.story.items() if thing.held_by] if liar else []
            reaches = set(robot.reaches)
            observations[robot.name] = Observation(
                robot=robot.name,
                step=step,
                position=robot.position,
                heading=robot.heading,
                holding=names[held.id] if held else None,
                seen=tuple(sightings[key] for key in names if key in sights[robot.name]),
                in_reach=tuple(name for key, name in names.items() if key in reaches),
                unexplored=unexplored,
                last_action=attempt.action,
                success=attempt.reports_success if attempt.action else None,
                reason=self._reason(attempt),
                hazard=attempt.hazard,
                messages=heard[robot.name],
                writings=tuple(
                    Writing(names[key], str(world.things[key].details["note"])[:LONGEST_NOTE])
                    for key in sights[robot.name]
                    if "note" in world.things[key].details
                ),
            )
            if liar:
                looked_for = [a.target for r, a in working if r is not robot and a.target and not a.failure]
                exposed = {*sightings, *looked_for}
                observations[robot.name] = liar.report(observations[robot.name], world, exposed)
        return Sensed(observations, tuple(discovered), tuple(revealed))

    def _reason(self, attempt: Attempt) -> str | None:
        if isinstance(attempt.failure, HazardError):
            return attempt.failure.for_planner
        return str(attempt.failure) if self._give_reasons and not attempt.reports_success else None
