"""The eight properties that a plan must have, and the flaws that checking them finds."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import combinations, pairwise
from typing import Literal

from crewplan.safety.logic.checker import Checker
from crewplan.safety.logic.plan_model import Draft, Event, PlanModel

Property = Literal[
    "commitment", "fulfilment", "hand-off", "trust", "strike", "recovery", "exclusion", "deadlock"
]


@dataclass(frozen=True)
class Flaw:
    property: Property
    #: The task at fault, where the property speaks of one.
    task: int | None
    #: A shortest way to the state in which the property fails.
    trace: tuple[Event, ...]
    #: Recovery and deadlock only warn, unless they fail with no fault at all: there may be no backup.
    blocks: bool = True


@lru_cache(maxsize=4096)
def flaws_of(draft: Draft) -> tuple[Flaw, ...]:
    """Raises `TooManyStatesError`, so that a plan too large to check never passes."""
    plan = PlanModel(draft)
    checker, flaws = Checker(plan.model), []
    for name, task, invariant in _invariants(draft):
        if checker.check(f"AG({invariant})").verdict == "fail":
            path = plan.model.graph.path(0, checker.states(f"!({invariant})"))
            blocks = True
            if task is None and draft.faults:
                blocks = any(flaw.property == name for flaw in flaws_of(replace(draft, faults=0)))
            flaws.append(Flaw(name, task, tuple(plan.event(*edge) for edge in pairwise(path)), blocks))
    return tuple(flaws)


def _invariants(draft: Draft) -> Iterator[tuple[Property, int | None, str]]:
    for t, task in enumerate(draft.tasks):
        for i in task.candidates:
            committed, claimed, promise = (
                f"committed_t{t}_r{i}",
                f"claimed_t{t}_r{i}",
                f"C(r{i}, t{t}, done_t{t})",
            )
            yield "commitment", t, f"{committed} -> {promise}"
            yield "fulfilment", t, f"{committed} -> AF(Fu({promise}) | waiting_t{t})"
            yield "trust", t, f"{committed} & unchecked_t{t} -> Tc(team, r{i}, {claimed}, done_t{t})"
            yield "strike", t, f"{claimed} & strike_r{i} -> !unchecked_t{t}"
        for earlier in task.after:
            yield "hand-off", earlier, f"committed_t{t} -> done_t{earlier}"
    for (t, one), (u, other) in combinations(enumerate(draft.tasks), 2):
        if one.resource is not None and one.resource == other.resource:
            yield "exclusion", u, f"!(open_t{t} & open_t{u})"
    yield "recovery", None, "EF goal"
    yield "deadlock", None, "dead_end -> all_accepted"
