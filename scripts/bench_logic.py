"""Measures the model checker in process CPU time. docs/trust.md has the results.

Run it from the repository's root, as `python -m scripts.bench_logic`. It exits with 1 if it misses a target.
"""

import sys
import time
from collections.abc import Callable
from unittest.mock import patch

import numpy as np
from pyModelChecking import CTL

import crewplan
from crewplan.planner.household.vetting import Vetting
from crewplan.planner.repairs import mend
from crewplan.safety.logic.checker import Checker
from crewplan.safety.logic.formula import parse
from crewplan.safety.logic.graph import Graph
from crewplan.safety.logic.model import Model
from crewplan.safety.logic.plan_properties import flaws_of
from tests.support.logic import as_kripke, as_outside_formula, members, random_model

FORMULAS = ("AG(p -> AF q)", "AG EF(p & q)", "E(p U q & r)", "A(p U q)", "EG p")
SOCIAL = "AG(C(i, j, p) -> AF(Fu(C(i, j, p)) | Tc(i, j, q, r)))"


def timed(work: Callable[..., object], *arguments: object) -> tuple[float, object]:
    began = time.process_time()
    result = work(*arguments)
    return time.process_time() - began, result


def check_all(model: Model, formulas: tuple[str, ...]) -> list[object]:
    """On a fresh graph, so that indexing its edges is counted. Counterexamples are made too."""
    graph = Graph(model.graph.size, model.graph.sources, model.graph.targets)
    checker = Checker(Model(graph, model.initial, model.atoms, model.social, model.trust))
    return [checker.check(formula) for formula in formulas]


def chain(size: int) -> Model:
    """The deepest model: its counterexample passes through every state."""
    states = np.arange(size)
    return Model(Graph(size, states, np.minimum(states + 1, size - 1)), [0], {"end": states == size - 1})


def beside_pymodelchecking() -> bool:
    model = random_model(np.random.default_rng(0), 10_000)
    kripke, ratios = as_kripke(model), []
    print(f"On {model.graph.size:,} states:")
    for text in FORMULAS:
        ours = min(timed(check_all, model, (text,))[0] for _ in range(3))
        theirs, states = timed(CTL.modelcheck, kripke, as_outside_formula(parse(text)))
        assert states == members(Checker(model).label(parse(text)))
        ratios.append(theirs / ours)
        print(f"{text}: {ours * 1e3:.1f} ms; pyModelChecking {theirs * 1e3:.0f} ms; {ratios[-1]:.0f}x")
    return min(ratios) >= 10


def growth() -> bool:
    for size in (10_000, 100_000, 1_000_000):
        wide = timed(check_all, random_model(np.random.default_rng(0), size), (*FORMULAS, SOCIAL))[0]
        deep = timed(check_all, chain(size), ("AF end", "AG !end"))[0]
        print(f"{size:,} states: six formulas on a random model {wide:.3f} s; two on a chain {deep:.3f} s")
    return max(wide, deep) < 10


def plan_checks() -> bool:
    """All the checks of each episode, in one process that starts with nothing cached."""
    seconds = []

    def clear(*arguments: object) -> object:
        spent, jobs = timed(plain, *arguments)
        seconds.append(spent)
        return jobs

    plain, averages = Vetting.clear, []
    for suite, robots in (("map-thor", 2), ("trust", 3)):
        seconds.clear()
        mend.cache_clear()
        flaws_of.cache_clear()
        with patch.object(Vetting, "clear", clear):
            episodes = len(crewplan.bench(suite, robots=robots, jobs=1))
        averages.append(sum(seconds) / episodes)
        worst = f"worst step {max(seconds) * 1e3:.0f} ms; {mend.cache_info().misses} shapes"
        print(f"{suite}: {averages[-1] * 1e3:.1f} ms an episode; {worst}")
    return max(averages) < 0.05


if __name__ == "__main__":
    check_all(chain(2), ("AF end",))  # loads the compiled search
    sys.exit(0 if all([beside_pymodelchecking(), growth(), plan_checks()]) else 1)
