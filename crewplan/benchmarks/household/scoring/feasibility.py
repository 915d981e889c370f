"""Finding the goals that no team could meet, or that need no work, before any is tried."""

from collections.abc import Iterator, Sequence
from itertools import chain, combinations
from math import prod

from crewplan.benchmarks.household.scoring.contradictions import against_bans, between_clauses
from crewplan.benchmarks.household.scoring.history import History
from crewplan.benchmarks.household.scoring.prospects import Prospects
from crewplan.benchmarks.household.scoring.scorer import GoalScorer
from crewplan.core.briefing import Vocabulary
from crewplan.core.goals import clauses
from crewplan.core.goals.goal import Goal, Path
from crewplan.core.things import Scene, Thing

#: Where in the goal, and why.
Flaw = tuple[Path, str]

#: The most ways to bind the labels of one clause.
MOST_BINDINGS = 50_000


def find_flaw(
    goal: Goal, scene: Scene, vocabulary: Vocabulary, to_come: Sequence[Thing] = (), timed: bool = False
) -> Flaw | None:
    """The first reason why a well-formed goal cannot be scored in a scene."""
    return next(Feasibility(goal, scene, vocabulary, to_come, timed).flaws(), None)


class Feasibility:
    def __init__(
        self,
        goal: Goal,
        scene: Scene,
        vocabulary: Vocabulary,
        to_come: Sequence[Thing] = (),
        timed: bool = False,
    ) -> None:
        """`timed` is whether the set-up changes the room during the episode, and `to_come` what it adds."""
        self.start = GoalScorer(goal, History(scene, vocabulary))
        self._written, self._timed = dict(goal.walk()), timed
        self._room = Prospects(self.start, to_come)

    def flaws(self) -> Iterator[Flaw]:
        for path, reason in chain(self._impossible(), self._contradictory(), self._needless()):
            # A recipe's clauses are in no file, so the `prepare` that stands for them is named.
            recipes = (
                path[:n] for n in range(len(path)) if isinstance(self._written.get(path[:n]), clauses.Prepare)
            )
            yield next(recipes, path), reason

    def _impossible(self) -> Iterator[Flaw]:
        yield from self._of_bindings()
        for key in ("goal", "order"):
            for index, clause in enumerate(getattr(self.start.goal, key)):
                yield from self._of_clause(clause, (key, index))
        yield from self._of_labels()

    def _contradictory(self) -> Iterator[Flaw]:
        needed = list(self.required())
        ends = {clause: path for path, clause, at_end in needed if at_end}
        for first, second in combinations(ends, 2):
            if reason := between_clauses(first, second, self._room, self.start.history.vocabulary):
                yield ends[second], reason
        for path, clause, _ in needed:
            if not self.start.judge.holds(clause, {}, 0) and (reason := against_bans(clause, self.start)):
                yield path, reason

    def _needless(self) -> Iterator[Flaw]:
        goal, judge = self.start.goal, self.start.judge
        idles = any(isinstance(part, clauses.Nothing) for part in self._written.values())
        if not (idles or self._timed) and all(part.holds for part in self.start.parts()):
            yield ("goal",), "the goal is already true at the start. Add a setup that makes it false"
        if goal.order and judge.holds(goal.order[0], {}, 0):
            yield ("order", 0), "this is true at the start"
        for index, forbidden in enumerate(goal.never):
            # With labels, some other binding may keep it.
            if not self.start.selection.labels.used_in(forbidden) and not judge.kept(forbidden, {}).holds:
                yield ("never", index), "this is true at the start"

    def required(self) -> Iterator[tuple[Path, clauses.Effect, bool]]:
        """The effects that every solution brings about, and whether each must hold at the end."""

        def inside(
            clause: clauses.Clause, path: Path, at_end: bool
        ) -> Iterator[tuple[Path, clauses.Effect, bool]]:
            if isinstance(clause, clauses.Effect):
                yield path, clause, at_end and clause.for_ is None
            elif not isinstance(clause, clauses.Either):
                lasting = at_end and not isinstance(clause, clauses.Once | clauses.Order)
                for keys, child in self._to_be_met(clause):
                    yield from inside(child, path + keys, lasting)

        for key in ("goal", "order"):
            for index, clause in enumerate(getattr(self.start.goal, key)):
                yield from inside(clause, (key, index), key == "goal")

    def _to_be_met(self, clause: clauses.Clause) -> list[tuple[Path, clauses.Clause]]:
        """The nested clauses that are asked for: no condition or event, and only the branch that is taken."""
        idle = {"if", "when", "whether"}
        if isinstance(clause, clauses.If):
            idle.add("else" if self.start.judge.holds(clause.if_, {}, 0) else "then")
        return [(keys, child) for keys, child in clause.children if keys[0] not in idle]

    def _of_clause(self, clause: clauses.Clause, path: Path) -> Iterator[Flaw]:
        if isinstance(clause, clauses.Effect):
            yield from ((path, reason) for reason in self._room.obstacles(clause))
        sought, at = (clause.when, (*path, "when")) if isinstance(clause, clauses.When) else (clause, path)
        if isinstance(sought, clauses.Exists) and not self._room.named([sought.exists]):
            yield at, f"the room has no {self._room.words.thing(sought.exists)}, and the setup adds none"
        found = [list(self._of_clause(child, path + keys)) for keys, child in self._to_be_met(clause)]
        if all(found) or not isinstance(clause, clauses.Either):
            yield from (flaw for flaws in found for flaw in flaws)

    def _pool(self, label: str) -> set[str]:
        return set(self._room.selection.picked(self._room.selection.labels[label]))

    def _of_bindings(self) -> Iterator[Flaw]:
        for _, _, used in self.start.units:
            if prod(len(self._pool(label)) + 1 for label in used) > MOST_BINDINGS:
                listed = ", ".join(used)
                yield (
                    ("goal",),
                    f"the labels {listed} have too many objects to choose from. Describe them more closely",
                )

    def _of_labels(self) -> Iterator[Flaw]:
        labels = self._room.selection.labels
        pools = {label: self._pool(label) for label in labels}
        where = {label: path for path, clause, _ in self.required() for label in labels.used_in(clause)}
        for label, path in where.items():
            if (rivals := sum(pools[other] <= pools[label] for other in where)) > len(pools[label]):
                name = " or ".join(labels[label].type) or "objects"
                yield path, f"the goal needs {rivals} different {name}, and the room has {len(pools[label])}"
