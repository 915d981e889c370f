"""What is judged over the whole episode: an order to keep, and what must never happen."""

from collections.abc import Iterator, Sequence

from crewplan.benchmarks.household.progress import Part, Things, goal_parts
from crewplan.core.goals import Clause
from crewplan.core.records import EpisodeRecord


def states_of(record: EpisodeRecord) -> Iterator[Things]:
    """Every object by id, at the start and after each step."""
    things = {thing.id: thing for thing in record.scene.things}
    yield things
    for step in record.steps:
        things = things | {thing.id: thing for thing in step.report.changed}
        yield things


def conduct_parts(order: Sequence[Clause], never: Sequence[Clause], record: EpisodeRecord) -> list[Part]:
    """A part for each link of the order, and one for each thing forbidden."""
    clauses = [*order, *never]
    first: dict[int, int] = {}
    start = {thing.id: thing for thing in record.scene.things}
    for step, things in enumerate(states_of(record)) if clauses else ():
        for index, clause in enumerate(clauses):
            # A forbidden clause is broken by any one of its objects.
            enough = all if index < len(order) else any
            if index not in first and enough(part.holds for part in goal_parts([clause], start, things)):
                first[index] = step
    kept = [
        index + 1 in first and first.get(index, first[index + 1]) < first[index + 1]
        for index in range(len(order) - 1)
    ]
    kept += [index not in first for index in range(len(order), len(clauses))]
    return [Part("", holds, acted_on=True) for holds in kept]
