import json
from collections import Counter
from dataclasses import replace
from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

import crewplan
from crewplan.benchmarks.sweep.experiment import load_experiment
from tests.support.commands import start
from tests.support.planners import Quitter


@cache
def whole():
    return load_experiment("map-thor", seeds=2)


def sampled(count):
    return replace(whole(), settings=whole().settings.model_copy(update={"sample": count}))


@given(st.integers(1, 300))
def test_a_sample_is_spread_over_tasks_and_tiers_and_only_grows(count):
    names, everything = list(sampled(count).names()), list(whole().names())
    assert len(names) == len(sampled(count)) == min(count, len(everything))
    assert names == [name for name in everything if name in names]
    assert set(names) <= set(sampled(count + 1).names())
    taken, offered = (Counter(case.task for _, case in e.seeded_cases()) for e in (sampled(count), whole()))
    assert all(taken[task] >= min(most, max(taken.values()) - 1) for task, most in offered.items())
    assert len({case.tier for _, case in sampled(count).seeded_cases()}) == min(count, 4)


def test_the_option_the_key_and_the_keyword_choose_the_same_episodes(tmp_path):
    (tmp_path / "few.yaml").write_text("suite: map-thor\nsample: 3")
    by_key = crewplan.bench(tmp_path / "few.yaml", planners=Quitter, jobs=1)
    process = start(
        tmp_path, "bench", "map-thor", "--sample", 3, "--planner", "oracle", "--jobs", 1, "--out", "a"
    )
    assert "A sample of 3 episodes" in process.communicate()[0]
    by_keyword = crewplan.bench("map-thor", planners=Quitter, robots=[1, 2], sample=3, jobs=1)
    compared = crewplan.compare(by_key, tmp_path / "a", by_keyword)
    assert (compared.shared, compared.warnings, len(by_keyword), by_keyword.missing) == (3, [], 6, 0)


def test_a_dry_run_counts_the_sample(command):
    def demand(*options):
        ended = command("bench", "map-thor", "--tier", 1, "--planner", "act", "--dry-run", "--json", *options)
        return json.loads(ended.out)["planners"][0]

    few, everything = demand("--sample", 5, "--seeds", 9), demand()
    assert (few["episodes"], few["calls"] * everything["episodes"]) == (5, everything["calls"] * 5)


@pytest.mark.parametrize("count", [0, -1, 2.5, "few"])
def test_a_sample_is_a_whole_number_above_zero(count):
    with pytest.raises(crewplan.InputError, match="sample: should be"):
        crewplan.bench("map-thor", sample=count)
