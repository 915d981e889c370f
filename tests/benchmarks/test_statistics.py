from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from crewplan.benchmarks.results.statistics import (
    mean_count,
    paired_difference,
    question_measures,
    success_rate,
)


def results(tasks, seeds=1):
    """`tasks` has a list for each task, of each scene's value."""
    return [
        SimpleNamespace(
            episode=f"{task}.{scene}.r2.s{seed}.p", task=str(task), tier=None, success=value, steps=value
        )
        for task, scenes in enumerate(tasks)
        for scene, value in enumerate(scenes)
        for seed in range(seeds)
    ]


@pytest.mark.parametrize("wins", [0, 1, 31, 47])
def test_unrelated_episodes_get_clopper_and_pearsons_interval(wins):
    estimate = success_rate(results([[index < wins] for index in range(47)]))
    expected = stats.binomtest(wins, 47).proportion_ci()
    assert (estimate.low, estimate.high) == pytest.approx(expected, abs=0.005)


def test_the_interval_covers_the_truth_when_a_tasks_episodes_go_together():
    rng = np.random.default_rng(0)
    samples = [rng.random((27, 5)) < rng.beta(0.7, 0.3, (27, 1)) for _ in range(300)]
    clustered = [success_rate(results(sample.tolist())) for sample in samples]
    naive = [stats.binomtest(int(sample.sum()), sample.size).proportion_ci() for sample in samples]
    assert np.mean([each.low <= 0.7 <= each.high for each in clustered]) > 0.93
    assert np.mean([each.low <= 0.7 <= each.high for each in naive]) < 0.85


@given(st.lists(st.lists(st.booleans(), min_size=1, max_size=5), min_size=1, max_size=8))
def test_repeating_the_same_outcomes_buys_no_certainty(tasks):
    once, repeated = success_rate(results(tasks)), success_rate(results(tasks, seeds=10))
    assert 0 <= once.low <= once.mean <= once.high <= 1
    assert repeated.high - repeated.low >= once.high - once.low - 1e-9


def test_a_paired_difference_is_a_t_test_on_the_tasks_means():
    first, second = np.random.default_rng(1).integers(5, 30, (2, 9, 4))
    estimate = paired_difference(results(first), results(second), "steps")
    expected = stats.ttest_rel(first.mean(axis=1), second.mean(axis=1)).confidence_interval()
    assert (estimate.low, estimate.high) == pytest.approx(expected)


@pytest.mark.parametrize(("other", "ends"), [(True, (-1, 1)), (False, (-2, 0))])
def test_pairs_that_all_agree_on_success_do_not_make_it_certain(other, ends):
    estimate = paired_difference(results([[True]] * 5, 3), results([[other]] * 5, 3), "success")
    unseen = stats.binomtest(0, 5).proportion_ci().high
    assert (estimate.low, estimate.high) == pytest.approx([estimate.mean + end * unseen for end in ends])


def test_a_mean_count_is_a_t_test_on_the_tasks_means_and_never_negative():
    counts = np.random.default_rng(1).integers(5, 30, (9, 4))
    estimate = mean_count(results(counts), "steps")
    expected = stats.ttest_1samp(counts.mean(axis=1), 0).confidence_interval()
    assert (estimate.low, estimate.high) == pytest.approx(expected)
    assert mean_count(results([[1], [40]]), "steps").low == 0


def test_one_pair_has_no_interval():
    estimate = paired_difference(results([[3]]), results([[5]]), "steps")
    assert (estimate.mean, estimate.low) == (-2, None)


def test_the_same_task_in_more_tiers_buys_no_certainty():
    def in_tiers(*tiers):
        changes = ((each, f"{each.task}-{tier}", tier) for each in plain for tier in tiers)
        return [SimpleNamespace(**vars(each) | {"task": task, "tier": tier}) for each, task, tier in changes]

    plain = results([[value] for value in (3, 9, 4, 7)])
    once, thrice = mean_count(in_tiers("a"), "steps"), mean_count(in_tiers("a", "b", "c"), "steps")
    assert (thrice.low, thrice.high) == pytest.approx((once.low, once.high))


def test_questions_are_measured_over_all_episodes():
    counts = [(3, 1, 1), (1, 0, 0), (0, 0, 1)]
    names = ("questions", "needed_questions", "hidden_facts")
    episodes = [SimpleNamespace(details=dict(zip(names, each, strict=True))) for each in counts]
    assert question_measures(episodes) == {"precision": 1 / 4, "recall": 1 / 2, "Ask-F1": 1 / 3}
    assert question_measures([SimpleNamespace(details={})]) == {}
