"""Improve a schedule with CP-SAT. It needs the `solver` extra."""

from itertools import pairwise

from ortools.sat.python import cp_model

from crewplan.benchmarks.teamwork.schedule import Schedule
from crewplan.benchmarks.teamwork.work import Work

#: In CP-SAT's deterministic seconds, so that the result does not depend on the machine's load.
_EFFORT = 0.04
#: A leg may follow only this many of the nearest, and the one that it follows in the first schedule.
_NEIGHBOURS = 8

#: One robot's share of a leg, as the leg and which of its hands. A robot's start is (-1, robot).
_Node = tuple[int, int]


def improved(work: Work, first: Schedule) -> Schedule:
    """Return the best schedule found, which is never longer than the first."""
    problem, solver = _Problem(work, first), cp_model.CpSolver()
    settings = solver.parameters
    settings.num_workers, settings.max_deterministic_time = 1, _EFFORT
    # On models this small, presolving and the linear relaxation cost more than they save.
    settings.cp_model_presolve, settings.linearization_level = False, 0
    settings.cp_model_probing_level = settings.symmetry_level = 0
    if solver.solve(problem.model) not in (cp_model.OPTIMAL, cp_model.FEASIBLE):
        return first
    return problem.schedule(solver)


class _Problem:
    """The robots' routes form one circuit, in which each route ends at the next robot's start."""

    def __init__(self, work: Work, first: Schedule) -> None:
        self._work, self.model = work, cp_model.CpModel()
        self._trips, self._carries = work.drives
        #: For each share, and a robot of each speed, whether it is done at that speed.
        self._paces: dict[_Node, dict[int, cp_model.IntVar]] = {}
        horizon = first.makespan
        self._makespan = self._variable(horizon, horizon)
        self._begins = [[self._variable(horizon, each) for each in leg] for leg in first.begins]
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
        begins = tuple(tuple(solver.value(each) for each in leg) for leg in self._begins)
        return Schedule(tuple(routes), begins, solver.value(self._makespan))

    def _variable(self, most: int, hint: int) -> cp_model.IntVar:
        variable = self.model.new_int_var(0, most, "")
        self.model.add_hint(variable, hint)
        return variable

    def _end(self, leg: int, stop: int = -1) -> cp_model.LinearExpr:
        return self._begins[leg][stop] + self._work.legs[leg].stops[stop].duration

    def _add_precedence(self) -> None:
        for index, leg in enumerate(self._work.legs):
            self.model.add(self._makespan >= self._end(index))
            for stop, begin in zip(leg.stops, self._begins[index], strict=True):
                for gate in stop.gates:
                    self.model.add(begin >= self._end(gate.leg, gate.stop) + gate.delay)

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
        self._add_paces(doers, robots)
        for (tail, head), used in self._arcs.items():
            if head[0] >= 0:
                self._add_drive(tail, head, used)
                self.model.add(robots[tail] == robots[head]).only_enforce_if(used)

    def _add_paces(self, doers: dict[_Node, int], robots: dict[_Node, cp_model.IntVar]) -> None:
        """Tie each share's speed to its robot, and the drive between its stops to that speed."""
        speeds = self._work.speeds
        for node, robot in robots.items():
            if node[0] < 0:
                continue
            for speed in dict.fromkeys(speeds):
                alike = cp_model.Domain.from_values([n for n, each in enumerate(speeds) if each == speed])
                has = self._variable(1, int(speeds[doers[node]] == speed))
                self.model.add_linear_expression_in_domain(robot, alike.complement()).only_enforce_if(~has)
                self._paces.setdefault(node, {})[speeds.index(speed)] = has
                if len(begins := self._begins[node[0]]) > 1:
                    carry = int(self._carries[speeds.index(speed), node[0]])
                    self.model.add(begins[1] >= self._end(node[0], 0) + carry).only_enforce_if(has)

    def _add_drive(self, tail: _Node, head: _Node, used: cp_model.IntVar) -> None:
        for robot, has in self._paces[head].items():
            arrival = self._begins[head[0]][0] - self._drive(tail, head, robot)
            if tail[0] >= 0:
                self.model.add(arrival >= self._end(tail[0])).only_enforce_if(used, has)
            if (release := self._work.legs[head[0]].release) or tail[0] < 0:
                self.model.add(arrival >= release).only_enforce_if(used, has)

    def _drive(self, tail: _Node, head: _Node, robot: int = 0) -> int:
        origin = len(self._work.starts) + tail[0] if tail[0] >= 0 else tail[1]
        return int(self._trips[robot, origin, head[0]])
