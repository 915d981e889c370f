"""Runs side by side, on the episodes that they have in common."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_args

from crewplan.benchmarks.results.groups import (
    FAILURES,
    PRIVILEGE,
    REMEMBERS,
    TOLD,
    ResultGroup,
    is_told,
    result_groups,
    simulator_name,
)
from crewplan.benchmarks.results.statistics import Estimate, Summary, paired_difference, summarise
from crewplan.benchmarks.results.tables import Table, interval, number
from crewplan.core.errors import InputError
from crewplan.core.records import Result, Status, case_of
from crewplan.core.text import counted
from crewplan.envs.rescue.library import GENERATED
from crewplan.episodes.conditions import Conditions
from crewplan.episodes.run_folder import Run, load_run

PAIRED = ("success", "steps", "sim_time_s")


@dataclass(frozen=True)
class Row:
    label: str
    group: ResultGroup
    #: The episodes that its figures are taken over.
    results: list[Result]
    summary: Summary
    #: This row less the first, episode by episode. Empty for the first, or with no episodes in common.
    differences: dict[str, Estimate]


@dataclass(frozen=True)
class Comparison:
    rows: list[Row]
    #: How many episodes every row has a score for. If 0, each row shows its own episodes.
    shared: int
    #: Each way in which the runs are not alike.
    warnings: list[str]

    def data(self) -> list[dict[str, Any]]:
        """A flat mapping for each row."""
        return [_flatten(row) for row in self.rows]

    def tables(self) -> list[Table]:
        identities = [row.group.identity for row in self.rows]
        suites, models = (sorted({str(each[key]) for each in identities}) for key in ("suite", "model"))
        simulators = simulator_name(*(result for row in self.rows for result in row.group.results))
        scope = f"the same {counted(self.shared, 'episode')}" if self.shared else "different episodes"
        notes = [
            f"Simulator: {simulators}. Model: {', '.join(models)}.",
            "Brackets hold 95% intervals, clustered by task.",
            *sorted({f"{each['planner']} {PRIVILEGE}." for each in identities if each["privileged"]}),
            *(f"{row.label} {TOLD}." for row in self.rows if is_told(row.group.identity)),
            *(f"{row.label} {REMEMBERS}." for row in self.rows if row.group.identity["memory"]),
            *(f"Warning: {warning}." for warning in self.warnings),
        ]
        paired = [row for row in self.rows if row.differences]
        tables = [
            _table(f"{', '.join(suites)}: {scope}", self.rows, _OUTCOME, notes),
            _table(f"Paired difference from {self.rows[0].label}", paired, _DIFFERENCE),
            _table("Means for an episode", self.rows, _EFFORT),
            _table("Why episodes failed", self.rows, _failure_columns(self.rows)),
        ]
        return [table for table in tables if table.rows]


def compare(*runs: Run | Path | str) -> Comparison:
    """Compare every planner and team size of the runs with the first."""
    loaded = [run if isinstance(run, Run) else load_run(run) for run in runs]
    for run in loaded:
        if run.info.suite is None or not run:
            raise InputError(f"{run.folder} holds no scored episodes. `crewplan bench` makes runs to compare")
    groups = [group for run in loaded for group in result_groups(run)]
    scored = [{_key(result): result for result in group.results if not result.excused} for group in groups]
    shared = sorted(set.intersection(*map(set, scored)))
    chosen = [[results[key] for key in shared or results] for results in scored]
    rows = [
        Row(
            label,
            group,
            results,
            summarise([*results, *(result for result in group.results if result.excused)]),
            {name: paired_difference(results, chosen[0], name) for name in PAIRED if index and shared},
        )
        for index, (label, group, results) in enumerate(
            zip(group_labels(groups), groups, chosen, strict=True)
        )
    ]
    return Comparison(rows, len(shared), [*_unlike_runs(loaded), *_unlike_episodes(rows, len(shared))])


def _key(result: Result) -> tuple[str, int, int]:
    """A key that is equal for results that can be paired."""
    return case_of(result.episode), result.seed, result.robots if _is_made_for_its_team(result) else 0


def _is_made_for_its_team(result: Result) -> bool:
    return result.env == "rescue" and result.scene.startswith(GENERATED)


def group_labels(groups: Sequence[ResultGroup]) -> list[str]:
    """Label each row with its planner, and whatever else tells it from the others."""
    parts = [[group.results[0].planner] for group in groups]
    for key, form in (("robots", "team of {}"), ("model", "model {}"), ("env", "{}")):
        if len({group.identity[key] for group in groups}) > 1:
            parts = [
                [*part, form.format(group.identity[key])] for part, group in zip(parts, groups, strict=True)
            ]
    labels = [", ".join(part) for part in parts]
    folders = [group.run.folder for group in groups]
    return [
        f"{label} ({_short_name(folder, folders) or index + 1})" if labels.count(label) > 1 else label
        for index, (label, folder) in enumerate(zip(labels, folders, strict=True))
    ]


def _short_name(folder: Path | None, folders: Sequence[Path | None]) -> str:
    """As little of a path's end as tells it from the others, since labels go into papers."""
    parts = folder.parts if folder else ()
    others = [other.parts for other in folders if other and other != folder]
    endings = (parts[-length:] for length in range(1, len(parts) + 1))
    return "/".join(next((end for end in endings if all(o[-len(end) :] != end for o in others)), parts))


def _unlike_runs(runs: Sequence[Run]) -> Iterator[str]:
    defaults = Conditions().model_dump(mode="json")  # A run stores newer conditions only if they are set.
    scenes = sorted({name for run in runs for name in run.info.files if name.startswith("scene ")})
    aspects: dict[str, list[object]] = {
        "suite": [run.info.suite for run in runs],
        **{key: [run.info.settings.get(key, default) for run in runs] for key, default in defaults.items()},
        **{
            f"the file of {name}": [f"{run.info.files[name]!s:.8}" for run in runs if name in run.info.files]
            for name in scenes
        },
        "crewplan's version": [run.info.versions.get("crewplan") for run in runs],
    }
    if len(set(aspects["suite"])) == 1:
        aspects["the suite's content"] = [run.info.suite_digest for run in runs]
    for aspect, values in aspects.items():
        if len(distinct := dict.fromkeys(map(str, values))) > 1:
            name = "simulator" if aspect == "env" else aspect
            yield f"the runs differ in {name}: {' against '.join(distinct)}"
    for run in runs:
        if run.missing > 0:
            yield f"{run.folder or 'a run'} is unfinished, with {counted(run.missing, 'episode')} to go"
        if run.info.not_run:
            not_run = counted(len(run.info.not_run), "episode")
            yield f"{run.folder or 'a run'} has {not_run} that could not be run"


def _unlike_episodes(rows: Sequence[Row], shared: int) -> Iterator[str]:
    sized = (result for row in rows for result in row.group.results if _is_made_for_its_team(result))
    if len({result.robots for result in sized}) > 1:
        yield f"{GENERATED} makes another map for each team size, so its episodes pair only within one size"
    if not shared:
        yield "the rows have no episodes in common, so each shows its own and none can be compared"
        return
    extra = [
        f"{len(row.group.results) - shared} of {row.label}" for row in rows if len(row.group.results) > shared
    ]
    if extra:
        yield f"the rows differ in episodes. Left out, as another row lacks their score: {'; '.join(extra)}"


def _flatten(row: Row) -> dict[str, Any]:
    summary = row.summary
    estimates = {"success": summary.success} | {
        f"{name}_difference": row.differences.get(name) for name in PAIRED
    }
    return {
        "label": row.label,
        "folder": row.group.run.folder and str(row.group.run.folder),
        **row.group.identity,
        "episodes": summary.episodes,
        **{
            name + suffix: getattr(estimate, field, None)
            for name, estimate in estimates.items()
            for field, suffix in (("mean", ""), ("low", "_low"), ("high", "_high"))
        },
        **summary.means,
        "cost_usd": summary.cost_usd,
        "collisions": summary.collisions,
        **{f"failed_{status}": summary.failures.get(status, 0) for status in FAILURES},
        "not_scored": summary.excused,
    }


_Cell = Callable[[Row], str]


def _table(title: str, rows: Sequence[Row], columns: dict[str, _Cell], notes: Sequence[str] = ()) -> Table:
    cells = [[row.label, *(cell(row) for cell in columns.values())] for row in rows]
    return Table(title, ["Planner", *columns], cells, notes)


def _mean(name: str, places: int = 2) -> _Cell:
    return lambda row: number(row.summary.means[name], places)


def _difference(name: str) -> _Cell:
    return lambda row: interval(row.differences[name], sign="+")


def _failed(status: str) -> _Cell:
    return lambda row: str(row.summary.failures.get(status, 0))


_OUTCOME: dict[str, _Cell] = {
    "N": lambda row: str(row.summary.episodes),
    "Success": lambda row: interval(row.summary.success),
    "Transport": _mean("transport_rate"),
    "Coverage": _mean("coverage"),
    "Balance": _mean("balance"),
    "Steps": _mean("steps", 1),
}
_DIFFERENCE = dict(zip(("Success", "Steps", "Makespan (s)"), map(_difference, PAIRED), strict=True))
_EFFORT: dict[str, _Cell] = {
    "Makespan (s)": _mean("sim_time_s", 1),
    "Disturbed": _mean("disturbed"),
    "Calls": _mean("llm_calls", 1),
    "Tokens in": _mean("prompt_tokens", 0),
    "Tokens out": _mean("completion_tokens", 0),
    "Cost ($)": lambda row: number(row.summary.cost_usd, 4),
}


def _failure_columns(rows: Sequence[Row]) -> dict[str, _Cell]:
    """The causes that only a deadline brings are left out where no task has one."""
    timed = any("deadline_s" in row.summary.details for row in rows)
    causes = [cause for cause in FAILURES if timed or cause in get_args(Status)]
    columns = {FAILURES[cause].capitalize(): _failed(cause) for cause in causes}
    return columns | {"Not scored": lambda row: str(row.summary.excused)}
