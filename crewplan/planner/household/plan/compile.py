"""From a `Goal` to subtasks in a workable order, as far as its branches have been decided."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from crewplan.core.briefing import Vocabulary
from crewplan.core.goals import clauses
from crewplan.core.goals.clauses import Clause
from crewplan.core.goals.goal import Goal, Path
from crewplan.core.things import BASINS
from crewplan.planner.household.grounding.selection import Selection
from crewplan.planner.household.plan.effects import Effects
from crewplan.planner.household.plan.groups import Groups
from crewplan.planner.household.plan.subtasks import Decided, Program, Subtask

#: The order of work where the goal gives none. A state that is not listed takes the turn "other".
_TURNS = (
    "decide", "passing", "sliced", "was", "clean", "empty", "other", "cooked", "filled", "hot", "cold",
    "dirty", "broken", "pack", "put", "clear", "next_to", "next_to_moved", "timed", "open", "closed", "off",
    "on", "hold", "visit",
)  # fmt: skip
#: For each switch, the places that are loaded before it is turned on.
_WORKS = {"StoveKnob": ("StoveBurner", "Pan", "Pot"), "Faucet": BASINS}

#: Subtasks that keep their order, and the turn of the whole.
_Run = tuple[str, list[Subtask]]


def compile_goal(goal: Goal, decided: Decided, selection: Selection, vocabulary: Vocabulary) -> Program:
    """The goal has its recipes written out."""
    return _Compiler(goal, decided, selection, vocabulary).program()


class _Compiler:
    def __init__(self, goal: Goal, decided: Decided, selection: Selection, vocabulary: Vocabulary) -> None:
        self._goal, self._decided, self._selection = goal, decided, selection
        self._groups = Groups(goal, selection)
        self._effects = Effects(self._groups, selection, vocabulary)
        puts = (part for _, part in goal.walk() if isinstance(part, clauses.Put))
        self._moved = {kind for put in puts for kind in selection.kinds(put.subjects)}
        forbidden = (part for path, part in goal.walk() if path[0] == "never")
        #: States that are half of something forbidden. They come last, or they would bar the other half.
        self._risky = {
            (kind, part.state)
            for part in forbidden
            if isinstance(part, clauses.Make)
            for kind in selection.kinds(part.subjects)
        }

    def program(self) -> Program:
        subtasks = _in_turn(self._each(self._goal.wanted, Subtask((), "decide"), 0.0))
        for index, subtask in enumerate(subtasks):
            if first := [each.key for each in subtasks[:index] if self._must_precede(each, subtask)]:
                subtasks[index] = replace(subtask, after=(*subtask.after, *first))
        return Program(self._groups.all, tuple(_with_deadlines_passed_back(subtasks)))

    def _each(self, listed: Sequence[Clause], base: Subtask, origin: float) -> Iterator[_Run]:
        for index, clause in enumerate(listed):
            yield from self._runs(clause, replace(base, key=(*base.key, index)), origin)

    def _runs(self, clause: Clause, base: Subtask, origin: float) -> Iterator[_Run]:
        """`base` has the clause's key and what it inherits. Deadlines count from `origin`."""
        if clause.within:
            base = replace(base, deadline=min(origin + clause.within, base.deadline or float("inf")))
        decided, key = self._decided, base.key
        match clause:
            case clauses.Effect(for_=None):
                yield from ((self._turn(each, base), [each]) for each in self._effects.subtasks(clause, base))
            case clauses.Effect():
                is_switch = isinstance(clause, clauses.Make)
                yield "timed" if is_switch else "passing", self._timed(clause, base)
            case clauses.All():
                yield from self._each(clause.all, base, origin)
            case clauses.Once():
                inner = replace(base, key=(*key, "once"), lasts="once", moment=key)
                yield "passing", _in_turn(self._runs(clause.once, inner, origin))
            case clauses.Order():
                yield "passing", self._chain(clause.order, base, origin)
            case clauses.If() if key in decided.branches:
                yield from self._each(clause.then if decided.branches[key] else clause.else_, base, origin)
            case clauses.When() if key in decided.events:
                yield from self._each(clause.then, base, decided.events[key])
            case clauses.Either() if key in decided.options:
                option = decided.options[key]
                inner = replace(base, key=(*key, option), choices=(*base.choices, key))
                yield from self._runs(clause.either[option], inner, origin)
            case clauses.Nothing():
                pass  # Whatever is opened to look is shut again in any case.
            case _:
                yield "decide", [replace(base, do="decide", clause=clause)]

    def _chain(self, links: Sequence[Clause], base: Subtask, origin: float) -> list[Subtask]:
        chain: list[Subtask] = []
        for index, link in enumerate(links):
            inner = replace(
                base,
                key=(*base.key, index),
                lasts="once" if base.lasts == "once" else "turn",
                after=(*base.after, *(each.key for each in chain)),
            )
            chain += _in_turn(self._runs(link, inner, origin))
        return chain

    def _timed(self, clause: clauses.Effect, base: Subtask) -> list[Subtask]:
        """Bring the effect about, wait, and end it."""
        base = replace(base, lasts="once", timer=base.key)
        start = _in_turn((self._turn(each, base), [each]) for each in self._effects.subtasks(clause, base))
        after = (*base.after, *(each.key for each in start))
        wait = replace(base, key=(*base.key, "for"), do="wait", seconds=clause.for_ or 0.0, after=after)
        own = [each for each in start if each.do != "make"] or [
            each for each in start if each.state == getattr(clause, "state", None)
        ]
        ends = (replace(self._effects.ending(s), key=(*s.key, "end"), after=(*after, wait.key)) for s in own)
        return [*start, wait, *ends]

    def _turn(self, subtask: Subtask, base: Subtask) -> str:
        if subtask.do == "make":
            if subtask.lasts != base.lasts and subtask.state != "sliced":
                return "was"
            return str(subtask.state) if subtask.state in _TURNS else "other"
        if subtask.do != "put":
            return subtask.do
        if subtask.to is None:
            return "put" if subtask.off is None else "clear"
        if subtask.relation == "next_to":
            return "next_to" if self._moved.isdisjoint(self._kinds(subtask.to)) else "next_to_moved"
        return "pack" if self._effects.is_portable(self._groups.all[subtask.to].selectors) else "put"

    def _kinds(self, group: int | None) -> tuple[str, ...]:
        return () if group is None else self._selection.kinds(self._groups.all[group].selectors)

    def _must_precede(self, earlier: Subtask, later: Subtask) -> bool:
        if not later.is_work:
            return False
        if later.lasts == "end" and later.do in ("hold", "visit"):  # It ties up a robot for good.
            return earlier.lasts != "end" or earlier.do not in ("hold", "visit")
        if not earlier.is_work:
            return False
        if later.lasts == "end" and any(
            (kind, later.state) in self._risky for kind in self._kinds(later.what)
        ):
            return True
        if earlier.to == later.what and earlier.do == "put" and earlier.relation != "next_to":
            return True
        if later.state == "on" and earlier.do == "put":
            loaded = (place for switch in self._kinds(later.what) for place in _WORKS.get(switch, ()))
            return not set(loaded).isdisjoint(self._kinds(earlier.to))
        # What must hold at the end could else come true before its turn in an order.
        in_order = earlier.lasts == "turn" and later.lasts == "end"
        return in_order and not set(self._kinds(earlier.what)).isdisjoint(self._kinds(later.what))


def _in_turn(runs: Iterator[_Run]) -> list[Subtask]:
    return [each for _, run in sorted(runs, key=lambda run: _TURNS.index(run[0])) for each in run]


def _with_deadlines_passed_back(subtasks: list[Subtask]) -> list[Subtask]:
    """Give each subtask the deadline of any that waits for it."""
    for index in reversed(range(len(subtasks))):
        if (deadline := subtasks[index].deadline) is None:
            continue
        waited_for: tuple[Path, ...] = subtasks[index].after
        for position, each in enumerate(subtasks[:index]):
            if each.key in waited_for and (each.deadline is None or each.deadline > deadline):
                subtasks[position] = replace(each, deadline=deadline)
    return subtasks
