"""Check a case study's settings, choose its parts and run it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from crewplan.core.errors import InputError, UnknownNameError
from crewplan.safety.monitor import Monitor
from crewplan.safety.plant import IdealPlant, Plant
from crewplan.safety.studies import controllers, microgrid
from crewplan.safety.studies.barrier import BarrierMonitor, BarrierVoltageMonitor
from crewplan.safety.studies.bases import PARTS
from crewplan.safety.studies.choice import choose_controller, is_users
from crewplan.safety.studies.crowd import PEOPLE
from crewplan.safety.studies.discs import Guard, run_discs
from crewplan.safety.studies.layouts import LAYOUTS, Layout
from crewplan.safety.studies.views import Run
from crewplan.safety.voltage import VoltageMonitor

CASES = (*LAYOUTS, "microgrid")
MAX_AGENTS = 2000
MAX_PEOPLE = 100
#: A run keeps every state, at about 150 bytes an agent-step.
MAX_AGENT_STEPS = 12_000_000
MAX_SECONDS = 3600


@dataclass(frozen=True)
class Study:
    case: str
    agents: int | None = None
    #: `usual`, a hostile one, or `file.py:Class`.
    controller: str = "usual"
    #: `barrier` is our reconstruction of the paper's; None runs with no monitor.
    baseline: Literal["proved", "barrier"] | None = "proved"
    seed: int = 0
    seconds: float | None = None
    position_error: float = 0.0
    velocity_error: float = 0.0
    #: `mixed` puts every other robot on wheels, and spreads the delays from 0 to `delay`.
    drive: Literal["holonomic", "wheels", "mixed"] = "holonomic"
    delay: int = 0
    people: int = 0

    @property
    def is_plain(self) -> bool:
        """Whether it has no wheels, delay or people."""
        return self.drive == "holonomic" and not (self.delay or self.people)

    def __post_init__(self) -> None:
        if self.case not in CASES:
            raise UnknownNameError("case study", self.case, CASES)
        if self.agents is not None and not 2 <= self.agents <= MAX_AGENTS:
            raise InputError(f"--agents must be from 2 to {MAX_AGENTS}, not {self.agents}")
        if self.seconds is not None and not 0 < self.seconds <= MAX_SECONDS:
            raise InputError(f"--seconds must be above 0 and at most {MAX_SECONDS}, not {self.seconds:g}")
        if not 0 <= self.people <= MAX_PEOPLE:
            raise InputError(f"--people must be from 0 to {MAX_PEOPLE}, not {self.people}")
        if self.seed < 0:
            raise InputError(f"--seed must be 0 or more, not {self.seed}")


def ideal_plant(layout: Layout) -> Plant:
    return IdealPlant(layout.starts, layout.limits.period)


def run_study(study: Study, make_plant: Callable[[Layout], Plant] = ideal_plant) -> Run:
    """Run the study. `make_plant` gives the dynamics of the studies with robots."""
    if study.case == "microgrid":
        return _run_microgrid(study)
    layout = lay_out(study)
    known = {"usual": layout.usual, **controllers.HOSTILE}
    if layout.waypoints is not None:
        known["straight"] = controllers.Straight
    controller = choose_controller(study.controller, known, layout.starts.shape)
    if not is_users(study.controller):
        controller = controllers.Steered(controller)
    guard = _guard(study, layout)
    run = run_discs(layout, controller, guard, make_plant(layout), study.seed)
    if isinstance(guard, BarrierMonitor):
        return replace(run, figures=run.figures | {"infeasible": guard.infeasible})
    return run


def lay_out(study: Study) -> Layout:
    build, usual_agents = LAYOUTS[study.case]
    layout = build(study.agents or usual_agents, np.random.default_rng(study.seed))
    limits = replace(
        layout.limits, position_error=study.position_error, velocity_error=study.velocity_error,
        drive="holonomic" if study.drive == "holonomic" else "wheels", delay=study.delay,
    )  # fmt: skip
    # Robots that cannot step aside at once need longer.
    seconds = study.seconds or layout.seconds * (1 if study.is_plain or layout.waypoints is None else 2)
    _check_size(len(layout.starts), seconds, limits.period, PARTS if limits.drive == "wheels" else 1)
    return replace(layout, limits=limits, seconds=seconds, mixed=study.drive == "mixed", people=study.people)


def _guard(study: Study, layout: Layout) -> Guard | None:
    if study.baseline is None:
        return None
    monitor = Monitor(layout.bodies, layout.obstacles, PEOPLE if layout.people else None)
    if study.baseline == "proved":
        return monitor
    if not study.is_plain:
        raise InputError("the barrier baseline knows no wheels, delay or people. Leave those options out.")
    if layout.obstacles:
        raise InputError("the barrier baseline knows no obstacles. Compare it on flocking, rovers or swap.")
    return BarrierMonitor(layout.limits, monitor.sensing_radius)


def _run_microgrid(study: Study) -> Run:
    if study.position_error or study.velocity_error:
        raise InputError("the microgrid has no positions or velocities. Leave out the sensing errors.")
    if not study.is_plain:
        raise InputError("the microgrid has no robots. Leave out --drive, --delay and --people.")
    agents, seconds = study.agents or microgrid.USUAL_AGENTS, study.seconds or microgrid.USUAL_SECONDS
    _check_size(agents, seconds, microgrid.LIMITS.period)
    controller = choose_controller(
        study.controller, {"usual": microgrid.Integral, **microgrid.HOSTILE}, (agents,)
    )
    ring = microgrid.Ring(agents)
    guards: dict[str | None, VoltageMonitor | BarrierVoltageMonitor] = {
        "proved": VoltageMonitor(microgrid.LIMITS),
        "barrier": BarrierVoltageMonitor(microgrid.LIMITS, ring.droop),
    }
    return microgrid.run_microgrid(ring, controller, guards.get(study.baseline), seconds, study.seed)


def _check_size(agents: int, seconds: float, period: float, samples: int = 1) -> None:
    most = MAX_AGENT_STEPS // samples
    if agents * seconds / period > most:
        raise InputError(
            f"{agents} agents for {seconds:.0f} s is past the limit of {most:,} agent-steps. "
            f"Use fewer --agents, or --seconds {int(most * period / agents)} at most."
        )
