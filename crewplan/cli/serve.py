"""`crewplan serve`."""

import socket
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Any

import typer

from crewplan.cli import options, terminal
from crewplan.core.errors import InputError, MissingExtraError

Tasks = Annotated[list[str] | None, typer.Option(metavar="ID", help="Only this task. Repeatable.")]
Tiers = Annotated[list[str] | None, typer.Option(metavar="NAME", help="Only this tier. Repeatable.")]
Robots = Annotated[int | None, typer.Option(metavar="N", help="The size of the team; 2, or the suite's.")]
Data = Annotated[list[Path] | None, typer.Option(metavar="PATH", help="Your copy of an outside benchmark.")]
Split = Annotated[str | None, typer.Option(metavar="NAME", help="The part of the suite: train, val or test.")]

#: Room for requests that play nothing, beside the episodes' connections.
_SPARE_CONNECTIONS = 64


@options.with_conditions
def serve(
    suite: Annotated[str, typer.Argument(metavar="SUITE", help="map-thor, or a suite's file.")],
    task: Tasks = None,
    tier: Tiers = None,
    scene: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Only this scene. Repeatable.")
    ] = None,
    robots: Robots = None,
    data: Data = None,
    split: Split = None,
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="Where to listen.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(metavar="N", min=0, max=65535, help="0 takes a free one.")] = 8000,
    max_episodes: Annotated[int, typer.Option(metavar="N", min=1, help="The most episodes at once.")] = 128,
    idle: Annotated[
        float, typer.Option(metavar="SECONDS", help="Drop a client that is silent so long.")
    ] = 600,
    **shared: Any,
) -> None:
    """Serve a suite's episodes to OpenEnv clients."""
    if not 0 < idle <= 1e6:
        raise InputError(f"idle: should be above 0 and at most 1,000,000 s (found {idle})")
    if not find_spec("openenv"):
        raise MissingExtraError('crewplan serve needs OpenEnv. Run: pip install "openenv>=0.10"')
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except (OSError, TypeError) as error:
        raise InputError(f"cannot listen on {host}:{port}: {error}. Give another --port or --host") from None
    import uvicorn

    from crewplan.adapters.text.bounds import LARGEST_REQUEST, is_loopback
    from crewplan.adapters.text.env import agent_env
    from crewplan.adapters.text.open_env import make_app

    env = agent_env(
        suite,
        task=task,
        tier=tier,
        scene=scene,
        robots=robots,
        data=data,
        split=split,
        **shared["conditions"],
    )
    env.reset(0)  # What fails every episode fails here, and the first client need not wait for the compiler.
    env.close()
    address, port = listener.getsockname()[:2]
    if not is_loopback(address):
        terminal.say(
            "Warning: there is no password, so anyone who reaches this address can play.", error=True
        )
    config = uvicorn.Config(
        make_app(env, max_episodes, idle, is_loopback(address)),
        interface="asgi3",
        log_level="warning",
        ws_max_size=LARGEST_REQUEST,
        ws_per_message_deflate=False,
        ws_ping_interval=None,  # A trainer that is busy for minutes answers no ping; --idle drops the dead.
        limit_concurrency=max_episodes + _SPARE_CONNECTIONS,
    )
    shown = f"[{address}]" if ":" in address else address
    terminal.say(f"Serving {len(env.episodes):,} episodes at http://{shown}:{port}")
    with listener, suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])
