"""The verdict on each thing that a goal needs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from crewplan.core.goals.clauses import Clause
from crewplan.core.goals.selectors import Selector
from crewplan.core.goals.syntax import GoalModel

#: Whether an object, given by its id, does its part after a step.
Test = Callable[[str, int], bool]
Fault = Literal["false", "never", "late", "early", "duration", "order", "forbidden", "changed", "answer"]


@dataclass(frozen=True, slots=True)
class Finding:
    """How one object stands with a clause."""

    #: The object's id, or its type while there is no such object.
    subject: str
    holds: bool
    #: The test that it was put to, if there is such an object, and the selector that named it.
    test: Test | None = None
    selector: Selector | None = None


@dataclass(frozen=True, slots=True)
class Part:
    """An object's place or state, a link of an order, a deadline, an answer, or a ban kept."""

    clause: GoalModel
    holds: bool
    #: What is wrong if it does not hold, and the step that decided that, where there is one.
    fault: Fault = "false"
    step: int | None = None
    finding: Finding | None = None
    #: The clause that had to come first.
    earlier: Clause | None = None
    #: What happened instead, in words, where only the judge knows that.
    instead: str = ""
    #: Whether it is of the branch of an `either` that came nearest.
    one_choice: bool = False


def share_held(parts: Sequence[Part]) -> float:
    return sum(part.holds for part in parts) / len(parts) if parts else 1.0
