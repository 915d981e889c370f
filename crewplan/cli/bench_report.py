"""What `bench` shows while it runs, and when it ends."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

from crewplan.benchmarks.results.groups import result_groups, tier_data, tier_table
from crewplan.benchmarks.results.safe_planning import fates_by_tier, is_about_safety, safety_table
from crewplan.cli.terminal import say, show_how_to_go_on, show_how_to_view, show_table, telling_how_to_go_on
from crewplan.core.records import Result
from crewplan.core.text import counted
from crewplan.episodes.run_folder import RESULTS_FILE, NotRun, Run

_REASONS_SHOWN = 5


@contextmanager
def progress(total: int, folder: Path) -> Iterator[Callable[[Result | NotRun], None]]:
    """Show progress: a bar in a terminal, and elsewhere a line for each tenth of the run."""
    console = Console(stderr=True)
    columns = BarColumn(), MofNCompleteColumn(), "{task.description}", TimeRemainingColumn()
    bar = Progress(
        *columns, console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal
    )
    task = bar.add_task("starting (the first run also compiles the simulator)", total=total)
    ended = solved = 0

    def report(outcome: Result | NotRun) -> None:
        nonlocal ended, solved
        ended += 1
        solved += isinstance(outcome, Result) and bool(outcome.success)
        bar.update(task, completed=ended, description=f"episodes, {solved} solved")
        if bar.disable and ended * 10 // total > (ended - 1) * 10 // total:
            say(f"{ended}/{total} episodes, {solved} solved", error=True)

    with telling_how_to_go_on(folder), bar:
        yield report


def show(run: Run) -> None:
    for group in result_groups(run):
        show_table(tier_table(group))
        if is_about_safety(group):
            show_table(safety_table(group))
    say()
    _list_unmet([result for result in run if result.unmet and result.status != "error"])
    _list_reasons("Refused", (result for result in run if result.status == "refused" and not result.success))
    _list_reasons("Not run", run.info.not_run)
    _list_reasons("Error", (result for result in run if result.status == "error"))
    if run.info.stopped:
        say(f"crewplan: stopped with {counted(run.missing, 'episode')} to go: {run.info.stopped}", error=True)
        if run.folder:
            show_how_to_go_on(run.folder)
    if run.folder:
        say(("Results:  ", "dim"), str(run.folder / RESULTS_FILE))
        show_how_to_view(run.folder)


def data(run: Run) -> dict[str, Any]:
    return {
        "folder": str(run.folder),
        **run.info.model_dump(mode="json", include={"version", "suite", "planned", "not_run", "stopped"}),
        "summary": [
            tier_data(group) | ({"orders": fates_by_tier(group.results)} if is_about_safety(group) else {})
            for group in result_groups(run)
        ],
        "results": [result.model_dump(mode="json") for result in run],
    }


def _list_unmet(failed: list[Result]) -> None:
    for result in failed[:_REASONS_SHOWN]:
        others = f", and {len(result.unmet) - 1} more" if result.unmet[1:] else ""
        say(("Unmet: ", "yellow"), f"{result.episode}: {result.unmet[0]}{others}")
    if rest := len(failed[_REASONS_SHOWN:]):
        say(("Unmet: ", "yellow"), f"{counted(rest, 'more episode')}; see `unmet` in the results")


def _list_reasons(heading: str, outcomes: Iterable[Result | NotRun]) -> None:
    by_reason: defaultdict[str | None, list[str]] = defaultdict(list)
    for outcome in outcomes:
        by_reason[outcome.reason].append(outcome.episode)
    groups = list(by_reason.items())
    for reason, episodes in groups[:_REASONS_SHOWN]:
        others = f" and {len(episodes) - 1} more" if len(episodes) > 1 else ""
        say((f"{heading}: ", "yellow"), f"{episodes[0]}{others}: {reason}")
    if rest := sum(len(episodes) for _, episodes in groups[_REASONS_SHOWN:]):
        say((f"{heading}: ", "yellow"), f"{rest} more, listed in the run's folder")
