"""`crewplan scenes`: the rooms, and what is in one."""

from collections import Counter
from typing import TYPE_CHECKING, Annotated, Any

import typer

from crewplan.cli import options

if TYPE_CHECKING:
    from crewplan.core.things import Scene


def scenes(
    name: Annotated[str | None, typer.Argument(help="A room, such as FloorPlan1. Default: list all.")] = None,
    as_json: options.Json = False,
) -> None:
    """List the rooms, or show the objects and floor of one."""
    from crewplan.cli.terminal import show_json
    from crewplan.envs.household.library import find_scene
    from crewplan.envs.household.pack import load_scene, scene_names

    if name is None:
        summaries = [_summary(load_scene(each)) for each in scene_names()]
        if as_json:
            show_json(summaries)
        else:
            _print_table(list(summaries[0]), [list(summary.values()) for summary in summaries])
    elif as_json:
        show_json(_details(find_scene(name)))
    else:
        _print_room(find_scene(name))


def _reachable(scene: "Scene") -> list[list[float]]:
    from crewplan.geometry.floor import Floor

    cells: list[list[float]] = Floor(scene.floor).cells.tolist()
    return cells


def _summary(scene: "Scene") -> dict[str, str | int]:
    cells = len(_reachable(scene))
    return {"name": scene.name, "room": scene.room, "objects": len(scene.things), "cells": cells}


def _details(scene: "Scene") -> dict[str, Any]:
    from crewplan.envs.household.pack import scene_to_json

    data = scene_to_json(scene)
    objects = [{"id": thing["id"], "type": thing.pop("kind"), **thing} for thing in data.pop("things")]
    return {**data, "objects": objects, "reachable": _reachable(scene)}


def _print_room(scene: "Scene") -> None:
    typer.echo("{name}: {room}, {objects} objects, {cells} cells to stand on\n".format_map(_summary(scene)))
    kind_of = {thing.id: thing.kind for thing in scene.things}
    rows = []
    for kind, count in sorted(Counter(kind_of.values()).items()):
        alike = [thing for thing in scene.things if thing.kind == kind]
        places = {kind_of[thing.place] for thing in alike if thing.place}
        states = {state for thing in alike for state in thing.states}
        rows.append([kind, count, ", ".join(sorted(places)), ", ".join(sorted(states))])
    _print_table(["type", "count", "in or on", "state"], rows)


def _print_table(header: list[str], rows: list[list[Any]]) -> None:
    from rich.console import Console
    from rich.table import Table

    table = Table(*header, box=None, pad_edge=False)
    for row in rows:
        table.add_row(*map(str, row))
    Console(markup=False, highlight=False).print(table)
