"""The study `scorer` makes the same comparison on 10,000 episodes."""

from tests.support.brute_force.compare import KEYS, trial


def test_the_scorer_agrees_with_brute_force_and_explains_each_failure():
    trials = [trial(seed) for seed in range(1000)]
    assert [seed for seed, each in enumerate(trials) if not each.agrees] == []
    assert all(bool(each.scorer.figures()["unmet"]) != each.success for each in trials)
    for success in (True, False):
        assert {key for each in trials if each.success == success for key in each.keys} == KEYS
