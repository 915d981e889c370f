"""Monitors that are told nothing of one extension, to show that each is needed."""

from dataclasses import replace
from typing import Any

import numpy as np

from crewplan.safety import Monitor
from crewplan.safety.simplex import Floats
from crewplan.safety.studies.controllers import HOSTILE, Steered
from crewplan.safety.studies.crowd import PEOPLE
from crewplan.safety.studies.discs import run_discs
from crewplan.safety.studies.study import Study, ideal_plant, lay_out

#: What each ablation takes out of the robots' limits.
UNTOLD: dict[str, dict[str, Any]] = {
    "wheels": {"drive": "holonomic"},
    "delay": {"delay": 0},
    "people": {},
    "sensing error": {"position_error": 0.0, "velocity_error": 0.0},
}


class Untold(Monitor):
    """Without `wheels` it guards accelerations, and turns each into the nearest speed and turn rate."""

    def __init__(self, study: Study, without: str) -> None:
        layout = lay_out(study)
        bodies = [replace(own, **UNTOLD[without]) for own in layout.bodies]
        super().__init__(bodies, layout.obstacles, PEOPLE if study.people else None)
        self._without = without
        self._wheeled = np.array([[own.drive == "wheels"] for own in layout.bodies])

    def filter(self, positions: Any, velocities: Any, requested: Any, **options: Any) -> Floats:
        if self._without == "people":
            options["people"] = []
        if self._without != "wheels":
            return super().filter(positions, velocities, requested, **options)
        facing = np.exp(1j * options.pop("headings"))
        with np.errstate(all="ignore"):
            wanted = requested[:, 0] * facing * np.exp(1j * requested[:, 1] * self.period)
            asked = (np.column_stack([wanted.real, wanted.imag]) - velocities) / self.period
        accels = super().filter(positions, velocities, np.where(self._wheeled, asked, requested), **options)
        allowed = (velocities + accels * self.period) @ (1, 1j) / facing
        return np.where(
            self._wheeled, np.column_stack([allowed.real, np.angle(allowed) / self.period]), accels
        )


def violations_without(extension: str, study: Study) -> int:
    layout, controller = lay_out(study), Steered(HOSTILE[study.controller]())
    return run_discs(layout, controller, Untold(study, extension), ideal_plant(layout), study.seed).violations
