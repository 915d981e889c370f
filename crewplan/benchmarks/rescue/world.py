"""The rescue world, as the runner sees it."""

import math
from collections.abc import Mapping, Sequence
from itertools import combinations
from pathlib import Path
from typing import Any

from crewplan.benchmarks.rescue.checklist import checklist_figures
from crewplan.benchmarks.rescue.suite import check_suite, layout_of, scene_fields
from crewplan.benchmarks.suite import Suite
from crewplan.core.actions import Action
from crewplan.core.briefing import Briefing, Planner
from crewplan.core.errors import InputError
from crewplan.core.files import Document
from crewplan.core.records import EpisodeRecord
from crewplan.core.steps import Outcome
from crewplan.core.things import Scene, Thing
from crewplan.envs.rescue.env import Rescue
from crewplan.envs.rescue.layout import Layout
from crewplan.envs.rescue.library import GENERATED, scene_names
from crewplan.episodes.conditions import Conditions
from crewplan.episodes.scoring import final_state
from crewplan.episodes.settings import Case, EpisodeSettings
from crewplan.episodes.world import Figures, Row, SceneSheet
from crewplan.planner.pacv.loop import Pacv
from crewplan.planner.pacv.plan_source import Seat
from crewplan.planner.pacv.roles import Team
from crewplan.planner.rescue.plan import Plan, Subtask


class RescueWorld:
    """A `World`."""

    name = "rescue"

    def check(self, conditions: Conditions) -> None:
        for option in ("physics", "pictures", "hazards", "memory"):
            if getattr(conditions, option):
                raise InputError(f"the rescue world is a grid, with no {option}. Leave that option out")

    def open(self, settings: EpisodeSettings, *, omniscient: bool) -> Rescue:
        robots, seed = settings.robots, settings.seed
        layout = layout_of(settings.case, robots, seed)
        return Rescue(layout, robots, seed, feedback=settings.conditions.feedback, omniscient=omniscient)

    def case_fields(self, scene: str | Path | None) -> dict[str, Any]:
        return scene_fields(str(scene or scene_names()[0]))

    def suite(self, document: Document) -> Suite:
        return check_suite(document)

    def oracle(self, case: Case, scene: Scene) -> Planner:
        return _Oracle(_subjects(case, scene))

    def motion(self, record: EpisodeRecord) -> Figures:
        """Robots have no bodies on the way, so they are measured where each step leaves them."""
        reports = [record.start, *(step.report for step in record.steps)]
        ends = ([track.poses[-1][:2] for track in report.tracks.values()] for report in reports)
        gaps = [math.dist(*pair) for cells in ends for pair in combinations(cells, 2)]
        ticks = sum(max(len(track.poses) for track in report.tracks.values()) - 1 for report in reports)
        return {
            "collisions": sum(gap < 2 * record.radius for gap in gaps),
            "min_separation": min(gaps, default=None),
            "sim_time_s": round(ticks * record.period, 6),
        }

    def progress(self, record: EpisodeRecord, case: Case, work: Sequence[Outcome]) -> Figures:
        if "goal" not in case.details:
            return {}
        subjects, end = [thing.id for thing in _subjects(case, record.scene)], final_state(record)
        acted_on = {each.target for each in work if Action.parse(each.action).verb in ("UseSupply", "Carry")}
        share = self.share_done(case, record.scene, end)
        reports = [record.start, *(step.report for step in record.steps)]
        is_published = "layout" not in case.details and GENERATED not in case.scene
        return {
            "success": share == 1,
            "transport_rate": share,
            "coverage": len(acted_on.intersection(subjects)) / len(subjects),
            "disturbed": len(acted_on.difference(subjects)),
            "details": checklist_figures(record.scene, reports) if is_published else {},
        }

    def share_done(self, case: Case, start: Scene, now: Mapping[str, Thing]) -> float:
        things = [now[thing.id] for thing in _subjects(case, start)]
        return sum(bool(each.place) or each.details.get("burning") == [] for each in things) / len(things)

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


class _Oracle(Pacv, Seat):
    """`pacv`'s skills, given the goal. Run it in an environment that shows everything at the start."""

    def __init__(self, subjects: list[Thing]) -> None:
        super().__init__()
        self._subjects = subjects

    def plan(self, team: Team) -> Plan:
        return Plan(
            subtasks=[
                Subtask(do="extinguish" if t.kind == "Fire" else "rescue", name=t.id) for t in self._subjects
            ]
        )

    def _fill_seat(self, briefing: Briefing) -> Seat:
        return self


def _subjects(case: Case, scene: Scene) -> list[Thing]:
    """The fires and people that the goal covers."""
    goal: Any = case.details["goal"]
    wanted = {"Fire": goal["fires"], "Person": goal["people"]}
    return [
        t for t in scene.things if t.kind in wanted and (wanted[t.kind] == "all" or t.id in wanted[t.kind])
    ]


def _sample(name: str) -> Layout:
    return layout_of(Case(instruction=name, **scene_fields(name)), robots=2, seed=0)


def _summary(layout: Layout) -> Row:
    return {
        "name": str(layout.name),
        "size": f"{layout.size[0]} x {layout.size[1]}",
        "rules": layout.rules.like,
        "fires": len(layout.fires),
        "people": len(layout.people),
    }


WORLD = RescueWorld()
