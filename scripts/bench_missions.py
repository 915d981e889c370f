"""The figures of docs/missions.md: python -m scripts.bench_missions aborts|random|optimum|speed|solver"""

import math
import sys
import tempfile
import time
from collections import Counter
from itertools import product

import numpy as np

import crewplan
from crewplan.benchmarks.airspace.reading import read_mission
from crewplan.core.files import Document
from crewplan.planner.airspace.dispatch import MANY_LEGS, search_rounds
from crewplan.planner.airspace.routing import hop
from crewplan.planner.airspace.search import search
from crewplan.planner.airspace.splitting import split_tour
from tests.support import missions
from tests.support.best_routes import earliest_finish, workload


def _read(data):
    with tempfile.TemporaryDirectory() as folder:
        return read_mission(missions.save(data, folder))


class _Stopwatch(crewplan.Watcher):
    """CPU time from the end of the step in which a drone aborts to the note of the new plan."""

    def stepped(self, number, report):
        self._since = time.process_time()

    def noted(self, note):
        if note.text.startswith("planned again") and not hasattr(self, "seconds"):
            self.seconds = time.process_time() - self._since


def aborts():
    data, whole = Document.read(missions.FARM).data, crewplan.fly(missions.FARM)
    for name, share in product(whole.flown_s, (0.1, 0.5, 0.9)):
        abort = f"{name}@{missions.moment_of_flight(whole.record, name, share)}"
        flown = crewplan.fly(missions.FARM, aborts=[abort], watcher=(watch := _Stopwatch()))
        covered = missions.coverage(data, flown.record, "field"), flown.surveys["field"]["covered"]
        print(
            abort, flown.finish_s, "covered {:.2%} {:.2%}".format(*covered), f"{watch.seconds:.3f} s", end=" "
        )
        print(missions.faults(data, flown.record), flown.unfinished)


def random(count=200, first=0):
    for deconflict in (True, False):
        tally, least = Counter(), 1.0
        for seed in range(first, first + count):
            data = missions.random_mission(seed)
            lost = missions.random_aborts(data, seed)
            flown = crewplan.fly(_read(data), aborts=lost, deconflict=deconflict)
            found = missions.faults(data, flown.record)
            tally.update({fault[0] for fault in found} | {flown.status})
            tally.update(aborted=bool(lost), completed=len(flown.completed), unfinished=len(flown.unfinished))
            tally.update(collisions=flown.collisions, guarded=flown.baseline_share > 0)
            tally.update(" ".join(task["reason"].split()[:3]) for task in flown.unfinished)
            surveys = (name for name in flown.surveys if name in flown.completed)
            least = min([least, *(missions.coverage(data, flown.record, name) for name in surveys)])
            if deconflict and (found or flown.status == "error"):
                print(seed, lost, found, flown.reason, flush=True)
        print(
            f"deconflict={deconflict}: {dict(tally)}, least coverage {least:.2%}",
            flush=True,
        )


def optimum(count=50):
    gaps = {True: [], False: []}
    for seed in range(count):
        mission = _read(missions.small_mission(seed))
        best = earliest_finish(mission)
        for deconflict, found in gaps.items():
            flown = crewplan.fly(mission, deconflict=deconflict)
            found.append(math.inf if flown.unfinished else flown.finish_s / best - 1)
    for deconflict, found in gaps.items():
        over = {seed: f"{gap:.1%}" for seed, gap in enumerate(found) if gap > 0.05}
        print(f"{deconflict=}: mean {np.mean(found):.2%}, worst {max(found):.2%}, over 5%: {over}")


def _large(drones=20, fields=20):
    """Fields of 25 sweeps in a ring round the homes, with a mast between each fourth and the middle."""
    tasks, zones = [], []
    for number in range(fields):
        east, north = math.cos(number * math.tau / fields), math.sin(number * math.tau / fields)
        x, y = 2600 * east, 2600 * north
        tasks.append(missions.survey(f"f{number}", missions.box(x - 320, y - 310, x + 320, y + 310)))
        if number % 4 == 0:
            zones.append(
                {"id": f"z{number}", "circle": missions.at(1200 * east, 1200 * north) | {"radius_m": 80}}
            )
    homes = (missions.at(50 * (n % 5), 50 * (n // 5)) for n in range(drones))
    fleet = [missions.drone(n, home=home, speed_mps=14, endurance_s=3600) for n, home in enumerate(homes, 1)]
    return _read(missions.mission(fleet, tasks, *zones))


def speed():
    mission = _large()
    crewplan.fly(missions.FARM)
    for abort in ("u7@60", "u12@600"):
        flown = crewplan.fly(mission, aborts=[abort], watcher=(watch := _Stopwatch()))
        print(
            f"20 drones, {len(workload(mission).legs)} legs, {abort}: {watch.seconds:.2f} s;",
            end=" ",
        )
        print(flown.model_dump(include={"success", "finish_s", "replans", "separation_losses"}), flush=True)


def solver():
    """Our search against OR-Tools, which starts from the split tour and gets the time allowed."""
    for name, mission, limit_s in (
        ("farm", read_mission(missions.FARM), 0.2),
        ("5 drones", _large(5, 4), 5),
        ("20 drones", _large(), 5),
    ):
        p = workload(mission).problem
        p = p._replace(waits=np.zeros_like(p.waits), mass=0 * p.mass, deadline=p.deadline * 0 + 1e4)
        empty = np.zeros((len(p.speed), len(p.mass) + 2), np.int64)
        search(p, split_tour(p), 1, 0)
        began = time.process_time()
        first = split_tour(p) if len(p.mass) > MANY_LEGS else empty
        finish = search(p, first, search_rounds(len(p.mass)), 0)[1].finish.max()
        print(
            f"{name}, {len(p.mass)} legs: ours {finish:.0f} s in {time.process_time() - began:.2f} s;",
            end=" ",
        )
        print("OR-Tools {:.0f} s in {:.2f} s".format(*_or_tools(p, limit_s)), flush=True)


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


if __name__ == "__main__":
    studies = {study.__name__: study for study in (aborts, random, optimum, speed, solver)}
    if len(sys.argv) < 2 or sys.argv[1] not in studies:
        sys.exit(__doc__)
    studies[sys.argv[1]](*map(int, sys.argv[2:]))
