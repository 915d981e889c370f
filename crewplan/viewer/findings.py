"""Which planner is better, and by how much, in sentences."""

from dataclasses import asdict
from typing import Any

from crewplan.benchmarks.results.comparison import Comparison, Row
from crewplan.benchmarks.results.statistics import Estimate
from crewplan.core.text import counted


def findings(comparison: Comparison) -> dict[str, Any] | None:
    """Each row against the first, as in the table of paired differences. None for a single row."""
    first, *others = comparison.rows
    if not others:
        return None
    if not comparison.shared:
        return {"scope": "They have no scored episode in common, so they cannot be compared.", "pairs": []}
    ranked = sorted(enumerate(others, start=1), key=lambda each: -abs(each[1].differences["success"].mean))
    # Under the free clock a step is no measure of time.
    is_timed = all(result.clock == "free" for row in comparison.rows for result in row.results)
    measure = "sim_time_s" if is_timed else "steps"
    pairs = [
        {
            "series": index,
            "headline": _headline(row, first),
            "detail": _length(row, first, measure),
            "episodes": comparison.shared,
            **{name: asdict(estimate) for name, estimate in row.differences.items()},
        }
        for index, row in ranked
    ]
    return {
        "scope": f"Paired on {counted(comparison.shared, 'episode')}, with 95% intervals.",
        "leader": _leader(comparison.rows) if len(others) > 1 else None,
        "measure": measure,
        "pairs": pairs,
    }


def _leader(rows: list[Row]) -> str:
    rates = {row.label: row.summary.success.mean for row in rows if row.summary.success}
    best = max(rates.values())
    return f"Highest success, at {best:.0%}: {'; '.join(label for label in rates if rates[label] == best)}."


def _headline(row: Row, first: Row) -> str:
    difference = row.differences["success"]
    ahead, behind = (row, first) if difference.mean >= 0 else (first, row)
    margin = _margin(difference, 100, "percentage points")
    if _is_clear(difference):
        return f"{ahead.label} succeeds more often than {behind.label}, by {margin}."
    if difference.mean == 0:
        return f"{row.label} and {first.label} succeed equally often here: the difference is {margin}."
    return f"{ahead.label} is ahead of {behind.label} by {margin}, which could be chance."


def _length(row: Row, first: Row, measure: str) -> str:
    difference, unit = row.differences[measure], "steps" if measure == "steps" else "seconds"
    if difference.mean == 0:
        return f"They take as many {unit}."
    shorter = row if difference.mean < 0 else first
    doubt = "" if _is_clear(difference) else ", which could be chance"
    return f"The episodes of {shorter.label} are shorter by {_margin(difference, 1, unit)}{doubt}."


def _is_clear(difference: Estimate) -> bool:
    return difference.low is not None and difference.high is not None and difference.low * difference.high > 0


def _margin(difference: Estimate, scale: float, unit: str) -> str:
    """The size of a difference, with its interval turned the same way."""
    scale = -scale if difference.mean < 0 else scale
    size = f"{scale * difference.mean:z.1f} {unit}"
    if difference.low is None or difference.high is None:
        return size
    low, high = sorted((scale * difference.low, scale * difference.high))
    return f"{size} [{low:z.1f}, {high:z.1f}]"
