"""Solve and replay the tasks of `teamwork`, and store the solutions."""

import argparse
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from crewplan.benchmarks.teamwork.design import SPLITS, TIERS, design_of, size_of
from crewplan.benchmarks.teamwork.solutions import Solution, store
from crewplan.benchmarks.teamwork.solving import best_solved, first_solved


def solution_of(split: str, index: int) -> Solution:
    solve = first_solved if split == "train" else best_solved
    return solve(design_of(split, index))[1]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m scripts.solve_teamwork", description=__doc__)
    parser.add_argument("splits", nargs="+", choices=SPLITS)
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args()
    with ProcessPoolExecutor(options.jobs) as pool:
        for split in options.splits:
            found = list(pool.map(partial(solution_of, split), range(size_of(split)), chunksize=len(TIERS)))
            store(split, found)
            draws, unsolved = sum(1 + each.attempt for each in found), sum(each.unsolved for each in found)
            unfit = draws - len(found) - unsolved
            print(f"{split}: {len(found)} tasks of {draws} draws; {unfit} did not fit, {unsolved} not solved")


if __name__ == "__main__":
    main()
