"""Random models and formulas, and the definitions of the logic coded word for word."""

import numpy as np

from crewplan.safety.logic.formula import Formula
from crewplan.safety.logic.graph import Graph
from crewplan.safety.logic.model import Model

CTL = ("!", "&", "|", "->", "EX", "AX", "EF", "AF", "EG", "AG", "EU", "AU")
SOCIAL = ("C", "Fu", "Tp", "Tc")


def pairs_of(graph):
    return list(zip(graph.sources.tolist(), graph.targets.tolist(), strict=True))


def random_model(rng, size, fair_sets=0):
    def graph(least):
        sources = np.repeat(np.arange(size), rng.integers(least, 4, size))
        return Graph(size, sources, rng.integers(size, size=len(sources)))

    atoms = {atom: rng.random(size) < 0.5 for atom in "pqr"}
    fairness = [rng.random(size) < 0.4 for _ in range(fair_sets)]
    return Model(graph(1), [0], atoms, {("i", "j"): graph(0)}, {("i", "j"): graph(0)}, fairness)


def random_formula(rng, depth, operators=CTL):
    if depth == 0:
        return Formula("atom", names=(str(rng.choice(list("pqr"))),))
    op = str(rng.choice(operators))
    if op == "Fu":
        return Formula(op, (Formula("C", (random_formula(rng, depth - 1, operators),), ("i", "j")),))
    count = 2 if op in ("&", "|", "->", "EU", "AU", "Tp", "Tc") else 1
    parts = tuple(random_formula(rng, int(rng.integers(depth)), operators) for _ in range(count))
    return Formula(op, parts, ("i", "j") if op in SOCIAL else ())


def as_kripke(model):
    from pyModelChecking import Kripke

    states = range(model.graph.size)
    labels = {s: {atom for atom, holds in model.atoms.items() if holds[s]} for s in states}
    return Kripke(S=states, S0=model.initial, R=pairs_of(model.graph), L=labels)


def as_outside_formula(formula):
    from pyModelChecking import CTL as OUTSIDE

    if formula.op == "atom":
        return OUTSIDE.AtomicProposition(formula.names[0])
    name = {"!": "Not", "&": "And", "|": "Or", "->": "Imply"}.get(formula.op, formula.op)
    return getattr(OUTSIDE, name)(*map(as_outside_formula, formula.parts))


def by_definition(op, pairs, size, p, q):
    """The states where C, Fu(C), Tp or Tc holds, given the sets of states with p and with q."""
    related = {s: {t for source, t in pairs if source == s} for s in range(size)}
    committed = {s for s in related if related[s] and related[s] <= q}
    return {
        "C": committed,
        "Fu": {t for t in related if any(t in related[s] for s in committed)},
        "Tp": {s for s in related if s in p and s not in q and related[s] and related[s] <= q},
        "Tc": {s for s in related if s not in q and related[s] & p and related[s] & p <= q},
    }[op]


def members(states):
    return set(np.flatnonzero(states).tolist())
