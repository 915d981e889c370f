"""The household world as a `World`."""

from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np

from crewplan.benchmarks.household.case import HouseholdCase
from crewplan.benchmarks.household.progress import goal_parts
from crewplan.benchmarks.household.reach import check_reach
from crewplan.benchmarks.household.scorer import HouseholdScorer
from crewplan.benchmarks.household.suite import read_cases
from crewplan.benchmarks.suite import HasSuiteFormat
from crewplan.core.briefing import Planner
from crewplan.core.errors import InputError
from crewplan.core.files import Document
from crewplan.core.records import EpisodeRecord, case_of
from crewplan.core.steps import Environment
from crewplan.core.things import Scene
from crewplan.envs import bullet
from crewplan.envs.household.env import Household
from crewplan.envs.household.extension import read_extension
from crewplan.envs.household.pack import load_scene, scene_names, scene_to_json
from crewplan.envs.household.scenes.library import find_scene, scene_file
from crewplan.episodes.conditions import Conditions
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
from crewplan.geometry.clearance import measure_clearance
from crewplan.geometry.floor import Floor
from crewplan.planner.memory.store import Memory
from crewplan.safety.hazards import Hazards


class HouseholdWorld(
    World[HouseholdCase],
    Scored[HouseholdCase],
    Measured[HouseholdCase],
    HasOracle[HouseholdCase],
    ChecksConditions,
    HasScenes,
    HasSuiteFormat,
):
    """Another simulator of the same rooms need only replace `check` and `open`."""

    case_type = HouseholdCase

    def check(self, conditions: Conditions) -> None:
        if conditions.physics:
            bullet.require("Rigid-body physics")
        if conditions.pictures:
            bullet.require("A robot's camera", "PIL")
        extension = read_extension(conditions.extend)
        if conditions.hazards:
            Hazards.load(conditions.hazards, extension.vocabulary())
        if conditions.memory:
            Memory(conditions.memory).check()

    def open(self, settings: EpisodeSettings[HouseholdCase], *, omniscient: bool) -> Environment:
        case, scene = settings.case, settings.case.build_scene()
        # A suite is checked in the generated houses of seed 0 alone.
        if scene.rooms and case.goal and not case.turn:
            things = {thing.id: thing for thing in scene.things}
            if all(part.holds for part in goal_parts(case.goal, things, things)):
                raise InputError(f"in {scene.name}, the goal is already true at the start")
        check_reach([*(case.goal or ()), *case.order], scene)
        return Household(scene, omniscient=omniscient, **household_options(settings))

    def case_fields(self, scene: str | Path | None, conditions: Conditions) -> dict[str, Any]:
        scene, extension = "FloorPlan1" if scene is None else scene, read_extension(conditions.extend)
        name = find_scene(scene, extension).name
        return {"scene": name, "file": scene_file(scene), "extension": extension}

    def read_cases(self, document: Document, conditions: Conditions) -> list[HouseholdCase]:
        return read_cases(document, conditions)

    def oracle(self, case: HouseholdCase, scene: Scene) -> Planner:
        from crewplan.benchmarks.household.oracle import Oracle

        return Oracle(case.goal or (), scene, case.order)

    def measure(self, case: HouseholdCase, record: EpisodeRecord) -> Figures:
        """The steps are measured as one trajectory, so a contact that spans two of them counts once."""
        reports = [step.report for step in record.steps]
        paths = [
            [*track.poses, *(pose for report in reports for pose in report.tracks[robot].poses[1:])]
            for robot, track in record.start.tracks.items()
        ]
        poses = np.array(paths, dtype=float).swapaxes(0, 1)
        ticks = len(poses) - 1
        obstacles = Floor(record.scene.floor).obstacles
        clearance = measure_clearance(
            poses[..., :2], poses[..., 2:4], record.period, record.radius, obstacles
        )
        on_baseline = sum(len(track.baseline) for report in reports for track in report.tracks.values())
        return {
            "collisions": max(clearance.collisions, sum(report.contacts or 0 for report in reports)),
            "min_separation": clearance.min_separation,
            "baseline_share": on_baseline / max(1, ticks * len(paths)),
            "sim_time_s": round(ticks * record.period, 6),
        }

    def scorer(self, case: HouseholdCase, scene: Scene) -> HouseholdScorer | None:
        return HouseholdScorer(case, scene) if case.goal else None

    def scene_rows(self) -> list[Row]:
        return [_summary(load_scene(name)) for name in scene_names()]

    def scene_sheet(self, name: str) -> SceneSheet:
        scene = find_scene(name)
        data = scene_to_json(scene)
        objects = [{"id": thing["id"], "type": thing.pop("kind"), **thing} for thing in data.pop("things")]
        data |= {"objects": objects, "reachable": Floor(scene.floor).cells.tolist()}
        heading = "{name}: {room}, {objects} objects, {cells} cells to stand on".format_map(_summary(scene))
        return SceneSheet(heading, _contents(scene), data)


def household_options(settings: EpisodeSettings[HouseholdCase]) -> dict[str, Any]:
    conditions = settings.conditions
    return {
        "robots": settings.robots,
        "seed": settings.world_seed,
        "feedback": conditions.feedback,
        "monitored": conditions.monitor,
        "physics": conditions.physics,
        "pictures": conditions.pictures,
        "faults": settings.case.faults,
        "vocabulary": settings.case.extension.vocabulary(),
        "builds": settings.case.team,
        "case": case_of(settings.name),
        "hazards": None if conditions.hazards is False else conditions.hazards,
    }


def _summary(scene: Scene) -> Row:
    cells = len(Floor(scene.floor).cells)
    return {"name": scene.name, "room": scene.room, "objects": len(scene.things), "cells": cells}


def _contents(scene: Scene) -> list[Row]:
    kind_of = {thing.id: thing.kind for thing in scene.things}
    rows: list[Row] = []
    for kind, count in sorted(Counter(kind_of.values()).items()):
        alike = [thing for thing in scene.things if thing.kind == kind]
        places = ", ".join(sorted({kind_of[thing.place] for thing in alike if thing.place}))
        states = ", ".join(sorted({state for thing in alike for state in thing.states}))
        rows.append({"type": kind, "count": count, "in or on": places, "state": states})
    return rows


WORLD = HouseholdWorld()
