"""`crewplan verify`."""

import re
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from crewplan.cli.options import Json
from crewplan.cli.terminal import say, show_json
from crewplan.core.errors import InputError
from crewplan.core.text import counted

if TYPE_CHECKING:
    from crewplan.safety.logic.model import Model

FORMAT_VERSION = 1
_STYLES = {"pass": "bold green", "fail": "bold red", "unknown": "bold yellow"}
_MARGIN = " " * 8
#: Of a longer path, the terminal shows both ends.
_STATES_SHOWN = 40
#: Of an episode, it shows the last events before the fault.
_EVENTS_SHOWN = 8


def verify(
    source: Annotated[
        Path, typer.Argument(metavar="EPISODE|MODEL.yaml", help="An episode's record, or your own model.")
    ],
    formula: Annotated[
        list[str] | None, typer.Option(metavar="F", help="Such as 'AG(asked -> AF paid)'. Repeatable.")
    ] = None,
    max_states: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help="Past this, the verdict is unknown. [default: 200000]"),
    ] = None,
    as_json: Json = False,
) -> None:
    """Audit an episode, or model-check a model of your own.

    The logic is CTL with commitment and trust. Exits with 1 unless every formula passes.
    """
    from crewplan.safety.logic.formula import parse

    for text in formula or ():
        parse(text)
    is_episode = _is_episode(source)
    report = _audit(source, formula) if is_episode else _check_file(source, formula, max_states)
    verdict = min((result["verdict"] for result in report["results"]), key=["fail", "unknown", "pass"].index)
    if as_json:
        show_json({"version": FORMAT_VERSION, "verdict": verdict} | report)
    else:
        _tell(report, is_episode)
    raise typer.Exit(0 if verdict == "pass" else 1)


def _is_episode(source: Path) -> bool:
    """A model may be JSON too, but a record leads with its result."""
    if source.suffix.casefold() != ".json" or not source.is_file():
        return source.is_dir()
    with suppress(OSError), source.open("rb") as file:
        return re.match(rb'[^{]*{[^{]*"result"\s*:', file.read(200)) is not None
    return False


def _audit(source: Path, formulas: list[str] | None) -> dict[str, Any]:
    from crewplan.benchmarks.household.audit import Audit
    from crewplan.viewer.pages import sole_record

    if (record := sole_record([source])) is None:
        raise InputError(f"{source} holds a whole suite. Name one record, from its episodes/ folder")
    audit = Audit(record)
    if not audit.has_commitments:
        raise InputError(
            f"{source}: {record.result.planner} noted no commitments with terms, so there is nothing to "
            "audit. Of the built-in planners, pacv and pacv-decentralised note them, in households"
        )
    model = audit.model()
    warnings = [f"still pending at the end: {', '.join(audit.pending)}"] if audit.pending else []
    return {
        "states": model.graph.size,
        "warnings": warnings,
        "results": _results(model, formulas or audit.formulas()),
    }


def _check_file(source: Path, formulas: list[str] | None, max_states: int | None) -> dict[str, Any]:
    from crewplan.safety.logic.checker import Verdict
    from crewplan.safety.logic.model import MOST_STATES, TooManyStatesError
    from crewplan.safety.logic.model_file import ModelFile

    file = ModelFile(source)
    if not (formulas := formulas or file.formulas):
        raise InputError(f"there is nothing to check. Give --formula, or list formulas in {source}")
    try:
        model, warnings = file.build(max_states or MOST_STATES)
    except TooManyStatesError as error:
        unknown = (Verdict(text, "unknown", reason=f"{error}. Raise --max-states") for text in formulas)
        return {"states": None, "warnings": [], "results": list(map(asdict, unknown))}
    return {"states": model.graph.size, "warnings": warnings, "results": _results(model, formulas)}


def _results(model: "Model", formulas: list[str]) -> list[dict[str, Any]]:
    from crewplan.safety.logic.checker import Checker

    verdicts = map(Checker(model).check, formulas)
    return [asdict(verdict) | {"path": list(map(model.name_of, verdict.path))} for verdict in verdicts]


def _tell(report: dict[str, Any], is_episode: bool) -> None:

    for result in report["results"]:
        say((result["verdict"].ljust(len(_MARGIN)), _STYLES[result["verdict"]]), result["formula"])
        if is_episode:
            for event in result["path"][-_EVENTS_SHOWN:]:
                say(_MARGIN, (event, "dim"))
        elif path := result["path"]:
            half = _STATES_SHOWN // 2
            shown = path if len(path) <= _STATES_SHOWN else [*path[:half], "...", *path[-half:]]
            loop = "" if result["loop"] is None else f" -> back to {path[result['loop']]}, for ever"
            say(_MARGIN, ("path: ", "dim"), " -> ".join(shown), loop)
        if result["reason"]:
            say(_MARGIN, result["reason"])
        for warning in result["warnings"]:
            say(_MARGIN, (f"Warning: {warning}", "yellow"))
    for warning in report["warnings"]:
        say((f"Warning: {warning}", "yellow"))
    passed = sum(result["verdict"] == "pass" for result in report["results"])
    size = f", on {counted(report['states'], 'state')}" if report["states"] else ""
    say(f"{passed} of {counted(len(report['results']), 'formula')} passed{size}.")
