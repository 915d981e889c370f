"""The household simulator: a team of robots in one room, a step at a time."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Literal

import numpy as np

from crewplan.core.actions import IDLE, Action
from crewplan.core.briefing import Vocabulary
from crewplan.core.builds import ROBOT_NAMES, Build, deal_builds
from crewplan.core.errors import InputError
from crewplan.core.faults import Faults
from crewplan.core.observations import Message, Observation
from crewplan.core.setup import PlaceRobot
from crewplan.core.steps import StepReport, Track
from crewplan.core.things import Scene, changed_ids
from crewplan.envs.household.breakdown import lay_by, let_go
from crewplan.envs.household.events import Events
from crewplan.envs.household.execution import ActionExecutor
from crewplan.envs.household.faults import FaultInjector
from crewplan.envs.household.keeping_out import KeepingOut
from crewplan.envs.household.robot import Attempt, Robot
from crewplan.envs.household.schedule import Schedule
from crewplan.envs.household.sensing.senses import Moment, Senses
from crewplan.envs.household.sensing.survey import Survey
from crewplan.envs.household.starts import start_poses
from crewplan.envs.household.state import HouseholdState
from crewplan.envs.household.tracks import DECIMALS, Tracks, as_tuples, rounded_by_robot
from crewplan.envs.household.vocabulary import VOCABULARY
from crewplan.envs.motion.bodies import PERIOD, RADIUS
from crewplan.envs.motion.drive import Drive, joined
from crewplan.envs.motion.fleet import Fleet
from crewplan.envs.radio import Radio, sent_with
from crewplan.geometry.sight import Floats
from crewplan.safety.hazards import Hazards, RuleSet


class Household:
    """An `Environment`. In lockstep, actions on things take effect in robot order; then all robots drive.

    With `omniscient`, the team starts out having seen everything. `hazards` names further rules;
    None turns all hazard rules off. With `pictures`, each observation has its robot's camera view.
    The robots take the `builds` in turn. `spoken` has what the person will say, each with its second.
    """

    period = PERIOD
    radius = RADIUS

    def __init__(
        self,
        scene: Scene,
        robots: int,
        seed: int,
        *,
        feedback: Literal["flag", "reason"] = "flag",
        omniscient: bool = False,
        monitored: bool = True,
        physics: bool = False,
        pictures: bool = False,
        hazards: Sequence[RuleSet] | None = (),
        faults: Faults | None = None,
        builds: Sequence[Build] = (),
        case: str = "",
        vocabulary: Vocabulary = VOCABULARY,
        starts: Sequence[PlaceRobot] = (),
        events: Events | None = None,
        clock: Literal["steps", "free"] = "steps",
        people: int = 0,
        controller: str | None = None,
        spoken: Sequence[tuple[float, Message]] = (),
    ) -> None:
        if not 1 <= robots <= len(ROBOT_NAMES):
            raise InputError(f"a team has 1 to {len(ROBOT_NAMES)} robots, not {robots}")
        self.scene, self.vocabulary = scene, vocabulary
        self.robots: tuple[str, ...] = ROBOT_NAMES[:robots]
        self._omniscient = omniscient
        self._world = self._open_world(None if hazards is None else Hazards.load(hazards, vocabulary))
        room = self._world.room
        self._world.events = events or self._world.events
        cells, headings = start_poses(room.floor, self.robots, scene.start, starts, seed)
        dealt = deal_builds(self.robots, builds)
        faults = faults or Faults()
        self._fleet = Fleet(
            room.floor,
            cells,
            headings=headings,
            builds=list(dealt.values()),
            monitored=monitored,
            physics=physics,
            solids=room.solids,
            people=people,
            controller=controller,
            message_loss=faults.message_loss,
            seed=[seed, *case.encode()],
        )
        self._team = [
            Robot(name, index, (x, z), headings[index], dealt[name])
            for index, (name, (x, z)) in enumerate(zip(dealt, room.floor.cells[cells].tolist(), strict=True))
        ]
        self._survey = survey = Survey(room.lookouts)
        self._injector = FaultInjector(faults, seed, robots, case)
        radio = Radio(faults, self._injector.radio_luck)
        self._senses = Senses(self._world, survey, robots, self._injector, radio, feedback == "reason")
        knowledge = self._senses.knowledge
        self._executor = ActionExecutor(self._world, self._fleet, knowledge, self._injector, self._team)
        self._schedule = Schedule(self._team, self._fleet, self._executor, clock == "free")
        self._fleet.place_to_keep = lambda index: self._executor.place_to_keep(self._team[index])
        self._keeping_out = KeepingOut(scene.rooms, room.floor.cells, self._fleet)
        self._pulling_over: list[int] = []
        self._steps = 0
        self._spoken = sorted(spoken, key=lambda each: each[0])
        self._eyes = None
        if pictures:
            from crewplan.envs.household.camera.eyes import Eyes

            self._eyes = Eyes(scene, RADIUS)

    def decentralise(self) -> None:
        self._senses.decentralise(self.robots)

    def start(self) -> tuple[dict[str, Observation], StepReport]:
        known = [thing.id for thing in self.scene.things if self._omniscient or thing.kind == "Floor"]
        poses = np.array([[(*robot.position, 0, 0, robot.heading)] for robot in self._team], dtype=float)
        attempts = {robot.index: Attempt(shows=known) for robot in self._team}
        sensed = self._senses.sense(self._team, attempts, list(poses), (), self._moment())
        tracks = dict(zip(self.robots, map(Track, as_tuples(poses)), strict=True))
        people = tuple(((place.real, place.imag),) for place in self._fleet.crowd.places.tolist())
        return self._pictured(sensed.observations), StepReport(
            {}, tracks, (), sensed.discovered, sensed.revealed, people=people
        )

    def think(self, seconds: float) -> None:
        self._schedule.think(seconds)

    def step(self, actions: Mapping[str, Action]) -> tuple[dict[str, Observation], StepReport]:
        """Under the free clock, a step lasts until some robot has finished its action."""
        team, world, free = self._team, self._world, self._schedule.free
        before, number = world.things, 1 + max(robot.steps for robot in team)
        self._steps += 1
        events: list[str | None] = [*self._fail_robots(number)]
        events.append(self._injector.move_something(number, world, [robot.focus for robot in team]))
        self._keeping_out.take(actions, team)
        self._schedule.take(actions)
        drive, finished = self._schedule.run(self._prepare)
        poses = self._follow(drive)
        events += world.elapse((len(drive.poses) - 1) * PERIOD)
        ended = self._finish(finished)
        # A planner that is still thinking hears of those who finish meanwhile all together.
        while finished and self._schedule.is_thinking:
            more, later = self._schedule.run(self._prepare, until_ready=True)
            poses = self._follow(drive := joined([drive, more]))
            events += world.elapse((len(more.poses) - 1) * PERIOD)
            ended, finished = ended | self._finish(later), finished + later
        while self._fleet.crowd.stops:
            stop = self._fleet.crowd.stops.pop(0)
            events.append(self._injector.move_in_passing((stop.real, stop.imag), world))
        moment = self._moment()
        sensed = self._senses.sense(team, ended, list(poses), self._said(actions, ended), moment)
        heard = self._hear_person(sensed.observations, moment)
        events += [f"the person said: {message.text}" for message in heard]
        changed = () if world.things is before else changed_ids(before, world.things)
        return self._pictured(sensed.observations), StepReport(
            outcomes={r.name: ended[r.index].outcome() for r in finished},
            tracks=Tracks(self.robots, poses, drive),
            changed=tuple(map(world.things.__getitem__, changed)),
            discovered=sensed.discovered,
            revealed=sensed.revealed,
            contacts=drive.contacts,
            events=tuple(filter(None, events)),
            people=as_tuples(drive.people.round(DECIMALS).swapaxes(0, 1)) if drive.people.size else (),
            time_s=moment.seconds,
            steps_used=max(robot.steps for robot in team) if free else None,
            under_way={robot.name: str(robot.attempt.action) for robot in team if robot.attempt},
            broken=tuple(robot.name for robot in team if robot.broken),
        )

    def close(self) -> None:
        self._fleet.close()
        if self._eyes:
            self._eyes.close()

    def _open_world(self, hazards: Hazards | None) -> HouseholdState:
        return HouseholdState(self.scene, hazards, self.vocabulary)

    def _moment(self) -> Moment:
        return Moment(self._steps, round(self._fleet.tick * PERIOD, 6), self._schedule.free)

    def _fail_robots(self, step: int) -> Iterator[str]:
        for robot in self._team:
            if not robot.broken and self._injector.breakdowns.get(robot.index, math.inf) <= step:
                robot.broken, robot.focus, robot.attempt = True, None, None
                robot.queue.clear()
                let_go(robot, self._world)
                self._fleet.order(robot.index, lay_by(robot, self._world, self._fleet))
                self._pulling_over.append(robot.index)
                yield f"{robot.name} broke down"

    def _hear_person(self, observations: dict[str, Observation], moment: Moment) -> list[Message]:
        """Add what the person has said by now to every robot's messages, and return it."""
        heard = []
        while self._spoken and self._spoken[0][0] <= moment.seconds:
            heard.append(self._spoken.pop(0)[1])
        for name, seen in observations.items() if heard else ():
            observations[name] = replace(seen, messages=(*seen.messages, *heard))
        return heard

    def _pictured(self, observations: dict[str, Observation]) -> dict[str, Observation]:
        if self._eyes is None:
            return observations
        return self._eyes.add_pictures(observations, self._world.things, self._team)

    def _prepare(self, robots: Sequence[Robot]) -> list[Drive]:
        """Another engine may change these robots' attempts here, and return the drives that it has made."""
        return []

    def _follow(self, drive: Drive) -> Floats:
        """Bring the robots to where a drive has left them, and return each one's poses."""
        poses = rounded_by_robot(drive.poses)
        for robot, (x, z, _, _, heading) in zip(self._team, poses[:, -1].tolist(), strict=True):
            robot.position, robot.heading = (x, z), heading
        for index in [index for index in self._pulling_over if self._fleet.has_finished(index)]:
            self._pulling_over.remove(index)
            self._fleet.halt(index)
        return poses

    def _finish(self, robots: Sequence[Robot]) -> dict[int, Attempt]:
        ended = {robot.index: robot.attempt for robot in robots if robot.attempt}
        for robot in robots:
            self._executor.finish(robot, ended[robot.index])
            robot.attempt = None
        # In lockstep a broken robot still has a track, which another engine must follow.
        return (
            ended if self._schedule.free else {r.index: ended.get(r.index) or Attempt() for r in self._team}
        )

    def _said(self, actions: Mapping[str, Action], ended: Mapping[int, Attempt]) -> Iterator[Message]:
        """Each robot radios the data of its latest action, and the text of a message that it has sent."""
        for robot in self._team:
            attempt, say = ended.get(robot.index), actions.get(robot.name, IDLE).say
            action = attempt.action if attempt and attempt.action and not attempt.failure else IDLE
            action = action if action.say is say else replace(action, say=say)
            if not robot.broken and (message := sent_with(robot.name, action, True)):
                yield message
