"""The first half of a step: every action up to the driving."""

from collections.abc import Sequence

import numpy as np

from crewplan.core.actions import Action, ActionFailedError
from crewplan.core.things import Thing
from crewplan.envs.household import driving
from crewplan.envs.household.faults import FaultInjector
from crewplan.envs.household.placement import load_of
from crewplan.envs.household.robot import Attempt, Robot
from crewplan.envs.household.sensing.gaze import PITCH_RANGE, PITCH_STEP, Gaze
from crewplan.envs.household.sensing.survey import Survey
from crewplan.envs.household.sensing.vision import carrier
from crewplan.envs.household.state import HouseholdState
from crewplan.envs.motion.fleet import Fleet
from crewplan.envs.radio import check_message

ARM_SECONDS = 1.0
_TILT_SECONDS = 0.3
_LOOK_AROUND = Gaze(ahead=True, turn=360)


class ActionExecutor:
    """Check each robot's action, carry out the arm's part, and choose where to drive."""

    def __init__(self, world: HouseholdState, fleet: Fleet, survey: Survey, injector: FaultInjector) -> None:
        self._world, self._fleet, self._survey, self._injector = world, fleet, survey, injector
        self._cells = world.room.floor.cells

    def begin(self, team: Sequence[Robot], actions: Sequence[Action]) -> list[Attempt]:
        attempts = [Attempt(action) for action in actions]
        # Arms go first, so that a robot drives to where things are once they have been moved.
        for robot in sorted(team, key=lambda robot: actions[robot.index].verb == "NavigateTo"):
            try:
                self._begin(robot, actions[robot.index], attempts[robot.index])
            except ActionFailedError as failure:
                attempts[robot.index].failure = failure
        explorers = [index for index, action in enumerate(actions) if action == Action("Explore")]
        viewpoints = self._survey.choose_viewpoints([self._fleet.distances(index) for index in explorers])
        for index, cell in zip(explorers, viewpoints, strict=True):
            attempts[index].goal = driving.near_point(self._cells, self._cells[cell])
        return attempts

    def places_to_keep(self, idle: Sequence[Robot]) -> dict[int, np.ndarray]:
        """For each idle robot, the cells from which it still reaches what it is working on."""
        things = self._world.things
        return {
            robot.index: driving.reaching_cells(self._world.expected.distances_to(robot.focus, self._cells))
            for robot in idle
            if robot.focus in robot.reaches and not things[robot.focus].cut_up
            if carrier(things[robot.focus], things) is None
        }

    def _begin(self, robot: Robot, action: Action, attempt: Attempt) -> None:
        vocabulary = self._world.vocabulary
        if fault := vocabulary.fault_in(action):
            raise ActionFailedError(fault)
        if robot.build.lacks(skill := vocabulary.skill_for(action.verb)):
            raise ActionFailedError(f"{robot.name} lacks the skill {skill}")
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
                cell, route_lengths = self._fleet.cells[robot.index], self._fleet.distances(robot.index)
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
                attempt.shows = self._world.act(robot.name, robot.front, action.verb, None)
                attempt.busy_s = ARM_SECONDS
            case verb, [name, *extra]:
                target = self._world.target(name, robot.name)
                attempt.target = robot.focus = target.id
                if verb == "NavigateTo":
                    self._navigate(target, attempt)
                else:
                    self._use(robot, verb, target, extra, attempt)

    def _navigate(self, target: Thing, attempt: Attempt) -> None:
        if carrier(target, self._world.things) is None:
            attempt.goal = driving.near_thing(self._world.expected.distances_to(target.id, self._cells))
            attempt.gaze = Gaze(ahead=True, face=target.box.ground)
            attempt.shows = self._world.close_look(target.id)

    def _use(self, robot: Robot, verb: str, target: Thing, extra: list[str], attempt: Attempt) -> None:
        # A robot stands on the floor. Only a plain put there needs the sight line that any receptacle does.
        underfoot = target.kind == "Floor" and (verb != "PutObject" or bool(extra))
        if target.id not in robot.reaches and not underfoot:
            raise ActionFailedError("it is out of reach")
        attempt.busy_s = ARM_SECONDS
        if carrier(target, self._world.things) is None and target.kind != "Floor":
            attempt.gaze = Gaze(face=target.box.ground)
        attempt.shows = self._world.close_look(target.id)
        if verb == "PickupObject" and load_of(target, self._world.things) > robot.build.payload:
            raise ActionFailedError(f"it is too heavy for {robot.name}")
        liar = self._injector.liars.get(robot.index)
        if liar and liar.pretends(self._world, robot, verb, target, extra):
            attempt.unnoticed = True
            raise ActionFailedError("it did nothing, and falsely claimed success")
        if slip := self._injector.slip():
            attempt.unnoticed = slip == "silent"
            raise ActionFailedError(
                "it did nothing, yet reported success" if attempt.unnoticed else "the arm slipped"
            )
        attempt.shows += self._world.act(robot.name, robot.front, verb, target, *extra)
