"""States the work that is left as a routing problem, and turns a route back into moves."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np

from crewplan.core.missions import HORIZON_S, Mission, Spot
from crewplan.core.things import Point
from crewplan.geometry.flights import Move, move_time, shape_of
from crewplan.planner.airspace.legs import Leg, in_the_way
from crewplan.planner.airspace.roadmap import ZoneRoadmap
from crewplan.planner.airspace.routing import Problem, cruise_height
from crewplan.planner.airspace.starts import Start

#: A task is worth this many of the next lower priority.
_PRIORITY = 20.0
#: A zone that closes within this many seconds is waited out. One that closes later may be beaten.
_SOON_S = 60.0


class Variant(NamedTuple):
    """Another way to fly a route, to get past other drones. It changes travel to and from tasks only."""

    level: float | None = None
    #: Radians by which to bear off at home, round the columns in which the neighbours climb.
    swerve: float = 0.0
    where: Literal["everywhere", "out", "back"] = "everywhere"


class Workload:
    """The remaining legs as a routing problem. `carriers` gives the drone that holds each parcel."""

    def __init__(
        self,
        mission: Mission,
        now: float,
        starts: Sequence[Start],
        legs: Sequence[Leg],
        carriers: Mapping[str, str],
    ) -> None:
        self.mission, self.now, self.starts, self.legs, self.carriers = mission, now, starts, legs, carriers
        self.spots = [spot for leg in legs for spot in (leg.start, leg.end)]
        self.spots += [spot for start in starts for spot in (start.spot, start.landing)]
        self._roadmap = ZoneRoadmap(mission, now, [spot[:2] for spot in self.spots])
        self.leg_numbers = {leg.id: index for index, leg in enumerate(legs)}
        self.task_numbers = number = {task.id: index for index, task in enumerate(mission.tasks)}
        tasks = [number[leg.task.id] for leg in legs for _ in "ab"]
        tasks += [task for start in starts for task in (number.get(start.task or "", -1), -1)]
        waits = np.zeros((len(number), len(number)), np.bool_)
        for index, task in enumerate(mission.tasks):
            for earlier in map(number.__getitem__, task.after):
                waits[index] |= waits[earlier]
                waits[index, earlier] = True
        self._shapes = [shape_of(zone.area) for zone in mission.zones]
        sizes = Counter(leg.task.id for leg in legs)
        drones = [start.drone for start in starts]
        self.problem = Problem(
            lengths=self._roadmap.lengths,
            moves=self._roadmap.moves,
            height=np.array([spot[2] for spot in self.spots], float),
            task=np.array(tasks),
            speed=np.array([drone.speed_mps for drone in drones], float),
            climb=np.array([drone.climb_mps for drone in drones], float),
            free_at=np.array([start.free_at for start in starts], float),
            grounded=np.array([start.grounded for start in starts]),
            endurance=np.array([start.endurance for start in starts], float),
            payload=np.array([drone.payload_kg for drone in drones], float),
            work=np.array([[self._work(start, leg) for leg in legs] for start in starts], float),
            mass=np.array([leg.task.mass_kg for leg in legs], float),
            release=np.array([self._release(leg) for leg in legs], float),
            deadline=np.array(
                [min(leg.task.deadline_s or HORIZON_S, HORIZON_S) - 0.5 for leg in legs], float
            ),
            worth=np.array([_PRIORITY**leg.task.priority / sizes[leg.task.id] for leg in legs], float),
            waits=waits,
            transit=float(mission.transit_m),
        )

    def zones_over(self, leg: Leg) -> list[int]:
        """The zones that are too near the leg for it to be flown while they are active."""
        margin = self.mission.separation.horizontal_m
        zones = (
            index for index, zone in enumerate(self.mission.zones) if in_the_way(zone, leg.task, self.mission)
        )
        return [index for index in zones if self._shapes[index].distance(leg.track) < margin]

    def path(self, drone: int, route: Sequence[int], variant: Variant) -> list[Move]:
        """The moves of a route, untimed."""
        p, own = self.problem, self.starts[drone].drone
        moves: list[Move] = []
        here = 2 * (len(self.legs) + drone)
        for point in [*route, here + 1]:
            start, end = self.spots[here], self.spots[point]
            height = cruise_height(p.height, p.task, p.transit, here, point)
            way = [start[:2], *self._roadmap.corners(here, point), end[:2]]
            between = not moves or p.task[here] != p.task[point]
            if {"everywhere": between, "out": not moves, "back": end[2] == 0}[variant.where]:
                height = variant.level or height
                if variant.swerve:
                    outwards = -1 if moves else 1
                    way = self._swerved(way[::outwards], variant.swerve)[::outwards]
            above: list[Spot] = [(x, y, height) for x, y in way] if p.lengths[here, point] >= 0.01 else []
            for one, other in pairwise([start, *above, end]):
                if (length := math.dist(one, other)) >= 0.01:
                    speed = own.speed_mps if one[2] == other[2] else own.climb_mps
                    moves.append(Move(one, other, 0.0, move_time(length, speed)))
            here = point ^ 1
            if point < 2 * len(self.legs):
                leg = self.legs[point // 2]
                seconds = float(p.work[drone, point // 2])
                moves.append(Move(end, self.spots[here], 0.0, seconds, leg.task.id, leg.id))
        return moves

    def _swerved(self, way: list[Point], angle: float) -> list[Point]:
        (x, y), (to_x, to_y), reach = way[0], way[1], 3 * self.mission.separation.horizontal_m
        bearing = math.atan2(to_y - y, to_x - x) + angle
        return [way[0], (x + reach * math.cos(bearing), y + reach * math.sin(bearing)), *way[1:]]

    def _work(self, start: Start, leg: Leg) -> float:
        task, drone = leg.task, start.drone
        stranded = math.dist(start.landing[:2], drone.home) > 1
        able = not (start.mitigation or stranded) and set(task.needs) <= set(drone.sensors)
        if task.kind == "deliver":
            able &= self.carriers[task.id] == drone.id if task.id in self.carriers else start.grounded
        return move_time(leg.length, drone.speed_mps) + task.hold_s if able else math.inf

    def _release(self, leg: Leg) -> float:
        hours = [self.mission.zones[index].active_s or (0, HORIZON_S) for index in self.zones_over(leg)]
        ends = (end for start, end in hours if start <= self.now + _SOON_S and end > self.now)
        return max((end + self.mission.separation.time_s / 2 for end in ends), default=0.0)
