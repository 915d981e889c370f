"""The `teamwork` suite's cases, each made only when it is played."""

from collections.abc import Iterator
from functools import partial

from crewplan.benchmarks.household.case import HouseholdCase
from crewplan.benchmarks.sources import Request
from crewplan.benchmarks.teamwork import design as designs
from crewplan.benchmarks.teamwork.design import VERSION, Design, Mix, design_of, designs_of, size_of
from crewplan.benchmarks.teamwork.solutions import stored_solution
from crewplan.core.errors import InputError
from crewplan.episodes.settings import LazyCase

SPLITS = designs.SPLITS
TAKES_DATA = False
MIX = Mix
ABOUT = "generated team tasks with deadlines: " + ", ".join(f"{size_of(each):,} {each}" for each in SPLITS)


def list_cases(request: Request) -> Iterator[LazyCase]:
    if request.conditions.rules != "real" or request.conditions.extend:
        raise InputError("teamwork's tasks are made for `rules: real`, with no --extend")
    if request.conditions.clock != "free":
        raise InputError("teamwork's deadlines are made for `clock: free`")
    if isinstance(request.mix, Mix):
        listed = designs_of(request.mix, request.split or "train")
    else:
        split = request.split or "validation"
        listed = [design_of(split, index) for index in range(size_of(split))]
    for design in listed:
        yield LazyCase(
            task=design.name,
            tier=design.tier,
            scene=design.scene,
            robots=design.robots,
            version=f"{VERSION} {design.parts} {sorted(design.factors)}",
            make=partial(case_of, design),
        )


def load_task(split: str, index: int) -> HouseholdCase:
    """Make one task of a split, and no other."""
    return case_of(design_of(split, index))


def case_of(design: Design) -> HouseholdCase:
    """The reference is the solution's replayed makespan. A mix's task is solved and replayed here."""
    from crewplan.benchmarks.teamwork.solving import first_solved
    from crewplan.benchmarks.teamwork.tasks import make_task

    if design.index is None:
        task, solution = first_solved(design)
    else:
        solution = stored_solution(design.split, design.index)
        task = make_task(design, solution.attempt)
    assert task.case.timing is not None
    timing = task.case.timing.model_copy(update={"reference_s": solution.makespan_s})
    return task.case.model_copy(update={"timing": timing})
