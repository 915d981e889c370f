"""Find a task together with a solution that has been replayed."""

from contextlib import suppress

from crewplan.benchmarks.teamwork.design import Design
from crewplan.benchmarks.teamwork.replay import UnsolvedError, replay
from crewplan.benchmarks.teamwork.solutions import Solution
from crewplan.benchmarks.teamwork.solver import EFFORT, improved
from crewplan.benchmarks.teamwork.tasks import Task, make_task


def solve(task: Task, effort: float = EFFORT) -> Solution:
    """Replay CP-SAT's schedule, or failing that the first one. Raises `UnsolvedError` if both fail."""
    routes = improved(task.work, task.schedule, effort).routes
    with suppress(UnsolvedError):
        return Solution(task.attempt, 0, replay(task, routes), [*map(list, routes)])
    routes = task.schedule.routes
    return Solution(task.attempt, 0, replay(task, routes), [*map(list, routes)])


def first_solved(design: Design, effort: float = EFFORT) -> Solution:
    """Throw draws away until one is solved. Raises `UnfitError` if none is."""
    task, unsolved = make_task(design), 0
    while True:
        with suppress(UnsolvedError):
            return solve(task, effort)._replace(unsolved=unsolved)
        task, unsolved = make_task(design, task.attempt + 1), unsolved + 1
