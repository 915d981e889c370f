"""The `crewplan` command. Each command's file imports its heavy parts only when it runs."""

import signal
import sys

import typer

from crewplan.cli.bench import bench
from crewplan.cli.chat import chat
from crewplan.cli.compare import compare
from crewplan.cli.crosscheck import crosscheck
from crewplan.cli.export import export
from crewplan.cli.fly import fly
from crewplan.cli.list import list_all
from crewplan.cli.mcp import mcp
from crewplan.cli.memory import memory
from crewplan.cli.run import run
from crewplan.cli.safety import safety
from crewplan.cli.scenes import scenes
from crewplan.cli.serve import serve
from crewplan.cli.verify import verify
from crewplan.cli.view import view
from crewplan.core.collector import collect_seldom
from crewplan.core.errors import CrewplanError, InputError
from crewplan.core.text import printable

app = typer.Typer(
    help="Robot teams that carry out long tasks from one sentence.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(run)
app.command()(chat)
app.command()(bench)
app.command()(compare)
app.command()(crosscheck)
app.command()(export)
app.command("list")(list_all)
app.add_typer(memory)
app.command()(safety)
app.add_typer(scenes)
app.command()(verify)
app.command()(view)
app.command()(fly)
app.command()(mcp)
app.command()(serve)


def main() -> None:
    collect_seldom()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # As a batch system stops a job.
    try:
        app()
    except CrewplanError as error:
        typer.echo(f"crewplan: {printable(str(error))}", err=True)
        sys.exit(2 if isinstance(error, InputError) else 1)
