"""`crewplan fly`."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from crewplan.cli import options, terminal
from crewplan.cli.terminal import say
from crewplan.core.errors import InputError
from crewplan.core.text import counted

if TYPE_CHECKING:
    from crewplan.missions.flying import FlownMission


def fly(
    mission: Annotated[
        str,
        typer.Argument(
            metavar="MISSION", help="A mission file; or with --model, a sentence to draft one from."
        ),
    ],
    abort: Annotated[
        list[str] | None,
        typer.Option(
            metavar="ID@SECONDS", help="A drone drops out; add :low_battery, :link_lost or :gps_lost."
        ),
    ] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="Fixes the search for routes.")] = 0,
    model: options.Model = None,
    api_base: options.ApiBase = None,
    api_key_env: options.ApiKeyEnv = None,
    out: options.Out = None,
    as_json: options.Json = False,
) -> None:
    """Plan a drone mission, and fly it in simulation.

    It writes flight plans that a ground station opens. Exits with 1 unless all was done safely.
    """
    from numba.core.event import install_listener

    from crewplan.cli.narration import CompileNotice, Narrator
    from crewplan.core.records import NO_MODEL
    from crewplan.core.steps import StepReport
    from crewplan.episodes.run_folder import fresh_folder
    from crewplan.missions import flying
    from crewplan.viewer.pages import write_page

    class Brief(Narrator):
        def stepped(self, number: int, report: StepReport) -> None:
            """Print nothing: a mission has a step for every sweep, which would bury the notes."""

    out = out or fresh_folder()
    with terminal.stdout_reserved(as_json), install_listener("numba:compile", CompileNotice()):
        is_sentence = " " in mission.strip() and not mission.lower().endswith((".yaml", ".yml", ".json"))
        if (model not in (None, NO_MODEL) or api_base or api_key_env) and not is_sentence:
            raise InputError("a model only drafts a mission from a sentence. To fly a file, leave it out")
        path = (
            _draft(mission, out, model, api_base=api_base, api_key_env=api_key_env)
            if is_sentence
            else Path(mission)
        )
        flown = flying.fly(path, aborts=abort or (), out=out, seed=seed, watcher=Brief())
        _tell_ending(flown, len(abort or ()))
        say(("Flight plans: ", "dim"), str(out))
        say(("Replay: ", "dim"), str(write_page(out)))
        say(("This was a kinematic simulation. It authorises no flight.", "dim"))
    if as_json:
        terminal.show_json(flown.model_dump(mode="json"))
    raise typer.Exit(0 if flown.success else 1)


def _draft(sentence: str, out: Path, model: str | None, **server: str | None) -> Path:
    from crewplan.core.files import writing
    from crewplan.core.outputs import in_the_way
    from crewplan.episodes.models import choose_model
    from crewplan.missions.drafting import draft_mission
    from crewplan.planner.llm.client import ModelClient

    settings, path = choose_model(model, **server), out / "mission.yaml"
    if settings is None:
        raise InputError("name a mission file, ending in .yaml; or add --model to draft one from a sentence")
    if os.path.lexists(path):
        raise in_the_way(path)
    text = draft_mission(sentence, ModelClient(settings).for_episode(0))
    with writing(path):
        path.write_text(text, encoding="utf-8")
    say(f"{settings.label} drafted {path}. Check its places and limits.")
    return path


def _tell_ending(flown: "FlownMission", aborts: int) -> None:

    say()
    if flown.status not in ("done", "gave_up"):
        say((f"Stopped: {flown.reason}", "bold red"))
    tasks = counted(len(flown.completed) + len(flown.unfinished), "task")
    ending = f"{len(flown.completed)} of {tasks} done in {flown.finish_s:.0f} s"
    say(
        (ending, "bold green" if flown.success else "bold yellow"),
        f", with {counted(flown.replans, 'new plan')}.",
    )
    reports = [flown.record.start, *(step.report for step in flown.record.steps)]
    if late := aborts - sum(len(report.events) for report in reports):
        say((f"The mission ended before the time of {counted(late, 'abort')}.", "yellow"))
    for task in flown.unfinished:
        say(("Unfinished ", "yellow"), f"{task['id']}: {task['reason']}")
    for name, survey in flown.surveys.items():
        closed = f"; zones close another {survey['closed_m2']:,.0f} m²" if survey["closed_m2"] else ""
        say(f"Survey {name}: {survey['covered']:.1%} covered{closed}.")
    least = "" if flown.min_separation is None else f" Least distance: {flown.min_separation:.1f} m."
    say(
        f"Losses of separation: {flown.separation_losses}. Zone entries: {flown.zone_entries}. "
        f"Reserves spent: {', '.join(flown.reserves_spent) or 'none'}.{least}"
    )
