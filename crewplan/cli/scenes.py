"""`crewplan scenes`: an environment's scenes, and what is in one."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from crewplan.cli import options
from crewplan.cli.scene_export import export
from crewplan.cli.terminal import say, show_json
from crewplan.core.errors import InputError
from crewplan.core.text import printable


class _ShowByDefault(TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        named = args and args[0] in (*self.commands, "--help")
        return super().parse_args(ctx, args if named else ["show", *args])


scenes = typer.Typer(
    name="scenes",
    cls=_ShowByDefault,
    help="List the scenes, show one (scenes NAME), or export AI2-THOR's.",
    rich_markup_mode=None,
)
scenes.command()(export)


@scenes.command()
def show(
    name: Annotated[
        str | None,
        typer.Argument(metavar="NAME", help="Such as FloorPlan1, House8-17 or Rescue1. [default: list all]"),
    ] = None,
    env: options.Env = None,
    as_json: options.Json = False,
) -> None:
    """List the scenes, or show the objects and floor of one. The word show may be left out."""
    from crewplan.episodes.conditions import Conditions
    from crewplan.episodes.registry import check_conditions, env_of_scene, world_of
    from crewplan.episodes.world import HasScenes

    conditions = Conditions(env=env or env_of_scene(name)).with_world_file()
    if not isinstance(world := world_of(conditions), HasScenes):
        check_conditions(conditions)
        raise InputError(f"the world {conditions.env} does not list its scenes. Its suites name them")
    sheet = None if name is None else world.scene_sheet(name)
    if as_json:
        show_json(sheet.data if sheet else world.scene_rows())
    elif sheet:
        say(sheet.heading)
        say()
        _print_table(sheet.rows)
    else:
        _print_table(world.scene_rows())


def _print_table(rows: Sequence[Mapping[str, object]]) -> None:
    from rich.console import Console
    from rich.table import Table

    table = Table(*rows[0], box=None, pad_edge=False)
    for row in rows:
        table.add_row(*(printable(str(cell)) for cell in row.values()))
    Console(markup=False, emoji=False, highlight=False).print(table)
