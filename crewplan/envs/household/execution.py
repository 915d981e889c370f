"""Carry out every part of an action but the driving."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from crewplan.core.actions import HELP, Action, ActionFailedError
from crewplan.core.things import Thing
from crewplan.envs.household import driving, lifting
from crewplan.envs.household.faults import FaultInjector
from crewplan.envs.household.robot import Attempt, Robot
from crewplan.envs.household.sensing.gaze import PITCH_RANGE, PITCH_STEP
from crewplan.envs.household.sensing.knowledge import Knowledge
from crewplan.envs.household.sensing.vision import carrier
from crewplan.envs.household.state import HouseholdState
from crewplan.envs.motion.fleet import Fleet, Gaze
from crewplan.envs.radio import check_message

ARM_SECONDS = 1.0
_TILT_SECONDS = 0.3
_TURN = {HELP: -1, "NavigateTo": 1}
_EXPLORE = Action("Explore")
_LOOK_AROUND = Gaze(ahead=True, turn=360)


class ActionExecutor:
    """Check each robot's action, carry out the arm's part, and choose where to drive."""

    def __init__(
        self,
        world: HouseholdState,
        fleet: Fleet,
        knowledge: Sequence[Knowledge],
        injector: FaultInjector,
        team: Sequence[Robot],
    ) -> None:
        self._team = team
        self._world, self._fleet, self._knowledge, self._injector = world, fleet, knowledge, injector
        self._cells = world.room.floor.cells

    def begin(self, robots: Sequence[Robot], at_once: bool) -> None:
        """Set out on these robots' attempts. Unless `at_once`, an arm's work waits for `finish`."""
        begun = [(robot, a.action, a) for robot in robots if (a := robot.attempt) and a.action]
        # Arms go first, so that a robot drives to where things are once they have been moved.
        begun.sort(key=lambda each: _TURN.get(each[1].verb, 0))
        for robot, action, attempt in begun:
            with _Failing(attempt):
                self._begin(robot, action, attempt)
            if at_once:
                _do_work(attempt)
        if explorers := [(r, a) for r, action, a in begun if action == _EXPLORE and not a.failure]:
            self._choose_viewpoints(explorers)

    def _choose_viewpoints(self, explorers: Sequence[tuple[Robot, Attempt]]) -> None:
        """Spread out the robots that share a map."""
        for known in dict.fromkeys(self._knowledge[robot.index] for robot, _ in explorers):
            group = [each for each in explorers if self._knowledge[each[0].index] is known]
            cells = known.survey.choose_viewpoints([self._fleet.distances(r.index) for r, _ in group])
            for (_, attempt), cell in zip(group, cells, strict=True):
                attempt.goal = driving.near_point(self._cells, self._cells[cell])

    def follow_target(self, robot: Robot) -> bool:
        """Aim a drive anew if its target is known to have moved. Returns whether there is further to go."""
        attempt = robot.attempt
        if not (attempt and attempt.action and attempt.target) or attempt.goal is None or attempt.failure:
            return False
        aimed_at, attempt.shows, known = attempt.gaze.face, [], self._knowledge[robot.index]
        with _Failing(attempt):
            target = known.target(known.names[attempt.target], robot.name)
            if target.box.ground != aimed_at:
                self._navigate(known, target, attempt)
            attempt.shows = known.close_look(target.id)
        return attempt.gaze.face != aimed_at

    def finish(self, robot: Robot, attempt: Attempt) -> None:
        """Do what is left of an attempt whose time is over, and judge its drive."""
        _do_work(attempt)
        if robot.helper and self._world.held_by(robot.name) is None:
            lifting.part(robot)
        if attempt.goal is None or attempt.failure:
            return
        if self._fleet.gave_up(robot.index):
            attempt.failure, attempt.shows = ActionFailedError("it cannot get through"), []
        elif attempt.target and attempt.goal[self._fleet.cell(robot.index)] == np.inf:
            attempt.failure, attempt.shows = ActionFailedError("other robots leave no room there"), []

    def goal_beside(self, attempt: Attempt) -> np.ndarray | None:
        """Return where a helper goes, while the robot that it helps makes this attempt."""
        if attempt.goal is None or attempt.target:
            return attempt.goal
        return driving.near_point(self._cells, self._cells[attempt.goal.argmin()])

    def place_to_keep(self, robot: Robot) -> np.ndarray | None:
        """The cells from which a robot still reaches what it is working on."""
        things, focus, attempt = self._world.things, robot.focus, robot.attempt
        if attempt and attempt.target and attempt.goal is not None:
            return np.isfinite(attempt.goal)
        if focus not in robot.reaches or things[focus].cut_up or carrier(things[focus], things):
            return None
        return driving.reaching_cells(self._knowledge[robot.index].expected.from_floor(focus))

    def _begin(self, robot: Robot, action: Action, attempt: Attempt) -> None:
        vocabulary = self._world.vocabulary
        if fault := vocabulary.fault_in(action):
            raise ActionFailedError(fault)
        if robot.build.lacks(skill := vocabulary.skill_for(action.verb)):
            raise ActionFailedError(f"{robot.name} lacks the skill {skill}")
        lifting.free_hands(robot, action.verb)
        match action.verb, action.args:
            case "Idle" | "Done", _:
                pass
            case "SendMessage", [text]:
                check_message(text)
            case "Explore", point:
                if point:
                    attempt.goal = driving.near_point(self._cells, driving.read_point(*point))
                attempt.gaze, robot.focus = _LOOK_AROUND, None
            case "Move", [direction]:
                heading = robot.heading + driving.read_direction(direction, tuple(driving.DIRECTIONS))
                cell, route_lengths = self._fleet.cell(robot.index), self._fleet.distances(robot.index)
                attempt.goal = driving.one_stride(self._cells, cell, route_lengths, heading)
            case "Rotate", [direction]:
                attempt.gaze = Gaze(turn=driving.read_direction(direction, ("left", "right")))
            case "LookUp" | "LookDown", _:
                pitch = robot.pitch + (PITCH_STEP if action.verb == "LookDown" else -PITCH_STEP)
                if not PITCH_RANGE[0] <= pitch <= PITCH_RANGE[1]:
                    raise ActionFailedError("the camera tilts no further")
                robot.pitch, attempt.busy_s = pitch, _TILT_SECONDS
            case "Wait", [seconds]:
                attempt.busy_s = driving.read_seconds(seconds)
            case "DropHandObject" | "ThrowObject", []:
                attempt.busy_s, attempt.work = ARM_SECONDS, partial(self._let_go, robot, action.verb, attempt)
            case verb, [name, *extra]:
                target = self._knowledge[robot.index].target(name, robot.name)
                attempt.target = robot.focus = target.id
                if verb == "NavigateTo":
                    self._navigate(self._knowledge[robot.index], target, attempt)
                else:
                    self._use(robot, verb, target, extra, attempt)

    def _navigate(self, known: Knowledge, target: Thing, attempt: Attempt) -> None:
        if carrier(target, self._world.things) is None:
            attempt.goal = driving.near_thing(known.expected.from_floor(target.id))
            attempt.gaze = Gaze(ahead=True, face=target.box.ground)
            attempt.shows = known.close_look(target.id)

    def _use(self, robot: Robot, verb: str, target: Thing, extra: list[str], attempt: Attempt) -> None:
        # A robot stands on the floor. Only a plain put there needs the sight line that any receptacle does.
        underfoot = target.kind == "Floor" and (verb != "PutObject" or bool(extra))
        if target.id not in robot.reaches and not underfoot:
            raise ActionFailedError("it is out of reach")
        attempt.busy_s = ARM_SECONDS
        if carrier(target, self._world.things) is None and target.kind != "Floor":
            attempt.gaze = Gaze(face=target.box.ground)
        if verb == HELP:
            self._knowledge[robot.index].check_there(target.id)
            lifting.take_hold(robot, target, self._world.things)
        else:
            attempt.work = partial(self._handle, robot, verb, target.id, extra, attempt)

    def _let_go(self, robot: Robot, verb: str, attempt: Attempt) -> None:
        attempt.shows = self._world.act(robot.name, robot.front, verb, None)

    def _handle(self, robot: Robot, verb: str, thing_id: str, extra: list[str], attempt: Attempt) -> None:
        # Another robot may have taken it since this one reached out.
        known = self._knowledge[robot.index]
        target = known.target(known.names[thing_id], robot.name)
        attempt.shows = known.close_look(target.id)
        lifts = verb == "PickupObject"
        helper = lifting.helper_needed(robot, target, self._world.things, self._team) if lifts else None
        liar = self._injector.liars.get(robot.index)
        if liar and liar.pretends(self._world, robot, verb, target, extra):
            attempt.unnoticed = True
            raise ActionFailedError("it did nothing, and falsely claimed success")
        if slip := self._injector.slip():
            attempt.unnoticed = slip == "silent"
            raise ActionFailedError(
                "it did nothing, yet reported success" if attempt.unnoticed else "the arm slipped"
            )
        known.check_there(target.id)
        attempt.shows += self._world.act(robot.name, robot.front, verb, target, *extra)
        if lifts:
            lifting.lifted(robot, helper, target.id, self._team)


class _Failing:
    """Makes an action's failure the attempt's."""

    def __init__(self, attempt: Attempt) -> None:
        self._attempt = attempt

    def __enter__(self) -> None: ...

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> bool:
        if isinstance(error, ActionFailedError):
            self._attempt.failure = error.with_traceback(None)  # Its frames would lead back to the attempt.
        return isinstance(error, ActionFailedError)


def _do_work(attempt: Attempt) -> None:
    work, attempt.work = attempt.work, None
    if work:
        with _Failing(attempt):
            work()
