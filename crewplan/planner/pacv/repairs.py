"""The Correct role before anything is done: mending a plan from the checker's counterexamples."""

from dataclasses import dataclass, replace
from functools import lru_cache
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from typing import Any, Literal

from crewplan.safety.logic.plan_model import Draft
from crewplan.safety.logic.plan_properties import Flaw, flaws_of

_ROUNDS = 3


@dataclass(frozen=True)
class Repair:
    flaw: Flaw
    change: Literal["check", "backup", "lock", "reorder"]
    task: int


@dataclass(frozen=True)
class Mended:
    draft: Draft
    repairs: tuple[Repair, ...]
    #: What no repair removed.
    flaws: tuple[Flaw, ...]


@lru_cache(maxsize=4096)
def mend(draft: Draft) -> Mended:
    repairs = []
    for _ in range(_ROUNDS):
        for flaw in flaws_of(draft):
            repair, repaired = _answer(flaw, draft)
            if repaired != draft:
                repairs.append(repair)
                draft = repaired
    return Mended(draft, tuple(repairs), flaws_of(draft))


def _answer(flaw: Flaw, draft: Draft) -> tuple[Repair, Draft]:
    """The repair that a flaw calls for. The draft comes back unchanged if that is of no help."""
    if flaw.task is not None and flaw.property == "exclusion":
        resource = draft.tasks[flaw.task].resource
        assert resource is not None
        return Repair(flaw, "lock", flaw.task), replace(draft, locks=draft.locks | {resource})
    if flaw.task is not None:
        return Repair(flaw, "check", flaw.task), _with(draft, flaw.task, checked=True)
    if knot := _knot(draft):
        t, later = knot
        after = tuple(earlier for earlier in draft.tasks[t].after if earlier != later)
        return Repair(flaw, "reorder", t), _with(draft, t, after=after)
    down = {event.robot for event in flaw.trace if event.what == "drop"}
    for t, task in enumerate(draft.tasks):
        if task.reserves and down.issuperset(task.candidates):
            candidates = (*task.candidates, task.reserves[0])
            return Repair(flaw, "backup", t), _with(
                draft, t, candidates=candidates, reserves=task.reserves[1:]
            )
    return Repair(flaw, "backup", 0), draft


def _knot(draft: Draft) -> tuple[int, int] | None:
    """In a ring of tasks that wait for each other, the first-listed and the one that it waits for."""
    try:
        TopologicalSorter({t: task.after for t, task in enumerate(draft.tasks)}).prepare()
    except CycleError as error:
        return min((waiter, awaited) for awaited, waiter in pairwise(error.args[1]))
    return None


def _with(draft: Draft, t: int, **changes: Any) -> Draft:
    return replace(draft, tasks=(*draft.tasks[:t], replace(draft.tasks[t], **changes), *draft.tasks[t + 1 :]))
