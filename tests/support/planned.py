"""`pacv` on a goal that a test wrote, taken as if a reader or a model had made it from words."""

from crewplan.core.goals.goal import Goal
from crewplan.planner.pacv.loop import Pacv
from crewplan.planner.pacv.plan_source import GoalSource


def plan_to(do, what, to=None, on=None, **more):
    """A goal of one clause. `what` is a type or a list of them; `to` and `on` are types."""
    place = {} if do != "put" else {"in": to} if to else {"away": True}
    return {"goal": [{do: {"type": what, "from": on or []}, **place, **more}]}


def following(plan):
    class Following(Pacv):
        def _make_source(self, briefing):
            return GoalSource(Goal.model_validate(plan))

    return Following
