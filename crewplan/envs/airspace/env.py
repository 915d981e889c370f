"""The airspace environment. A step lasts until some drone finishes a leg, lands or gets into trouble."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from crewplan.core.actions import DONE, IDLE, Action
from crewplan.core.briefing import Verb, Vocabulary
from crewplan.core.missions import Abort, Mission
from crewplan.core.observations import Observation
from crewplan.core.steps import Outcome, StepReport, Takeover, Track
from crewplan.core.things import Thing
from crewplan.envs.airspace.aircraft import Aircraft
from crewplan.envs.airspace.scene import abort_thing, flight_thing, scene_of, work_thing
from crewplan.geometry.flights import ACCEL, Floats, Move, Work, shape_of
from crewplan.safety import Limits, Monitor
from crewplan.safety.plant import IdealPlant

VOCABULARY = Vocabulary(
    "airspace",
    (
        Verb("Survey", (("leg",),), "follow the flight to the end of this sweep"),
        Verb("Inspect", (("leg",),), "follow the flight to the end of this hover"),
        Verb("Deliver", (("leg",),), "follow the flight until this parcel is released"),
        Verb("Land", ((),), "follow the flight to the ground"),
        Verb(IDLE.verb, ((),), "stay on the ground"),
        Verb(DONE.verb, ((),), "stay on the ground, with nothing left to do"),
    ),
    {},
    ("An action carries the drone's whole flight as its radio data.",),
)

#: What the motors can give, in m/s², and the top speed as a multiple of the planned one.
_MOST_ACCEL, _OVERSPEED = 6.0, 1.15
#: The share of its distance from its course that a drone makes up in a second.
_GAIN = 0.8


def top_speed(margin: float) -> float:
    """The fastest that a drone can come to a stop this far from a zone, without its monitor stepping in.

    The monitor counts on a gentler brake than a flight uses, so its stop point runs on past the flight's.
    """
    return math.sqrt(2 * (margin - 2 * Airspace.radius) / ACCEL) * _MOST_ACCEL / _OVERSPEED


class Airspace:
    """An `Environment`. `deconflict` is passed on to the planner with the mission."""

    vocabulary = VOCABULARY
    period = 0.25
    radius = 1.0

    def __init__(
        self, name: str, mission: Mission, aborts: Sequence[Abort], *, deconflict: bool, monitored: bool
    ) -> None:
        self._orders = {"mission": mission, "deconflict": deconflict}
        self._aborts = sorted(aborts, key=lambda abort: abort.at_s)
        tasks = {task.id: task for task in mission.tasks}
        self._fleet = [Aircraft(drone, tasks) for drone in mission.fleet]
        self.robots = tuple(drone.id for drone in mission.fleet)
        self.scene = scene_of(name, mission)
        self._plant = IdealPlant([(*drone.home, 0.0) for drone in mission.fleet], self.period)
        speeds = (_OVERSPEED * max(drone.speed_mps, drone.climb_mps) for drone in mission.fleet)
        limits = [Limits(self.radius, speed, _MOST_ACCEL, self.period) for speed in speeds]
        # The monitor's obstacles have no top and no hours, so it is given the zones that have neither.
        solid = (z for z in mission.zones if z.permanent and z.reaches(0) and z.reaches(mission.ceiling_m))
        self._monitor = Monitor(limits, [shape_of(zone.area) for zone in solid]) if monitored else None
        self._now, self._steps = 0.0, 0
        self._takeovers: list[list[Takeover]] = [[] for _ in mission.fleet]

    def start(self) -> tuple[dict[str, Observation], StepReport]:
        events, marks = self._befall()
        states = np.array([[self._plant.positions, self._plant.velocities]])
        tracks = self._tracks(states, np.zeros((0, len(self._fleet)), bool))
        return self._observe([[] for _ in self._fleet], {}, {}), StepReport({}, tracks, marks, events=events)

    def step(self, actions: Mapping[str, Action]) -> tuple[dict[str, Observation], StepReport]:
        actions = {name: actions.get(name, IDLE) for name in self.robots}
        faults, changed = {}, []
        for name, aircraft in zip(self.robots, self._fleet, strict=True):
            before = aircraft.flight
            faults[name] = self._order(aircraft, actions[name])
            if aircraft.flight is not before and (aircraft.flight or before):
                changed.append(flight_thing(name, aircraft.flight, self._now))
        ends = [end for aircraft in self._fleet if (end := aircraft.next_end(self._now))]
        until = min([*ends, *(abort.at_s for abort in self._aborts)]) if ends else self._now
        ticks = max(1, math.ceil(until / self.period) - round(self._now / self.period))
        times = self._now + self.period * np.arange(ticks + 1)

        course = np.array([aircraft.course(times) for aircraft in self._fleet]).transpose(2, 1, 0, 3)
        states, on_baseline = self._follow(course)
        errors = np.linalg.norm(states[:, 0] - course[:, 0], axis=2).T
        work = [aircraft.account(times, error) for aircraft, error in zip(self._fleet, errors, strict=True)]
        self._now, self._steps = float(times[-1]), self._steps + 1
        outcomes = {name: Outcome(str(actions[name]), not fault, fault) for name, fault in faults.items()}
        changed += [work_thing(each) for own in work for each in own]
        events, marks = self._befall()
        report = StepReport(outcomes, self._tracks(states, on_baseline), (*changed, *marks), events=events)
        return self._observe(work, actions, outcomes), report

    def close(self) -> None: ...

    def _order(self, aircraft: Aircraft, action: Action) -> str | None:
        """Load the action's flight. If it is refused, return why, and the drone keeps its present flight."""
        if fault := self.vocabulary.fault_in(action):
            return fault
        if action in (IDLE, DONE):
            if aircraft.is_aloft(self._now):
                return "it is in the air, so it needs a flight"
            aircraft.flight = aircraft.flight if aircraft.next_end(self._now) is None else ()
        elif isinstance(action.say, tuple) and all(isinstance(move, Move) for move in action.say):
            aircraft.flight = action.say
        else:
            return "the action carries no flight"
        return None

    def _follow(self, course: Floats) -> tuple[Floats, np.ndarray]:
        """Fly a course of shape (ticks, position or velocity, drones, 3), and give the true states."""
        plant, states = self._plant, np.empty_like(course)
        on_baseline = np.zeros((len(course) - 1, len(self._fleet)), bool)
        states[0] = plant.positions, plant.velocities
        self._takeovers = [[] for _ in self._fleet]
        wanted = course[1:, 1] + _GAIN * course[:-1, 0]
        for tick in range(len(course) - 1):
            accel = (wanted[tick] - _GAIN * plant.positions - plant.velocities) / self.period
            if self._monitor:
                accel = self._monitor.filter(plant.positions, plant.velocities, accel)
                on_baseline[tick] = self._monitor.on_baseline
                for _, drone, reason, other in self._monitor.takeovers:
                    name = self.robots[other] if reason == "robot" and other is not None else None
                    self._takeovers[drone].append(Takeover(tick, reason, name))
            plant.advance(accel)
            states[tick + 1, 0], states[tick + 1, 1] = plant.positions, plant.velocities
        return states, on_baseline

    def _befall(self) -> tuple[tuple[str, ...], tuple[Thing, ...]]:
        """Start the aborts that are due. Returns each in words, and as a mark for the record."""
        events, marks = [], []
        while self._aborts and self._aborts[0].at_s <= self._now:
            abort = self._aborts.pop(0)
            index = self.robots.index(abort.drone)
            self._fleet[index].trouble = abort.trouble
            x, z, _ = self._plant.positions[index].round(3).tolist()
            marks.append(abort_thing(abort, (x, z), self._now))
            events.append(f"{abort.drone}: {abort.trouble.replace('_', ' ')} at {self._now:g} s")
        return tuple(events), tuple(marks)

    def _tracks(self, states: Floats, on_baseline: np.ndarray) -> dict[str, Track]:
        tracks = {}
        for index, aircraft in enumerate(self._fleet):
            (x, z, height), (vx, vz, climb) = states[:, :, index].round(3).transpose(1, 2, 0)
            # A drone that hovers keeps the heading that it last had.
            headings = np.append(aircraft.heading, np.degrees(np.arctan2(vx, vz)).round())
            headings = headings[np.maximum.accumulate(np.arange(1, len(x) + 1) * (np.hypot(vx, vz) > 0.5))]
            aircraft.heading = headings[-1]
            poses = zip(*(values.tolist() for values in (x, z, vx, vz, headings)), strict=True)
            tracks[aircraft.drone.id] = Track(
                tuple(poses),
                tuple(np.flatnonzero(on_baseline[:, index]).tolist()),
                heights=tuple(zip(height.tolist(), climb.tolist(), strict=True)),
                takeovers=tuple(self._takeovers[index]),
            )
        return tracks

    def _observe(
        self, work: Sequence[list[Work]], actions: Mapping[str, Action], outcomes: Mapping[str, Outcome]
    ) -> dict[str, Observation]:
        observations = {}
        for aircraft, (x, z, height), done in zip(
            self._fleet, self._plant.positions.tolist(), work, strict=True
        ):
            name, parcels = aircraft.drone.id, tuple(aircraft.parcels)
            own = {"height_m": height, "flown_s": aircraft.flown_s, "trouble": aircraft.trouble}
            observations[name] = Observation(
                name, self._steps, (x, z), float(aircraft.heading), None, (), (), 0.0,
                last_action=actions.get(name), success=outcomes[name].success if outcomes else None,
                details={**self._orders, **own, "time_s": self._now, "parcels": parcels, "work": done},
            )  # fmt: skip
        return observations
