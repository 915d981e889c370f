"""The rescue simulator: a team on a grid, a step at a time."""

import math
import random
from collections.abc import Mapping, Sequence
from typing import Literal

from crewplan.core.actions import IDLE, Action
from crewplan.core.observations import Message, Observation
from crewplan.core.steps import Discovery, Outcome, StepReport, Track
from crewplan.core.things import Scene, Thing
from crewplan.envs.radio import sent_with
from crewplan.envs.rescue.checks import check_team
from crewplan.envs.rescue.layout import RescueLayout
from crewplan.envs.rescue.senses import RescueSenses, as_thing, ground_of, in_words, load_of
from crewplan.envs.rescue.travel import Compass
from crewplan.envs.rescue.turns import Ending, Turns
from crewplan.envs.rescue.world import Rescuer, RescueState


class Rescue:
    """An `Environment`. A cell is a metre wide, z is the row, and a heading of 0 faces Up.

    With `omniscient`, the team starts out having seen everything. `compass` replaces the seeded choice of
    each dash's direction, so that a recorded run can be played again.
    """

    #: A tick is one cell of travel.
    period = 0.1
    radius = 0.45

    def __init__(
        self,
        layout: RescueLayout,
        robots: int,
        seed: int,
        *,
        feedback: Literal["flag", "reason"] = "flag",
        omniscient: bool = False,
        compass: Compass | None = None,
    ) -> None:
        check_team(layout, robots)
        self._world = world = RescueState(layout, robots, seed)
        self._turns = Turns(world, compass or random.Random(f"dashes {seed}").choice)
        self._senses, self._omniscient, self._gives_reasons = RescueSenses(), omniscient, feedback == "reason"
        self.vocabulary = self._turns.vocabulary
        self.robots = tuple(robot.name for robot in world.team)
        self._headings = dict.fromkeys(self.robots, 0.0)
        self._loads: dict[str, object] = dict.fromkeys(self.robots, ())
        self._owners = {each.name: each.name for each in world.objects}
        self._owners |= {region.name: fire.name for fire in world.fires for region in fire.regions}
        floor = world.grid.floor()
        things = (*(as_thing(world, each) for each in world.objects), *map(ground_of, world.fires))
        about = f"{layout.size[0]} x {layout.size[1]} cells"
        self.scene = Scene(layout.name or "unnamed", about, floor[0], floor, layout.starts[0], things)

    def start(self) -> tuple[dict[str, Observation], StepReport]:
        world = self._world
        world.begin_step()
        if self._omniscient:
            world.hidden, world.coverage.seen = [], world.coverage.unseen
            world.revealed.append((world.coverage.seen, 0))
        world.found += [(each, self.robots[0], 0) for each in world.objects if each not in world.hidden]
        for robot in world.team:
            world.look(robot)
        report = self._report({}, poses=1)
        return {robot.name: self._observe(robot, None, None, ()) for robot in world.team}, report

    def step(self, actions: Mapping[str, Action]) -> tuple[dict[str, Observation], StepReport]:
        world = self._world
        chosen = [actions.get(name, IDLE) for name in self.robots]
        turns = list(zip(world.team, chosen, self._turns.play(chosen), strict=True))
        if world.rules.sight:
            for robot in world.team:  # A fire may have spread into view.
                world.look(robot)
        outcomes = {robot.name: self._outcome(action, ending) for robot, action, ending in turns}
        sent = (sent_with(robot.name, action, not ending.failure) for robot, action, ending in turns)
        messages = list(filter(None, sent))
        report = self._report(outcomes, poses=max(2, *(len(robot.path) for robot in world.team)))
        return {turn[0].name: self._observe(*turn, messages) for turn in turns}, report

    def close(self) -> None:
        """Do nothing, as the simulator holds no resources."""

    def _outcome(self, action: Action, ending: Ending) -> Outcome:
        named = [self._owners[name] for name in action.args if name in self._owners]
        return Outcome(str(action), not ending.failure, ending.failure, named[-1] if named else None)

    def _report(self, outcomes: dict[str, Outcome], poses: int) -> StepReport:
        world = self._world
        changed: list[Thing] = []
        for each in dict.fromkeys([*world.changed, *(each for each, _, _ in world.found)]):
            thing = as_thing(world, each)
            if each in world.changed:
                changed.append(thing)
            if each not in world.hidden:
                self._senses.refresh(each, thing)
        for robot in world.team:
            if (load := tuple(robot.supplies.items())) != self._loads[robot.name]:
                self._loads[robot.name] = load
                changed.append(load_of(robot))
        cells = world.coverage.cells
        return StepReport(
            outcomes,
            {robot.name: self._track(robot, poses) for robot in world.team},
            tuple(changed),
            tuple(Discovery(each.name, each.name, robot, tick) for each, robot, tick in world.found),
            tuple([(x, y, tick) for bits, tick in world.revealed for x, y in cells(bits)]),
        )

    def _track(self, robot: Rescuer, poses: int) -> Track:
        (x0, y0), (x1, y1) = robot.path[0], robot.cell
        if (x0, y0) != (x1, y1):
            self._headings[robot.name] = round(math.degrees(math.atan2(x1 - x0, y0 - y1)) % 360, 1)
        heading = self._headings[robot.name]
        walked = [(float(x), float(y), 0.0, 0.0, heading) for x, y in robot.path]
        return Track(tuple(walked + walked[-1:] * (poses - len(walked))))

    def _observe(
        self, robot: Rescuer, action: Action | None, ending: Ending | None, messages: Sequence[Message]
    ) -> Observation:
        world = self._world
        near = [each for each in world.objects if world.in_reach(robot.cell, each)]
        return Observation(
            robot=robot.name,
            step=self._turns.steps,
            position=robot.cell,
            heading=self._headings[robot.name],
            holding=robot.person.name if robot.person else " and ".join(in_words(robot.supplies)) or None,
            seen=self._senses.seen,
            in_reach=tuple([each.name for each in near if each not in world.hidden]),
            unexplored=world.coverage.share_unseen,
            last_action=action,
            success=not ending.failure if ending and ending.finished else None,
            reason=ending.failure if ending and self._gives_reasons else None,
            messages=tuple([message for message in messages if message.sender != robot.name]),
            details={"supplies": dict(+robot.supplies), "path": tuple(robot.path)},
        )
