"""Drone missions: aborts, safety, distance from the optimum, and the time to plan again."""

import math
import time
from itertools import product

import numpy as np
import yaml

import crewplan
from crewplan.missions.reading import read_mission
from scripts.figures.lab import Lab, Rows
from tests.support import missions
from tests.support.best_routes import earliest_finish, workload


class _Stopwatch(crewplan.Watcher):
    """CPU time from the end of the step in which a drone aborts to the note of the new plan."""

    def stepped(self, number, report):
        self._since = time.process_time()

    def noted(self, note):
        if note.text.startswith("planned again") and not hasattr(self, "seconds"):
            self.seconds = time.process_time() - self._since


def aborts(lab: Lab) -> Rows:
    yield "Abort | Finish, s | Survey covered | Left undone | Faults | Planning again, s"
    data, whole = yaml.safe_load(missions.FARM.read_bytes()), crewplan.fly(missions.FARM)
    for name, share in lab.size(product(whole.flown_s, (0.1, 0.5, 0.9)), [("u1", 0.5)]):
        abort = f"{name}@{missions.moment_of_flight(whole.record, name, share)}"
        flown = crewplan.fly(missions.FARM, aborts=[abort], watcher=(watch := _Stopwatch()))
        covered, faults = missions.coverage(data, flown.record, "field"), missions.faults(data, flown.record)
        lab.expect(covered >= 0.99 and not faults and watch.seconds < 0.2, f"99%, safely, in 0.2 s: {abort}")
        undone = ", ".join(task["id"] for task in flown.unfinished) or "nothing"
        yield (
            f"{name} at {share:.0%} | {flown.finish_s:.0f} | {covered:.1%} | {undone} | {len(faults)} "
            f"| {watch.seconds:.2f}"
        )


def random_missions(lab: Lab) -> Rows:
    yield (
        "Deconflicted | Missions | With aborts | Lose separation | Other faults | Monitors step in "
        "| Collisions | Tasks done | Listed as undone"
    )
    for deconflict in (True, False):
        rows = []
        for seed in range(lab.size(200, 1)):
            data = missions.random_mission(seed)
            lost = missions.random_aborts(data, seed)
            flown = crewplan.fly(missions.save(data, lab.folder), aborts=lost, deconflict=deconflict)
            kinds = {fault[0] for fault in missions.faults(data, flown.record)}
            others = bool(kinds - {"separation"}) or flown.status == "error"
            safety = "separation" in kinds, others, flown.baseline_share > 0, flown.collisions
            rows.append((1, bool(lost), *safety, len(flown.completed), len(flown.unfinished)))
        totals = np.sum(rows, axis=0)
        lab.expect(not totals[2:4].any() if deconflict else totals[2], "faults only with no deconfliction")
        yield f"{'yes' if deconflict else 'no'} | {' | '.join(map(str, totals))}"


def optimum(lab: Lab) -> Rows:
    yield "Deconflicted | Missions | Mean over the optimum | Worst | Over 5%"
    gaps = {False: [], True: []}
    for seed in range(lab.size(50, 1)):
        mission = read_mission(missions.save(missions.small_mission(seed), lab.folder))
        best = earliest_finish(mission)
        for deconflict, found in gaps.items():
            flown = crewplan.fly(mission, deconflict=deconflict)
            found.append(math.inf if flown.unfinished else flown.finish_s / best - 1)
    for deconflict, found in gaps.items():
        lab.expect(max(found) <= 0.05, f"5% with {deconflict=}")
        over, name = sum(gap > 0.05 for gap in found), "yes" if deconflict else "no"
        yield f"{name} | {len(found)} | {np.mean(found):.1%} | {max(found):.1%} | {over}"


def large_mission(drones=20, fields=20):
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
    return missions.mission(fleet, tasks, *zones)


def replanning(lab: Lab) -> Rows:
    yield "Drones | Legs | Abort | Planning again, s | Losses of separation"
    drones = lab.size(20, 2)
    mission = read_mission(missions.save(large_mission(drones, lab.size(20, 1)), lab.folder))
    crewplan.fly(missions.FARM)  # Loads the compiled search.
    for abort in lab.size(("u7@60", "u12@600"), ("u1@60",)):
        flown = crewplan.fly(mission, aborts=[abort], watcher=(watch := _Stopwatch()))
        lab.expect(watch.seconds < 5 and flown.success, f"all done, and 5 s to plan, after {abort}")
        legs = len(workload(mission).legs)
        yield f"{drones} | {legs} | `{abort}` | {watch.seconds:.1f} | {flown.separation_losses}"
