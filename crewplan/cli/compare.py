"""`crewplan compare`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from crewplan.cli import options, terminal


class Form(StrEnum):
    TABLE = "table"
    MARKDOWN = "markdown"
    LATEX = "latex"
    CSV = "csv"


def compare(
    folders: Annotated[list[Path], typer.Argument(metavar="DIR", help="Folders that `bench` wrote.")],
    form: Annotated[
        Form, typer.Option("--format", case_sensitive=False, help="How to print it.")
    ] = Form.TABLE,
    as_json: options.Json = False,
) -> None:
    """Set planners side by side, on the same episodes."""
    from crewplan.benchmarks.results import comparison, tables

    compared = comparison.compare(*dict.fromkeys(folders))
    if as_json:
        terminal.show_json(
            {"shared": compared.shared, "warnings": compared.warnings, "rows": compared.data()}
        )
    elif form is Form.CSV:
        print(tables.as_csv(compared.data()), end="")
        for warning in compared.warnings:
            terminal.say(f"Warning: {warning}.", error=True)
    elif form is Form.TABLE:
        for table in compared.tables():
            terminal.show_table(table)
    else:
        write = tables.as_markdown if form is Form.MARKDOWN else tables.as_latex
        print("\n".join(map(write, compared.tables())), end="")
