"""Means with 95% intervals. Episodes of one task are alike, so the intervals are clustered by task."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from operator import attrgetter
from statistics import fmean

from scipy.special import betaincinv, stdtrit

from crewplan.core.records import Result, case_of

_UPPER = 0.975
AVERAGED = (
    "transport_rate", "coverage", "balance", "steps", "failed_actions", "disturbed", "sim_time_s",
    "llm_calls", "prompt_tokens", "completion_tokens",
)  # fmt: skip


@dataclass(frozen=True)
class Estimate:
    mean: float
    #: Both are None where there is too little to tell.
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True)
class Summary:
    """A group of episodes. Those that were excused count only towards `excused`."""

    episodes: int
    excused: int
    success: Estimate | None
    means: dict[str, float | None]
    #: The mean for an episode; None where a price is unknown.
    cost_usd: float | None
    #: In all.
    collisions: int
    #: The episodes that did not succeed, by `failure_of`.
    failures: dict[str, int]
    #: The means of a world's own figures.
    details: dict[str, float | None]


def summarise(results: Sequence[Result]) -> Summary:
    scored = [result for result in results if result.success is not None]
    costs = [result.cost_usd for result in scored]
    own_figures = dict.fromkeys(name for result in scored for name in result.details)
    return Summary(
        episodes=len(scored),
        excused=len(results) - len(scored),
        success=success_rate(scored) if scored else None,
        means={name: _mean(list(map(attrgetter(name), scored))) for name in AVERAGED},
        cost_usd=None if None in costs else _mean(costs),
        collisions=sum(result.collisions for result in scored),
        failures=dict(sorted(Counter(failure_of(result) for result in scored if not result.success).items())),
        details={name: _mean([result.details.get(name) for result in scored]) for name in own_figures},
    )


def question_measures(results: Sequence[Result]) -> dict[str, float]:
    """Precision, recall and their harmonic mean, over the timed tasks that have a scripted person."""
    asked, needed, hidden = (
        sum(result.details.get(name, 0) for result in results)
        for name in ("questions", "needed_questions", "hidden_facts")
    )
    shares = {
        "precision": (needed, asked),
        "recall": (needed, hidden),
        "Ask-F1": (2 * needed, asked + hidden),
    }
    return {name: part / whole for name, (part, whole) in shares.items() if whole}


def failure_of(result: Result) -> str:
    """Why an episode did not succeed: its status, unless the deadline is what it failed by."""
    if result.late and result.details.get("goal_met"):
        return "late"
    return "out_of_time" if result.late and result.status == "step_limit" else result.status


def success_rate(results: Sequence[Result]) -> Estimate:
    """Clopper and Pearson's interval, on the sample size that the clusters leave (Korn and Graubard, 1998).

    That size is never more than the number of task-scene pairs, so further seeds alone cannot buy certainty.
    """
    values = [float(bool(result.success)) for result in results]
    rate, size = fmean(values), float(len({case_of(result.episode) for result in results}))
    variance, clusters = _clustered_variance(values, results)
    if variance > 1e-15:
        few_clusters = (stdtrit(len(values) - 1, _UPPER) / stdtrit(clusters - 1, _UPPER)) ** 2
        size = min(size, max(clusters, rate * (1 - rate) / variance * few_clusters))
    wins, losses = size * rate, size * (1 - rate)
    low = betaincinv(wins, losses + 1, 1 - _UPPER) if wins else 0
    high = betaincinv(wins + 1, losses, _UPPER) if losses else 1
    return Estimate(rate, float(low), float(high))


def mean_count(results: Sequence[Result], figure: str) -> Estimate:
    """The mean of a figure that is never negative, such as steps, with a cluster-robust t interval."""
    return _t_interval([float(getattr(result, figure)) for result in results], results, 0.0, math.inf)


def paired_difference(results: Sequence[Result], baseline: Sequence[Result], figure: str) -> Estimate:
    """The mean of `results` less `baseline`, episode by episode, with a cluster-robust t interval."""
    pairs = zip(results, baseline, strict=True)
    values = [float(getattr(one, figure)) - float(getattr(other, figure)) for one, other in pairs]
    if figure != "success":
        return _t_interval(values, results, -math.inf, math.inf)
    if len(set(values)) > 1:
        return _t_interval(values, results, -1.0, 1.0)
    # With no spread a t interval has no width. Up to this share of pairs could still go another way.
    share, mean = 1 - (1 - _UPPER) ** (1 / len({case_of(result.episode) for result in results})), values[0]
    return Estimate(mean, mean - share * (1 + mean), mean + share * (1 - mean))


def _t_interval(values: Sequence[float], results: Sequence[Result], least: float, most: float) -> Estimate:
    mean = fmean(values)
    variance, clusters = _clustered_variance(values, results)
    if clusters < 2:
        return Estimate(mean)
    margin = float(stdtrit(clusters - 1, _UPPER)) * math.sqrt(variance)
    return Estimate(mean, max(mean - margin, least), min(mean + margin, most))


def _family(result: Result) -> str | None:
    """Tasks whose ids differ only in ending with their tier are variants of one task, and fail together."""
    return result.task and result.task.removesuffix(f"-{result.tier}")


def _clustered_variance(values: Sequence[float], results: Sequence[Result]) -> tuple[float, int]:
    """The variance of the mean, and the number of clusters. A lone task is clustered by scene."""
    one_task = len(set(map(_family, results))) == 1
    mean = fmean(values)
    residuals: defaultdict[str | None, float] = defaultdict(float)
    for value, result in zip(values, results, strict=True):
        residuals[case_of(result.episode) if one_task else _family(result)] += value - mean
    clusters = len(residuals)
    spread = math.fsum(residual**2 for residual in residuals.values()) / len(values) ** 2
    return (spread * clusters / (clusters - 1) if clusters > 1 else 0.0), clusters


def _mean(values: Sequence[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return fmean(known) if known else None
