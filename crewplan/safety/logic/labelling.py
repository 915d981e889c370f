"""The states in which a formula holds. Each operator takes time linear in the model."""

from functools import cached_property

import numpy as np

from crewplan.core.errors import InputError, UnknownNameError
from crewplan.safety.logic.formula import Formula
from crewplan.safety.logic.graph import Numbers, States
from crewplan.safety.logic.model import Model, Relation


class Labelling:
    def __init__(self, model: Model) -> None:
        self.model = model
        self._graph = model.graph
        self._all = np.ones(model.graph.size, np.bool_)
        self._known: dict[Formula, States] = {}

    def __call__(self, formula: Formula) -> States:
        """Raises `InputError` for an atom or a pair of agents that the model lacks."""
        if (states := self._known.get(formula)) is None:
            states = self._known[formula] = self._label(formula, [self(part) for part in formula.parts])
        return states

    @cached_property
    def fair(self) -> States:
        """The states from which a fair path starts."""
        return self.forever(self._all) if self.model.fairness else self._all

    def until(self, through: States, goal: States) -> States:
        return self._graph.reaching(goal & self.fair, through)

    def forever(self, states: States) -> States:
        """Where some fair path stays among these states."""
        if self.model.fairness:
            return self._graph.reaching(self.fair_loops(states) >= 0, states)
        return self._graph.distances(~states, every_path=True) < 0

    def fair_loops(self, states: States) -> Numbers:
        """Each state's strongly connected part of `states`, or -1 where no fair path stays in that part."""
        from scipy.sparse import coo_array, csgraph

        inner = self._graph.keeping(states[self._graph.sources] & states[self._graph.targets])
        edges = np.ones(len(inner.sources)), (inner.sources, inner.targets)
        matrix = coo_array(edges, shape=(inner.size, inner.size))
        parts = csgraph.connected_components(matrix, connection="strong")[1].astype(np.int64)
        good = inner.only(parts[inner.sources[parts[inner.sources] == parts[inner.targets]]])
        for visited in self.model.fairness:
            good &= inner.only(parts[visited])
        return np.where(good[parts], parts, -1)

    def relation(self, formula: Formula) -> Relation:
        kind, relations = ("social", self.model.social) if formula.op == "C" else ("trust", self.model.trust)
        if formula.names not in relations:
            known = ", ".join(" to ".join(pair) for pair in list(relations)[:10]) or "none"
            raise InputError(
                f"the model has no {kind} relation from {' to '.join(formula.names)}. It has: {known}"
            )
        return relations[formula.names]

    def _label(self, formula: Formula, parts: list[States]) -> States:
        everywhere = self._all
        match formula.op, parts:
            case "atom", _:
                if formula.names[0] not in self.model.atoms:
                    raise UnknownNameError("atom", formula.names[0], [*self.model.atoms] or ["true"])
                return self.model.atoms[formula.names[0]]
            case "true" | "false", _:
                return everywhere if formula.op == "true" else ~everywhere
            case "!", [p]:
                return ~p
            case "&" | "|", _:
                joined: States = (np.logical_and if formula.op == "&" else np.logical_or).reduce(parts)
                return joined
            case "->", [p, q]:
                return ~p | q
            case "EX", [p]:
                return self._graph.before(p & self.fair)
            case "AX", [p]:
                return ~self._graph.before(~p & self.fair)
            case "EF", [p]:
                return self.until(everywhere, p)
            case "AG", [p]:
                return ~self.until(everywhere, ~p)
            case "EG", [p]:
                return self.forever(p)
            case "AF", [p]:
                return ~self.forever(~p)
            case "EU", [p, q]:
                return self.until(p, q)
            case "AU", [p, q]:
                return ~(self.until(~q, ~p & ~q) | self.forever(~q))
            case "Fu", [committed]:
                return self.relation(formula.parts[0]).after(committed)
            case "C", [q]:
                return self._throughout(formula, everywhere, q)
            case "Tp", [p, q]:
                return p & ~q & self._throughout(formula, everywhere, q)
            case "Tc", [p, q]:
                return ~q & self._throughout(formula, p, q)
        raise AssertionError(formula.op)

    def _throughout(self, formula: Formula, among: States, wanted: States) -> States:
        """Where some related state is `among` these, and each such state is `wanted`."""
        relation = self.relation(formula)
        return relation.before(among) & ~relation.before(among & ~wanted)
