"""The rescue world as a `World`."""

from pathlib import Path
from typing import Any

from crewplan.benchmarks.rescue.checklist import checklist_figures
from crewplan.benchmarks.rescue.scorer import RescueScorer
from crewplan.benchmarks.rescue.suite import RescueCase, read_cases, scene_fields
from crewplan.benchmarks.suite import HasSuiteFormat
from crewplan.core.briefing import Briefing, Planner
from crewplan.core.files import Document
from crewplan.core.records import EpisodeRecord
from crewplan.core.things import Scene, Thing
from crewplan.envs.rescue.env import Rescue
from crewplan.envs.rescue.layout import RescueLayout
from crewplan.envs.rescue.library import GENERATED, scene_names
from crewplan.episodes.conditions import Conditions
from crewplan.episodes.scoring import motion_between_steps
from crewplan.episodes.settings import EpisodeSettings
from crewplan.episodes.world import (
    ChecksConditions,
    Figures,
    HasOracle,
    HasScenes,
    Measured,
    Row,
    SceneSheet,
    Scored,
    World,
)
from crewplan.planner.pacv.loop import Pacv
from crewplan.planner.pacv.plan_source import PlanSource
from crewplan.planner.pacv.team import Team
from crewplan.planner.rescue.plan import RescuePlan, Subtask


class RescueWorld(
    World[RescueCase],
    Scored[RescueCase],
    Measured[RescueCase],
    HasOracle[RescueCase],
    ChecksConditions,
    HasScenes,
    HasSuiteFormat,
):
    case_type = RescueCase

    def check(self, conditions: Conditions) -> None:
        conditions.allow_only("feedback")

    def open(self, settings: EpisodeSettings[RescueCase], *, omniscient: bool) -> Rescue:
        robots, seed = settings.robots, settings.seed
        layout = settings.case.layout_for(robots, seed)
        return Rescue(layout, robots, seed, feedback=settings.conditions.feedback, omniscient=omniscient)

    def case_fields(self, scene: str | Path | None, conditions: Conditions) -> dict[str, Any]:
        return scene_fields(str(scene or scene_names()[0]))

    def read_cases(self, document: Document, conditions: Conditions) -> list[RescueCase]:
        return read_cases(document)

    def oracle(self, case: RescueCase, scene: Scene) -> Planner:
        return _Oracle(case.subjects(scene))

    def scorer(self, case: RescueCase, scene: Scene) -> RescueScorer | None:
        return RescueScorer(case.subjects(scene)) if case.goal else None

    def measure(self, case: RescueCase, record: EpisodeRecord) -> Figures:
        figures = motion_between_steps(record)
        if case.goal and not case.layout and GENERATED not in case.scene:
            reports = [record.start, *(step.report for step in record.steps)]
            figures["details"] = checklist_figures(record.scene, reports)
        return figures

    def scene_rows(self) -> list[Row]:
        return [_summary(_sample(name)) for name in scene_names()]

    def scene_sheet(self, name: str) -> SceneSheet:
        layout = _sample(name)
        heading = "{name}: {size} cells, {rules} rules, fires: {fires}, people: {people}".format_map(
            _summary(layout)
        )
        if GENERATED in heading:
            heading += ". Drawn afresh for each seed and team; this is seed 0 with 2 robots"
        rows: list[Row] = [
            {"name": site.name, "at": f"{site.at[0]}, {site.at[1]}", "supply": getattr(site, "supply", "")}
            for site in (*layout.fires, *layout.people, *layout.reservoirs, layout.deposit)
        ]
        return SceneSheet(heading, rows, layout.model_dump(mode="json"))


class _Oracle(Pacv, PlanSource):
    """`pacv`'s skills, given the goal. Run it in an environment that shows everything at the start."""

    def __init__(self, subjects: list[Thing]) -> None:
        super().__init__()
        self._subjects = subjects

    def plan(self, team: Team) -> RescuePlan:
        return RescuePlan(
            subtasks=[
                Subtask(do="extinguish" if t.kind == "Fire" else "rescue", name=t.id) for t in self._subjects
            ]
        )

    def _make_source(self, briefing: Briefing) -> PlanSource:
        return self


def _sample(name: str) -> RescueLayout:
    return RescueCase(instruction=name, **scene_fields(name)).layout_for(robots=2, seed=0)


def _summary(layout: RescueLayout) -> Row:
    return {
        "name": str(layout.name),
        "size": f"{layout.size[0]} x {layout.size[1]}",
        "rules": layout.rules.like,
        "fires": len(layout.fires),
        "people": len(layout.people),
    }


WORLD = RescueWorld()
