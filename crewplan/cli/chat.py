"""`crewplan chat`."""

import shlex
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Annotated, Any

import typer

from crewplan.cli import options, terminal
from crewplan.core.errors import InputError

_FASTEST = 100


@options.with_episode_options
def chat(
    scene: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="A room, House8-17 or a file. [default: FloorPlan1]"),
    ] = None,
    robots: Annotated[
        int | None, typer.Option(metavar="N", help="The size of the team. [default: 2]")
    ] = None,
    planner: Annotated[str, typer.Option(metavar="NAME", help=options.PLANNER_HELP)] = "pacv",
    seed: Annotated[int | None, typer.Option(metavar="N", help="Fixes where the robots start.")] = None,
    max_steps: Annotated[
        int | None, typer.Option(metavar="N", help="The most steps for one order. [default: 40]")
    ] = None,
    page: Annotated[bool, typer.Option("--page", help="Talk in the browser, beside the live room.")] = False,
    port: Annotated[int, typer.Option(metavar="N", min=0, max=65535, help="The page's; 0 is any.")] = 0,
    speed: Annotated[
        float | None,
        typer.Option(metavar="X", help="How fast time runs; 0 is flat out. [default: 1, or 0 in a pipe]"),
    ] = None,
    resume: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Go on from a talk's folder, or a saved crew.")
    ] = None,
    out: options.Out = None,
    **shared: Any,
) -> None:
    """Talk to a team: give order after order in a room that stays as they leave it."""
    from numba.core.event import install_listener

    from crewplan.cli.conversation import Conversation
    from crewplan.cli.narration import CompileNotice
    from crewplan.core.files import locate
    from crewplan.core.records import NO_MODEL
    from crewplan.episodes.crew.crew import Crew
    from crewplan.episodes.crew.keeping import CREW_FILE
    from crewplan.episodes.crew.talk import Talk
    from crewplan.episodes.run_folder import fresh_folder
    from crewplan.viewer.live import serving

    if speed is not None and not (speed == 0 or 0.1 <= speed <= _FASTEST):
        raise InputError(f"speed: should be from 0.1 to {_FASTEST}, or 0 (found {speed})")
    if port and not page:
        raise InputError("--port is for the page. Add --page")
    given = {"scene": scene, "robots": robots, "seed": seed, "max_steps": max_steps}
    arguments = {key: value for key, value in given.items() if value is not None} | shared["conditions"]
    arguments |= {"planner": planner, "model": shared["model"] or NO_MODEL}
    out, conversation = locate(out or fresh_folder()), Conversation(page)
    speed = float(page or conversation.is_typed) if speed is None else speed
    with ExitStack() as stack:
        stack.enter_context(install_listener("numba:compile", CompileNotice()))
        saved = resume and (locate(resume) / CREW_FILE if locate(resume).is_dir() else resume)
        crew = Crew.open(saved, **arguments) if saved else Crew(**arguments)
        talk = stack.enter_context(closing(Talk(crew, out, speed, conversation.show)))
        address = stack.enter_context(serving(talk, port, speed)) if page else None
        conversation.hold(talk, address)
    if talk.folder.orders:
        terminal.show_how_to_view(out)
        terminal.say(("Go on from here: ", "dim"), f"crewplan chat --resume {shlex.quote(str(out))}")
