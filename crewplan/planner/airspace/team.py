"""`pacv`'s team for a drone mission: it joins up the Act, Correct and Verify roles."""

from collections.abc import Mapping
from dataclasses import dataclass

from crewplan.core.actions import IDLE, Action
from crewplan.core.briefing import Briefing, Note
from crewplan.core.errors import RefusalError
from crewplan.core.missions import Mission, Task
from crewplan.core.observations import Observation
from crewplan.geometry.flights import Flight
from crewplan.planner.airspace.allocate import dispatch
from crewplan.planner.airspace.correct import Mitigations
from crewplan.planner.airspace.problem import Workload
from crewplan.planner.airspace.reasons import why_left_out
from crewplan.planner.airspace.starts import start_of
from crewplan.planner.airspace.verify import LegProgress
from crewplan.planner.belief import Belief
from crewplan.planner.pacv.commitments import Ledger
from crewplan.planner.pacv.team import Team, TeamSettings

#: Seconds of each battery that the first plan leaves for stopping and giving way. Each new plan leaves half.
_SPARE_S = 20.0
#: How often a leg may be flown and not verified.
_MOST_MISSES = 2


@dataclass(frozen=True)
class Remaining:
    open_jobs: list[str]
    problems: list[str]


class DroneTeam(Team):
    """The mission is already declared, so its tasks are the plan and no model takes part."""

    def __init__(self, briefing: Briefing, settings: TeamSettings) -> None:
        if not (settings.corrects and settings.verifies):
            raise RefusalError("drones fly only with the corrector and verifier on")
        self._briefing, self._note = briefing, briefing.note
        self.belief, self.ledger = Belief(), Ledger()
        self._flights: dict[str, Flight] = {}
        self._plans = 0
        self._mitigations = Mitigations(self.belief, self.ledger, briefing.note)
        self._must_plan = True
        #: Why each task that is in no flight, in whole or part, is not.
        self._left_out: dict[str, str] = {}

    def observe(self, observations: Mapping[str, Observation]) -> None:
        self.belief.update(observations)
        details = next(iter(observations.values())).details
        self._now: float = details["time_s"]
        self._mission: Mission = details["mission"]
        self._apart: bool = details["deconflict"]
        if self._plans:
            for observation in observations.values():
                self._progress.verify(observation.details["work"])

    def correct(self) -> None:
        left = self._progress.left if self._plans else ()
        self._must_plan |= self._mitigations.review(self._mission, self._now, self._flights, left)

    def read(self) -> tuple[Task, ...]:
        return self._mission.tasks

    def adopt(self, plan: tuple[Task, ...]) -> None:
        self._progress = LegProgress(plan, self._mission, self._note)

    def verify(self) -> Remaining:
        landed = not any(flight and flight[-1].end_s > self._now for flight in self._flights.values())
        # On the ground, drones can load parcels and wait for a zone to open, so what was left may now fit.
        if self._must_plan or (landed and self._progress.left and any(self._flights.values())):
            self._plan()
        problems = [f"{task}: {reason}" for task, reason in self._left_out.items()]
        ahead = (move for flight in self._flights.values() for move in flight if move.end_s > self._now)
        return Remaining([move.leg for move in ahead if move.leg], problems)

    def act(self, remaining: Remaining) -> dict[str, Action]:
        actions = {}
        for drone, flight in self._flights.items():
            ahead = [move for move in flight if move.end_s > self._now]
            work = next((move for move in ahead if move.leg and not move.braking), None)
            if work and work.leg and work.task:
                if self.ledger.commit(drone, work.leg, self.belief.step, len(remaining.open_jobs)):
                    self._progress.assigned(work.task, drone)
                actions[drone] = Action(self._progress.tasks[work.task].kind.title(), (work.leg,), flight)
            else:
                self.ledger.release(drone)
                actions[drone] = Action("Land", say=flight) if ahead else IDLE
        return actions if any(action != IDLE for action in actions.values()) else {}

    def report(self, remaining: Remaining) -> None:
        for task, reason in self._left_out.items():
            self._note(Note("dropped", f"{task}: {reason}", task))

    def _plan(self) -> None:
        starts = []
        carriers: dict[str, str] = {}
        for drone in self._mission.fleet:
            seen = self.belief.robots[drone.id].details
            mitigation = drone.mitigations[seen["trouble"]] if seen["trouble"] else None
            flight = self._flights.get(drone.id, ())
            starts.append(start_of(drone, flight, self._now, seen["flown_s"], mitigation))
            carriers |= dict.fromkeys(seen["parcels"], drone.id)
        legs = self._progress.after([move for start in starts for move in start.brake])
        load = Workload(self._mission, self._now, starts, legs, carriers)
        hopeless = [self.ledger.misses[leg.id] >= _MOST_MISSES for leg in legs]
        load.problem.work[:, hopeless] = float("inf")
        spare_s = _SPARE_S / 2**self._plans
        planned = dispatch(load, self._flights, spare_s, self._briefing.seed, self._apart)
        flown = {move.leg for flight in planned.flights.values() for move in flight if not move.braking}
        missing = {leg.task.id: number for number, leg in enumerate(legs) if leg.id not in flown}
        self._left_out = {
            task: "its drones could not hold their course"
            if hopeless[number]
            else why_left_out(
                load, number, missing, legs[number].id in planned.unbookable or not planned.legs
            )
            for task, number in missing.items()
        }
        if any(planned.flights.values()):
            again = "planned again" if self._plans else "planned"
            text = f"{again} at {self._now:g} s: the last drone lands at {planned.finish:.0f} s"
            self._note(Note("report", text))
        for name in planned.unguarded:
            self._note(Note("report", "no way is clear, so it lands under its monitor alone", robot=name))
        self._flights, self._plans, self._must_plan = planned.flights, self._plans + 1, False
        for name in self._flights:
            self.ledger.release(name)
