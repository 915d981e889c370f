"""The model checker's speed, in CPU time."""

import numpy as np
from pyModelChecking import CTL

from crewplan.safety.logic.checker import Checker
from crewplan.safety.logic.formula import parse
from crewplan.safety.logic.graph import Graph
from crewplan.safety.logic.model import Model
from scripts.figures.lab import Lab, Rows, cpu_time
from tests.support.logic import as_kripke, as_outside_formula, members, random_model

FORMULAS = ("AG(p -> AF q)", "AG EF(p & q)", "E(p U q & r)", "A(p U q)", "EG p")
SOCIAL = "AG(C(i, j, p) -> AF(Fu(C(i, j, p)) | Tc(i, j, q, r)))"


def check_all(model: Model, formulas: tuple[str, ...]) -> list[object]:
    """On a fresh graph, so that indexing its edges is counted. Counterexamples are made too."""
    graph = Graph(model.graph.size, model.graph.sources, model.graph.targets)
    checker = Checker(Model(graph, model.initial, model.atoms, model.social, model.trust))
    return [checker.check(formula) for formula in formulas]


def chain(size: int) -> Model:
    """The deepest model: its counterexample passes through every state."""
    states = np.arange(size)
    return Model(Graph(size, states, np.minimum(states + 1, size - 1)), [0], {"end": states == size - 1})


def checker(lab: Lab) -> Rows:
    model = random_model(np.random.default_rng(0), lab.size(10_000, 100))
    kripke = as_kripke(model)
    yield f"Formula, on {model.graph.size:,} states | crewplan, ms | pyModelChecking, ms | Ratio"
    for text in FORMULAS:
        ours = min(cpu_time(check_all, model, (text,))[0] for _ in range(3))
        theirs, states = cpu_time(CTL.modelcheck, kripke, as_outside_formula(parse(text)))
        assert states == members(Checker(model).label(parse(text)))
        lab.expect(theirs >= 10 * ours, f"10x on {text}")
        yield f"`{text}` | {ours * 1e3:.1f} | {theirs * 1e3:.0f} | {theirs / ours:.0f}"


def checker_growth(lab: Lab) -> Rows:
    yield "States | Six formulas on a random model, s | Two on a chain, s"
    check_all(chain(2), ("AF end",))  # Loads the compiled search.
    for size in lab.size((10_000, 100_000, 1_000_000), (100,)):
        wide = cpu_time(check_all, random_model(np.random.default_rng(0), size), (*FORMULAS, SOCIAL))[0]
        deep = cpu_time(check_all, chain(size), ("AF end", "AG !end"))[0]
        lab.expect(max(wide, deep) < 10, f"10 s for {size:,} states")
        yield f"{size:,} | {wide:.2f} | {deep:.2f}"
