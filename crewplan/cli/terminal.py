"""Output for people. No text is read as markup, and none carries control codes."""

import json
import os
import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING

from crewplan.core.errors import InputError
from crewplan.core.model import StopRunError
from crewplan.core.text import printable

if TYPE_CHECKING:
    from crewplan.benchmarks.results.tables import Table

_UNBOUNDED = 10_000


def say(*pieces: str | tuple[str, str], error: bool = False) -> None:
    """Print one line. A piece is text, or text and its style."""
    from rich.console import Console  # Here, so that `--help` does not wait for it.
    from rich.text import Text

    styled = ((piece, "") if isinstance(piece, str) else piece for piece in pieces)
    line = Text.assemble(*((printable(text), style) for text, style in styled))
    Console(stderr=error).print(line, soft_wrap=True)


def show_table(table: "Table") -> None:
    """Print a table. No figure is cut short or wrapped; in a narrow terminal the columns close up."""
    from rich import box
    from rich.console import Console
    from rich.table import Table as RichTable
    from rich.text import Text

    grid = RichTable(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
    for index, heading in enumerate(table.header):
        grid.add_column(Text(heading), justify="right" if index else "left")
    for row in table.rows:
        grid.add_row(*(Text(printable(cell)) for cell in row))
    console = Console(width=_UNBOUNDED)
    if console.measure(grid).maximum > Console().width:
        grid.padding = 0
    say()
    say((table.title, "bold"))
    console.print(grid)
    for note in table.notes:
        say((note, "yellow" if note.startswith("Warning") else "dim"))


def show_json(value: object) -> None:
    print(json.dumps(value))


def show_how_to_view(path: Path) -> None:
    say(("Watch it: ", "dim"), f"crewplan view {shlex.quote(str(path))}")


def open_in_browser(address: str) -> None:
    """Do so only for a person at a desktop."""
    import webbrowser

    has_display = sys.platform in ("darwin", "win32") or any(map(os.getenv, ("DISPLAY", "WAYLAND_DISPLAY")))
    if sys.stdout.isatty() and has_display:
        webbrowser.open(address)


def show_how_to_go_on(folder: Path) -> None:
    say(f"To go on, repeat the command with --out {shlex.quote(str(folder))}", error=True)


@contextmanager
def telling_how_to_go_on(folder: Path) -> Iterator[None]:
    """Tell how to resume a run that is interrupted, or stopped by its model."""
    from crewplan.episodes.run_folder import RUN_FILE

    try:
        yield
    except (KeyboardInterrupt, StopRunError) as error:
        if (folder / RUN_FILE).exists() and not isinstance(error, InputError):
            if isinstance(error, KeyboardInterrupt):
                say("crewplan: interrupted. What had ended is kept.", error=True)
            show_how_to_go_on(folder)
        raise


@contextmanager
def stdout_reserved(active: bool) -> Iterator[None]:
    """Send all output to standard error, that of child processes and native code included."""
    if not active:
        yield
        return
    sys.stdout.flush()
    saved = os.dup(1)
    os.dup2(2, 1)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        sys.stdout.flush()
        os.dup2(saved, 1)
        os.close(saved)
