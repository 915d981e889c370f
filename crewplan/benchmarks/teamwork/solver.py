"""Improve a schedule with CP-SAT. It needs the `solver` extra."""

from itertools import pairwise

from ortools.sat.python import cp_model

from crewplan.benchmarks.teamwork.schedule import Schedule
from crewplan.benchmarks.teamwork.work import Work

#: In CP-SAT's deterministic seconds, so that the result does not depend on the machine's load.
EFFORT = 0.04
#: A leg may follow only this many of the nearest, and the one that it follows in the first schedule.
_NEIGHBOURS = 8

#: One robot's share of a leg, as the leg and which of its hands. A robot's start is (-1, robot).
_Node = tuple[int, int]


def improved(work: Work, first: Schedule, effort: float = EFFORT) -> Schedule:
    """Return the best schedule found, which is never longer than the first."""
    problem, solver = _Problem(work, first), cp_model.CpSolver()
    settings = solver.parameters
    settings.num_workers, settings.max_deterministic_time = 1, effort
    # On models this small, presolving and the linear relaxation cost more than they save.
    settings.cp_model_presolve, settings.linearization_level = False, 0
    settings.cp_model_probing_level = settings.symmetry_level = 0
    if solver.solve(problem.model) not in (cp_model.OPTIMAL, cp_model.FEASIBLE):
        return first
    return problem.schedule(solver)


def _tenths(seconds: float) -> int:
    return round(10 * seconds)


class _Problem:
    """The robots' routes form one circuit, in which each route ends at the next robot's start."""

    def __init__(self, work: Work, first: Schedule) -> None:
        self._work, self.model = work, cp_model.CpModel()
        horizon = _tenths(first.makespan)
        self._makespan = self._variable(horizon, horizon)
        self._begins = [[self._variable(horizon, _tenths(each)) for each in leg] for leg in first.begins]
        self._add_precedence()
        self._add_routes(first)
        self.model.minimize(self._makespan)

    def schedule(self, solver: cp_model.CpSolver) -> Schedule:
        following = {tail: head for (tail, head), used in self._arcs.items() if solver.boolean_value(used)}
        routes = []
        for robot in range(len(self._work.starts)):
            route, node = [], following[-1, robot]
            while node[0] >= 0:
                route.append(node[0])
                node = following[node]
            routes.append(tuple(route))
        begins = tuple(tuple(solver.value(each) / 10 for each in leg) for leg in self._begins)
        return Schedule(tuple(routes), begins, solver.value(self._makespan) / 10)

    def _variable(self, most: int, hint: int) -> cp_model.IntVar:
        variable = self.model.new_int_var(0, most, "")
        self.model.add_hint(variable, hint)
        return variable

    def _end(self, leg: int, stop: int = -1) -> cp_model.LinearExpr:
        return self._begins[leg][stop] + _tenths(self._work.legs[leg].stops[stop].seconds)

    def _add_precedence(self) -> None:
        for index, leg in enumerate(self._work.legs):
            self.model.add(self._makespan >= self._end(index))
            for number, (stop, begin) in enumerate(zip(leg.stops, self._begins[index], strict=True)):
                if number:
                    drive = self._work.drive(leg.stops[number - 1].cell, stop.cell)
                    self.model.add(begin >= self._end(index, number - 1) + _tenths(drive))
                for gate in stop.gates:
                    self.model.add(begin >= self._end(gate.leg, gate.stop) + _tenths(gate.delay))

    def _add_routes(self, first: Schedule) -> None:
        legs, team = self._work.legs, len(first.routes)
        doers: dict[_Node, int] = {(-1, robot): robot for robot in range(team)}
        taken: set[tuple[_Node, _Node]] = set()
        for robot, route in enumerate(first.routes):
            nodes = [(leg, int((leg, 0) in doers)) for leg in route]
            doers |= dict.fromkeys(nodes, robot)
            taken.update(pairwise([(-1, robot), *nodes, (-1, (robot + 1) % team)]))
        starts, shares = list(doers)[:team], list(doers)[team:]
        arcs = taken | {(start, starts[(start[1] + 1) % team]) for start in starts}
        for head in shares:
            others = sorted((n for n in shares if n[0] != head[0]), key=lambda n: self._drive(n, head))
            arcs.update((tail, head) for tail in (*starts, *others[:_NEIGHBOURS]))
            arcs.update((head, start) for start in starts)
        self._arcs = {arc: self._variable(1, int(arc in taken)) for arc in sorted(arcs)}
        number = {node: index for index, node in enumerate(doers)}
        self.model.add_circuit(
            [(number[tail], number[head], used) for (tail, head), used in self._arcs.items()]
        )
        robots = {node: self._variable(team - 1, robot) for node, robot in doers.items()}
        for node, variable in robots.items():
            able = legs[node[0]].able if node[0] >= 0 else [node[1]]
            self.model.add_linear_expression_in_domain(variable, cp_model.Domain.from_values(able))
        mixed = any(len(leg.able) < team for leg in legs)
        for (tail, head), used in self._arcs.items():
            if head[0] >= 0:
                self._add_drive(tail, head, used)
                if mixed:
                    self.model.add(robots[tail] == robots[head]).only_enforce_if(used)

    def _add_drive(self, tail: _Node, head: _Node, used: cp_model.IntVar) -> None:
        arrival = self._begins[head[0]][0] - _tenths(self._drive(tail, head))
        if tail[0] >= 0:
            self.model.add(arrival >= self._end(tail[0])).only_enforce_if(used)
        if (release := self._work.legs[head[0]].release) or tail[0] < 0:
            self.model.add(arrival >= _tenths(release)).only_enforce_if(used)

    def _drive(self, tail: _Node, head: _Node) -> float:
        legs = self._work.legs
        cell = legs[tail[0]].stops[-1].cell if tail[0] >= 0 else self._work.starts[tail[1]]
        return self._work.drive(cell, legs[head[0]].stops[0].cell)
