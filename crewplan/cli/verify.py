"""`crewplan verify`."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from crewplan.cli.options import Json
from crewplan.core.errors import InputError
from crewplan.core.text import counted

if TYPE_CHECKING:
    from crewplan.safety.logic.model import Model

FORMAT_VERSION = 1
_STYLES = {"pass": "bold green", "fail": "bold red", "unknown": "bold yellow"}
_MARGIN = " " * 8
#: Of a longer path, the terminal shows both ends.
_STATES_SHOWN = 40


def verify(
    source: Annotated[Path, typer.Argument(metavar="MODEL.yaml", help="Your own model.")],
    formula: Annotated[
        list[str] | None, typer.Option(metavar="F", help="Such as 'AG(asked -> AF paid)'. Repeatable.")
    ] = None,
    max_states: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help="Past this, the verdict is unknown. [default: 200000]"),
    ] = None,
    as_json: Json = False,
) -> None:
    """Check a model against formulas of CTL with commitment and trust."""
    from crewplan.cli.terminal import show_json
    from crewplan.safety.logic.checker import Verdict
    from crewplan.safety.logic.formula import parse
    from crewplan.safety.logic.model import MOST_STATES, TooManyStatesError
    from crewplan.safety.logic.model_file import ModelFile

    file = ModelFile(source)
    formulas = formula or file.formulas
    if not formulas:
        raise InputError(f"there is nothing to check. Give --formula, or list formulas in {source}")
    for text in formulas:
        parse(text)
    try:
        model, warnings = file.build(max_states or MOST_STATES)
        states, results = model.graph.size, _results(model, formulas)
    except TooManyStatesError as error:
        unknown = (Verdict(text, "unknown", reason=f"{error}. Raise --max-states") for text in formulas)
        states, warnings, results = None, [], list(map(asdict, unknown))
    verdict = min((result["verdict"] for result in results), key=["fail", "unknown", "pass"].index)
    report = {"verdict": verdict, "states": states, "warnings": warnings, "results": results}
    if as_json:
        show_json({"version": FORMAT_VERSION} | report)
    else:
        _tell(report)
    raise typer.Exit(0 if verdict == "pass" else 1)


def _results(model: "Model", formulas: list[str]) -> list[dict[str, Any]]:
    from crewplan.safety.logic.checker import Checker

    verdicts = map(Checker(model).check, formulas)
    return [asdict(verdict) | {"path": list(map(model.name_of, verdict.path))} for verdict in verdicts]


def _tell(report: dict[str, Any]) -> None:
    from crewplan.cli.terminal import say

    for result in report["results"]:
        say((result["verdict"].ljust(len(_MARGIN)), _STYLES[result["verdict"]]), result["formula"])
        if path := result["path"]:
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
