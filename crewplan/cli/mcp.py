"""`crewplan mcp`."""

from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Any

import typer

from crewplan.cli import options
from crewplan.cli.serve import Data, Robots, Split, Tasks, Tiers
from crewplan.core.errors import InputError, MissingExtraError


@options.with_episode_options
def mcp(
    suite: Annotated[
        str | None, typer.Argument(metavar="[SUITE]", help="With none, the client gives the instructions.")
    ] = None,
    scene: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The scene. [default: FloorPlan1, or all of the suite's]"),
    ] = None,
    task: Tasks = None,
    tier: Tiers = None,
    robots: Robots = None,
    data: Data = None,
    split: Split = None,
    max_episodes: Annotated[int, typer.Option(metavar="N", min=1, help="The most episodes in all.")] = 1000,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Gets a run's folder for each episode.")] = Path(
        "runs"
    ),
    **shared: Any,
) -> None:
    """Let an MCP client drive the robots, or give orders, on standard input and output."""
    if not find_spec("mcp"):
        raise MissingExtraError.of("crewplan mcp", "mcp")
    from crewplan.adapters.source import EpisodeSource
    from crewplan.adapters.text.mcp_server import make_server
    from crewplan.adapters.text.session import OneScene, Session
    from crewplan.core.files import locate

    if suite is None and (task or tier or data or split):
        raise InputError(
            "--task, --tier, --data and --split choose from a suite. Name one: crewplan mcp map-thor"
        )
    source = (
        OneScene.checked(scene, 2 if robots is None else robots, shared["conditions"])
        if suite is None
        else EpisodeSource(
            suite, task, scene, robots, text=True, tier=tier, data=data, split=split, **shared["conditions"]
        )
    )
    session = Session(source, shared["model"], locate(out).absolute(), max_episodes)
    with suppress(KeyboardInterrupt):
        make_server(session).run("stdio")
    session.leave()
