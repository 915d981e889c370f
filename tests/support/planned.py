"""`pacv` on a plan that a test wrote, with no reader or model."""

from crewplan.planner.household.plan import Plan
from crewplan.planner.pacv.loop import Pacv
from crewplan.planner.pacv.plan_source import PlanSource


def plan_to(do, what, to=None, count=1, on=None, **more):
    """A plan of one subtask. `what` is a type or a list of them; `to` and `on` are types."""
    groups = [{"id": 0, "kinds": [what] if isinstance(what, str) else what, "count": count}]
    if to:
        groups.append({"id": 1, "kinds": [to]})
    if on:
        groups.append({"id": 2, "kinds": [on]})
        groups[0]["on"] = 2
    return {"groups": groups, "subtasks": [{"do": do, "what": 0, "to": 1 if to else None, **more}]}


class _Given(PlanSource):
    def __init__(self, plan):
        self._plan = Plan.model_validate(plan)

    def plan(self, team):
        return self._plan


def following(plan):
    class Following(Pacv):
        def _make_source(self, briefing):
            return _Given(plan)

    return Following
