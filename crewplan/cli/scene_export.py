"""`crewplan scenes export`."""

from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from crewplan.cli.terminal import say


def export(
    names: Annotated[list[str], typer.Argument(metavar="NAME", help="Rooms that your AI2-THOR can load.")],
    out: Annotated[
        Path, typer.Option(metavar="DIR|FILE", help="A folder, or for one room a .json file.")
    ] = Path(),
) -> None:
    """Save rooms of AI2-THOR as files that --scene takes.

    Each has the player's own floor.
    """
    from crewplan.core.errors import InputError
    from crewplan.envs.household.ai2thor.settings import ThorSettings
    from crewplan.envs.household.scenes.files import checked, write_export

    is_file = out.suffix.lower() == ".json"
    if is_file and len(names) > 1:
        raise InputError("a file holds one room. Give --out a folder")
    settings = ThorSettings.from_environment()
    settings.launch_arguments()  # Names a missing extra before anything imports it.
    from crewplan.envs.household.ai2thor.session import Session

    for name in names:
        with closing(Session(settings, name, agents=1)) as session:
            scene = checked(session.scene)
        path = out if is_file else out / f"{scene.name}.json"
        write_export(scene, path)
        say(("Wrote ", "dim"), str(path))
