"""The annealer, against a search of every schedule."""

from itertools import permutations, product

import numpy as np
import pytest

from crewplan.planner.household.allocate.sequencing import (
    AFTER,
    GATE,
    JOINT,
    NONE,
    Problem,
    Schedule,
    improve,
)


def random_problem(seed, tasks, robots):
    rng = np.random.default_rng(seed)
    links = np.zeros((tasks, 6), np.intp)
    for column in (AFTER, GATE):
        links[:, column] = [
            rng.integers(task) if task and rng.random() < 0.3 else NONE for task in range(tasks)
        ]
    links[:, JOINT] = rng.random(tasks) < 0.2
    able = rng.random((robots, tasks)) < 0.6
    able[rng.integers(robots, size=tasks), np.arange(tasks)] = True
    times, trips = rng.uniform(1, 6, (tasks, 6)), rng.uniform(0, 9, (robots + tasks, tasks))
    rest = np.zeros((robots, tasks)), np.ones(robots), np.full(robots, NONE)
    return Problem(times, links, able, np.ones_like(able), trips, *rest)


def played(problem, order, robots, tries=0):
    count = len(order)
    schedule = Schedule(np.array(order), np.array(robots), np.full(count, NONE), *np.zeros((2, count)))
    improve(problem, schedule, tries)
    return schedule


def keeps_the_order(problem, order):
    earlier = (
        (task, other) for task in order for other in problem.links[task, [AFTER, GATE]] if other != NONE
    )
    return all(order.index(other) < order.index(task) for task, other in earlier)


@pytest.mark.parametrize("seed", range(10))
def test_a_schedule_keeps_every_constraint(seed):
    problem = random_problem(seed, 15, 4)
    order, robots, helpers, starts, ends = played(problem, range(15), [NONE] * 15, 1000)
    assert sorted(order) == list(range(15))
    assert keeps_the_order(problem, order.tolist())
    assert problem.able[robots, np.arange(15)].all()
    joint = problem.links[:, JOINT] == 1
    assert (helpers[joint] != NONE).all()
    assert (helpers != robots).all()
    for robot in range(4):
        own = [task for task in order if robot == robots[task] or (joint[task] and robot == helpers[task])]
        assert (starts[own[1:]] >= ends[own[:-1]]).all()


def test_small_schedules_end_about_as_soon_as_the_best():
    ratios = []
    for problem in (random_problem(seed, 5, 2) for seed in range(8)):
        orders = [order for order in permutations(range(5)) if keeps_the_order(problem, order)]
        teams = list(product(*(np.flatnonzero(column) for column in problem.able.T)))
        best = min(played(problem, order, team).ends.max() for order in orders for team in teams)
        ratios.append(played(problem, range(5), [NONE] * 5, 500).ends.max() / best)
    assert np.mean(ratios) < 1.03
