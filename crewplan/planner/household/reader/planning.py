"""From what an order means to a `Goal`. No other part of the reader knows that format."""

from collections import Counter
from dataclasses import replace
from typing import Any

from crewplan.core.goals.checks import MOST_LABELS
from crewplan.core.goals.goal import Goal
from crewplan.planner.household.reader.discourse import Meaning
from crewplan.planner.household.reader.referents import Referent
from crewplan.planner.household.reader.refusals import refusal
from crewplan.planner.household.reader.sequences import chains, lasts, stages
from crewplan.planner.household.reader.steps import Check, Step
from crewplan.planner.household.reader.syntax import Rule

MOST_STEPS = 30
#: Each condition in one sequence doubles the size of its goal.
_MOST_CONDITIONS = 4
_AT_REST = ("closed", "off", "clean", "empty")

_Data = dict[str, Any]


def to_goal(meaning: Meaning, text: str) -> Goal:
    steps, sequences = meaning.steps, chains(meaning.steps)
    writer = _Writer(steps, sequences)
    conditions = max((len({_plain(s.only_if) for s in chain if s.only_if}) for chain in sequences), default=0)
    too_many = max(len(steps), len(meaning.rules)) > MOST_STEPS or conditions > _MOST_CONDITIONS
    if too_many or writer.labels_needed > MOST_LABELS:
        raise refusal("too_much", text, most=MOST_STEPS)
    goal = [clause for chain in sequences for clause in writer.clauses(chain)]
    goal += map(_question, meaning.questions)
    order = goal.pop(0)["order"] if "order" in goal[0] else []
    return Goal.model_validate({"goal": goal, "order": order, "never": list(map(_ban, meaning.rules))})


class _Writer:
    """Writes steps as clauses. A thing gets a label where two clauses must mean the same one, or must not."""

    def __init__(self, steps: list[Step], sequences: list[list[Step]]) -> None:
        uses = Counter(each for step in steps for each in (step.what, step.to) if each and each.count)
        in_turn = {
            each for chain in sequences if chain[1:] for step in chain for each in (step.what, step.to)
        }
        others = {kind for each in uses if each.another for kind in each.kinds + each.also}
        self._shared = {each for each in uses if uses[each] > 1 or each in in_turn or others & {*each.kinds}}
        self._labels: dict[Referent, list[str]] = {}
        self._last = steps[-1:]
        self.labels_needed = sum(each.count or 0 for each in self._shared)

    def clauses(self, steps: list[Step]) -> list[_Data]:
        """Write one sequence: the order of its stages, and what is to hold after them."""
        if check := next((_plain(step.only_if) for step in steps if step.only_if), None):
            then, otherwise = (self.clauses(_given(steps, check, holds)) for holds in (True, False))
            return [{"if": _condition(check), "then": then, "else": otherwise}]
        in_turn = stages(steps)
        if len(in_turn) < 2:
            return [{"once": self._effect(s)} if self._passes(s) else self._effect(s) for s in steps]
        order = [{"all": list(map(self._effect, s))} if s[1:] else self._effect(s[0]) for s in in_turn]
        lasting = (s for n, s in enumerate(steps) if lasts(s, steps[n + 1 :]) and not self._passes(s))
        return [{"order": order}, *map(self._effect, lasting)]

    def _passes(self, step: Step) -> bool:
        """Whether a robot goes to the thing, and then on to other work."""
        return step.do == "visit" and all(step.what is not last.what for last in self._last)

    def _effect(self, step: Step) -> _Data:
        if step.do == "prepare":
            return {"prepare": step.what.text}
        things, shared = self._selectors(step.what), step.what in self._shared
        how: _Data = {"by": step.by or None, "for": step.seconds}
        if step.do in ("hold", "visit"):
            things = things if shared else things * (step.what.count or 1)
            each = [{step.do: thing, **how} for thing in things]
            return {"all": each} if each[1:] else each[0]
        how["count"] = 1 if shared else step.what.count or "all"
        if step.do == "make":
            how |= {"liquid": step.liquid or None, "using": [step.means] if step.means else []}
            return {"make": things, "state": step.state, **how}
        if step.to is None:
            return {"put": things, **({"room": step.room} if step.room else {"away": True}), **how}
        is_one_place = step.to.count == 1 and step.to not in self._shared and step.relation != "next_to"
        how["together"] = is_one_place and step.what.count != 1
        return {"put": things, step.relation: self._selectors(step.to), **how}

    def _selectors(self, referent: Referent) -> list[Any]:
        if referent in self._labels:
            return self._labels[referent]
        if referent not in self._shared:
            return [_described(referent)]
        taken = sum(map(len, self._labels.values()))
        self._labels[referent] = [f"x{taken + number + 1}" for number in range(referent.count or 1)]
        return [_described(referent) | {"as": label} for label in self._labels[referent]]


def _described(referent: Referent) -> _Data:
    return {
        "type": [] if referent.anything else list(dict.fromkeys(referent.kinds + referent.also)),
        "began": [referent.state] if referent.state else [],
        "from": _sources(referent.on) if referent.on else [],
        "near": [_described(referent.near)] if referent.near else [],
        "which": referent.which or None,
        "room": referent.room,
        "except": referent.but_not,
    }


def _sources(place: Referent) -> list[_Data]:
    """A plural means each of its types, where "the table" means the first that the room has."""
    each = [[kind] for kind in place.kinds] if place.count is None and not place.anything else []
    return [_described(place) | {"type": kinds} for kinds in each] or [_described(place)]


def _plain(check: Check) -> Check:
    return replace(check, negate=False)


def _given(steps: list[Step], check: Check, holds: bool) -> list[Step]:
    """The steps that are left once it is known whether a condition holds."""
    failing, passing = replace(check, negate=holds), replace(check, negate=not holds)
    return [replace(s, only_if=None) if s.only_if == passing else s for s in steps if s.only_if != failing]


def _condition(check: Check) -> _Data:
    thing = _described(check.what)
    if check.on:
        return {"put": thing, "in": _described(check.on)}
    return {"make": thing, "state": check.state} if check.state else {"exists": thing}


def _question(check: Check) -> _Data:
    if not (check.state or check.on):
        return {"where": _described(check.what)}
    # The stove is on if any knob is, and off only if all are.
    return {"whether": _condition(check) | ({"count": "all"} if check.state in _AT_REST else {})}


def _ban(rule: Rule) -> _Data:
    if rule.do == "enter":
        return {"enter": rule.what[0], "by": rule.by or None}
    return {"do": rule.do, "what": rule.what, "to": rule.to, "by": rule.by or None}
