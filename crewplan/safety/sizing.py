"""Work out from a team's limits what the kernel needs: each body's row, the ranges, and the memory."""

import math
from collections.abc import Sequence

import numpy as np

from crewplan.core.errors import InputError
from crewplan.safety.kernel import rules, tables
from crewplan.safety.kernel.cells import new_cells
from crewplan.safety.limits import Limits, People


class Sizing:
    def __init__(self, each: Sequence[Limits], people: People | None, detours: bool) -> None:
        self.period = float(each[0].period)
        self.braking_time = float(max(own.braking_time for own in each))
        self.delays = np.array([own.delay for own in each])
        self.delay = int(self.delays.max())
        lead = rules.lead_time(self.period, self.braking_time)
        speed = max(own.max_speed for own in each)
        self.bodies = np.array([self._body(own, speed, people, detours) for own in each], dtype=float)

        most = tables.Body(*self.bodies.max(axis=0).tolist())
        self._general = bool(self.delay or people or most.max_turn_rate) or None
        segment = lead * rules.OVERSPEED * speed
        self.to_robot, self.to_edge, radius = rules.ranges(
            most.radius, segment, most.longest_move, most.robot_error
        )
        if self.delay:
            self.to_robot = max(self.to_robot, 2 * most.radius + most.reach + segment + most.robot_error)
            # Edges are tested from where the queue ends.
            to_edge = self.to_edge + segment / 2 + self.delay * self.period * rules.OVERSPEED * speed
            radius = max(radius, to_edge, 2 * most.radius + most.reach)
        if people:
            periods = math.ceil(self.braking_time / self.period)
            travel = speed * ((self.delay + 1) * self.period + periods * self.period / 2 + self.period / 2)
            clear = rules.clear_of_person(
                most.person_contact, most.person_speed, self.delay, periods, self.period
            )
            radius = max(radius, travel + clear)
        self.sensing_radius = radius
        shortest = min(own.sensing_radius for own in each)
        if shortest < radius:
            raise InputError(
                f"sensing_radius is {shortest:g} m, but the proof needs {math.ceil(100 * radius) / 100:g} m "
                "at these limits. Lower max_speed or delay, or sense further."
            )

    def _body(self, own: Limits, top_speed: float, people: People | None, detours: bool) -> tables.Body:
        period, braking_time = self.period, self.braking_time
        error, lead = own.segment_error(braking_time), rules.lead_time(period, braking_time)
        turn_rate, speed = own.max_turn_rate * (own.drive == "wheels"), rules.OVERSPEED * own.max_speed
        longest = rules.longest_move(own.max_speed, own.max_accel + speed * turn_rate, period, braking_time)
        return tables.Body(
            own.radius, own.max_speed, own.max_accel, error, own.position_error, period, braking_time,
            longest_move=longest + rules.drift_bound(speed, own.max_accel, turn_rate, period),
            detours=detours, max_turn_rate=turn_rate, delay=own.delay,
            reach=rules.delayed_reach(top_speed, lead, self.delay, period, error) if self.delay else 0.0,
            person_contact=own.radius + people.radius + 2 * own.position_error if people else 0.0,
            # The rest point stands for the whole stop only if the person is at least as fast as the robot.
            person_speed=max(people.max_speed, own.max_speed) if people else 0.0,
        )  # fmt: skip

    def new_memory(self, robots: int) -> tables.Memory:
        kept = (robots, self.delay + 1 if self.delay else 0)
        return tables.Memory(
            status=np.zeros((robots, tables.STATUS_COLUMNS), np.int64),
            vectors=np.zeros((robots, tables.VECTOR_COLUMNS)),
            queue=np.zeros((*kept, 3)),
            past=np.zeros((*kept, tables.SEGMENT_COLUMNS)),
            planes=np.empty((*kept, 0, tables.PLANE_COLUMNS)),
        )

    def new_team(self, shape: tuple[int, ...], edges: tables.Edges, memory: tables.Memory) -> tables.Team:
        robots, dimensions = shape
        # Planes that were kept from earlier periods may be for robots that have since gone out of sight.
        planes = 4 * (robots + len(edges.table)) + memory.planes.shape[1] * memory.planes.shape[2]
        return tables.Team(
            self.bodies,
            self._general,
            edges,
            segments=np.empty((robots, tables.SEGMENT_COLUMNS)),
            cells=new_cells(robots, dimensions, self.to_robot),
            near=np.empty(robots, np.int64),
            planes=np.empty((planes, tables.PLANE_COLUMNS)),
            memory=memory,
        )

    def with_room_for(self, memory: tables.Memory, planes: int) -> tables.Memory:
        """Enlarge `memory`, if need be, so that it holds `planes` for each robot and period."""
        missing = planes - memory.planes.shape[2]
        if missing <= 0 or not self.delay:
            return memory
        return memory._replace(planes=np.pad(memory.planes, ((0, 0), (0, 0), (0, missing), (0, 0))))
