"""What the report of runs shows, as plain data. Every statistic comes from `crewplan.benchmarks`."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from crewplan.benchmarks.results.comparison import compare
from crewplan.benchmarks.results.groups import result_groups, tier_label, tier_table
from crewplan.benchmarks.results.safe_planning import is_about_safety, safety_table
from crewplan.benchmarks.results.statistics import Estimate, mean_count, success_rate, summarise
from crewplan.core.records import Result, case_of
from crewplan.core.text import counted
from crewplan.episodes.run_folder import Run

_CHARTED = ("success", "steps", "prompt_tokens", "completion_tokens")
_DRIFTING = ("success", "invalid_replies", "broken_rules")
#: How many stretches a shift is charted in.
_STRETCHES = 10
_GROUPINGS: dict[str, Callable[[Result], str]] = {
    "planner": lambda result: "",
    "tier": tier_label,
    "team size": lambda result: str(result.robots),
}
_LISTED = (
    "episode", "task", "tier", "scene", "robots", "seed", "status", "success", "excused", "reason",
    "steps", "failed_actions", "sim_time_s", "collisions", "prompt_tokens", "completion_tokens",
)  # fmt: skip


@dataclass(frozen=True)
class _Series:
    """One planner in one run."""

    run: Run
    results: list[Result]


def report_data(runs: Sequence[Run], replays: Sequence[str | None]) -> dict[str, Any]:
    """Build the report's data. `replays` has a key for each result's record, or None if it is gone."""
    series: dict[tuple[int, str], _Series] = {}
    for number, run in enumerate(runs):
        for group in result_groups(run):
            series.setdefault((number, group.results[0].planner), _Series(run, [])).results.extend(
                group.results
            )
    index = {key: position for position, key in enumerate(series)}
    results = [(number, result) for number, run in enumerate(runs) for result in run]
    cases: dict[object, int] = {}
    rows = [
        [
            index[number, result.planner],
            cases.setdefault(_case(runs[number], result), len(cases)),
            replay,
            *(getattr(result, name) for name in _LISTED),
        ]
        for (number, result), replay in zip(results, replays, strict=True)
    ]
    scored = [run for run in runs if run.info.suite is not None]
    tables = compare(*scored).tables() if scored else []
    groups = [group for run in scored for group in result_groups(run)]
    stretch = -(-max((result.position or 0 for _, result in results), default=0) // _STRETCHES)
    return {
        "title": ", ".join(dict.fromkeys(run.info.suite or "Single instructions" for run in runs)),
        "notices": [notice for run in runs for notice in _notices(run)],
        "series": [
            _describe(label, each, stretch)
            for label, each in zip(_labels(list(series.values())), series.values(), strict=True)
        ],
        "tables": [asdict(table) for table in tables],
        "tiers": [
            *(asdict(tier_table(group)) for group in groups),
            *(asdict(safety_table(group)) for group in groups if is_about_safety(group)),
        ],
        "columns": ["series", "case", "replay", *_LISTED],
        "rows": rows,
    }


def _case(run: Run, result: Result) -> object:
    """A key that is equal for episodes that differ in nothing but who planned them."""
    source = run.info.suite or str(run.info.settings.get("case"))
    return source, case_of(result.episode), result.robots, result.seed


def _labels(series: Sequence[_Series]) -> list[str]:
    planners = Counter(each.results[0].planner for each in series)
    return [
        planner if planners[planner := each.results[0].planner] == 1 else f"{planner} ({each.run.folder})"
        for each in series
    ]


def _describe(label: str, series: _Series, stretch: int) -> dict[str, Any]:
    """Chart one series. A shift is cut every `stretch` instructions, and labelled by the last."""
    in_shift = [result for result in series.results if result.position]
    summary = summarise(series.results)
    return {
        "label": label,
        **series.results[0].model_dump(include={"model", "env", "privileged", "memory"}),
        "episodes": len(series.results),
        "scored": summary.episodes,
        "failures": summary.failures,
        "estimates": {name: _estimates(series.results, group_of) for name, group_of in _GROUPINGS.items()},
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
        name: {"episodes": len(group), **{figure: asdict(_estimate(group, figure)) for figure in figures}}
        for name, group in groups.items()
    }


def _estimate(results: Sequence[Result], figure: str) -> Estimate:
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
