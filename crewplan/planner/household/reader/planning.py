"""Steps to a plan: what the robots do unasked is left out, and the rest is numbered and ordered."""

from dataclasses import replace

from crewplan.core.errors import RefusalError
from crewplan.planner.household.plan import Condition, Group, Plan, Subtask
from crewplan.planner.household.reader.referents import Referent
from crewplan.planner.household.reader.rooms import NamedRoom
from crewplan.planner.household.reader.steps import MADE_WITH_TOOLS, Step

MOST_SUBTASKS = 30


def essential(steps: list[Step]) -> list[Step]:
    """The steps, without those that only lead to later ones, such as walking and picking up."""
    kept: list[Step] = []
    for index, step in enumerate(steps):
        later = [
            other
            for other in steps[index + 1 :]
            if other.only_if in (None, step.only_if) or step.do == "visit"
        ]
        if step.state == "dirty":
            raise RefusalError(f"the robots have no way to make {step.what.text} dirty")
        if step.what.count == "any":  # "put the mugs in the cabinets and close them"
            if step.do in ("put", "hold"):
                raise RefusalError(f"which of {step.what.text} should be moved? Name one at a time")
            step.what = replace(step.what, count="all")
        if step.do == "hold" and step.what.count == "all" and not _leads_on(step, later):
            raise RefusalError(f"a robot holds one thing at a time; say where {step.what.text} should go")
        twin = next((other for other in kept if _is_twin(other, step)), None)
        if twin:
            assert isinstance(twin.what.count, int)
            twin.what.count += 1
        elif not _leads_on(step, later):
            kept.append(step)
    return kept


def _is_twin(first: Step, second: Step) -> bool:
    """Whether the second puts another of the same in the same place."""
    return (
        second.what.another
        and first.do == second.do == "put"
        and first.to is second.to
        and first.what is not second.what
        and first.what.kinds == second.what.kinds
        and isinstance(first.what.count, int)
        and second.what.count == 1
    )


def _leads_on(step: Step, later: list[Step]) -> bool:
    same = [other for other in later if other.what is step.what and other.do != "visit"]
    if step.do == "visit":
        return any(other.do != "visit" or other.what is step.what for other in later)
    if step.do == "hold":
        return bool(same) or any(other.state in MADE_WITH_TOOLS or other.to is step.what for other in later)
    if step.do == "put":
        next_put = bool(same) and same[0].do == "put"
        return (
            any(other.do == "put" for other in same)
            if step.to is None
            else next_put and same[0].to is step.to
        )
    if step.state == "open" and any(
        other.do != "visit" and step.what in (other.to, other.what.on) for other in later
    ):
        return True
    return bool(same) and same[0].state == step.state


def to_plan(steps: list[Step], leave_alone: list[str]) -> tuple[Plan, list[NamedRoom]]:
    """The plan, and the namings of rooms that went into it."""
    ids: dict[Referent, int] = {}
    groups: list[Group] = []

    def number(referent: Referent | None) -> int | None:
        return None if referent is None else enter(referent)

    def enter(referent: Referent) -> int:
        if referent not in ids:
            on, near = number(referent.on), number(referent.near)
            ids[referent] = len(groups)
            groups.append(
                Group(
                    id=len(groups),
                    kinds=list(dict.fromkeys(referent.kinds)),
                    count=referent.count,
                    on=on,
                    near=near,
                    state=referent.state,
                    which=referent.which,
                    room=referent.room,
                    another=referent.another,
                    but_not=referent.but_not,
                )
            )
        return ids[referent]

    subtasks = []
    for index, step in enumerate(steps[:MOST_SUBTASKS]):
        test = step.only_if
        subtasks.append(
            Subtask(
                do=step.do,
                what=enter(step.what),
                to=number(step.to),
                state=step.state,
                liquid=step.liquid,
                after=[k for k, earlier in enumerate(steps[:index]) if _waits_for(step, earlier)],
                only_if=None
                if test is None
                else Condition(
                    what=enter(test.what), state=test.state, on=number(test.on), negate=test.negate
                ),
            )
        )
    if len(steps) > MOST_SUBTASKS or len(groups) > MOST_SUBTASKS * 3 // 2:
        raise RefusalError(f"that is too much for one instruction; give at most {MOST_SUBTASKS} things to do")
    rooms = [room for referent in ids for room in referent.rooms]
    return Plan(groups=groups, subtasks=subtasks, leave_alone=leave_alone), rooms


def _waits_for(step: Step, earlier: Step) -> bool:
    works_it = step.what.kinds == ["StoveKnob"] or (step.what.kinds == ["Faucet"] and step.state == "on")
    return (
        earlier.stage < step.stage
        or step.what in (earlier.to, earlier.what.on)
        or (works_it and earlier.to is not None)
    )
