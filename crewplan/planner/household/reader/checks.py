"""Checks on the order as a whole, and the dropping of steps that only lead to others."""

from crewplan.core.things import FOR_GOOD
from crewplan.planner.household.reader.referents import Referent
from crewplan.planner.household.reader.refusals import refusal
from crewplan.planner.household.reader.steps import Step
from crewplan.planner.household.reader.syntax import Rule
from crewplan.planner.household.search.lexicon import usual_places


def check_steps(steps: list[Step]) -> None:
    """Refuse what sends a thing two ways at once, and what cannot be undone but rests on an assumption."""
    for index, step in enumerate(steps):
        earlier = steps[:index]
        last = next((other for other in reversed(earlier) if other.what is step.what), None)
        at_once = last and (last.stage, last.only_if) == (step.stage, step.only_if)
        if last and at_once and last.to and step.do == "put" and step.to is not last.to:
            raise refusal("two_places", step.text)
        # After "open the fridge", "all the food" and "a shelf" may or may not be those inside it.
        opened = {other.what for other in earlier if other.do == "visit" or other.state == "open"}
        opened -= {other.to for other in steps} | {step.what}
        if opened and step.state not in ("open", "closed", "on", "off"):
            unplaced = step.what.count is None and step.what.on is None
            if unplaced or (step.to and step.to.kinds[0] == "Shelf"):
                raise refusal("which_things", step.text)
        if step.state in FOR_GOOD or (step.to and step.to.kinds[0] == "GarbageCan"):
            _make_certain(step.what, step)


def _make_certain(referent: Referent | None, step: Step) -> None:
    if referent is not None:
        if referent.doubtful or referent.near:
            raise refusal("for_good", step.text)
        referent.also = []
        _make_certain(referent.on, step)


def essential(steps: list[Step]) -> list[Step]:
    """Drop the walking, picking up and opening that a later step takes care of."""
    kept = []
    for index, step in enumerate(steps):
        later = [other for other in steps[index + 1 :] if other.only_if in (None, step.only_if)]
        later = [other for other in later if other.by == step.by]
        if _leads_on(step, [other for other in later if other.do != "visit"]):
            continue
        if step.do == "fetch":
            raise refusal("person", step.text)
        if step.do == "hold" and step.what.count is None:
            raise refusal("nowhere", step.text)
        kept.append(step)
    return kept


def _leads_on(step: Step, later: list[Step]) -> bool:
    same = [other for other in later if other.what is step.what]
    is_used = any(step.what in (other.to, other.what.on) and other.relation == "in" for other in later)
    match step.do:
        case "visit":
            return bool(same) or is_used
        case "hold":
            return bool(same)
        case "fetch":
            return any(other.do == "put" or other.state for other in same) or is_used
        case "put":
            return step.to is None and not step.room and any(other.do == "put" for other in same)
    return step.state == "open" and not step.seconds and step.what.count == 1 and is_used


def check_bans(steps: list[Step], rules: list[Rule]) -> None:
    """Take what is to be left alone out of each "all", and refuse a ban that leaves the order in doubt."""
    for rule in rules:
        for step in steps:
            if rule.by not in ("", step.by):
                continue
            thing = step.what
            if step.do != "visit" and (rule.do == "touch" or (rule.do == "move" and step.do != "make")):
                spared = [kind for kind in thing.kinds if kind in rule.what]
                if spared == thing.kinds:
                    raise refusal("contradiction", rule.text, order=step.text)
                thing.kinds = [kind for kind in thing.kinds if kind not in spared]
                thing.also = [kind for kind in thing.also if kind not in rule.what]
                thing.but_not += spared
            if step.do == "put" and step.to is None and not step.room and _bars_usual_place(rule, thing):
                raise refusal("away", rule.text)


def _bars_usual_place(rule: Rule, thing: Referent) -> bool:
    """With its usual place barred, a thing would count as put away wherever it lies."""
    if rule.do == "put":
        kinds = [kind for kind in thing.kinds if kind in rule.what or not rule.what]
        return any(not rule.to or {*usual_places(kind)[:1]} & {*rule.to} for kind in kinds)
    usual = {place for kind in thing.kinds for place in usual_places(kind)[:1]}
    return rule.do in ("open", "touch") and (not rule.what or bool(usual & {*rule.what}))
