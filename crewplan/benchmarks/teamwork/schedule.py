"""A quick, deterministic schedule of a task's work. It sets the deadline, and starts the solver off."""

from dataclasses import dataclass

from crewplan.benchmarks.teamwork.work import Work

#: How much a long chain of work behind a leg counts against the wait for it. Each is tried.
_URGENCIES = (0.2, 1.0)


@dataclass(frozen=True)
class Schedule:
    #: Each robot's legs, in order.
    routes: tuple[tuple[int, ...], ...]
    #: When work begins at each stop of each leg.
    begins: tuple[tuple[float, ...], ...]
    makespan: float


def list_schedule(work: Work) -> Schedule:
    tails = _tails(work)
    return min((_Dispatcher(work).run(tails, each) for each in _URGENCIES), key=lambda each: each.makespan)


def _tails(work: Work) -> list[float]:
    """Return the length of the longest chain of work that starts with each leg."""
    own = [
        sum(stop.seconds for stop in leg.stops) + work.drive(leg.stops[0].cell, leg.stops[-1].cell)
        for leg in work.legs
    ]
    tails = own.copy()
    for index in reversed(range(len(own))):
        for gate in (gate for stop in work.legs[index].stops for gate in stop.gates):
            tails[gate.leg] = max(tails[gate.leg], own[gate.leg] + gate.delay + tails[index])
    return tails


class _Dispatcher:
    """The robot that is free first picks a leg, which goes to whoever can begin it soonest."""

    def __init__(self, work: Work) -> None:
        self._work = work
        self._free, self._cells = [0.0] * len(work.starts), list(work.starts)
        self._routes: list[list[int]] = [[] for _ in work.starts]
        self._begins: dict[int, list[float]] = {}

    def run(self, tails: list[float], urgency: float) -> Schedule:
        legs = self._work.legs
        waiting = {n: {gate.leg for stop in leg.stops for gate in stop.gates} for n, leg in enumerate(legs)}
        while waiting:
            ready = [index for index, before in waiting.items() if before <= self._begins.keys()]
            able = sorted({robot for index in ready for robot in legs[index].able})
            robot = min(able, key=self._free.__getitem__)
            costs = {
                index: self._earliest_start(index, robot) - urgency * tails[index]
                for index in ready
                if robot in legs[index].able
            }
            self._assign(chosen := min(costs, key=costs.__getitem__))
            del waiting[chosen]
        begins = tuple(tuple(self._begins[index]) for index in range(len(legs)))
        return Schedule(tuple(map(tuple, self._routes)), begins, round(max(self._free), 1))

    def _assign(self, index: int) -> None:
        leg = self._work.legs[index]
        crew = sorted(leg.able, key=lambda robot: self._arrival(index, robot))[: leg.hands]
        self._begins[index] = begins = self._times(index, self._arrival(index, crew[-1]))
        for robot in crew:
            self._free[robot], self._cells[robot] = begins[-1] + leg.stops[-1].seconds, leg.stops[-1].cell
            self._routes[robot].append(index)

    def _earliest_start(self, index: int, robot: int) -> float:
        """Return when the robot could begin a leg and then do it without a pause."""
        stops, arrival = self._work.legs[index].stops, self._arrival(index, robot)
        if not any(stop.gates for stop in stops):
            return arrival
        before_last = sum(stop.seconds for stop in stops[:-1]) + self._work.drive(
            stops[0].cell, stops[-1].cell
        )
        return self._times(index, arrival)[-1] - before_last

    def _arrival(self, index: int, robot: int) -> float:
        leg = self._work.legs[index]
        return max(self._free[robot], leg.release) + self._work.drive(self._cells[robot], leg.stops[0].cell)

    def _times(self, index: int, time: float) -> list[float]:
        legs, begins = self._work.legs, []
        cell = legs[index].stops[0].cell
        for stop in legs[index].stops:
            opens = (self._begins[n][k] + legs[n].stops[k].seconds + delay for n, k, delay in stop.gates)
            begins.append(max([time + self._work.drive(cell, stop.cell), *opens]))
            time, cell = begins[-1] + stop.seconds, stop.cell
        return begins
