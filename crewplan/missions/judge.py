"""Score a mission from the true tracks and work in its record, whatever the planner believed."""

import math
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np
import shapely
from pydantic import TypeAdapter

from crewplan.core.missions import Task
from crewplan.core.records import EpisodeRecord
from crewplan.envs.airspace.scene import FLIGHT, WORK
from crewplan.episodes.scoring import stored_case
from crewplan.geometry.clearance import measure_clearance
from crewplan.geometry.flights import Flight, Floats, Work, shape_of
from crewplan.missions.case import MissionCase

#: The share of a survey's open area that its swaths must cover.
COVERED = 0.99
#: A drone that is higher than this many metres is in the air.
_ALOFT = 0.05


class Flown:
    def __init__(self, record: EpisodeRecord) -> None:
        self.record, self.mission = record, stored_case(record, MissionCase).mission
        self._changed = [thing for step in record.steps for thing in step.report.changed]

    @cached_property
    def plans(self) -> dict[float, dict[str, Flight]]:
        """The flights that the drones were given, by when."""
        plans: dict[float, dict[str, Flight]] = {}
        flight = TypeAdapter(Flight)
        for given in (thing.details for thing in self._changed if thing.kind == FLIGHT):
            plans.setdefault(given["given_s"], {})[given["drone"]] = flight.validate_python(given["moves"])
        return plans

    @cached_property
    def work(self) -> list[Work]:
        return TypeAdapter(list[Work]).validate_python([t.details for t in self._changed if t.kind == WORK])

    @cached_property
    def states(self) -> Floats:
        """Each drone's position (east, north, up) and velocity, by tick and drone."""
        drones = []
        for name, first in self.record.start.tracks.items():
            later = [step.report.tracks[name] for step in self.record.steps]
            poses = [*first.poses, *(pose for track in later for pose in track.poses[1:])]
            heights = [*first.heights, *(height for track in later for height in track.heights[1:])]
            drones.append(np.hstack([poses, heights])[:, [0, 1, 5, 2, 3, 6]])
        return np.stack(drones, axis=1)

    def motion(self) -> dict[str, Any]:
        record, states = self.record, self.states
        clearance = measure_clearance(states[..., :3], states[..., 3:], record.period, record.radius)
        guarded = sum(len(track.baseline) for step in record.steps for track in step.report.tracks.values())
        return {
            "collisions": clearance.collisions,
            "min_separation": clearance.min_separation,
            "baseline_share": guarded / states[..., 0].size,
            "sim_time_s": (len(states) - 1) * record.period,
        }

    def figures(self) -> dict[str, Any]:
        record, mission = self.record, self.mission
        reasons = {n.subtask: n.text.partition(": ")[2] for n in record.closing_notes if n.kind == "dropped"}
        surveys = {task.id: self._survey(task) for task in mission.tasks if task.kind == "survey"}
        unfinished = {}
        for task in mission.tasks:
            if task.id in surveys:
                share, enough = surveys[task.id]["covered"], COVERED
            else:
                share, enough = self._visited(task), 1.0
            if task.id in reasons or share < enough:
                reason = reasons.get(task.id) or f"only {share:.1%} of it was done"
                unfinished[task.id] = {"id": task.id, "reason": reason, "done": share}
        flown_s = ((self.states[..., 2] > _ALOFT).sum(axis=0) * record.period).tolist()
        return {
            "completed": [task.id for task in mission.tasks if task.id not in unfinished],
            "unfinished": list(unfinished.values()),
            "surveys": surveys,
            "replans": max(0, len(self.plans) - 1),
            "separation_losses": self._separation_losses(),
            "zone_entries": self._zone_entries(),
            "reserves_spent": [d.id for d, s in zip(mission.fleet, flown_s, strict=True) if s > d.usable_s],
            "flown_s": {drone.id: seconds for drone, seconds in zip(mission.fleet, flown_s, strict=True)},
            "finish_s": (len(self.states) - 1) * record.period,
        }

    def _visited(self, task: Task) -> float:
        spots = [work.end for work in self.work if work.task == task.id]
        seen = [any(math.dist(spot, (*point, task.alt_m)) < 1 for spot in spots) for point in task.points]
        return sum(seen) / len(seen)

    def _survey(self, task: Task) -> dict[str, float]:
        """The share of the open area under a swath, and the square metres that zones close."""
        apart, whole = self.mission.separation, shape_of(task.area)
        zones = (z for z in self.mission.zones if z.permanent and z.reaches(task.alt_m, apart.vertical_m))
        area = whole - shapely.union_all([shape_of(zone.area).buffer(apart.horizontal_m) for zone in zones])
        lines = [shapely.LineString([w.start[:2], w.end[:2]]) for w in self.work if w.task == task.id]
        swaths = shapely.union_all([line.buffer(task.spacing_m / 2) for line in lines])
        return {
            "covered": round((area & swaths).area / area.area, 4),
            "closed_m2": round(whole.area - area.area),
        }

    def _separation_losses(self) -> int:
        apart, count = self.mission.separation, 0
        for one, other in combinations(self.states[..., :3].swapaxes(0, 1), 2):
            east, north, up = (one - other).T
            near = (np.hypot(east, north) < apart.horizontal_m) & (abs(up) < apart.vertical_m)
            count += _onsets(near & (one[:, 2] > _ALOFT) & (other[:, 2] > _ALOFT))
        return count

    def _zone_entries(self) -> int:
        east, north, up = np.moveaxis(self.states[..., :3], 2, 0)
        times, count = np.arange(len(up))[:, None] * self.record.period, 0
        for zone in self.mission.zones:
            opens, closes = zone.active_s or (0, math.inf)
            inside = (
                (times >= opens)
                & (times <= closes)
                & (up > max(_ALOFT, zone.alt_m[0]))
                & (up < zone.alt_m[1])
            )
            count += _onsets(inside & shapely.contains_xy(shape_of(zone.area), east, north))
        return count


def _onsets(flags: np.ndarray) -> int:
    """Count how often a condition begins, so that one that lasts counts once."""
    return int((flags[1:] & ~flags[:-1]).sum())
