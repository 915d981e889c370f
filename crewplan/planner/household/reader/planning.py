"""From what an order means to a `Plan`. No other part of the reader knows that format."""

from crewplan.planner.household.plan import Ban, Condition, Group, Plan, Subtask
from crewplan.planner.household.reader.discourse import Meaning
from crewplan.planner.household.reader.referents import Referent
from crewplan.planner.household.reader.refusals import refusal
from crewplan.planner.household.reader.steps import Check, Step

MOST_SUBTASKS = 30
_MOST_GROUPS = 45


def to_plan(meaning: Meaning, text: str) -> Plan:
    steps, rules = meaning.steps, meaning.rules
    if max(len(steps), len(rules)) > MOST_SUBTASKS:
        raise refusal("too_much", text, most=MOST_SUBTASKS)
    groups = _Groups(steps)
    subtasks = [
        Subtask.model_validate(
            {
                "do": step.do,
                "what": groups.number(step.what),
                "to": groups.number(step.to),
                "state": step.state,
                "liquid": step.liquid or None,
                "after": [k for k, earlier in enumerate(steps[:index]) if _waits_for(step, earlier)],
                "only_if": step.only_if and groups.condition(step.only_if),
            }
        )
        for index, step in enumerate(steps)
    ]
    if len(groups.all) > _MOST_GROUPS:
        raise refusal("too_much", text, most=MOST_SUBTASKS)
    return Plan(
        groups=groups.all,
        subtasks=subtasks,
        never=[Ban.model_validate({"do": r.do, "what": r.what, "to": r.to}) for r in rules],
    )


class _Groups:
    def __init__(self, steps: list[Step]) -> None:
        self.all: list[Group] = []
        self._ids: dict[Referent, int] = {}
        #: "In the drawers" lets each thing go to any of them.
        self._only_places = {step.to for step in steps} - {step.what for step in steps}

    def number(self, referent: Referent | None) -> int | None:
        if referent is None:
            return None
        if referent not in self._ids:
            fields = {
                "on": self.number(referent.on),
                "near": self.number(referent.near),
                "kinds": [] if referent.anything else list(dict.fromkeys(referent.kinds + referent.also)),
                "count": referent.count or ("any" if referent in self._only_places else "all"),
                "state": referent.state,
                "which": referent.which or None,
                "room": referent.room,
                "another": referent.another,
                "but_not": referent.but_not,
            }
            self._ids[referent] = len(self.all)
            self.all.append(Group.model_validate({"id": len(self.all), **fields}))
        return self._ids[referent]

    def condition(self, check: Check) -> Condition:
        fields = {"what": self.number(check.what), "on": self.number(check.on)}
        return Condition.model_validate({**fields, "state": check.state, "negate": check.negate})


def _waits_for(step: Step, earlier: Step) -> bool:
    works_it = step.what.kinds == ["StoveKnob"] or (step.what.kinds == ["Faucet"] and step.state == "on")
    return (
        earlier.stage < step.stage
        or step.what in (earlier.to, earlier.what.on)
        or (works_it and earlier.to is not None)
    )
