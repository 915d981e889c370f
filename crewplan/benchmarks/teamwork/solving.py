"""Find a task together with a solution that has been replayed."""

from contextlib import suppress

from crewplan.benchmarks.teamwork.design import Design
from crewplan.benchmarks.teamwork.replay import UnsolvedError, replay
from crewplan.benchmarks.teamwork.solutions import Solution
from crewplan.benchmarks.teamwork.tasks import Task, make_task


def first_solved(design: Design) -> tuple[Task, Solution]:
    """Throw draws away until one's own schedule meets its goal in time. Raises `UnfitError` if none does."""
    task, unsolved = make_task(design), 0
    while True:
        with suppress(UnsolvedError):
            return task, Solution(replay(task, task.schedule.routes), task.attempt, unsolved)
        task, unsolved = make_task(design, task.attempt + 1), unsolved + 1


def best_solved(design: Design) -> tuple[Task, Solution]:
    """Like `first_solved`, but keep CP-SAT's schedule if it replays quicker. Needs the `solver` extra."""
    from crewplan.benchmarks.teamwork.solver import improved

    task, solution = first_solved(design)
    routes = improved(task.work, task.schedule).routes
    with suppress(UnsolvedError):
        if routes != task.schedule.routes and (makespan := replay(task, routes)) < solution.makespan_s:
            return task, solution._replace(makespan_s=makespan, routes=routes)
    return task, solution
