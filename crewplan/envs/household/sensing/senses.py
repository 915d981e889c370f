"""What a team's cameras and arms tell it at the end of a step."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from crewplan.core.actions import IDLE
from crewplan.core.observations import Message, Observation, Writing
from crewplan.core.setup import LONGEST_NOTE
from crewplan.core.steps import Discovery
from crewplan.core.things import Point
from crewplan.envs.household.faults import FaultInjector
from crewplan.envs.household.robot import Attempt, HazardError, Robot
from crewplan.envs.household.sensing.knowledge import Knowledge, OwnKnowledge
from crewplan.envs.household.sensing.sharing import Sharing
from crewplan.envs.household.sensing.survey import Survey
from crewplan.envs.household.sensing.vision import Vision
from crewplan.envs.household.state import HouseholdState
from crewplan.envs.household.vocabulary import REACH
from crewplan.envs.radio import Radio
from crewplan.geometry.sight import Floats, Ints

#: Between actions' ends a robot reports this often: on the move, and standing.
_TICKS_A_REPORT, _TICKS_IF_STILL = 10, 40
_UNDER_WAY, _IDLING = Attempt(), Attempt(IDLE)


class Moment(NamedTuple):
    """The end of a step: how many there have been, the time, and whether the clock is free."""

    number: int
    seconds: float
    free: bool


class Sensed(NamedTuple):
    observations: dict[str, Observation]
    discovered: tuple[Discovery, ...]
    revealed: tuple[tuple[int, int, int], ...]


class Senses:
    """Build each robot's observation at the end of a step."""

    def __init__(
        self,
        world: HouseholdState,
        survey: Survey,
        robots: int,
        injector: FaultInjector,
        radio: Radio,
        give_reasons: bool,
    ) -> None:
        self._world, self._survey, self._injector, self._radio = world, survey, injector, radio
        self._give_reasons = give_reasons
        #: By robot: the part of its track that it has not yet reported on.
        self._trails: dict[int, Floats] = {}
        #: By robot: where it stood and how things lay when its reach was worked out, and what was in it.
        self._near: dict[int, tuple[Point, Ints, list[str]]] = {}
        #: What each robot goes by.
        self.knowledge = [Knowledge(world, survey)] * robots
        self._sharing: Sharing | None = None

    def decentralise(self, robots: Sequence[str]) -> None:
        world = self._world
        own = {robot: OwnKnowledge(world, Survey(world.room.lookouts), robot) for robot in robots}
        self.knowledge[:], self._sharing, world.names.counts_up = own.values(), Sharing(own), False

    def sense(
        self,
        team: Sequence[Robot],
        ended: Mapping[int, Attempt],
        poses: Sequence[Floats],
        said: Iterable[Message],
        moment: Moment,
    ) -> Sensed:
        """`ended` has the attempts that ended in this step, by robot. The others report less often."""
        world, working = self._world, [robot for robot in team if not robot.broken]
        held = {robot: key for key, robot in world.holders.items()}
        in_hand = {robot: world.close_look(key) for robot, key in held.items()}
        if self._sharing:
            self._sharing.send(moment.number, said := list(said))
        sights, discovered, revealed = self._look(team, ended, poses, in_hand, moment.number)
        heard = self._radio.exchange(moment.number, said, [robot.name for robot in working])
        if self._sharing:
            self._sharing.deliver(heard)
        self._update_reach([robot for robot in working if robot.attempt is None])
        in_sight = set[str]().union(*sights.values())
        sightings = world.names.sightings(in_sight, world.things)
        observations = {}
        for robot in working:
            attempt = ended.get(robot.index) or (_UNDER_WAY if robot.busy else _IDLING)
            liar, known = self._injector.liars.get(robot.index), self.knowledge[robot.index]
            names = known.names
            seen, driving = sights.get(robot.name, {}), robot.attempt and robot.attempt.goal is not None
            robot.reaches = in_hand.get(robot.name, []) + ([] if driving else self._near[robot.index][2])
            robot.reaches += [key for key, thing in liar.story.items() if thing.held_by] if liar else []
            observations[robot.name] = Observation(
                robot=robot.name,
                step=robot.steps,
                position=robot.position,
                heading=robot.heading,
                holding=names[held[robot.name]] if robot.name in held else None,
                seen=known.describe(seen, sightings),
                in_reach=tuple(map(names.__getitem__, known.in_order(set(robot.reaches)))),
                unexplored=known.survey.unexplored(),
                last_action=attempt.action,
                success=attempt.reports_success if attempt.action else None,
                reason=self._reason(attempt),
                hazard=attempt.hazard,
                messages=heard[robot.name],
                writings=self._writings(seen, names) if world.noted else (),
                busy=robot.busy,
                helping=robot.helping and names[robot.helping],
                time_s=moment.seconds,
                decisions=moment.number if moment.free else None,
            )
            if liar:
                others = (each for index, each in ended.items() if index != robot.index)
                exposed = {*in_sight, *(each.target for each in others if each.target and not each.failure)}
                observations[robot.name] = liar.report(observations[robot.name], world, exposed)
                if self._sharing:  # Its messages will give things the places that it claims.
                    self._sharing.knowledge[robot.name].see(liar.story.values(), moment.number)
        return Sensed(observations, tuple(discovered), tuple(revealed))

    def _look(
        self,
        team: Sequence[Robot],
        ended: Mapping[int, Attempt],
        poses: Sequence[Floats],
        in_hand: Mapping[str, list[str]],
        step: int,
    ) -> tuple[dict[str, dict[str, int]], list[Discovery], list[tuple[int, int, int]]]:
        """What each robot that reports has seen, with the tick of it; and what of that is new to the team."""
        world, looking, tracks = self._world, [], []
        for robot, latest in zip(team, poses, strict=True):
            if (trail := self._trails.pop(robot.index, None)) is None:
                track = latest
            else:
                track = np.concatenate((trail, latest[1:]))
            if robot.index in ended or len(track) > (
                _TICKS_IF_STILL if track[0].tolist() == track[-1].tolist() else _TICKS_A_REPORT
            ):
                looking.append(robot)
                tracks.append(track)
            else:
                self._trails[robot.index] = track
        attempts = [ended.get(robot.index, _UNDER_WAY) for robot in looking]
        close: set[str] = set()
        sights, surveyed = {}, []
        cameras = world.look(looking, attempts, tracks)
        for robot, attempt, track, camera in zip(looking, attempts, tracks, cameras, strict=True):
            if robot.broken:
                continue
            earlier = len(track) - len(poses[0])
            looked_at = dict.fromkeys(attempt.shows + in_hand.get(robot.name, []), int(camera.ticks[-1]))
            close.update(looked_at)
            seen = world.with_supports(looked_at | self._injector.noticed(camera.things))
            for key in liar.story if (liar := self._injector.liars.get(robot.index)) else ():
                seen.pop(key, None)
            ticks = camera.ticks
            if earlier:
                seen = {key: tick - earlier if tick > earlier else 0 for key, tick in seen.items()}
                ticks = np.maximum(ticks - earlier, 0)
            sights[robot.name] = seen
            surveyed.append((camera.views, ticks))
        discovered = world.take_in(
            sights, lambda thing: thing.kind if thing.id in close else self._injector.taken_for(thing, world)
        )
        if discovered:
            owner = world.room.owner
            self._survey.add_furniture(owner[found.id] for found in discovered if found.id in owner)
        revealed = [square for views, ticks in surveyed for square in self._survey.look(views, ticks)]
        if self._sharing:
            for (name, seen), (views, ticks) in zip(sights.items(), surveyed, strict=True):
                own = self._sharing.knowledge[name]
                own.see((world.things[key] for key in seen), step)
                own.survey.look(views, ticks)
        return sights, discovered, revealed

    def _update_reach(self, robots: Sequence[Robot]) -> None:
        outdated = defaultdict[Vision, list[Robot]](list)
        for robot in robots:
            vision = self.knowledge[robot.index].expected
            near = self._near.get(robot.index)
            if not (near and near[0] == robot.position and near[1] is vision.spans):
                outdated[vision].append(robot)
        for vision, stale in outdated.items():
            within = vision.within(REACH, np.array([robot.position for robot in stale]))
            for robot, keys in zip(stale, within, strict=True):
                self._near[robot.index] = robot.position, vision.spans, keys

    def _writings(self, seen: Iterable[str], names: Mapping[str, str]) -> tuple[Writing, ...]:
        things, noted = self._world.things, filter(self._world.noted.__contains__, seen)
        return tuple(Writing(names[key], str(things[key].details["note"])[:LONGEST_NOTE]) for key in noted)

    def _reason(self, attempt: Attempt) -> str | None:
        if isinstance(attempt.failure, HazardError):
            return attempt.failure.for_planner
        return str(attempt.failure) if self._give_reasons and not attempt.reports_success else None
