"""What the report of runs shows, as plain data. Every statistic comes from `crewplan.benchmarks`."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from typing import Any

from crewplan.benchmarks.results.comparison import compare, group_labels
from crewplan.benchmarks.results.groups import ResultGroup, result_groups, tier_label, tier_table
from crewplan.benchmarks.results.safe_planning import is_about_safety, safety_table
from crewplan.benchmarks.results.statistics import Estimate, failure_of, mean_count, success_rate, summarise
from crewplan.core.records import Result, case_of
from crewplan.core.text import counted
from crewplan.episodes.run_folder import Run
from crewplan.viewer.findings import findings

_CHARTED = ("success", "steps", "prompt_tokens", "completion_tokens", "cost_usd")
_DRIFTING = ("success", "invalid_replies", "broken_rules")
#: How many stretches a shift is charted in.
_STRETCHES = 10
_GROUPINGS: dict[str, Callable[[Result], str]] = {"planner": lambda result: "", "tier": tier_label}
_LISTED = (
    "episode", "task", "tier", "scene", "robots", "seed", "status", "success", "excused", "reason",
    "steps", "failed_actions", "sim_time_s", "collisions", "prompt_tokens", "completion_tokens",
)  # fmt: skip


def report_data(
    runs: Sequence[Run], replays: Sequence[str | None], instructions: Sequence[str]
) -> dict[str, Any]:
    """Build the report's data. Each result has its instruction, and its record's key unless that is gone."""
    scored = [run for run in runs if run.info.suite is not None]
    comparison = compare(*scored) if scored else None
    compared = comparison.rows if comparison else []
    others = [group for run in runs if run.info.suite is None for group in result_groups(run)]
    groups = [*(row.group for row in compared), *others]
    labels = [*(row.label for row in compared), *group_labels(groups)[len(compared) :]]
    charted = [*(row.results for row in compared), *(group.results for group in others)]
    series_of = {id(result): index for index, group in enumerate(groups) for result in group.results}
    results = [(run, result) for run in runs for result in run]
    cases: dict[object, int] = {}
    texts: dict[str, int] = {}
    rows = [
        [
            series_of[id(result)],
            cases.setdefault(_case(run, result), len(cases)),
            replay,
            texts.setdefault(instruction, len(texts)),
            failure_of(result),
            *(getattr(result, name) for name in _LISTED),
        ]
        for (run, result), replay, instruction in zip(results, replays, instructions, strict=True)
    ]
    stretch = -(-max((result.position or 0 for _, result in results), default=0) // _STRETCHES)
    return {
        "title": ", ".join(dict.fromkeys(run.info.suite or "Single instructions" for run in runs)),
        "notices": [notice for run in runs for notice in _notices(run)],
        "series": [_describe(*each, stretch) for each in zip(labels, groups, charted, strict=True)],
        "findings": findings(comparison) if comparison else None,
        "tables": [asdict(table) for table in comparison.tables()] if comparison else [],
        "tiers": [
            *(asdict(tier_table(row.group)) | {"title": f"{row.label}, by tier"} for row in compared),
            *(asdict(safety_table(row.group)) for row in compared if is_about_safety(row.group)),
        ],
        "instructions": list(texts),
        "columns": ["series", "case", "replay", "instruction", "failure", *_LISTED],
        "rows": rows,
    }


def _case(run: Run, result: Result) -> object:
    """A key that is equal for episodes that differ in nothing but the team and who planned for it."""
    source = run.info.suite or str(run.info.settings.get("case"))
    return source, case_of(result.episode), result.seed


def _describe(label: str, group: ResultGroup, charted: list[Result], stretch: int) -> dict[str, Any]:
    """Chart one row of the table. A shift is cut every `stretch` instructions, and labelled by the last."""
    in_shift = [result for result in charted if result.position]
    summary = summarise(group.results)
    return {
        "label": label,
        **group.results[0].model_dump(include={"model", "env", "privileged", "tell", "memory"}),
        "episodes": len(group.results),
        "scored": summary.episodes,
        "failures": summary.failures,
        "estimates": {name: _estimates(charted, group_of) for name, group_of in _GROUPINGS.items()},
        "drift": _estimates(in_shift, lambda r: str(-(-(r.position or 0) // stretch) * stretch), _DRIFTING),
    }


def _estimates(
    results: Sequence[Result], group_of: Callable[[Result], str], figures: Sequence[str] = _CHARTED
) -> dict[str, Any]:
    groups: defaultdict[str, list[Result]] = defaultdict(list)
    for result in results:
        if result.success is not None:
            groups[group_of(result)].append(result)
    return {
        name: {"episodes": len(group)}
        | {figure: asdict(mean) for figure in figures if (mean := _estimate(group, figure))}
        for name, group in groups.items()
    }


def _estimate(results: Sequence[Result], figure: str) -> Estimate | None:
    """None for a cost, where any price is unknown."""
    if any(getattr(result, figure) is None for result in results):
        return None
    return success_rate(results) if figure == "success" else mean_count(results, figure)


def _notices(run: Run) -> Iterator[str]:
    """Yield a sentence for each kind of episode that the figures leave out."""
    if run.missing > 0:
        cause = f": {run.info.stopped}" if run.info.stopped else ""
        yield f"{run.folder} is unfinished, with {counted(run.missing, 'episode')} to go{cause}"
    for reason, count in Counter(each.reason for each in run.info.not_run).items():
        yield f"{run.folder}: {counted(count, 'episode')} not run: {reason}"
    if excused := sum(result.excused for result in run):
        yield f"{run.folder}: {counted(excused, 'episode')} cut short by a server or simulator, not scored"
