"""Allocate legs to drones and book their routes, and allocate again when one cannot be booked."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from crewplan.geometry.flights import Flight, Floats
from crewplan.planner.airspace.booking import Booker, Routes, Setback
from crewplan.planner.airspace.local_search import search
from crewplan.planner.airspace.problem import Workload
from crewplan.planner.airspace.roadmap import Ints
from crewplan.planner.airspace.routing import Timing
from crewplan.planner.airspace.splitting import split_tour
from crewplan.planner.airspace.volumes import Bookings

#: Setbacks that are met by a new search. After that, the leg at fault is left out.
_SECOND_THOUGHTS = 6
#: A plan that lands this much later than its routes alone would is worth another try.
_HELD_UP = 1.02
_MOST_TRIES = 24
MANY_LEGS = 40
#: A drone that cannot land where it is may use this many seconds of its reserve to get home.
_DIP_S = 60.0


@dataclass(frozen=True)
class Dispatch:
    flights: dict[str, Flight]
    #: The legs that were left out because no flight with them could be booked.
    unbookable: frozenset[str] = frozenset()
    #: Drones for which no clear way home or down was found. Only their monitors keep them from the others.
    unguarded: tuple[str, ...] = ()

    @property
    def legs(self) -> set[str]:
        return {move.leg for flight in self.flights.values() for move in flight if move.leg}

    @property
    def finish(self) -> float:
        return max((flight[-1].end_s for flight in self.flights.values() if flight), default=0.0)


def dispatch(
    load: Workload, earlier: Mapping[str, Flight], spare_s: float, seed: int, apart: bool
) -> Dispatch:
    """Plan flights, starting from the `earlier` ones, and leave `spare_s` of each battery for changes."""

    def merit(plan: Dispatch) -> tuple[float, float]:
        flown = plan.legs
        return round(float(load.problem.worth @ [leg.id not in flown for leg in load.legs]), 6), plan.finish

    rounds, rng = search_rounds(len(load.legs)), np.random.default_rng(seed)
    dispatcher = _Dispatcher(load, spare_s, seed, apart)
    shortest, timing = dispatcher.search(dispatcher.better_start(_routes_of(load, earlier)), rounds)
    bound = float(timing.finish.max())
    best = dispatcher.book(shortest, timing, timing.finish)
    # Before take-off there is time to try other routes, directions and turns at booking.
    for attempt in range(0 if earlier else min(_MOST_TRIES, 200 // len(load.legs))):
        if best.finish <= _HELD_UP * bound and not best.unbookable:
            break
        dispatcher = _Dispatcher(load, spare_s, int(rng.integers(2**32)), apart)
        routes = dispatcher.search([[] for _ in shortest], rounds // 20)[0] if attempt % 2 else shortest
        routes = [[point ^ 1 for point in route[::-1]] if rng.random() < 0.5 else route for route in routes]
        routes, timing = dispatcher.search(routes, 1)
        if timing.finish.max() < best.finish or best.unbookable:
            best = min(best, dispatcher.book(routes, timing, rng.random(len(routes))), key=merit)
    return best


def search_rounds(legs: int) -> int:
    """How many rounds to search. It is not a time, so one seed gives one plan on any machine."""
    return min(3000, 300 * legs)


def _routes_of(load: Workload, flights: Mapping[str, Flight]) -> Routes:
    numbers = load.leg_numbers
    routes: Routes = []
    for drone, start in enumerate(load.starts):
        moves = {move.leg: move for move in flights.get(start.drone.id, ()) if move.leg in numbers}
        ends = ((numbers[str(name)], move.end) for name, move in moves.items() if move.end_s > load.now)
        able = ((leg, end) for leg, end in ends if load.problem.work[drone, leg] < math.inf)
        routes.append([2 * leg + (math.dist(end, load.legs[leg].start) < 1) for leg, end in able])
    return routes


def _as_lists(routes: Ints) -> Routes:
    return [row[1 : row[0] + 1].tolist() for row in routes]


class _Dispatcher:
    def __init__(self, load: Workload, spare_s: float, seed: int, apart: bool) -> None:
        self._load, self._seed, self._booker = load, seed, Booker(load, apart)
        self._problem = load.problem._replace(
            endurance=load.problem.endurance - spare_s, work=load.problem.work.copy()
        )

    def better_start(self, routes: Routes) -> Routes:
        """Try starting from a split tour, since a search of many legs stays near where it starts."""
        p = self._problem
        if len(p.mass) <= MANY_LEGS:
            return routes

        def merit(start: tuple[Routes, Timing]) -> tuple[float, float]:
            flown = sum(p.worth[point // 2] for route in start[0] for point in route)
            return -round(flown, 6), start[1].finish.max()

        return min((self.search(each, 1) for each in (routes, _as_lists(split_tour(p)))), key=merit)[0]

    def book(self, routes: Routes, timing: Timing, precedence: Floats) -> Dispatch:
        """Book every drone's route. Among equals, the drone with the higher `precedence` goes first."""
        order = self._order(routes, precedence)
        refused: list[int] = []
        promoted: list[tuple[int, bool]] = []
        while isinstance(booked := self._booker.book(routes, timing, order), Setback):
            drone, turn = booked.drone, (booked.drone, booked.leg is None)
            if promoted.count(turn) < 1 + turn[1]:
                # Work never goes ahead of a drone in trouble; only another's way home does.
                promoted.append(turn)
                order.remove(drone)
                troubled = sum(bool(self._load.starts[other].mitigation) for other in order)
                order.insert(0 if booked.leg is None else troubled, drone)
            elif booked.leg is None:
                return self._recall(order)
            else:
                refused.append(booked.leg)
                routes, timing = self._relieve(booked, routes, timing, len(refused) <= _SECOND_THOUGHTS)
        flights = {self._load.starts[drone].drone.id: booked[drone] for drone in sorted(booked)}
        return Dispatch(flights, frozenset(self._load.legs[leg].id for leg in refused))

    def _order(self, routes: Routes, precedence: Floats) -> list[int]:
        """Order drones for booking: those in trouble, those in the air, then by their work's priority."""

        def rank(drone: int) -> tuple[bool, bool, int, float]:
            start = self._load.starts[drone]
            priority = max((self._load.legs[point // 2].task.priority for point in routes[drone]), default=0)
            return not start.mitigation, start.grounded, -priority, -precedence[drone]

        return sorted(range(len(routes)), key=rank)

    def _relieve(
        self, setback: Setback, routes: Routes, timing: Timing, again: bool
    ) -> tuple[Routes, Timing]:
        p, drone = self._problem, setback.drone
        if setback.excess:
            planned = timing.finish[drone] - timing.launch[drone]
            p.endurance[drone] = planned - min(setback.excess + 1, 0.2 * planned)
        if not (setback.excess and again):
            p.work[drone if again else slice(None), setback.leg] = math.inf
        routes = [[point for point in route if point // 2 != setback.leg] for route in routes]
        return self.search(routes, search_rounds(len(p.mass)) // 6 if again else 10)

    def search(self, routes: Routes, rounds: int) -> tuple[Routes, Timing]:
        first = np.zeros((len(routes), len(self._load.legs) + 2), np.int64)
        for row, route in zip(first, routes, strict=True):
            row[: len(route) + 1] = len(route), *route
        best, timing = search(self._problem, first, rounds, self._seed)
        return _as_lists(best), timing

    def _recall(self, order: list[int]) -> Dispatch:
        """As a last resort, send all drones home, or land those that cannot get there. The work waits."""
        load, bookings = self._load, self._booker.holding()
        flights, unguarded = {}, []
        for drone in order:
            name = load.starts[drone].drone.id
            flight = self._booker.fly(drone, [], np.zeros(0), bookings)
            if isinstance(flight, Setback):
                flight = self._booker.land(drone, bookings) or (
                    flight.flight if flight.excess < _DIP_S else ()
                )
                if not flight:
                    unguarded.append(name)
                    flight = self._booker.land(drone, Bookings(replace(load.mission, zones=()), apart=False))
            flights[name] = flight
            bookings.book(name, flight)
        return Dispatch(flights, frozenset(leg.id for leg in load.legs), tuple(unguarded))
