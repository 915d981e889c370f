"""The `crewplan` command. Each command's file imports its heavy parts only when it runs."""

import sys

import typer

from crewplan.cli.scenes import scenes
from crewplan.cli.safety import safety
from crewplan.core.errors import CrewplanError, InputError

app = typer.Typer(
    help="Robot teams that carry out long tasks from one sentence.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(safety)
app.command()(scenes)


@app.callback()
def _commands() -> None:
    """Keeps each command's name required, however few there are."""


def main() -> None:
    try:
        app()
    except CrewplanError as error:
        typer.echo(f"crewplan: {error}", err=True)
        sys.exit(2 if isinstance(error, InputError) else 1)
