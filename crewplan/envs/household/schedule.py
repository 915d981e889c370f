"""When each robot's actions begin and end, in lockstep or under the free clock."""

import math
from collections.abc import Callable, Mapping, Sequence

from crewplan.core.actions import DONE, IDLE, Action
from crewplan.envs.household.execution import ActionExecutor
from crewplan.envs.household.robot import Attempt, Robot
from crewplan.envs.motion.bodies import PERIOD
from crewplan.envs.motion.drive import Drive, joined
from crewplan.envs.motion.fleet import Fleet

#: May change the attempts that are about to begin, and return drives that came before them.
_Prepare = Callable[[Sequence[Robot]], list[Drive]]


class Schedule:
    def __init__(self, team: Sequence[Robot], fleet: Fleet, executor: ActionExecutor, free: bool) -> None:
        self._team, self._fleet, self._executor = team, fleet, executor
        self.free = free
        #: The tick at which the planner has done thinking, and by robot, that before which its orders wait.
        self._ready, self._release = 0, [0] * len(team)
        #: Under the free clock, a step ends after this many ticks even if no robot has finished.
        self.longest_step: float = math.inf

    def think(self, seconds: float) -> None:
        self._ready = max(self._ready, self._fleet.tick) + math.ceil(seconds / PERIOD - 1e-9)

    @property
    def is_thinking(self) -> bool:
        return self._fleet.tick < self._ready

    def take(self, actions: Mapping[str, Action]) -> None:
        """Queue the planner's actions. Under the free clock, idling is an action only if all idle."""
        working = [robot for robot in self._team if not robot.broken]
        for robot in working if self.free else ():
            action = actions.get(robot.name, IDLE)
            if action == robot.busy:
                continue
            if action.redirect and robot.busy:
                robot.queue.clear()
                if robot.attempt is None or robot.attempt.work is None:
                    robot.attempt = None
                    self._fleet.order(robot.index)
                    self._queue(robot, action)
            if action not in (IDLE, DONE) and not (robot.queue and robot.queue[-1] == action):
                self._queue(robot, action)
        if not any(robot.busy for robot in working):
            for robot in working:
                self._queue(robot, actions.get(robot.name, IDLE))

    def _queue(self, robot: Robot, action: Action) -> None:
        robot.queue.append(action)
        self._release[robot.index] = self._ready

    def run(self, prepare: _Prepare, until_ready: bool = False) -> tuple[Drive, list[Robot]]:
        """Let time pass until some robot has finished, or in lockstep all. Returns those who have.

        With `until_ready`, it stops no later than the planner's thinking does, and begins nothing.
        """
        fleet, drives = self._fleet, []
        end = fleet.tick + self.longest_step if self.free else math.inf
        end, release = self._ready if until_ready else end, self._release
        while True:
            idle = [] if until_ready else [r for r in self._team if r.queue and r.attempt is None]
            if due := [robot for robot in idle if release[robot.index] <= fleet.tick]:
                drives += self._begin(due, prepare)
            at_work = [robot for robot in self._team if robot.attempt]
            next_start = min((release[r.index] for r in idle if r.attempt is None), default=math.inf)
            watched = [self._awaited(robot) for robot in at_work] if self.free or not at_work else None
            drives.append(fleet.run(watched, min(next_start, end) - fleet.tick))
            ended = [r for r in at_work if fleet.has_finished(self._awaited(r)) and not self._goes_on(r)]
            if ended or fleet.tick >= end:
                return joined(drives), ended

    def _begin(self, robots: Sequence[Robot], prepare: _Prepare) -> list[Drive]:
        at_rest = not any(robot.attempt for robot in self._team)
        idling = at_rest and all(robot.queue[0] in (IDLE, DONE) for robot in robots)
        for robot in robots:
            robot.attempt = Attempt(action := robot.queue.popleft())
            robot.steps += not self.free or idling or action not in (IDLE, DONE)
        self._executor.begin(robots, at_once=not self.free)
        earlier = prepare(robots)
        for robot in robots:
            self._order(robot)
        return earlier

    def _order(self, robot: Robot) -> None:
        led = robot.leader and robot.leader.attempt and robot.leader.attempt.goal is not None
        if (attempt := robot.attempt) and not led:
            # A wait that cuts a drive short is an order to halt.
            only_waits = bool(
                attempt.action and attempt.action.verb == "Wait" and not attempt.action.redirect
            )
            self._fleet.order(robot.index, attempt.goal, attempt.busy_s, attempt.gaze, makes_way=only_waits)
            if robot.helper and attempt.goal is not None:
                self._fleet.order(robot.helper.index, self._executor.goal_beside(attempt), gaze=attempt.gaze)

    def _awaited(self, robot: Robot) -> int:
        """Return whose finish ends the robot's action: a pair's drive lasts until both have arrived."""
        drives = robot.attempt and robot.attempt.goal is not None
        if robot.helper and drives and self._fleet.has_finished(robot.index):
            return robot.helper.index
        return robot.index

    def _goes_on(self, robot: Robot) -> bool:
        """Send a robot on whose target a teammate has moved meanwhile."""
        if moved := self.free and self._executor.follow_target(robot):
            self._order(robot)
        return moved
