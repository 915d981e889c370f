"""`crewplan safety`: the monitor's case studies."""

from collections import Counter
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from crewplan.cli import options
from crewplan.core.errors import InputError
from crewplan.core.text import printable

if TYPE_CHECKING:
    from crewplan.safety import Takeover
    from crewplan.safety.studies.study import Study
    from crewplan.safety.studies.views import Run

FORMAT_VERSION = 1
_MOST_LISTED = 1000
_GUARDS = {
    "proved": "proved monitor",
    "barrier": "barrier monitor (our reconstruction of the paper's)",
    None: "no monitor",
}


class Baseline(StrEnum):
    PROVED = "proved"
    BARRIER = "barrier"


class Drive(StrEnum):
    HOLONOMIC = "holonomic"
    WHEELS = "wheels"
    MIXED = "mixed"


def safety(
    case: Annotated[str, typer.Argument(metavar="STUDY", help="flocking, rovers, microgrid, swap or yard.")],
    agents: Annotated[int | None, typer.Option(metavar="N", help="How many. [default: the study's]")] = None,
    controller: Annotated[
        str, typer.Option(metavar="NAME", help="usual, straight, ram, random, centre, nan or FILE.py:CLASS.")
    ] = "usual",
    no_monitor: options.NoMonitor = False,
    baseline: Annotated[
        Baseline, typer.Option(help="barrier is our reconstruction of the paper's.", case_sensitive=False)
    ] = Baseline.PROVED,
    seed: Annotated[
        int, typer.Option(metavar="N", help="Fixes the starts, the noise and the controller's dice.")
    ] = 0,
    seconds: Annotated[
        float | None, typer.Option(metavar="S", help="The longest that it may last. [default: the study's]")
    ] = None,
    position_error: Annotated[float, typer.Option(metavar="M", help="In each measured position.")] = 0.0,
    velocity_error: Annotated[float, typer.Option(metavar="M/S", help="In a neighbour's velocity.")] = 0.0,
    drive: Annotated[
        Drive, typer.Option(help="mixed has both kinds, and delays from 0 to K.", case_sensitive=False)
    ] = Drive.HOLONOMIC,
    delay: Annotated[int, typer.Option(metavar="K", help="Commands act this many periods late.")] = 0,
    people: Annotated[int, typer.Option(metavar="N", help="People who walk about and chase robots.")] = 0,
    physics: options.Physics = False,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE.svg", help="For the picture. [default: in runs/safety/]")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Run a case study of the safety monitor, and draw it."""
    from crewplan.cli import terminal
    from crewplan.core.files import writing
    from crewplan.core.outputs import check_replaceable
    from crewplan.envs.motion.physics import study_plant
    from crewplan.safety.studies.study import Study, ideal_plant, run_study
    from crewplan.viewer.safety_picture import draw_run

    if no_monitor and baseline is Baseline.BARRIER:
        raise InputError("--baseline barrier is a kind of monitor. Leave out either it or --no-monitor.")
    if out is not None and out.suffix.casefold() != ".svg":
        raise InputError(f"the picture is an SVG file, so --out must end in .svg, not {out.name!r}")
    study = Study(
        case.strip().casefold(), agents, controller, None if no_monitor else baseline.value,
        seed, seconds, position_error, velocity_error, drive.value, delay, people,
    )  # fmt: skip
    if physics and study.case == "microgrid":
        raise InputError("the microgrid has no bodies to move. Leave out --physics.")
    with terminal.stdout_reserved(as_json):
        run = run_study(study, study_plant if physics else ideal_plant)
    summary = _summarise(study, run)
    setting = ", ".join([_GUARDS[study.baseline], *_conditions(study)])
    title = (
        f"{study.case}: {summary['agents']} agents, {printable(Path(controller).name)} controller, "
        f"{setting}, seed {seed}{', in Bullet' if physics else ''}"
    )
    verdict = _verdict(summary)
    picture = out or _usual_place(study, summary)
    check_replaceable(picture)
    with writing(picture):
        picture.write_text(draw_run(run, title, verdict), encoding="utf-8")
    if as_json:
        terminal.show_json(summary | {"picture": str(picture)})
    else:
        terminal.say((title, "bold"))
        terminal.say(verdict)
        if run.takeovers:
            reasons = ", ".join(f"{reason} {count}" for reason, count in summary["takeover_reasons"].items())
            terminal.say(f"Takeovers: {len(run.takeovers)} ({reasons}). --json lists who, when and why.")
        terminal.say(("Picture: ", "dim"), str(picture))


def _summarise(study: "Study", run: "Run") -> dict[str, Any]:
    periods, agents = run.on_baseline.shape
    return {
        "version": FORMAT_VERSION,
        "case": study.case,
        "agents": agents,
        "controller": study.controller,
        "monitor": study.baseline is not None,
        "baseline": study.baseline,
        "seed": study.seed,
        "position_error": study.position_error,
        "velocity_error": study.velocity_error,
        "drive": study.drive,
        "delay": study.delay,
        "people": study.people,
        "sim_time_s": round(periods * run.period, 6),
        "agent_steps": periods * agents,
        "violations": run.violations,
        "baseline_share": float(run.on_baseline.mean()),
        **run.figures,
        **({} if run.takeovers is None else _takeovers(run.takeovers)),
    }


def _takeovers(takeovers: list["Takeover"]) -> dict[str, Any]:
    return {
        "takeovers": len(takeovers),
        "takeover_reasons": dict(Counter(each.reason for each in takeovers).most_common()),
        "first_takeovers": [each._asdict() for each in takeovers[:_MOST_LISTED]],
    }


def _conditions(study: "Study") -> list[str]:
    named = {
        study.drive: study.drive != "holonomic",
        f"delay {study.delay}": study.delay,
        f"people {study.people}": study.people,
    }
    return [name for name, holds in named.items() if holds]


def _verdict(summary: dict[str, Any]) -> str:
    phrases = {
        "violations": "Violations: {violations} in {sim_time_s:g} s",
        "contacts": "Contacts: {contacts}",
        "people_hit": "People hit: {people_hit}",
        "min_separation": "Least separation: {min_separation:.4f} m",
        "min_voltage": "Voltage: {min_voltage:.3f} to {max_voltage:.3f}",
        "baseline_share": "On the baseline: {baseline_share:.0%}",
        "infeasible": "Infeasible: {infeasible}",
        "waypoints": "Way-points: {waypoints_reached} of {waypoints}",
        "time_ratio": "Time: {time_ratio:.2f}x straight",
    }
    return " ".join(
        f"{text.format(**summary)}." for key, text in phrases.items() if summary.get(key) is not None
    )


def _usual_place(study: "Study", summary: dict[str, Any]) -> Path:
    controller = summary["controller"].rpartition(":")[2].strip()
    noisy = study.position_error or study.velocity_error
    parts = (
        summary["case"],
        summary["agents"],
        controller,
        summary["baseline"] or "unguarded",
        summary["seed"],
        *([f"noise{study.position_error:g}", f"{study.velocity_error:g}"] if noisy else []),
        *(name.replace(" ", "") for name in _conditions(study)),
        *(["bullet"] if "contacts" in summary else []),
    )
    return Path("runs", "safety", "-".join(map(str, parts)) + ".svg")
