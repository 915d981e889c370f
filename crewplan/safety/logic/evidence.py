"""Counterexamples: a path through the model, and in words what is wrong at its end."""

import numpy as np

from crewplan.safety.logic.formula import Formula
from crewplan.safety.logic.graph import States
from crewplan.safety.logic.labelling import Labelling

_PLAIN = ("atom", "true", "false", "!", "&", "|", "->")


class Evidence:
    """Why a formula has the value that it has in a state."""

    def __init__(self, label: Labelling, formula: Formula, state: int) -> None:
        self._label, self._graph, self._name = label, label.model.graph, label.model.name_of
        self.path = [state]
        #: The position in `path` that its last state leads back to, if the path goes on for ever.
        self.loop: int | None = None
        self.reason = self._explain(formula)

    def _explain(self, formula: Formula) -> str:
        label, state, op = self._label, self.path[-1], formula.op
        holds = bool(label(formula)[state])
        fact = f"{formula} is {'true' if holds else 'false'} in {self._name(state)}"
        if _is_plain(formula):
            return fact
        if op in _PLAIN:
            return self._explain(self._decisive(formula, holds))
        if op in ("C", "Tp", "Tc"):
            return fact if holds else f"{fact}: {self._related_fault(formula)}"
        if op == "Fu":
            return fact if holds else f"{fact}: no state in which that commitment holds is related to it"
        if holds != op.startswith("E"):
            return f"{fact}: {'every' if holds else 'no'} path from there satisfies it"
        last = formula.parts[-1]
        wanted = label(last) if holds else ~label(last)
        if op in ("EX", "AX"):
            options = self._graph.successors(state)
            self.path.append(int(options[(wanted & label.fair)[options]][0]))
        elif op in ("EF", "AG", "EU"):
            self._go(wanted & label.fair, label(formula.parts[0]) if op == "EU" else None)
        elif op == "AU" and label.until(wanted, broken := wanted & ~label(formula.parts[0]))[state]:
            self._go(broken & label.fair, wanted)
            return f"{formula.parts[0]} is false in {self._name(self.path[-1])}, before {last} has held"
        else:
            self._circle(wanted)
            return f"from {self._name(state)} on, {last} {'always' if holds else 'never'} holds on this path"
        return self._explain(last)

    def _decisive(self, formula: Formula, holds: bool) -> Formula:
        """The part that settles a connective; where all do, one that a path can show."""
        values = [bool(self._label(part)[self.path[-1]]) for part in formula.parts]
        if formula.op in ("!", "->"):
            values[0] = not values[0]
        parts = [part for part, value in zip(formula.parts, values, strict=True) if value == holds]
        if formula.op == "->" and not holds:
            parts.reverse()
        return min(parts, key=_is_plain)

    def _related_fault(self, formula: Formula) -> str:
        label, state, content = self._label, self.path[-1], formula.parts[-1]
        if formula.op == "Tp" and not label(formula.parts[0])[state]:
            return f"{formula.parts[0]} is false there"
        if formula.op != "C" and label(content)[state]:
            return f"{content} is already true there"
        related = label.relation(formula).after(self._graph.only([state]))
        if formula.op == "Tc":
            related = related & label(formula.parts[0])
        if not related.any():
            return "no related state exists" + (f" with {formula.parts[0]}" if formula.op == "Tc" else "")
        return (
            f"{content} is false in the related state {self._name(int(np.argmax(related & ~label(content))))}"
        )

    def _go(self, goal: States, through: States | None) -> None:
        self.path += self._graph.path(self.path[-1], goal, through)[1:]

    def _circle(self, states: States) -> None:
        """Go on to a loop that stays among the states."""
        if self._label.model.fairness:
            self._circle_fairly(states)
            return
        lasting = self._label.forever(states)
        passed = {self.path[-1]: len(self.path) - 1}
        while self.loop is None:
            options = [int(each) for each in self._graph.successors(self.path[-1]) if lasting[each]]
            self.loop = next((passed[each] for each in options if each in passed), None)
            if self.loop is None:
                passed[options[0]] = len(self.path)
                self.path.append(options[0])

    def _circle_fairly(self, states: States) -> None:
        parts = self._label.fair_loops(states)
        self._go(parts >= 0, states)
        self.loop, part = len(self.path) - 1, parts == parts[self.path[-1]]
        for visited in self._label.model.fairness:
            self._go(visited & part, part)
        self._go(self._graph.before(self._graph.only([self.path[self.loop]])) & part, part)


def _is_plain(formula: Formula) -> bool:
    return formula.op in _PLAIN and all(map(_is_plain, formula.parts))
