"""Shares legs among drones for the earliest finish: ruin and recreate, under simulated annealing."""

import numpy as np

from crewplan.geometry.jit import compiled
from crewplan.planner.airspace.roadmap import Flags, Ints
from crewplan.planner.airspace.routing import (
    Problem,
    Timing,
    before,
    entry,
    hop,
    new_timing,
    ready_at,
    time_routes,
)

_MOST_REMOVED = 12
#: The chance of passing over a place, which varies the routes that are rebuilt.
_BLINK = 0.03
#: What the mean landing time counts for, beside the last. It frees drones to take work from the last.
_THRIFT = 0.4
#: Places tried for a leg, where order or deadlines may rule out the cheapest.
_TRIES = 6


def search(p: Problem, first: Ints, rounds: int, seed: int) -> tuple[Ints, Timing]:
    """Starts from the routes `first`. It seeks the most worth flown, and then the earliest last landing."""
    legs, timing = len(p.mass), new_timing(p)
    best = first.copy() if time_routes(p, first, timing) else np.zeros_like(first)
    if legs:
        gaps = p.lengths[: 2 * legs, : 2 * legs].reshape(legs, 2, legs, 2).min(axis=(1, 3))
        timed = bool(p.waits.any() or p.release.any() or np.ptp(p.deadline))
        scratch = best.copy(), best.copy(), np.zeros(legs, np.bool_), np.arange(legs)
        best[:] = 0
        _anneal(p, timing, best, *scratch, np.argsort(gaps, kind="stable"), timed, rounds, seed % 2**32)
    time_routes(p, best, timing)
    return best, timing


@compiled
def _anneal(
    p: Problem, t: Timing, best: Ints, current: Ints, trial: Ints, out: Flags, order: Ints, nearest: Ints,
    timed: bool, rounds: int, seed: int,
) -> None:  # fmt: skip
    np.random.seed(seed)
    legs, now = len(out), np.inf
    for free_at in p.free_at:
        now = min(now, free_at)
    best_key, energy, target = np.inf, np.inf, 0.0
    for number in range(rounds):
        _copy(current, trial)
        _mark_missing(trial, out)
        if number:
            _ruin(current, out, nearest)
            _take_out(trial, out)
        if not time_routes(p, trial, t):
            continue
        for index in range(legs):
            other = np.random.randint(0, index + 1)
            order[index], order[other] = order[other], order[index]
        aim = now + (target - now) * (1 - 0.3 * np.random.random() ** 2)
        # Now and then one drone has first pick, or one that is idle would never be worth sending far.
        favourite = np.random.randint(0, len(trial)) if np.random.random() < 0.3 else -1
        for leg in order:
            if out[leg]:
                out[leg] = not _insert(p, t, trial, leg, aim, timed, favourite)
                favourite = -1
        if not timed or number % 2:
            _untangle(p, trial, np.random.randint(0, len(trial)))
        _strand(p, t.pending, out)
        _take_out(trial, out)
        if not time_routes(p, trial, t):
            continue
        lost, last, total = 0.0, now, 0.0
        for leg in range(legs):
            lost += 1e6 * p.worth[leg] * out[leg]
        for finish in t.finish:
            last, total = max(last, finish), total + (finish - now) / len(trial)
        if lost + last + 0.01 * total < best_key:
            best_key = lost + last + 0.01 * total
            _copy(trial, best)
        heat = (last - now) * 0.5 / (legs + 3) * 0.05 ** (number / rounds)
        if lost + last + _THRIFT * total < energy - heat * np.log(np.random.random()):
            energy, target = lost + last + _THRIFT * total, last
            _copy(trial, current)


@compiled
def _copy(source: Ints, routes: Ints) -> None:
    for drone in range(len(source)):
        for place in range(source[drone, 0] + 1):
            routes[drone, place] = source[drone, place]


@compiled
def _mark_missing(routes: Ints, out: Flags) -> None:
    for leg in range(len(out)):
        out[leg] = True
    for drone in range(len(routes)):
        for place in range(1, routes[drone, 0] + 1):
            out[routes[drone, place] // 2] = False


@compiled
def _ruin(routes: Ints, out: Flags, nearest: Ints) -> None:
    """Mark a few legs: neighbours, a run of one route, or any."""
    legs = len(out)
    count, kind = np.random.randint(1, min(legs, _MOST_REMOVED) + 1), np.random.random()
    centre, drone = np.random.randint(0, legs), np.random.randint(0, len(routes))
    first = np.random.randint(0, max(1, routes[drone, 0]))
    for index in range(count):
        if kind < 0.55:
            out[nearest[centre, index]] = True
        elif kind < 0.8 and index < routes[drone, 0]:
            out[routes[drone, 1 + (first + index) % routes[drone, 0]] // 2] = True
        else:
            out[np.random.randint(0, legs)] = True


@compiled
def _take_out(routes: Ints, out: Flags) -> None:
    for drone in range(len(routes)):
        kept = 0
        for place in range(1, routes[drone, 0] + 1):
            if not out[routes[drone, place] // 2]:
                kept += 1
                routes[drone, kept] = routes[drone, place]
        routes[drone, 0] = kept


@compiled
def _strand(p: Problem, unfinished: Ints, out: Flags) -> None:
    """Mark the legs that wait for a task of which some part is left out."""
    for task in range(len(unfinished)):
        unfinished[task] = 0
    for leg in range(len(out)):
        for task in range(p.task[2 * leg]):
            out[leg] |= unfinished[task] > 0 and p.waits[p.task[2 * leg], task]
        unfinished[p.task[2 * leg]] += out[leg]


@compiled
def _insert(p: Problem, t: Timing, routes: Ints, leg: int, aim: float, timed: bool, favourite: int) -> bool:
    """Put the leg where it adds least, counting time past `aim` for more. Keeps `t` up to date."""
    ready, ruled_out = ready_at(p, t, leg), -np.inf
    for _ in range(_TRIES):
        cost, drone, place, point, added = _cheapest(p, t, routes, leg, ready, aim, ruled_out, favourite)
        if cost == np.inf:
            break
        count = routes[drone, 0]
        for index in range(count, place - 1, -1):
            routes[drone, index + 1] = routes[drone, index]
        routes[drone, place], routes[drone, 0] = point, count + 1
        if not timed:
            t.finish[drone] += added
            return True
        if time_routes(p, routes, t):
            return True
        for index in range(place, count + 1):
            routes[drone, index] = routes[drone, index + 1]
        routes[drone, 0], ruled_out = count, cost
        time_routes(p, routes, t)
    return False


@compiled
def _cheapest(
    p: Problem, t: Timing, routes: Ints, leg: int, ready: float, aim: float, ruled_out: float, favourite: int
) -> tuple[float, int, int, int, float]:
    best, task = (np.inf, 0, 0, 0, 0.0), p.task[2 * leg]
    for drone in range(len(routes)):
        load, first, last = p.mass[leg], 1, routes[drone, 0] + 1
        for place in range(1, last):
            other = routes[drone, place]
            load += p.mass[other // 2]
            first = place + 1 if p.waits[task, p.task[other]] else first
            last = min(last, place) if p.waits[p.task[other], task] else last
        spare = p.endurance[drone] - (t.finish[drone] - t.launch[drone])
        if load > p.payload[drone] + 1e-9 or p.work[drone, leg] == np.inf:
            continue
        for place in range(first, last + 1):
            start, end = before(p, routes, drone, place), entry(p, routes, drone, place)
            clock = t.leg_end[start // 2] if place > 1 else p.free_at[drone]
            saved = hop(p, drone, start, end)
            for point in range(2 * leg, 2 * leg + 2):
                there = hop(p, drone, start, point)
                added = there + p.work[drone, leg] + hop(p, drone, point ^ 1, end) - saved
                wait = max(0.0, ready - clock - there) if ready else 0.0
                late = clock + there + wait + p.work[drone, leg] > p.deadline[leg]
                cost = (
                    added
                    + 0.2 * wait
                    + 2 * max(0.0, t.finish[drone] + added + wait - max(aim, t.finish[drone]))
                )
                cost -= 1e6 * (drone == favourite)
                fits = added <= spare and not late and ruled_out < cost < best[0]
                if fits and (best[0] == np.inf or np.random.random() > _BLINK):
                    best = (cost, drone, place, point, added)
    return best


@compiled
def _untangle(p: Problem, routes: Ints, drone: int) -> None:
    """2-opt: fly a run of legs backwards wherever that is quicker."""
    for first in range(1, routes[drone, 0] + 1):
        start = before(p, routes, drone, first)
        for last in range(first, min(routes[drone, 0], first + 40) + 1):
            head, tail, end = routes[drone, first], routes[drone, last] ^ 1, entry(p, routes, drone, last + 1)
            now = hop(p, drone, start, head) + hop(p, drone, tail, end)
            if hop(p, drone, start, tail) + hop(p, drone, head, end) < now - 1e-6:
                for step in range((last - first) // 2 + 1):
                    one, other = routes[drone, first + step], routes[drone, last - step]
                    routes[drone, first + step], routes[drone, last - step] = other ^ 1, one ^ 1
