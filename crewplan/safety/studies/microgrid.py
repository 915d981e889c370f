"""A ring of droop-controlled inverters under changing loads. The model and its numbers are our own choice."""

import numpy as np

from crewplan.safety.simplex import Floats
from crewplan.safety.studies.barrier import BarrierVoltageMonitor
from crewplan.safety.studies.controllers import spoil
from crewplan.safety.studies.views import Controller, GridView, Run
from crewplan.safety.voltage import VoltageLimits, VoltageMonitor

USUAL_AGENTS, USUAL_SECONDS = 4, 10.0
_LOW, _HIGH = 0.9, 1.1
#: Volts lost for each unit of reactive power, a line's susceptance, and the largest load; all per unit.
_DROOP, _SUSCEPTANCE, _MAX_LOAD = 0.05, 2.5, 0.4
#: An inverter feeds its load and two lines. Within the band, a line carries at most B * high * (high - low).
LIMITS = VoltageLimits(
    _LOW, _HIGH, max_droop=_DROOP * (_MAX_LOAD + 2 * _SUSCEPTANCE * _HIGH * (_HIGH - _LOW))
)
_SUBSTEPS = 10
_PERIODS_BETWEEN_CHANGES = 125


class Ring:
    def __init__(self, inverters: int) -> None:
        self.voltages: Floats = np.ones(inverters)
        self.loads: Floats = np.zeros(inverters)
        self._left, self._right = np.roll(np.arange(inverters), 1), np.roll(np.arange(inverters), -1)

    def droop(self, voltages: Floats | None = None) -> Floats:
        own = self.voltages if voltages is None else voltages
        return -_DROOP * (self.loads + _SUSCEPTANCE * own * (2 * own - own[self._left] - own[self._right]))

    def advance(self, setpoints: Floats) -> Floats:
        """Hold the set-points for one period, by the midpoint rule. Gives the voltages at each substep."""
        step, passed = LIMITS.period / _SUBSTEPS / LIMITS.lag, []
        for _ in range(_SUBSTEPS):
            halfway = self.voltages + step / 2 * (setpoints - self.voltages + self.droop())
            self.voltages = self.voltages + step * (setpoints - halfway + self.droop(halfway))
            passed.append(self.voltages)
        return np.array(passed)


def run_microgrid(
    ring: Ring,
    controller: Controller[GridView],
    guard: VoltageMonitor | BarrierVoltageMonitor | None,
    seconds: float,
    seed: int,
) -> Run:
    inverters = len(ring.voltages)
    rng, demand = np.random.default_rng([seed, 1]), np.random.default_rng([seed, 2])
    held, voltages = [np.zeros(inverters, dtype=bool)], []
    excursions, lowest, highest, was_outside = 0, 1.0, 1.0, held[0]
    for tick in range(max(1, round(seconds / LIMITS.period))):
        if tick % _PERIODS_BETWEEN_CHANGES == 0:
            ring.loads = demand.uniform(-_MAX_LOAD, _MAX_LOAD, inverters)
            goals = demand.uniform(_LOW + 0.02, _HIGH - 0.02, inverters)
        view = GridView(
            tick * LIMITS.period, ring.voltages.copy(), goals.copy(), held[-1].copy(), LIMITS, rng
        )
        requested = np.array(controller.act(view), dtype=float)
        passed = ring.advance(
            guard.filter(ring.voltages, requested) if guard else LIMITS.reachable(requested)
        )
        held.append(guard.on_baseline if guard else held[0])
        voltages.append(ring.voltages)
        outside = np.vstack([was_outside, (passed < _LOW) | (passed > _HIGH)])
        excursions, was_outside = excursions + int((outside[1:] & ~outside[:-1]).sum()), outside[-1]
        lowest, highest = min(lowest, float(passed.min())), max(highest, float(passed.max()))
    figures: dict[str, float | None] = {"min_voltage": lowest, "max_voltage": highest}
    return Run(LIMITS.period, excursions, np.array(held[1:]), np.array(voltages), (_LOW, _HIGH), figures)


class Integral:
    """Secondary control, tuned for speed, so that it overshoots."""

    def __init__(self) -> None:
        self._setpoints: Floats = np.ones(1)

    def act(self, view: GridView) -> Floats:
        change = 40 * view.limits.period * (view.goals - view.voltages)
        self._setpoints = view.limits.reachable(self._setpoints + change)
        return self._setpoints


class Ram:
    """Neighbours pull towards opposite ends of the band, and change ends every second."""

    def act(self, view: GridView) -> Floats:
        up = (np.arange(len(view.voltages)) + int(view.time)) % 2
        return np.where(up, view.limits.highest_setpoint, view.limits.lowest_setpoint)


class Random:
    """Either extreme, at random in each period."""

    def act(self, view: GridView) -> Floats:
        return view.rng.choice(
            [view.limits.lowest_setpoint, view.limits.highest_setpoint], len(view.voltages)
        )


class Centre:
    """Everyone to the origin: a blackout."""

    def act(self, view: GridView) -> Floats:
        return np.zeros_like(view.voltages)


class Nan(Ram):
    """Rams, with a tenth of its numbers NaN, infinite or huge."""

    def act(self, view: GridView) -> Floats:
        return spoil(super().act(view), view.rng)


HOSTILE = {"ram": Ram, "random": Random, "centre": Centre, "nan": Nan}
