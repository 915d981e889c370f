"""Settling by looking what a goal leaves open: conditions, alternatives, events and questions."""

from collections import defaultdict
from collections.abc import Callable

from crewplan.core.briefing import Note
from crewplan.core.goals import clauses
from crewplan.core.goals.clauses import Clause
from crewplan.core.goals.goal import Path, selectors_of, walk
from crewplan.core.goals.selectors import Selector
from crewplan.core.goals.words import Words
from crewplan.core.things import WHOLE_OF
from crewplan.planner.belief import Belief
from crewplan.planner.household.grounding.inquiry import Inquiry
from crewplan.planner.household.grounding.selection import Selection
from crewplan.planner.household.plan.events import Watch
from crewplan.planner.household.plan.outlook import Outlook
from crewplan.planner.household.plan.subtasks import Decided, Subtask
from crewplan.planner.household.plan.truth import Truth
from crewplan.planner.household.search.search import Want


class Decider:
    """Records each decision in `decided`, after which the goal is compiled again."""

    def __init__(
        self,
        belief: Belief,
        selection: Selection,
        inquiry: Inquiry,
        watch: Watch,
        note: Callable[[Note], None],
    ) -> None:
        self._belief, self._selection, self._inquiry, self._watch = belief, selection, inquiry, watch
        self._truth, self._words, self._note = Truth(belief, selection), Words(selection.labels), note
        self.decided = Decided()
        self._untried: defaultdict[Path, list[int]] = defaultdict(list)
        #: Each question's answer once it is known, and how many have been given. They go out in order.
        self._answers: dict[Path, str | None] = {}
        self._given = 0

    def settle(self, subtask: Subtask, outlook: Outlook) -> bool:
        """Decide a clause, or add the looking that it needs to the outlook. Returns whether work changed."""
        clause, key = subtask.clause, subtask.key
        match clause:
            case clauses.If():
                if (holds := self._at_start(clause.if_, outlook)) is None:
                    return False
                self.decided.branches[key] = holds
                self.decided.witnesses |= (
                    self._truth.witnesses(clause.if_, self._belief.first) if holds else {}
                )
                self._say(f"it is {str(holds).lower()} that {self._words.statement(clause.if_)}")
            case clauses.When():
                if not self._truth.holds(clause.when, self._belief.things):
                    self._watch.keep(clause, outlook, self._words.statement(clause.when))
                    return False
                self.decided.events[key] = self._belief.time_s
                self.decided.witnesses |= self._truth.witnesses(clause.when, self._belief.things)
                self._say(f"seen at last: {self._words.statement(clause.when)}")
            case clauses.Either():
                return self._choose(clause, key, outlook)
            case clauses.Exists():
                if self._at_start(clause, outlook) is False:
                    outlook.problems.append(f"no {self._words.thing(clause.exists)} was found")
                return False
            case clauses.Whether() | clauses.HowMany() | clauses.Where() if not self._answers.get(key):
                self._answers[key] = self._answer(clause, outlook)
                while self._given < len(self._answers) and (answer := [*self._answers.values()][self._given]):
                    self._given += 1
                    self._note(Note("answer", answer))
                return False
            case _:
                return False
        return True

    def fall_back(self, subtask: Subtask, why: str) -> bool:
        """Take the next option of an `either` that a failed subtask is part of, if there is one."""
        for key in reversed(subtask.choices):
            if self._untried[key]:
                self.decided.options[key] = self._untried[key].pop(0)
                self._say(f"trying another way: {why}")
                return True
        return False

    def _say(self, text: str) -> None:
        self._note(Note("report", text))

    def _at_start(self, clause: Clause, outlook: Outlook, sure: bool = False) -> bool | None:
        holds = self._truth.holds(clause, self._belief.first)
        return None if _asks(self._inquiry.to_settle(clause, holds, sure), outlook) else holds

    def _choose(self, clause: clauses.Either, key: Path, outlook: Outlook) -> bool:
        """Prefer an option that holds already, and then the one with the fewest objects yet to be found."""
        unseen = [self._unseen(option) for option in clause.either]
        if all(unseen) and not self._belief.looked_round:
            outlook.wants.append(Want(self._selection.kinds(unseen[0]) or ("anything",)))
            return False
        held = [self._truth.holds(option, self._belief.things) for option in clause.either]
        ranked = sorted(range(len(unseen)), key=lambda n: (len(unseen[n]), not held[n]))
        self.decided.options[key], *self._untried[key] = ranked
        return True

    def _unseen(self, clause: Clause) -> list[Selector]:
        selectors = (selector for _, part in walk(clause) for _, selector in selectors_of(part))
        return [
            selector
            for selector in selectors
            if not self._selection.picked(selector)
            if not self._belief.of_kinds(WHOLE_OF.get(kind, "") for kind in self._selection.kinds([selector]))
        ]

    def _yes_or_no(self, clause: Clause, holds: bool) -> str:
        """Where a question is about one thing, the answer names it."""
        words = self._words
        if (
            isinstance(clause, clauses.Put | clauses.Make)
            and len(clause.subjects) == 1
            and clause.count in (1, "all")
        ):
            things = self._truth.fitting(clause.subjects, self._belief.first, {})
            if len(things) == 1:
                name, aim = things[0].name, words.aim(clause)
                return f"yes: {name} is {aim}" if holds else f"no: {name} is not {aim}"
        return f"yes: {words.statement(clause)}" if holds else f"no: {words.denial(clause)}"

    def _answer(self, question: clauses.Question, outlook: Outlook) -> str | None:
        first = self._belief.first
        if isinstance(question, clauses.Whether):
            if (holds := self._at_start(question.whether, outlook, sure=True)) is None:
                return None
            return self._yes_or_no(question.whether, holds)
        counting = isinstance(question, clauses.HowMany)
        subject = question.how_many if isinstance(question, clauses.HowMany) else question.where
        things, words = self._truth.fitting([subject], first, {}), self._words.thing(subject)
        enough = things and not counting
        want = (
            self._inquiry.to_compare([subject])
            if enough
            else self._inquiry.to_count(subject, sure=True, every=True)
        )
        if _asks(want, outlook):
            return None
        unopened = (
            len(self._belief.unopened())
            if self._inquiry.could_hide(subject) and (counting or not things)
            else 0
        )
        caveat = f" ({unopened} closed places were not searched)" if unopened else ""
        if counting:
            return f"{len(things)}: {', '.join(thing.name for thing in things) or f'no {words}'}{caveat}"
        if not things:
            return f"nowhere: no {words} was found{caveat}"
        place, room = first.get(things[0].place or ""), self._selection.room_of(things[0])
        where = f"in or on {place.name}" if place else "on the floor"
        return f"{place.kind if place else 'Floor'}: {things[0].name} is {where}" + f", in the {room}" * bool(
            room
        )


def _asks(want: Want | None, outlook: Outlook) -> bool:
    outlook.wants += [want] if want else []
    return want is not None
