"""`crewplan memory`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from crewplan.cli import options, terminal
from crewplan.core.errors import InputError, as_listed
from crewplan.core.text import counted

if TYPE_CHECKING:
    from crewplan.planner.memory.store import Memory

memory = typer.Typer(
    name="memory",
    help="List, clear or adopt what --memory has kept.",
    no_args_is_help=True,
    rich_markup_mode=None,
)

File = Annotated[Path, typer.Argument(metavar="FILE", help="The file that --memory named.")]
Home = Annotated[str | None, typer.Option(metavar="NAME", help="Only this home.")]


@memory.command("list")
def list_facts(
    file: File,
    home: Home = None,
    unverified: Annotated[
        bool, typer.Option("--unverified", help="Check no signatures, as when the key is gone.")
    ] = False,
    as_json: options.Json = False,
) -> None:
    """Show each home's visits, things and dead ends. Exits with 1 if altered rows have been set aside."""
    from crewplan.benchmarks.results.tables import Table
    from crewplan.planner.memory.database import VERSION
    from crewplan.planner.memory.listing import rows

    store = _open(file)
    homes, set_aside = store.unverified_contents() if unverified else store.contents()
    chosen = None if home is None else _match("home", home, list(homes))
    homes = {name: entries for name, entries in homes.items() if chosen in (None, name)}
    if as_json:
        listed = {
            name: [entry.fact.model_dump() | {"origins": entry.origins} for entry in entries]
            for name, entries in homes.items()
        }
        terminal.show_json({"version": VERSION, "homes": listed, "set_aside": set_aside})
    else:
        for name, entries in homes.items():
            terminal.show_table(Table(name, ["Fact", "Origins"], rows(entries), []))
        terminal.say(f"{counted(sum(map(len, homes.values())), 'fact')} of {counted(len(homes), 'home')}.")
    if set_aside:
        terminal.say(f"crewplan: {counted(set_aside, 'altered row')} set aside, and not used", error=True)
    raise typer.Exit(int(bool(set_aside)))


@memory.command()
def clear(
    file: File,
    home: Home = None,
    origin: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Only what rests on a robot, or a visit such as visit-3."),
    ] = None,
) -> None:
    """Forget everything, or one home, or all that came from one origin."""

    store = _open(file)
    if home is not None:
        home = _match("home", home, list(store.unverified_contents()[0]))
    if origin is None:
        forgotten = store.clear(home)
    else:
        entries = (entry for entries in store.contents()[0].values() for entry in entries)
        origins = sorted({each for entry in entries for each in entry.origins})
        forgotten = store.revoke(_match("origin", origin, origins), home)
    terminal.say(f"Forgot {counted(forgotten, 'fact')}.")


@memory.command()
def adopt(file: File) -> None:
    """Take back a memory whose key is gone, by signing it with this machine's key.

    You vouch for what it holds, so read it first with `memory list --unverified`.
    """

    store = _open(file)
    signed = store.adopt()
    terminal.say(f"Adopted {counted(signed, 'fact')}." if signed else "There was nothing to adopt.")
    if set_aside := store.contents()[1]:
        terminal.say(f"crewplan: {counted(set_aside, 'altered row')} set aside, and not used", error=True)


def _open(file: Path) -> "Memory":
    from crewplan.core.files import locate
    from crewplan.planner.memory.store import Memory

    if not locate(file).is_file():
        raise InputError(f"there is no memory at {file}. `crewplan run --memory FILE` makes one")
    return Memory(file)


def _match(what: str, name: str, valid: list[str]) -> str:
    if not valid:
        raise InputError(f"the memory is empty, so it has no {what} {name!r}")
    return as_listed(what, name.strip(), valid)
