"""`oracle`: `pacv`'s skills and allocator, given the goal and every object. A yardstick, not a contestant."""

from collections.abc import Iterable, Sequence
from typing import Any

from crewplan.benchmarks.household.case import HouseholdCase
from crewplan.benchmarks.household.scoring.effects import is_able, lying_on, wholes_of
from crewplan.benchmarks.household.scoring.history import History
from crewplan.benchmarks.household.scoring.scorer import GoalScorer
from crewplan.core.briefing import Briefing
from crewplan.core.goals.clauses import Clause, Clear, Make, Put
from crewplan.core.goals.selectors import Selector
from crewplan.core.things import PIECES_OF, Scene, Thing
from crewplan.envs.household.sensing.names import opaque_id
from crewplan.envs.household.setup import receptacles_in
from crewplan.planner.household.plan import Group, Plan, Subtask
from crewplan.planner.pacv.loop import Pacv
from crewplan.planner.pacv.plan_source import PlanSource
from crewplan.planner.pacv.team import Team

#: The order in which clauses are met, where the task gives none.
_TURNS = ("sliced", "prepare", "pack", "put", "clear", "open", "closed", "off", "on")


class Oracle(Pacv):
    """Run it in an environment that shows every object at the start."""

    def __init__(self, case: HouseholdCase, scene: Scene) -> None:
        super().__init__()
        self._task = case, scene

    def _make_source(self, briefing: Briefing) -> PlanSource:
        return _GoalSource(*self._task)


class _GoalSource(PlanSource):
    def __init__(self, case: HouseholdCase, scene: Scene) -> None:
        self._goal, self._scene, self._order = case.goal or (), scene.name, case.order
        self._start = GoalScorer(case.whole_goal(), History(scene, case.vocabulary()))
        self._things = {thing.id: thing for thing in scene.things}
        self._groups: list[Group] = []
        self._subtasks: list[Subtask] = []
        self._placed: set[str] = set()

    def plan(self, team: Team) -> Plan:
        self._names = {sighting.id: name for name, sighting in team.belief.things.items()}
        before: list[int] = []
        for clause in self._order:
            before = self._add(clause, before)
        for clause in sorted(self._goal, key=self._turn):
            if clause not in self._order:
                self._add(clause, [])
        return Plan.model_construct(groups=self._groups, subtasks=self._subtasks)

    def _add(self, clause: Clause, after: list[int]) -> list[int]:
        """Add the clause's subtasks, to follow those given. Returns their positions."""
        first = len(self._subtasks)
        if isinstance(clause, Clear):
            self._clear(clause)
        elif isinstance(clause, Put):
            self._put(clause)
        elif isinstance(clause, Make):
            self._make(clause)
        self._subtasks[first:] = [each.model_copy(update={"after": after}) for each in self._subtasks[first:]]
        return list(range(first, len(self._subtasks)))

    def _turn(self, clause: Clause) -> int:
        if isinstance(clause, Make):
            return _TURNS.index(clause.state if clause.state in _TURNS else "prepare")
        if not isinstance(clause, Put):
            return _TURNS.index("clear")
        portable = any("pickup" in place.abilities for place in self._find(clause.places))
        return _TURNS.index("pack" if portable else "put")

    def _find(self, selectors: Sequence[Selector]) -> list[Thing]:
        return self._start.selection.things(selectors, 0, {})

    def _group(self, things: Iterable[Thing], **fields: Any) -> int:
        names = [self._names[opaque_id(self._scene, thing.id)] for thing in things]
        self._groups.append(Group(id=len(self._groups), kinds=[], names=names).model_copy(update=fields))
        return len(self._groups) - 1

    def _wanted(self, name: Selector, clause: Put | Make) -> int | None:
        """The group of what must still be done for one name of a clause."""
        every = isinstance(clause, Put) and clause.count == "all"
        things = [thing for thing in self._find([name]) if every or is_able(thing, clause, self._things)]
        if not things:
            wholes = wholes_of(name, self._things)
            return self._group((), kinds=[PIECES_OF[wholes[0].kind]], count=clause.count) if wholes else None
        if isinstance(clause, Make) and clause.state in ("on", "off"):
            switches = {thing.controls: thing for thing in self._things.values()}
            things = [thing if "toggle" in thing.abilities else switches[thing.id] for thing in things]
        if clause.count == "all" or getattr(clause, "together", False) or clause.count == len(things):
            # A type that the vocabulary lacks is seen as Unknown, so the names give the types.
            kinds = {self._names[opaque_id(self._scene, thing.id)].rpartition("_")[0] for thing in things}
            return self._group(things, count=clause.count, kinds=sorted(kinds))
        one = clause.model_copy(
            update={"put" if isinstance(clause, Put) else "make": (name,), "count": "all"}
        )
        met = {
            part.finding.subject
            for part in self._start.judge.parts(one, {}, 0)
            if part.holds and part.finding
        }
        short = clause.count - len(met)
        return (
            self._group((thing for thing in things if thing.id not in met), count=short)
            if short > 0
            else None
        )

    def _put(self, clause: Put) -> None:
        places = receptacles_in(self._find(clause.places), self._things)
        to = self._group(places, count=1 if clause.together else "any")
        self._placed |= {thing.id for thing in self._find(clause.put)}
        for name in clause.put:
            if (what := self._wanted(name, clause)) is not None:
                self._subtasks.append(Subtask(do="put", what=what, to=to))

    def _make(self, clause: Make) -> None:
        for name in clause.make:
            if (what := self._wanted(name, clause)) is not None:
                self._subtasks.append(Subtask(do="make", what=what, state=clause.state))

    def _clear(self, clause: Clear) -> None:
        left = lying_on(self._find([clause.clear]), self._things) - self._placed
        if things := [thing for thing in self._things.values() if thing.id in left]:
            surface = self._group(self._find([clause.clear]), count="all")
            self._subtasks.append(Subtask(do="put", what=self._group(things, count="all", on=surface)))
