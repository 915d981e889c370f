"""The drones' route search beside OR-Tools, which starts from the split tour and gets the time allowed."""

import time

import numpy as np

from crewplan.missions.reading import read_mission
from crewplan.planner.airspace.allocate import MANY_LEGS, search_rounds
from crewplan.planner.airspace.local_search import search
from crewplan.planner.airspace.routing import hop
from crewplan.planner.airspace.splitting import split_tour
from scripts.figures.lab import Lab, Rows
from scripts.figures.missions import large_mission
from tests.support import missions
from tests.support.best_routes import workload


def solver(lab: Lab) -> Rows:
    yield "Drones | Legs | Our finish, s | CPU, s | OR-Tools' finish, s | CPU, s"
    for size, limit_s in ((None, 0.2), *lab.size((((5, 4), 5), ((20, 20), 5)), ())):
        path = missions.save(large_mission(*size), lab.folder) if size else missions.FARM
        p = workload(read_mission(path)).problem
        p = p._replace(waits=np.zeros_like(p.waits), mass=0 * p.mass, deadline=p.deadline * 0 + 1e4)
        empty = np.zeros((len(p.speed), len(p.mass) + 2), np.int64)
        search(p, split_tour(p), 1, 0)
        began = time.process_time()
        first = split_tour(p) if len(p.mass) > MANY_LEGS else empty
        finish = search(p, first, search_rounds(len(p.mass)), 0)[1].finish.max()
        ours = f"{finish:,.0f} | {time.process_time() - began:.2f}"
        yield f"{len(p.speed)} | {len(p.mass)} | {ours} | " + "{:,.0f} | {:.2f}".format(
            *_or_tools(p, limit_s)
        )


def _or_tools(p, limit_s):
    from ortools.constraint_solver import pywrapcp, routing_enums_pb2

    ends, drones = 2 * len(p.mass), range(len(p.speed))
    points = range(len(p.height))
    nodes = pywrapcp.RoutingIndexManager(
        len(points), len(drones), list(points[ends::2]), list(points[ends + 1 :: 2])
    )
    model, kinds = pywrapcp.RoutingModel(nodes), {}
    for d in drones:
        if p.speed[d] not in kinds:
            leaves = [(a ^ 1, p.work[d, a // 2]) if a < ends else (a, 0) for a in points]
            tenths = [[round(10 * (work + hop(p, d, a, b))) for b in points] for a, work in leaves]
            kinds[p.speed[d]] = model.RegisterTransitMatrix(tenths)
        model.SetArcCostEvaluatorOfVehicle(kinds[p.speed[d]], d)
    model.AddDimensionWithVehicleTransits([kinds[speed] for speed in p.speed], 0, 10**7, True, "time")
    clock = model.GetDimensionOrDie("time")
    clock.SetGlobalSpanCostCoefficient(100)
    for point in range(0, ends, 2):
        model.AddDisjunction([nodes.NodeToIndex(point), nodes.NodeToIndex(point + 1)])
    settings = pywrapcp.DefaultRoutingSearchParameters()
    settings.time_limit.seconds = 600
    settings.local_search_metaheuristic = routing_enums_pb2.LocalSearchMetaheuristic.GUIDED_LOCAL_SEARCH
    model.AddAtSolutionCallback(lambda: time.process_time() - began > limit_s and model.CancelSearch())
    model.CloseModelWithParameters(settings)
    first = [[nodes.NodeToIndex(point) for point in row[1 : row[0] + 1].tolist()] for row in split_tour(p)]
    began = time.process_time()
    found = model.SolveFromAssignmentWithParameters(model.ReadAssignmentFromRoutes(first, True), settings)
    return max(found.Value(clock.CumulVar(model.End(d))) for d in drones) / 10, time.process_time() - began
