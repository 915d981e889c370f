"""The one scorer of household goals, behind `bench` and every reward."""

from collections.abc import Iterator, Sequence
from itertools import chain, product
from operator import is_

from crewplan.benchmarks.household.scoring.binding import Option, best_binding
from crewplan.benchmarks.household.scoring.effects import lying_on
from crewplan.benchmarks.household.scoring.history import History, bodies, origin
from crewplan.benchmarks.household.scoring.judge import Judge
from crewplan.benchmarks.household.scoring.parts import Part, share_held
from crewplan.benchmarks.household.scoring.selection import Binding, Selection
from crewplan.benchmarks.household.scoring.timelines import follows_robots
from crewplan.benchmarks.household.scoring.unmet import sentence
from crewplan.core.briefing import Note
from crewplan.core.goals.bans import Ban, Forbidden, KeepOut
from crewplan.core.goals.clauses import All, Clause, Clear, Counted, Effect, Make, Put, Question
from crewplan.core.goals.goal import Goal, selectors_of, walk
from crewplan.core.goals.recipes import with_recipes
from crewplan.core.goals.selectors import Selector
from crewplan.core.goals.words import Words
from crewplan.core.steps import StepReport
from crewplan.core.things import Thing, supports
from crewplan.episodes.world import DetailedScorer, Figures, Listening


class GoalScorer(DetailedScorer, Listening):
    """Judges a goal on a history, which may go on growing."""

    def __init__(self, goal: Goal, history: History, may_change: Sequence[str] = ()) -> None:
        self.goal, self.history = with_recipes(goal), history
        self._may_change = [Selector(type=(name,)) for name in may_change]
        self.selection = Selection(history, self.goal.labels())
        questions = [clause for clause in self.goal.goal if isinstance(clause, Question)]
        self.judge = Judge(history, self.selection, questions, self._may_change)
        #: Each clause and ban that is bound as one, whether it is forbidden, and its labels.
        self.units: list[tuple[Forbidden, bool, tuple[str, ...]]] = [
            (part, forbidden, self.selection.labels.used_in(part))
            for parts, forbidden in ((_flattened(self.goal.wanted), False), (self.goal.never, True))
            for part in parts
        ]
        self._follows_robots = any(follows_robots(unit) for unit, _, _ in self.units)
        selectors = (
            each for _, part in self.goal.walk() for _, top in selectors_of(part) for each in top.walk()
        )
        self._compares = any(selector.which or selector.near for selector in selectors)
        self._grounds: object = None
        #: The selectors of a goal that asks only how things are now, whoever made them so. Otherwise None.
        self._plain = None
        if all(_is_plain(unit) and not (forbidden or labels) for unit, forbidden, labels in self.units):
            self._plain = [selector for unit, _, _ in self.units for _, selector in selectors_of(unit)]
            self._plain += [
                each for unit, _, _ in self.units if isinstance(unit, Counted) for each in unit.subjects
            ]
        #: Its last share, the objects that bore on that, and how many objects there were.
        self._share: tuple[float, dict[str, Thing], int] | None = None
        #: The last verdict, and how far the episode had got when it was made.
        self._verdict: tuple[object, list[Part]] = None, []

    def begin(self, start: StepReport) -> None:
        self.history.begin(start)

    def hear(self, notes: Sequence[Note]) -> None:
        self.history.answers += [note.text for note in notes if note.kind == "answer"]

    def update(self, report: StepReport) -> None:
        self.history.add(report)

    def progress(self) -> float:
        """A plain goal's share stands until there is a new object, or a change to one that bears on it."""
        things = self.history.moments[-1].things
        if self._share is not None:
            share, before, count = self._share
            if len(things) == count and all(map(is_, map(things.get, before), before.values())):
                return share
        share = share_held(self.parts())
        if self._plain is not None:
            named = self.selection.things(self._plain, self.history.end, {})
            bearing = [each for thing in named for each in (thing, *bodies(thing, things))]
            bearing += [
                things[each.cut_from] for each in bearing if each.cut_from and each.cut_from in things
            ]
            bearing += [support for each in bearing for support in supports(each, things)]
            self._share = share, {each.id: each for each in bearing}, len(things)
        return share

    def parts(self) -> list[Part]:
        """All that the goal needs, under the binding of its labels that meets most of it."""
        history = self.history
        # The robots' starts, or a newcomer that may be the largest or nearest, can change what was true.
        grounds = len(history.moments[0].tracks), self._compares and len(history.first)
        if grounds != self._grounds:
            self._grounds = grounds
            self.judge.timelines.forget()
        step = history.end if self._follows_robots else history.moments[-1].changed_at
        stage = grounds, step, len(history.answers)
        if self._verdict[0] != stage:
            shared = tuple(self._options(*unit) for unit in self.units if unit[2])
            pools = tuple(
                (name, tuple(self.selection.picked(its))) for name, its in self.selection.labels.items()
            )
            binding = best_binding(shared, pools)
            parts = (self._parts(unit, forbidden, binding) for unit, forbidden, _ in self.units)
            self._verdict = stage, list(chain.from_iterable(parts))
        return self._verdict[1]

    def figures(self) -> Figures:
        parts, words = self.parts(), Words(self.selection.labels)
        findings = [part.finding for part in parts if part.finding]
        subjects = {finding.subject for finding in findings}
        neglected = {finding.subject for finding in findings if not finding.holds} - self.history.acted_on
        return {
            "broken_rules": sum(part.fault == "forbidden" and not part.holds for part in parts),
            "coverage": len(subjects - neglected) / len(subjects) if subjects else share_held(parts),
            "disturbed": len(set(self.history.disturbed(self.history.end)) - self._covered()),
            "unmet": tuple(dict.fromkeys(sentence(p, self.history, words) for p in parts if not p.holds)),
        }

    def _parts(self, unit: Forbidden, forbidden: bool, binding: Binding) -> list[Part]:
        if forbidden or isinstance(unit, Ban | KeepOut):
            return [self.judge.kept(unit, binding)]
        return self.judge.parts(unit, binding, self.history.end)

    def _options(self, unit: Forbidden, forbidden: bool, labels: tuple[str, ...]) -> tuple[Option, ...]:
        candidates = [[*self.selection.picked(self.selection.labels[label]), None] for label in labels]
        bindings = (
            dict(zip(labels, keys, strict=True))
            for keys in product(*candidates)
            if len(set(filter(None, keys))) == sum(map(bool, keys))
        )
        # A failed clause is still best told of an object, above all of one that the team worked on.
        return tuple(
            (tuple(binding.items()), self._worth(self._parts(unit, forbidden, binding), binding))
            for binding in bindings
        )

    def _worth(self, parts: list[Part], binding: Binding) -> float:
        share = share_held(parts)
        named = sum(1 + (key in self.history.acted_on) for key in binding.values() if key)
        return (share == 1) + share + named * 1e-5

    def _covered(self) -> set[str]:
        """The ids of the objects that the goal or `may_change` names, with their pieces and switches."""
        history, covered = self.history, set[str]()
        selectors = list(self._may_change)
        for clause in (
            each for part in self.goal.wanted for _, each in walk(part) if isinstance(each, Effect)
        ):
            selectors += [selector for _, selector in selectors_of(clause)]
            if isinstance(clause, Clear):
                covered |= lying_on(self.selection.things([clause.clear], 0, {}), history.moments[0].things)
        covered |= {origin(thing) for thing in self.selection.things(selectors, history.end, {})}
        related = history.first.values()
        return covered | {thing.id for thing in related if covered & {thing.controls, thing.cut_from}}


def _is_plain(unit: Forbidden) -> bool:
    if not isinstance(unit, Put | Make) or unit.by or (isinstance(unit, Make) and unit.using):
        return False
    return unit.within is None and unit.for_ is None


def _flattened(clauses: Sequence[Clause]) -> Iterator[Clause]:
    """Labels are bound a clause at a time, so a plain `all` is taken apart. Each part gets its deadline."""
    for clause in clauses:
        if not isinstance(clause, All):
            yield clause
            continue
        for each in clause.all:
            within = min(filter(None, (clause.within, each.within)), default=None)
            yield from _flattened([each.model_copy(update={"within": within})])
