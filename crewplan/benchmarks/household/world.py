"""The household world as a `World`."""

from collections import Counter
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from crewplan.benchmarks.household.case import HouseholdCase
from crewplan.benchmarks.household.scoring.checklist import ChecklistScorer
from crewplan.benchmarks.household.scoring.feasibility import Feasibility
from crewplan.benchmarks.household.scoring.history import History
from crewplan.benchmarks.household.scoring.reach import check_reach
from crewplan.benchmarks.household.scoring.scorer import GoalScorer
from crewplan.benchmarks.household.suite import read_cases
from crewplan.benchmarks.household.telling import spoken_later, told_goal
from crewplan.benchmarks.suite import HasSuiteFormat
from crewplan.core.briefing import Planner
from crewplan.core.builds import ROBOT_NAMES
from crewplan.core.errors import InputError
from crewplan.core.files import Document
from crewplan.core.goals.goal import Goal
from crewplan.core.records import EpisodeRecord, case_of
from crewplan.core.setup import MoveThing, PlaceRobot, SetState
from crewplan.core.steps import Environment
from crewplan.core.things import Scene
from crewplan.envs import bullet
from crewplan.envs.household.env import Household
from crewplan.envs.household.events import Events
from crewplan.envs.household.extension import read_extension
from crewplan.envs.household.materials import sure_materials
from crewplan.envs.household.pack import load_scene, scene_names, scene_to_json
from crewplan.envs.household.resuming import ResumedHousehold, Snapshot
from crewplan.envs.household.scenes.library import find_scene, scene_file
from crewplan.envs.household.setup import later_changes
from crewplan.envs.motion.people import PEOPLE
from crewplan.episodes.conditions import Conditions
from crewplan.episodes.isolation import own_copy
from crewplan.episodes.settings import EpisodeSettings
from crewplan.episodes.world import (
    ChecksConditions,
    Figures,
    HasHazards,
    HasOracle,
    HasScenes,
    Measured,
    Row,
    SceneSheet,
    Scored,
    TellsGoal,
    World,
)
from crewplan.geometry.clearance import count_moving_contacts, measure_clearance
from crewplan.geometry.floor import Floor
from crewplan.planner.memory.store import Memory
from crewplan.safety.hazard_forecast import HazardForecast
from crewplan.safety.hazards import Hazards


class HouseholdWorld(
    World[HouseholdCase],
    Scored[HouseholdCase],
    Measured[HouseholdCase],
    HasOracle[HouseholdCase],
    TellsGoal[HouseholdCase],
    HasHazards[HouseholdCase],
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
            Hazards.load(conditions.hazards, extension.vocabulary(conditions.rules))
        if conditions.controller:
            from crewplan.envs.motion.controllers import load_controller

            load_controller(conditions.controller, 1)
        if conditions.memory:
            Memory(conditions.memory).check()

    def open(self, settings: EpisodeSettings[HouseholdCase], *, omniscient: bool) -> Environment:
        case = settings.case
        # A file may have been edited since the last episode, and a generated house seldom comes again.
        repeats = case.file is None and case.scene in scene_names()
        scene = (
            _kept_scene(_ByContent(case.model_dump_json(), case), settings.robots)
            if repeats
            else _checked_scene(case, settings.robots)
        )
        events = Events(scene, case.setup, case.extension, case.rules)
        spoken = spoken_later(case, scene, settings.conditions.tell == "goal" and not omniscient)
        return Household(
            scene, omniscient=omniscient, events=events, spoken=spoken, **household_options(settings)
        )

    def resume(self, settings: EpisodeSettings[HouseholdCase], snapshot: Snapshot | None) -> ResumedHousehold:
        return ResumedHousehold(settings.case.build_scene(), snapshot, **household_options(settings))

    def case_fields(self, scene: str | Path | None, conditions: Conditions) -> dict[str, Any]:
        scene, extension = "FloorPlan1" if scene is None else scene, read_extension(conditions.extend)
        name = find_scene(scene, extension).name
        return {"scene": name, "file": scene_file(scene), "extension": extension, "rules": conditions.rules}

    def read_cases(self, document: Document, conditions: Conditions) -> list[HouseholdCase]:
        return read_cases(document, conditions)

    def hazard_check(self, case: HouseholdCase, conditions: Conditions) -> HazardForecast:
        vocabulary = case.vocabulary()
        hazards = Hazards(()) if conditions.hazards is False else Hazards.load(conditions.hazards)
        own = {kind: frozenset(entry.materials) for kind, entry in case.extension.types.items()}
        return HazardForecast(hazards, own_copy(vocabulary), {**sure_materials(), **own})

    def oracle(self, case: HouseholdCase, scene: Scene) -> Planner:
        from crewplan.benchmarks.household.oracle import Oracle

        return Oracle(told_goal(case, scene))

    def goal_to_tell(self, case: HouseholdCase, scene: Scene) -> Goal:
        if not case.goal:
            raise InputError(
                "a bare instruction has no goal to tell. Leave out --tell goal, or bench a suite"
            )
        return told_goal(case, scene, case.told)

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
        walks = [
            [*start, *(place for report in reports for place in report.people[person][1:])]
            for person, start in enumerate(record.start.people)
        ]
        people = np.array(walks, dtype=float).reshape(-1, ticks + 1, 2).swapaxes(0, 1)
        with_people = count_moving_contacts(
            poses[..., :2], poses[..., 2:4], record.period, people, record.radius + PEOPLE.radius
        )
        tracks = [track for report in reports for track in report.tracks.values()]
        on_baseline = sum(len(track.baseline) for track in tracks)
        return {
            "collisions": max(clearance.collisions, sum(report.contacts or 0 for report in reports))
            + with_people,
            "takeovers": sum(len(track.takeovers) for track in tracks),
            "min_separation": clearance.min_separation,
            "baseline_share": on_baseline / max(1, ticks * len(paths)),
            "sim_time_s": round(ticks * record.period, 6),
        }

    def scorer(self, case: HouseholdCase, scene: Scene) -> GoalScorer | None:
        history = History(scene, case.vocabulary(), Household.period)
        # What the set-up changes during the episode is no robot's doing.
        later = (each for each in later_changes(case.setup) if isinstance(each, SetState | MoveThing))
        excused = [
            *case.may_change,
            *(each.set if isinstance(each, SetState) else each.move for each in later),
        ]
        if case.checklist:
            return ChecklistScorer(case.whole_goal(), history, excused, case.checklist)
        return GoalScorer(case.whole_goal(), history, excused) if case.goal else None

    def scene_rows(self) -> list[Row]:
        return [_summary(load_scene(name)) for name in scene_names()]

    def scene_sheet(self, name: str) -> SceneSheet:
        scene = find_scene(name)
        data = scene_to_json(scene)
        objects = [{"id": thing["id"], "type": thing.pop("kind"), **thing} for thing in data.pop("things")]
        data |= {"objects": objects, "reachable": Floor(scene.floor).cells.tolist()}
        heading = "{name}: {room}, {objects} objects, {cells} cells to stand on".format_map(_summary(scene))
        return SceneSheet(heading, _contents(scene), data)


@dataclass(frozen=True)
class _ByContent:
    """A case as the key of a cache."""

    content: str
    case: HouseholdCase = field(compare=False)


@lru_cache(maxsize=256)
def _kept_scene(key: _ByContent, robots: int) -> Scene:
    """A trainer plays each case again and again, and making its scene would be a third of every reset."""
    return _checked_scene(key.case, robots)


def _checked_scene(case: HouseholdCase, robots: int) -> Scene:
    scene = case.build_scene()
    if case.goal:
        _check_goal(case, scene, robots)
    return scene


def _check_goal(case: HouseholdCase, scene: Scene, robots: int) -> None:
    """Raise `InputError` for what the suite's own check could not know: the team, and a house's seed."""
    goal = case.whole_goal()
    for _, part in goal.walk():
        if (robot := getattr(part, "by", None)) and robot not in ROBOT_NAMES[:robots]:
            raise InputError(f"the goal names {robot}, who is not in a team of {robots}. Use more robots")
    task = Feasibility(goal, scene, case.vocabulary(), case.things_to_come(scene), case.is_timed())
    if scene.rooms and not case.turn and (flaw := next(task.flaws(), None)):
        raise InputError(f"in {scene.name}, {flaw[1]}")
    check_reach(task)


def household_options(settings: EpisodeSettings[HouseholdCase]) -> dict[str, Any]:
    conditions = settings.conditions
    return {
        "robots": settings.robots,
        "seed": settings.world_seed,
        "feedback": conditions.feedback,
        "monitored": conditions.monitor,
        "clock": conditions.clock,
        "people": max(conditions.people, settings.case.people),
        "controller": conditions.controller,
        "physics": conditions.physics,
        "pictures": conditions.pictures,
        "faults": settings.case.faults,
        "vocabulary": settings.case.vocabulary(),
        "starts": [change for change in settings.case.setup if isinstance(change, PlaceRobot)],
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
