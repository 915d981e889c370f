"""`crewplan run`."""

from contextlib import nullcontext
from typing import Annotated, Any

import typer

from crewplan.cli import options, terminal
from crewplan.core.errors import InputError


@options.with_episode_options
def run(
    instruction: Annotated[str, typer.Argument(metavar="INSTRUCTION", help="What to do, in quotes.")],
    scene: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="A room from `crewplan scenes`, House8-17, Rescue1 or a file. [default: FloorPlan1]",
        ),
    ] = None,
    robots: Annotated[int, typer.Option(metavar="N", help="The size of the team, up to 32 in a house.")] = 2,
    planner: Annotated[str, typer.Option(metavar="NAME", help=options.PLANNER_HELP)] = "pacv",
    seed: Annotated[int, typer.Option(metavar="N", help="Fixes the whole episode.")] = 0,
    max_steps: Annotated[
        int | None,
        typer.Option(metavar="N", help="The most steps that the team gets. [default: 40 in a room]"),
    ] = None,
    watch: Annotated[bool, typer.Option("--watch", help="Show it live, in 3D, in a window.")] = False,
    out: options.Out = None,
    as_json: options.Json = False,
    **shared: Any,
) -> None:
    """Have a team of robots carry out one instruction."""
    from numba.core.event import install_listener

    from crewplan.cli.narration import CompileNotice, Narrator, tell_ending
    from crewplan.core.records import NO_MODEL
    from crewplan.episodes.conditions import Conditions
    from crewplan.episodes.registry import env_of_scene
    from crewplan.episodes.run import run as run_episode
    from crewplan.episodes.run_folder import fresh_folder
    from crewplan.viewer.three_d.window import watching

    out = out or fresh_folder()
    env = Conditions(env=shared["conditions"].get("env", env_of_scene(scene))).env
    with (
        terminal.stdout_reserved(as_json),
        terminal.telling_how_to_go_on(out),
        install_listener("numba:compile", CompileNotice()),
        watching(env, Narrator()) if watch else nullcontext(Narrator()) as watcher,
    ):
        episode = run_episode(
            instruction,
            scene,
            robots=robots,
            planner=planner,
            seed=seed,
            max_steps=max_steps,
            model=shared["model"] or NO_MODEL,
            out=out,
            watcher=watcher,
            **shared["conditions"],
        )
        if episode.status != "refused":
            tell_ending(episode)
            terminal.show_how_to_view(out)
    if as_json:
        terminal.show_json(episode.model_dump(mode="json"))
    if episode.status == "refused":
        raise InputError(f"refused: {episode.reason}")
    raise typer.Exit(0 if episode.status == "done" else 1)
