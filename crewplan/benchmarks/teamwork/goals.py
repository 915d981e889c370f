"""The clauses that a task's chores come to: those that are scored, and those that the team is told."""

from collections import Counter
from collections.abc import Sequence

from crewplan.benchmarks.teamwork.chores import STATES, Chore
from crewplan.core.goals.clauses import Make, Put

#: What everybody knows to do, so nobody says it.
UNSAID = tuple(
    Make.model_validate({"make": kind, "state": state, "count": "all"})
    for kind, state in (("Faucet", "off"), ("Fridge", "closed"))
)


def scored(chores: Sequence[Chore]) -> list[Put]:
    return _counted([clause_of(chore) for chore in chores if chore.role != "dropped"])


def told(chores: Sequence[Chore], *, changed: bool) -> list[Put]:
    """Return the goal as the person gives it, before or after changing their mind."""
    clauses = []
    for chore in chores:
        if chore.role == "gap":
            clauses.append(clause_of(chore, sorted([chore.place.kind, *chore.decoys]), ask=True))
        elif chore.role == "redirected" and not changed:
            clauses.append(clause_of(chore, chore.decoys))
        elif chore.role != ("dropped" if changed else "added"):
            clauses.append(clause_of(chore))
    return _counted(clauses)


def clause_of(chore: Chore, places: Sequence[str] = (), ask: bool = False) -> Put:
    thing = {"type": chore.thing.kind, "state": [STATES[chore.role]] if chore.role in STATES else []}
    relation = {"next_to": "next_to", "on_top": "on_top", "store": "inside"}.get(chore.role, "in")
    return Put.model_validate(
        {"put": thing, relation: [*places] or (chore.mark or chore.place).kind, "ask": ask}
    )


def _counted(clauses: Sequence[Put]) -> list[Put]:
    return [clause.model_copy(update={"count": count}) for clause, count in Counter(clauses).items()]
