"""`crewplan view`."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer


def view(
    sources: Annotated[
        list[Path], typer.Argument(metavar="DIR...|EPISODE", help="Folders of runs, or one episode's record.")
    ],
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Where to write it. [default: in the run's folder]")
    ] = None,
) -> None:
    """Replay an episode, or report on runs, in a page that opens from disk."""
    _show_page(sources, out)


def _show_page(sources: list[Path], out: Path | None) -> None:
    import webbrowser

    from crewplan.cli.terminal import say
    from crewplan.viewer.pages import write_page

    page = write_page(*sources, out=out)
    say(("Wrote ", "dim"), str(page))
    has_display = sys.platform in ("darwin", "win32") or any(map(os.getenv, ("DISPLAY", "WAYLAND_DISPLAY")))
    if out is None and sys.stdout.isatty() and has_display:
        webbrowser.open(page.resolve().as_uri())
