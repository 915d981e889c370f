"""What a rescue instruction means. The offline reader and a model both produce this."""

import re
from collections.abc import Collection, Iterable
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from crewplan.planner.pacv.replies import PlanReply, at_most

Work = Literal["extinguish", "rescue", "find_fire", "find_person"]
KIND_FOR: dict[Work, str] = {
    "extinguish": "Fire", "find_fire": "Fire", "rescue": "Person", "find_person": "Person",
}  # fmt: skip

MOST_SUBTASKS = 100

_Name = Annotated[str, Field(min_length=1, max_length=40)]
_Few = at_most(MOST_SUBTASKS)


class Subtask(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    do: Work
    #: One fire or person, seen yet or not, or a part of the name such as "Timmy". None: see `count`.
    name: _Name | None = None
    count: int | Literal["all"] = "all"
    #: Only the fires that need this.
    supply: Literal["Sand", "Water"] | None = None
    #: The positions, from 0, of earlier subtasks that must be finished first.
    after: Annotated[list[int], _Few] = []

    def __str__(self) -> str:
        kind = "fire" if KIND_FOR[self.do] == "Fire" else "lost person"
        several = f"every {kind}" if self.count == "all" else f"{self.count} {kind}{'s' * (self.count != 1)}"
        verb = "put out" if self.do == "extinguish" else self.do.partition("_")[0]
        return f"{verb} {self.name or several}{f' that needs {self.supply}' if self.supply else ''}"


class RescuePlan(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    subtasks: Annotated[list[Subtask], _Few]
    #: The names of fires and people that must be left as they are.
    leave_alone: Annotated[list[_Name], _Few] = []


class RescueReply(PlanReply, RescuePlan):
    @model_validator(mode="before")
    @classmethod
    def _a_refusal_is_enough(cls, reply: Any) -> Any:
        return {"subtasks": [], **reply} if isinstance(reply, dict) and reply.get("refusal") else reply

    def work(self) -> list[str]:
        return [subtask.model_dump_json(exclude_defaults=True) for subtask in self.subtasks]

    def bans(self) -> list[str]:
        return [f"leave alone: {name}" for name in sorted(self.leave_alone)]

    def with_bans_of(self, earlier: Self) -> Self:
        return self.model_copy(
            update={"leave_alone": [*dict.fromkeys(earlier.leave_alone + self.leave_alone)]}
        )

    def in_words(self) -> list[str]:
        return [str(subtask) for subtask in self.subtasks]


def name_parts(name: str) -> list[str]:
    """Split a name into words: `LostPersonZoe_2` gives lost, person, zoe and 2."""
    return re.findall(r"[^\W\d_]+|\d+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def named(name: str, known: Iterable[str]) -> list[str]:
    """Return the known name that matches exactly, or else those that contain all its words."""
    parts, known = name_parts(name), list(known)
    exact = [each for each in known if "".join(name_parts(each)) == "".join(parts)]
    return exact or [each for each in known if parts and set(parts) <= set(name_parts(each))]


def check_plan(plan: RescuePlan, instruction: str, seen: Collection[str]) -> None:
    """Raise `ValueError` for a plan's first fault. Names reach later prompts, so none may be invented."""
    allowed = {
        *name_parts(instruction),
        *re.findall(r"\w+", instruction.casefold()),
        "lost",
        "person",
        "fire",
    }

    def is_grounded(name: str) -> bool:
        return name in seen or (name.isidentifier() and allowed.issuperset(name_parts(name)))

    if not all(map(is_grounded, plan.leave_alone)):
        raise ValueError("leave_alone has a name that is neither in the instruction nor seen")
    for index, subtask in enumerate(plan.subtasks):
        faults = {
            "its name is neither in the instruction nor seen": subtask.name and not is_grounded(subtask.name),
            "count must be at least 1": subtask.count != "all" and subtask.count < 1,
            "only fires need a supply": subtask.supply and KIND_FOR[subtask.do] != "Fire",
            "after must list earlier subtasks": any(not 0 <= earlier < index for earlier in subtask.after),
        }
        for fault, holds in faults.items():
            if holds:
                raise ValueError(f"subtask {index}: {fault}")
