"""Judging clauses over time, with each label bound to one object."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from crewplan.benchmarks.household.scoring.answers import answered
from crewplan.benchmarks.household.scoring.bans import breach
from crewplan.benchmarks.household.scoring.effects import Effects
from crewplan.benchmarks.household.scoring.history import History
from crewplan.benchmarks.household.scoring.parts import Finding, Part, share_held
from crewplan.benchmarks.household.scoring.selection import Binding, Selection
from crewplan.benchmarks.household.scoring.timelines import Timeline, Timelines
from crewplan.core.goals import clauses
from crewplan.core.goals.bans import Ban, Forbidden, KeepOut
from crewplan.core.goals.clauses import OVERRUN_S, BaseClause, Clause, Effect, Question
from crewplan.core.goals.selectors import Selector


class _Scope(NamedTuple):
    """What a clause inherits from those round it."""

    binding: Binding
    #: The moment from which times count.
    origin: int = 0
    #: The event of that moment, while an effect that came about before it is too early.
    event: Clause | None = None

    def up_to(self, step: int) -> range:
        return range(self.origin, step + 1)


class Judge:
    def __init__(
        self, history: History, selection: Selection, questions: list[Question], excused: Sequence[Selector]
    ) -> None:
        """`excused` names what may change under `nothing`."""
        self._history, self._selection = history, selection
        self._turn_of = {id(question): turn for turn, question in enumerate(questions)}
        self._excused = excused
        self.timelines = Timelines(history, selection.labels)

    def parts(self, clause: BaseClause, binding: Binding, step: int) -> list[Part]:
        """The clause's parts, had the episode ended after `step`."""
        return self._parts(clause, _Scope(binding), step)

    def holds(self, clause: BaseClause, binding: Binding, step: int) -> bool:
        return all(part.holds for part in self.parts(clause, binding, step))

    def kept(self, forbidden: Forbidden, binding: Binding) -> Part:
        def broken_by(step: int) -> str | bool:
            if isinstance(forbidden, Ban | KeepOut):
                return breach(forbidden, self._history, self._selection, binding, step)
            # A forbidden effect is brought about by any one of its objects.
            enough = any if isinstance(forbidden, Effect) else all
            return enough(part.holds for part in self.parts(forbidden, binding, step))

        end = self._history.end
        line = self.timelines.of(forbidden, "broken", binding, range(end + 1), lambda n: bool(broken_by(n)))
        if (step := line.first(0, end)) is None:
            return Part(forbidden, True, "forbidden")
        how = broken_by(step) if isinstance(forbidden, Ban | KeepOut) else ""
        return Part(forbidden, False, "forbidden", step, instead=str(how))

    def _parts(self, clause: BaseClause, scope: _Scope, step: int) -> list[Part]:
        parts = list(self._untimed(clause, scope, step))
        if clause.within is not None and all(part.holds for part in parts):

            def truth(number: int) -> bool:
                return all(part.holds for part in self._untimed(clause, scope._replace(event=None), number))

            since = self.timelines.of(clause, "met", scope.binding, scope.up_to(step), truth).since(step)
            assert since is not None
            taken = self._history.seconds_between(scope.origin, since)
            parts.append(Part(clause, taken <= clause.within, "late", since, instead=f"{taken:g} s"))
        return parts

    def _untimed(self, clause: BaseClause, scope: _Scope, step: int) -> Iterator[Part]:
        """The parts but for the clause's own deadline."""
        match clause:
            case Effect(for_=None):
                yield from self._of_effect(clause, scope, step)
            case Effect(for_=float(seconds)):
                yield self._lasted(clause, seconds, scope, step)
            case clauses.All():
                yield from (part for each in clause.all for part in self._parts(each, scope, step))
            case clauses.Either():
                best = max((self._parts(each, scope, step) for each in clause.either), key=share_held)
                yield from (replace(part, one_choice=len(clause.either) > 1) for part in best)
            case clauses.Once():
                first = self._timeline(clause.once, scope, step).first(scope.origin, step)
                yield Part(clause.once, first is not None, "never", earlier=scope.event)
            case clauses.Order():
                yield from self._links(clause.order, scope, step)
            case clauses.If():
                # Labels play no part in choosing the branch, or a team could have the easier one.
                taken = self.holds(clause.if_, {}, 0)
                if taken and not self.holds(clause.if_, scope.binding, 0):
                    yield Part(clause.if_, holds=False, step=0)
                for each in clause.then if taken else clause.else_:
                    yield from self._parts(each, scope, step)
            case clauses.When():
                if (event := self._timeline(clause.when, scope, step).first(scope.origin, step)) is None:
                    yield Part(clause.when, False, "never")
                else:
                    after = _Scope(scope.binding, event, clause.when)
                    yield from (part for each in clause.then for part in self._parts(each, after, step))
            case clauses.Exists():
                yield Part(clause, bool(self._selection.fitting([clause.exists], step, scope.binding)))
            case clauses.Nothing():
                excused = {thing.id for thing in self._selection.things(self._excused, step, {})}
                changed = [key for key in self._history.disturbed(step) if key not in excused]
                yield from (Part(clause, False, "changed", finding=Finding(key, False)) for key in changed)
                yield from [] if changed else [Part(clause, holds=True)]
            case clauses.Whether() | clauses.HowMany() | clauses.Where():
                truth = isinstance(clause, clauses.Whether) and self.holds(clause.whether, {}, 0)
                yield answered(clause, self._turn_of[id(clause)], truth, self._history, self._selection)

    def _findings(self, clause: Effect, binding: Binding, step: int) -> list[Finding]:
        return Effects(self._history, self._selection, self.timelines, binding).findings(clause, step)

    def _of_effect(self, clause: Effect, scope: _Scope, step: int) -> Iterator[Part]:
        yield from (Part(clause, f.holds, finding=f) for f in self._findings(clause, scope.binding, step))
        if scope.event:
            since = self._in_effect(clause, _Scope(scope.binding), step).since(step)
            if since is not None and 0 < since < scope.origin:
                yield Part(clause, False, "early", since, earlier=scope.event)

    def _in_effect(self, clause: Effect, scope: _Scope, step: int) -> Timeline:
        def truth(number: int) -> bool:
            return all(finding.holds for finding in self._findings(clause, scope.binding, number))

        return self.timelines.of(clause, "in effect", scope.binding, scope.up_to(step), truth)

    def _timeline(self, clause: BaseClause, scope: _Scope, step: int) -> Timeline:
        def truth(number: int) -> bool:
            return all(part.holds for part in self._parts(clause, scope._replace(event=None), number))

        return self.timelines.of(clause, "holds", scope.binding, scope.up_to(step), truth)

    def _lasted(self, clause: Effect, seconds: float, scope: _Scope, step: int) -> Part:
        line = self._in_effect(clause, scope, step)

        def length(begin: int, end: int) -> float:
            # What is true after a step came true as that step began, since arms act before robots drive.
            return self._history.seconds_between(max(begin - 1, scope.origin), end - 1)

        def ends_well(number: int) -> bool:
            span = line.last_span(number)
            return bool(span and span[1] and 0 <= length(span[0], span[1]) - seconds <= OVERRUN_S)

        ended = self.timelines.of(clause, "lasted", scope.binding, scope.up_to(step), ends_well)
        if ended.first(scope.origin, step) is not None:
            return Part(clause, holds=True)
        if (span := line.last_span(step)) is None:
            return Part(clause, False, "duration", instead="was never true")
        instead = f"lasted {length(span[0], span[1]):g} s" if span[1] else "never ended"
        return Part(clause, False, "duration", span[1], instead=instead)

    def _links(self, order: Sequence[Clause], scope: _Scope, step: int) -> Iterator[Part]:
        """What was true from the start, or is listed again, counts from when its turn comes."""
        before: int | None = scope.origin
        for index, each in enumerate(order):
            line = self._timeline(each, scope, step)
            time = line.first(scope.origin, step)
            if waits := time == scope.origin or each in order[:index]:
                time = None if before is None else line.first(before, step)
            if index and before is None:
                yield Part(order[index - 1], False, "never")
            elif index and before is not None:
                kept = time is not None and (waits or before < time)
                yield Part(each, kept, "never" if time is None else "order", time, earlier=order[index - 1])
            elif len(order) == 1:
                yield Part(each, time is not None, "never")
            before = time
