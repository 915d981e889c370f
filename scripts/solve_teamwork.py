"""Solve and replay the validation and test tasks of `teamwork`, and store the solutions."""

import argparse
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from crewplan.benchmarks.teamwork.design import design_of, size_of
from crewplan.benchmarks.teamwork.solutions import store, stored_solutions
from crewplan.benchmarks.teamwork.solver import EFFORT
from crewplan.benchmarks.teamwork.solving import first_solved

SPLITS = ("test", "validation")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m scripts.solve_teamwork", description=__doc__)
    parser.add_argument("--effort", type=float, default=EFFORT, help="CP-SAT's deterministic seconds a task")
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--missing", action="store_true", help="keep the solutions that are stored")
    options = parser.parse_args()
    designs = [design_of(split, index) for split in SPLITS for index in range(size_of(split))]
    solutions = stored_solutions()
    wanted = [each for each in designs if not (options.missing and each.name in solutions)]
    with ProcessPoolExecutor(options.jobs) as pool:
        found = pool.map(partial(first_solved, effort=options.effort), wanted, chunksize=13)
        for design, solution in zip(wanted, found, strict=True):
            solutions[design.name] = solution
            store({each.name: solutions[each.name] for each in designs if each.name in solutions})
    draws = sum(1 + each.attempt for each in solutions.values())
    unsolved = sum(each.unsolved for each in solutions.values())
    unfit = draws - len(solutions) - unsolved
    print(f"{len(solutions)} tasks from {draws} draws: {unfit} did not fit, and {unsolved} were not solved")


if __name__ == "__main__":
    main()
