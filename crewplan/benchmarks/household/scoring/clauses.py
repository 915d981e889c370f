"""Judging clauses over time, with each label bound to one object."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from crewplan.benchmarks.household.scoring.answers import is_answered
from crewplan.benchmarks.household.scoring.bans import breaks
from crewplan.benchmarks.household.scoring.effects import Effects, Finding
from crewplan.benchmarks.household.scoring.history import History
from crewplan.benchmarks.household.scoring.selection import Binding, Selection
from crewplan.core.goals.bans import Ban, Forbidden, KeepOut
from crewplan.core.goals.clauses import (
    All,
    BaseClause,
    Clause,
    Effect,
    Either,
    Exists,
    HowMany,
    If,
    Nothing,
    Once,
    Order,
    Question,
    When,
    Where,
    Whether,
)
from crewplan.core.goals.syntax import GoalModel

#: How much longer than its `for` a state may last, in seconds.
OVERRUN_S = 60.0

Fault = Literal["false", "never", "late", "early", "duration", "order", "forbidden", "changed", "answer"]


@dataclass(frozen=True, slots=True)
class Part:
    """One thing that a goal needs: an object's place or state, a link of an order, a deadline, a ban kept."""

    clause: GoalModel
    holds: bool
    #: What is wrong if it does not hold, and the step that decided that, where there is one.
    fault: Fault = "false"
    step: int | None = None
    finding: Finding | None = None
    #: For a link of an order, the clause that had to come first.
    earlier: Clause | None = None


class Judge:
    """Each truth is worked out once for each step, so the cost of a step does not grow with the episode."""

    def __init__(self, history: History, selection: Selection, questions: list[Question]) -> None:
        self._history, self._selection, self._questions = history, selection, questions
        self._timelines: dict[tuple[object, ...], _Timeline] = {}

    def parts(self, clause: BaseClause, binding: Binding, step: int, origin: int = 0) -> list[Part]:
        """The clause's parts, had the episode ended after `step`. Times count from the moment `origin`."""
        parts = list(self._parts(clause, binding, step, origin))
        if clause.within is not None:
            since = self._timeline(clause.model_copy(update={"within": None}), binding, step, origin).since(
                step
            )
            in_time = since is not None and self._seconds(origin, since) <= clause.within
            if in_time or since is not None:
                parts.append(Part(clause, in_time, "late", since))
        return parts

    def holds(self, clause: BaseClause, binding: Binding, step: int, origin: int = 0) -> bool:
        return all(part.holds for part in self.parts(clause, binding, step, origin))

    def kept(self, forbidden: Forbidden, binding: Binding) -> Part:
        end = self._history.end
        timeline = self._timeline(forbidden, binding, end, 0, forbidden=True)
        return Part(forbidden, timeline.first(0, end) is None, "forbidden", timeline.first(0, end))

    def _parts(self, clause: BaseClause, binding: Binding, step: int, origin: int) -> Iterator[Part]:
        match clause:
            case Effect(for_=None):
                findings = Effects(self._history, self._selection, binding).findings(clause, step)
                yield from (Part(clause, finding.holds, finding=finding) for finding in findings)
            case Effect():
                yield self._lasted(clause, binding, step, origin)
            case All():
                yield from (part for each in clause.all for part in self.parts(each, binding, step, origin))
            case Either():
                yield from max(
                    (self.parts(each, binding, step, origin) for each in clause.either), key=share_held
                )
            case Once():
                first = self._timeline(clause.once, binding, step, origin).first(origin, step)
                yield Part(clause.once, first is not None, "never")
            case Order():
                yield from self._links(clause, binding, step, origin)
            case If():
                # Labels play no part in choosing the branch, or a team could have the easier one.
                taken = self.holds(clause.if_, {}, 0)
                if taken and not self.holds(clause.if_, binding, 0):
                    yield Part(clause.if_, holds=False, step=0)
                for each in clause.then if taken else clause.else_:
                    yield from self.parts(each, binding, step, origin)
            case When():
                yield from self._after_event(clause, binding, step, origin)
            case Exists():
                yield Part(clause, bool(self._selection.fitting([clause.exists], step, binding)))
            case Nothing():
                changed = disturbed(self._history, step)
                yield from (Part(clause, False, "changed", finding=Finding(key, False)) for key in changed)
                yield from [] if changed else [Part(clause, holds=True)]
            case Whether() | HowMany() | Where():
                yield Part(clause, self._answered(clause), "answer")

    def _answered(self, question: Question) -> bool:
        answers = self._history.answers[self._questions.index(question) :]
        truth = self.holds(question.whether, {}, 0) if isinstance(question, Whether) else None
        return bool(answers) and is_answered(question, answers[0], truth, self._history, self._selection)

    def _lasted(self, clause: Effect, binding: Binding, step: int, origin: int) -> Part:
        assert clause.for_ is not None
        plain = clause.model_copy(update={"for_": None, "within": None})
        spans = self._timeline(plain, binding, step, origin).spans(step)
        # What is true after a step came true as that step began, since arms act before robots drive.
        lengths = [self._seconds(max(begin - 1, origin), end - 1) for begin, end in spans if end <= step]
        lasted = any(-1e-6 <= length - clause.for_ <= OVERRUN_S for length in lengths)
        return Part(
            clause, lasted, "duration" if spans else "never", min(spans[-1][1], step) if spans else None
        )

    def _links(self, clause: Order, binding: Binding, step: int, origin: int) -> Iterator[Part]:
        """What was true from the start, or is listed again, counts from when its turn comes."""
        times: list[int | None] = []
        for index, each in enumerate(clause.order):
            timeline = self._timeline(each, binding, step, origin)
            time, before = timeline.first(origin, step), times[-1] if times else origin
            waits = time == origin or each in clause.order[:index]
            if waits:
                time = None if before is None else timeline.first(before, step)
            if index:
                kept = time is not None and before is not None and (waits or before < time)
                yield Part(
                    each, kept, "never" if time is None else "order", time, earlier=clause.order[index - 1]
                )
            elif len(clause.order) == 1:
                yield Part(each, time is not None, "never")
            times.append(time)

    def _after_event(self, clause: When, binding: Binding, step: int, origin: int) -> Iterator[Part]:
        event = self._timeline(clause.when, binding, step, origin).first(origin, step)
        if event is None:
            yield Part(clause.when, False, "never")
            return
        for each in clause.then:
            yield from self.parts(each, binding, step, event)
            if isinstance(each, Effect) and each.for_ is None:
                plain = each.model_copy(update={"within": None})
                since = self._timeline(plain, binding, step, origin).since(step)
                if since is not None and origin < since < event:
                    yield Part(each, False, "early", since, earlier=clause.when)

    def _timeline(
        self,
        part: BaseClause | Ban | KeepOut,
        binding: Binding,
        step: int,
        origin: int,
        forbidden: bool = False,
    ) -> "_Timeline":
        labels = self._selection.labels.used_in(part)
        key = part, origin, forbidden, *((label, binding[label]) for label in labels if label in binding)
        timeline = self._timelines.setdefault(key, _Timeline(origin))
        for number in range(timeline.known + 1, step + 1):
            if isinstance(part, Ban | KeepOut):
                timeline.add(breaks(part, self._history, self._selection, binding, number))
            else:
                # A forbidden effect is brought about by any one of its objects.
                enough = any if forbidden and isinstance(part, Effect) else all
                timeline.add(enough(each.holds for each in self.parts(part, binding, number, origin)))
        return timeline

    def _seconds(self, first: int, last: int) -> float:
        moments = self._history.moments
        return moments[last].seconds - moments[first].seconds


class _Timeline:
    """When something was true, from one moment on, as the moments at which that changed."""

    def __init__(self, origin: int) -> None:
        self.known = origin - 1
        self._changes: list[int] = []

    def add(self, true: bool) -> None:
        self.known += 1
        if true != len(self._changes) % 2:
            self._changes.append(self.known)

    def spans(self, step: int) -> list[tuple[int, int]]:
        """Up to `step`, the first moment of each time that it was true, and the one after its last."""
        changes = [*(change for change in self._changes if change <= step), step + 1]
        return list(zip(changes[::2], changes[1::2], strict=False))

    def first(self, start: int, step: int) -> int | None:
        return next((max(begin, start) for begin, end in self.spans(step) if end > start), None)

    def since(self, step: int) -> int | None:
        """When it last came true, if it is true after `step`."""
        return next((begin for begin, end in self.spans(step) if end > step), None)


def share_held(parts: list[Part]) -> float:
    return sum(part.holds for part in parts) / len(parts) if parts else 1.0


def disturbed(history: History, step: int) -> list[str]:
    """The ids of the objects that are in another place or state than at the start."""
    now = history.moments[step].things
    # A lit burner is its knob's doing, and a running basin its tap's.
    switched = {thing.controls for thing in now.values()}
    return [
        key
        for key, before in history.moments[0].things.items()
        if key not in switched
        and (before.place, before.on_top, before.held_by, before.states)
        != (now[key].place, now[key].on_top, now[key].held_by, now[key].states)
    ]
