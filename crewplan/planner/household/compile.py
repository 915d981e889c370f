"""From a `Goal` to subtasks."""

from crewplan.core.errors import RefusalError
from crewplan.core.goals.bans import Ban as Banned
from crewplan.core.goals.clauses import Hold, Make, Put, Visit
from crewplan.core.goals.goal import Goal
from crewplan.core.goals.selectors import Selector
from crewplan.planner.household.plan import Ban, Group, Plan, Subtask


def plain_plan(goal: Goal) -> Plan:
    groups: list[Group] = []
    labels: dict[str, int] = {}
    subtasks: list[Subtask] = []

    def group(selectors: tuple[Selector, ...], count: object = 1) -> int | None:
        if not selectors:
            return None
        first, types = selectors[0], [name for each in selectors for name in each.type]
        if types and types[0] in labels:
            return labels[types[0]]
        fields = {
            "on": group(first.from_, "all"),
            "near": group(first.near),
            "kinds": [name for name in types if "_" not in name],
            "names": [name for name in types if "_" in name],
            "count": 1 if first.as_ or (first.which and count == "any") else count,
            "state": next(iter(first.began), None),
            "which": first.which,
            "room": first.room,
            "another": bool(first.as_ and labels),
            "but_not": [name for each in first.except_ for name in each.type],
        }
        groups.append(Group.model_validate({"id": len(groups), **fields}))
        labels.update({first.as_: len(groups) - 1} if first.as_ else {})
        return len(groups) - 1

    before: list[int] = []
    for index, clause in enumerate((*goal.order, *goal.goal)):
        start = len(subtasks)
        if isinstance(clause, Put):
            to = group(clause.places, 1 if clause.together else "any")
            made = [{"do": "put", "what": group((s,), clause.count), "to": to} for s in clause.subjects]
        elif isinstance(clause, Make):
            effect = {"do": "make", "state": clause.state, "liquid": clause.liquid}
            made = [{**effect, "what": group((s,), clause.count)} for s in clause.subjects]
        elif isinstance(clause, Hold):
            made = [{"do": "hold", "what": group((clause.hold,))}]
        elif isinstance(clause, Visit):
            made = [{"do": "visit", "what": group((clause.visit,))}]
        else:
            raise RefusalError(f"pacv cannot plan {type(clause).__name__} clauses")
        subtasks += [Subtask.model_validate({**each, "after": before}) for each in made]
        before = list(range(start, len(subtasks))) if index < len(goal.order) else before
    never = [
        {"do": ban.do, **{key: [n for s in getattr(ban, key) for n in s.type] for key in ("what", "to")}}
        for ban in goal.never
        if isinstance(ban, Banned)
    ]
    return Plan(
        groups=groups,
        subtasks=subtasks,
        never=list(map(Ban.model_validate, never)),
        depends_on_room=getattr(goal, "depends_on_room", False),
    )
