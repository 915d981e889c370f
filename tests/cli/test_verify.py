import json

import pytest

SALE = """\
initial: [a]
states:
  a: {labels: [], next: [a, b]}
  b: {labels: [paid], next: [b]}
social: [{from: buyer, to: seller, pairs: [[a, b]]}]
trust: [{from: seller, to: buyer, pairs: [[a, b]]}]
"""


@pytest.fixture
def verify(command, tmp_path):
    def call(text, *formulas, options=()):
        (tmp_path / "model.yaml").write_text(text)
        return command("verify", "model.yaml", *(f"--formula={formula}" for formula in formulas), *options)

    return call


def test_formulas_that_hold(verify):
    ended = verify(
        SALE, "C(buyer, seller, paid)", "EF Fu(C(buyer,seller,paid))", "Tp(seller,buyer,true,paid)"
    )
    assert ended.code == 0
    assert "3 of 3 formulas passed, on 2 states" in ended.out


def test_a_failure_shows_its_counterexample(verify):
    ended = verify(SALE, "AF paid", "AG C(buyer, seller, paid)", "C(buyer, seller, !paid)")
    assert ended.code == 1
    assert "a -> back to a, for ever" in ended.out
    assert "false in b: no related state exists" in ended.out
    assert "!paid is false in the related state b" in ended.out


def test_json_with_the_files_own_formulas_and_fairness(verify):
    ended = verify(SALE + "fairness: paid\nformulas: [AF paid, AG !paid]", options=["--json"])
    report = json.loads(ended.out)
    assert (ended.code, report["verdict"]) == (1, "fail")
    assert [(each["verdict"], each["path"]) for each in report["results"]] == [
        ("pass", []),
        ("fail", ["a", "b"]),
    ]


def test_past_the_limit_the_verdict_is_unknown(verify):
    ended = verify(SALE, "true", options=["--max-states=1", "--json"])
    assert (ended.code, json.loads(ended.out)["verdict"]) == (1, "unknown")


def test_dead_ends_and_unreached_states_are_reported(verify):
    ended = verify("initial: 1\nstates: {1: {next: 2}, 2: , 3: {labels: lost}}", "AG(!lost & EX true)")
    assert ended.code == 0
    assert "left out: 3" in ended.out and "stay as they are: 2" in ended.out


@pytest.mark.parametrize(
    ("text", "formula", "message"),
    [
        (SALE, "true | payed", "unknown atom 'payed'. Nearest: paid"),
        (SALE, "AG(paid -> )", "column 12: expected a formula, found ')': AG(paid -> >>>)"),
        (SALE, "C(seller, buyer, paid)", "no social relation from seller to buyer. It has: buyer to seller"),
        (SALE.replace("next: [b]", "next: [c]"), "paid", "model.yaml:4: states.b.next[0]: unknown state 'c'"),
        (SALE.replace("[[a, b]]", "[[a, z]]"), "paid", "model.yaml:5: social[0].pairs[0]: unknown state 'z'"),
        (SALE + "fairness: [payed]", "paid", "unknown atom 'payed'"),
        (SALE.replace("social", "socail"), "paid", "unknown key. Nearest: social"),
    ],
)
def test_bad_input_is_named(verify, text, formula, message):
    ended = verify(text, formula)
    assert (ended.code, ended.out) == (2, "")
    assert message in ended.err
