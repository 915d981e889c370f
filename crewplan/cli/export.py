"""`crewplan export`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from crewplan.cli import options
from crewplan.cli.terminal import say, show_json, stdout_reserved

_CAUSES_SHOWN = 5


class ExampleKind(StrEnum):
    GOAL = "goal"
    ACTION = "action"
    CALL = "call"


def _option(metavar: str, about: str) -> Any:
    return typer.Option(metavar=metavar, help=about)


def export(
    sources: Annotated[list[str], typer.Argument(metavar="RUN|SUITE", help="Runs' folders, or suites.")],
    out: Annotated[Path, _option("FILE", "A new file, for one chat on each line.")],
    kind: Annotated[
        ExampleKind, typer.Option(help="Instruction to goal, observation to action, or a model's own calls.")
    ] = ExampleKind.GOAL,
    short_prompt: Annotated[
        bool, typer.Option("--short-prompt", help="Ask for goals as 'pacv[short_prompt=true]' does.")
    ] = False,
    failures: Annotated[bool, typer.Option("--all", help="Keep a run's failed episodes too.")] = False,
    data: Annotated[
        list[Path] | None, _option("PATH", "Your copy of an outside benchmark. Repeatable.")
    ] = None,
    split: Annotated[str | None, _option("NAME", "The part of a suite, such as train.")] = None,
    tier: Annotated[list[str] | None, _option("NAME", "Only this tier of a suite. Repeatable.")] = None,
    sample: Annotated[int | None, _option("N", "Only N of a suite's episodes, as in `bench`.")] = None,
    as_json: options.Json = False,
) -> None:
    """Write chat data for training a model."""
    from crewplan.benchmarks.export import writer
    from crewplan.core.text import counted

    with stdout_reserved(as_json):
        chosen: dict[str, Any] = {"data": data, "split": split, "tiers": tier, "sample": sample}
        done = writer.export(
            sources, out, kind=kind.value, short_prompt=short_prompt, failures=failures, **chosen
        )
        repeats = f", less {counted(done.repeats, 'repeat')}" if done.repeats else ""
        episodes = counted(done.episodes, "episode")
        say(f"Wrote {counted(done.examples, 'example')} to {out}: {episodes}{repeats}")
        for cause, count in done.left_out.most_common(_CAUSES_SHOWN):
            say((f"Left out {count}: ", "yellow"), cause)
        if rest := sum(count for _, count in done.left_out.most_common()[_CAUSES_SHOWN:]):
            say((f"Left out {rest}: ", "yellow"), "other causes, which --json lists")
    if as_json:
        show_json(vars(done))
