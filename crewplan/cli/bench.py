"""`crewplan bench`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from crewplan.cli import options, terminal
from crewplan.core.errors import InputError


def _repeatable(metavar: str, about: str) -> Any:
    return typer.Option(metavar=metavar, help=f"{about} Repeatable.")


@options.with_episode_options
def bench(
    suite: Annotated[
        str, typer.Argument(metavar="SUITE", help="map-thor, or a suite's or experiment's file.")
    ],
    planner: Annotated[list[str] | None, _repeatable("NAME", options.PLANNER_HELP)] = None,
    robots: Annotated[list[int] | None, _repeatable("N", "The size of the team; 2, or the suite's.")] = None,
    data: Annotated[list[Path] | None, _repeatable("PATH", "Your copy of an outside benchmark.")] = None,
    split: Annotated[
        str | None, typer.Option(metavar="NAME", help="The part of the suite: train, val or test.")
    ] = None,
    task: Annotated[list[str] | None, _repeatable("ID", "Only this task.")] = None,
    tier: Annotated[list[str] | None, _repeatable("NAME", "Only this tier.")] = None,
    scene: Annotated[list[str] | None, _repeatable("NAME", "Only this scene.")] = None,
    seeds: Annotated[
        int | None, typer.Option(metavar="K", help="Play K seeds, from 0. [default: 1, or the suite's]")
    ] = None,
    sample: Annotated[
        int | None,
        typer.Option(metavar="N", help="Only N episodes, spread over tasks; the same N each time."),
    ] = None,
    jobs: Annotated[
        int | None, typer.Option(metavar="N", help="Episodes at once. [default: all cores, or --concurrency]")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Play on this Dask cluster (extra `cluster`).")
    ] = None,
    time_limit: Annotated[
        float | None,
        typer.Option(metavar="SECONDS", help="For one episode. [default: 600, or none with a model]"),
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Only tell the episodes and likely tokens.")
    ] = False,
    check_model: Annotated[
        bool, typer.Option("--check-model", help="With --dry-run, make one cheap call and say what works.")
    ] = False,
    out: options.Out = None,
    as_json: options.Json = False,
    **shared: Any,
) -> None:
    """Score planners on a suite of tasks."""
    from crewplan.benchmarks.sweep.experiment import load_experiment
    from crewplan.benchmarks.sweep.forecast import forecast
    from crewplan.benchmarks.sweep.runner import carry_out
    from crewplan.cli import bench_report
    from crewplan.episodes.run_folder import fresh_folder
    from crewplan.planner.llm.probe import probe_models

    if check_model and not (dry_run and shared["model"]):
        raise InputError("--check-model tries the model of a dry run. Give --dry-run and --model too")
    with terminal.stdout_reserved(as_json):
        selection = {"robots": robots, "tasks": task, "tiers": tier, "scenes": scene, "seeds": seeds}
        part = {"data": data, "split": split, "sample": sample}
        experiment = load_experiment(
            suite, planner or (), time_limit=time_limit, **part, **selection, **shared["conditions"]
        )
        flaws = [case.flaw for case in experiment.cases if case.flaw]
        for flaw in flaws:
            terminal.say(f"crewplan: will not be run: {flaw}", error=True)
        if dry_run:
            expected = forecast(experiment, shared["model"])
            terminal.show_table(expected.table())
            summary, failed = expected.data(), False
            if check_model:
                probes = probe_models(shared["model"])
                for line in (line for probe in probes for line in probe.lines()):
                    terminal.say(line)
                summary["models"] = list(map(asdict, probes))
                failed = not all(probe.usable for probe in probes)
        else:
            out = out or fresh_folder()
            with bench_report.progress(len(experiment), out) as report:
                run = carry_out(
                    experiment, shared["model"], jobs, out, report, scheduler=scheduler, time_limit=time_limit
                )
            bench_report.show(run)
            summary = bench_report.data(run) if as_json else {}
            failed = bool(flaws or run.info.stopped) or any(result.status == "error" for result in run)
    if as_json:
        terminal.show_json(summary)
    raise typer.Exit(int(failed))
