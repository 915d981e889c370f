from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from pyModelChecking import CTL as OUTSIDE

from crewplan.core.errors import InputError
from crewplan.safety.logic.checker import Checker
from crewplan.safety.logic.formula import Formula, parse
from crewplan.safety.logic.model import Model, explore
from tests.support import logic
from tests.support.logic import members, pairs_of, random_formula, random_model


def test_ctl_agrees_with_pymodelchecking_on_a_thousand_models():
    rng = np.random.default_rng(0)
    verdicts = []
    for _ in range(1000):
        model, formula = random_model(rng, int(rng.integers(1, 13))), random_formula(rng, 4)
        expected = set(OUTSIDE.modelcheck(logic.as_kripke(model), logic.as_outside_formula(formula)))
        checker = Checker(model)
        assert members(checker.label(formula)) == expected, formula
        verdicts.append(checker.check(str(formula)).verdict == "pass")
        assert verdicts[-1] == (0 in expected)
    assert 300 < sum(verdicts) < 700


@pytest.mark.parametrize("op", logic.SOCIAL)
def test_commitment_and_trust_agree_with_their_definitions(op):
    rng = np.random.default_rng(1)
    for _ in range(250):
        model = random_model(rng, int(rng.integers(1, 10)))
        label = Checker(model).label
        p, q = (random_formula(rng, 2, logic.CTL + logic.SOCIAL) for _ in range(2))
        text = {"C": f"C(i, j, {q})", "Fu": f"Fu(C(i, j, {q}))"}.get(op, f"{op}(i, j, {p}, {q})")
        pairs = pairs_of((model.trust if op[0] == "T" else model.social)["i", "j"])
        expected = logic.by_definition(op, pairs, model.graph.size, members(label(p)), members(label(q)))
        assert members(label(parse(text))) == expected


def test_fair_paths_agree_with_the_fixed_point():
    rng = np.random.default_rng(2)
    for _ in range(200):
        model = random_model(rng, 8, fair_sets=2)
        p, graph = model.atoms["p"] | model.atoms["q"], model.graph
        lasting = p
        for _ in range(graph.size):
            for visited in model.fairness:
                lasting = lasting & graph.before(graph.reaching(lasting & visited, p))
        assert members(Checker(model).label(parse("EG(p | q)"))) == members(lasting)


@pytest.mark.parametrize("fair_sets", [0, 2])
def test_each_failure_has_a_real_path_and_a_reason(fair_sets):
    rng = np.random.default_rng(3)
    loops = 0
    for _ in range(500):
        model = random_model(rng, 7, fair_sets)
        formula = random_formula(rng, 3, logic.CTL + logic.SOCIAL)
        assert parse(str(formula)) == formula
        verdict = Checker(model).check(str(formula))
        if verdict.verdict == "fail":
            path = [*verdict.path, *([] if verdict.loop is None else [verdict.path[verdict.loop]])]
            assert path[0] == 0 and verdict.reason
            assert set(pairwise(path)) <= set(pairs_of(model.graph))
        never = Checker(model).check("AF p")
        if never.verdict == "fail":
            loops += 1
            assert not model.atoms["p"][list(never.path)].any()
            assert all(visited[list(never.path[never.loop :])].any() for visited in model.fairness)
    assert loops > 10


def channel():
    """A bit is sent, and acknowledged, over a channel that picks which ways it works in each step."""

    def successors(state):
        bit, _, received, acknowledged = state
        for pick in ("none", "forward", "back", "both"):
            forward, back = pick in ("forward", "both"), pick in ("back", "both")
            yield bit, pick, received or forward, acknowledged or (received and back)

    states, graph = explore([(bit, "none", False, False) for bit in (0, 1)], successors)
    _, picks, received, acknowledged = map(np.array, zip(*states, strict=True))
    return Model(graph, [0, 1], {"recbit": received, "recack": acknowledged, "both": picks == "both"})


@pytest.mark.parametrize(
    ("formula", "plain", "fair"),
    [
        ("EF recack", "pass", "pass"),
        ("EG !recbit", "pass", "fail"),
        ("AG(recack -> recbit)", "pass", "pass"),
        ("AG EF recack", "pass", "pass"),
        ("EX recbit", "pass", "pass"),
        ("AF recack", "fail", "pass"),
        ("A(!recack U recbit)", "fail", "pass"),
        ("AX recbit", "fail", "fail"),
    ],
)
def test_bit_transmission(formula, plain, fair):
    model = channel()
    assert model.graph.size == 18
    assert Checker(model).check(formula).verdict == plain
    assert Checker(replace(model, fairness=[model.atoms["both"]])).check(formula).verdict == fair


def test_a_robot_that_may_slip_can_always_finish_but_need_not():
    states, graph = explore(["idle"], {"idle": ["busy"], "busy": ["done", "idle"], "done": []}.get)
    checker = Checker(Model(graph, [0], {"fin": np.array(states) == "done"}))
    assert checker.check("AG(EF fin)").verdict == "pass"
    slipping = checker.check("AF fin")
    assert (slipping.path, slipping.loop) == ((0, 1), 0)
    assert checker.check("AG !fin").path == (0, 1, 2)
    assert "never holds" in checker.check("AG(fin & !fin -> false)").warnings[0]


def test_precedence():
    assert parse("!a & b | c->d -> AG e & f") == parse("(((!a) & b) | c) -> (d -> ((AG e) & f))")
    assert parse('E[A U "two words"]').parts == tuple(Formula("atom", names=(n,)) for n in ("A", "two words"))


@pytest.mark.parametrize(
    ("text", "column"),
    [
        ("", 1),
        ("AG(p", 5),
        ("p q", 3),
        ("p && q", 4),
        ("E(p q)", 5),
        ("Fu(p)", 4),
        ("C(i, p)", 7),
        ("ag(p)", 1),
    ],
)
def test_a_faulty_formula_points_at_the_place(text, column):
    with pytest.raises(InputError, match=f"column {column}:"):
        parse(text)


@pytest.mark.parametrize(
    "text", ["(" * 500 + "p" + ")" * 500, "!" * 500 + "p", "p -> " * 500 + "p", "p&" * 9000]
)
def test_a_huge_formula_is_refused(text):
    with pytest.raises(InputError, match="limit"):
        parse(text)
