"""`crewplan view`."""

from pathlib import Path
from typing import Annotated

import typer

from crewplan.cli.terminal import open_in_browser, say
from crewplan.core.errors import InputError


def view(
    sources: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="DIR|EPISODE",
            help="Runs' folders, or one episode's record. [default: the newest in runs/]",
        ),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="A .html page, or a 3D .gif, .mp4 or .png. [default: a page beside the run]"
        ),
    ] = None,
    three_d: Annotated[bool, typer.Option("--3d", help="Replay it in 3D, in a window.")] = False,
    camera: Annotated[
        str | None, typer.Option(metavar="NAME", help="In 3D: a robot's name, or above. [default: above]")
    ] = None,
    at: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="The moment that a .png shows. [default: the end]")
    ] = None,
) -> None:
    """Replay an episode or report on runs, in a page or in 3D."""
    from crewplan.viewer.pages import PAGE_ENDINGS

    sources = sources or [_newest_run()]
    names_a_page = out is not None and out.suffix.lower() in PAGE_ENDINGS
    if three_d and names_a_page:
        raise InputError("a page is not in 3D. Leave out --3d, or give --out a .gif, .mp4 or .png")
    if three_d or (out is not None and not names_a_page):
        _show_in_3d(sources, out, camera or "above", at)
    elif camera is not None or at is not None:
        raise InputError("--camera and --at are for 3D. Add --3d, or --out with a .gif, .mp4 or .png")
    else:
        _show_page(sources, out)


def _newest_run() -> Path:
    from crewplan.episodes.run_folder import RESULTS_FILE, fresh_folder

    runs = fresh_folder().parent
    if results := list(runs.glob(f"*/{RESULTS_FILE}")):
        return max(results, key=lambda path: path.stat().st_mtime_ns).parent
    raise InputError(f"there is no run in {runs}/. Make one with `crewplan run`, or name a run's folder")


def _show_in_3d(sources: list[Path], out: Path | None, camera: str, at: float | None) -> None:
    from functools import partial

    from rich.console import Console
    from rich.progress import track

    from crewplan.viewer.pages import sole_record
    from crewplan.viewer.three_d import pictures, window

    record = sole_record(sources)
    if record is None:
        raise InputError("3D shows one episode. Name one record, from a run's episodes/ folder")
    if out is None:
        window.show(record, camera=camera, at=at, opened=lambda: say((window.KEYS, "dim")))
        return
    console = Console(stderr=True)
    bar = partial(
        track, description="Drawing", console=console, transient=True, disable=not console.is_terminal
    )
    say(("Wrote ", "dim"), str(pictures.write_picture(record, out, camera=camera, at=at, progress=bar)))


def _show_page(sources: list[Path], out: Path | None) -> None:
    from crewplan.viewer.pages import replays_folder, write_page

    page = write_page(*sources, out=out)
    say(("Wrote ", "dim"), str(page))
    if (folder := replays_folder(page)).is_dir():
        say(("Its replays are in ", "dim"), str(folder), (". To send the page, send that folder too.", "dim"))
    if out is None:
        open_in_browser(page.resolve().as_uri())
