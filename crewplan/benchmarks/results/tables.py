"""Tables of results, and their forms for papers and spreadsheets. In each form, text stays text."""

import csv
import io
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from crewplan.benchmarks.results.statistics import Estimate
from crewplan.core.text import printable

_LATEX = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    **{character: f"{{{character}}}" for character in "[]*"},
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}",
    "<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}",
}  # fmt: skip


@dataclass(frozen=True)
class Table:
    """A table whose first column names the rows, and whose others hold figures."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    notes: Sequence[str] = ()


def number(value: float | None, places: int = 2) -> str:
    return "-" if value is None else f"{value:,.{places}f}"


def interval(estimate: Estimate | None, sign: str = "") -> str:
    if estimate is None:
        return "-"
    bounds = "" if estimate.low is None else f" [{estimate.low:{sign}z.2f}, {estimate.high:{sign}z.2f}]"
    return f"{estimate.mean:{sign}z.2f}{bounds}"


def as_markdown(table: Table) -> str:
    def text(cell: str) -> str:
        return re.sub(r"[\\`*_|<>&$~]|\](?=\()", lambda match: f"\\{match[0]}", printable(cell))

    def row(cells: Sequence[str]) -> str:
        return f"| {' | '.join(map(text, cells))} |"

    rule = "|:--|" + "--:|" * (len(table.header) - 1)
    grid = "\n".join([row(table.header), rule, *map(row, table.rows)])
    return "\n\n".join([f"**{text(table.title)}**", grid, *map(text, table.notes)]) + "\n"


def as_latex(table: Table) -> str:
    """Write the table as LaTeX, for the booktabs package."""

    def text(cell: str) -> str:
        return printable(cell).translate(str.maketrans(_LATEX))

    def row(cells: Sequence[str]) -> str:
        return " & ".join(map(text, cells)) + r" \\"

    lines = [
        r"\begin{table}",
        r"\centering",
        rf"\caption{{{text(' '.join([f'{table.title}.', *table.notes]))}}}",
        rf"\begin{{tabular}}{{l{'r' * (len(table.header) - 1)}}}",
        r"\toprule",
        row(table.header),
        r"\midrule",
        *map(row, table.rows),
        r"\bottomrule",
        r"\end{tabular}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def as_csv(rows: Sequence[Mapping[str, object]]) -> str:
    def cell(value: object) -> object:
        if not isinstance(value, str):
            return round(value, 6) if isinstance(value, float) else value
        # A spreadsheet would run text that starts like a formula.
        return re.sub(r"^(?=\s*[=+@-])", "'", printable(value))

    text = io.StringIO()
    writer = csv.DictWriter(text, rows[0], lineterminator="\n")
    writer.writeheader()
    writer.writerows({key: cell(value) for key, value in row.items()} for row in rows)
    return text.getvalue()
