"""`crewplan crosscheck`."""

from dataclasses import asdict, astuple
from typing import Annotated, Any

import typer

from crewplan.cli import options, terminal


def crosscheck(
    suite: Annotated[str, typer.Argument(metavar="SUITE", help="map-thor, or a suite's file.")],
    planner: Annotated[str, typer.Option(metavar="NAME", help=options.PLANNER_HELP)] = "pacv",
    robots: Annotated[int, typer.Option(metavar="N", help="The size of the team, from 1 to 6.")] = 2,
    task: Annotated[list[str] | None, typer.Option(metavar="ID", help="Only this task. Repeatable.")] = None,
    scene: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Only this scene. Repeatable.")
    ] = None,
    out: options.Out = None,
    as_json: options.Json = False,
) -> None:
    """List where our simulator and AI2-THOR disagree.

    Each episode is played in both, with no model.
    """
    from crewplan.benchmarks.results.crosscheck import disagreements
    from crewplan.benchmarks.results.groups import simulator_name
    from crewplan.benchmarks.results.tables import Table
    from crewplan.benchmarks.sweep.experiment import load_experiment
    from crewplan.benchmarks.sweep.runner import carry_out
    from crewplan.cli import bench_report
    from crewplan.core.text import counted
    from crewplan.episodes.run_folder import fresh_folder

    out, runs = out or fresh_folder(), []
    chosen: dict[str, Any] = {"robots": robots, "tasks": task, "scenes": scene}
    experiments = {
        env: load_experiment(suite, [planner], env=env, **chosen) for env in ("household", "ai2thor")
    }
    with terminal.stdout_reserved(as_json):
        for env, experiment in experiments.items():
            with bench_report.progress(len(experiment), out / env) as report:
                runs.append(carry_out(experiment, None, None, out / env, report))
        found = list(disagreements(*runs))
        title = f"{counted(len(found), 'disagreement')} in {counted(runs[0].info.planned, 'episode')}"
        notes = [
            f"Simulators: {simulator_name(*runs[0], *runs[1])}. Model: none.",
            f"Both runs are in {out}.",
        ]
        rows = [list(astuple(each)) for each in found]
        terminal.show_table(Table(title, ["Episode", "About", "household", "ai2thor"], rows, notes))
    if as_json:
        terminal.show_json([asdict(each) for each in found])
    failed = any(run.info.stopped or any(result.status == "error" for result in run) for run in runs)
    raise typer.Exit(int(failed))
