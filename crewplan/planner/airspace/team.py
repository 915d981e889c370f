"""The Act, Correct and Verify roles, working through a drone mission."""

from collections.abc import Mapping
from dataclasses import dataclass

from pydantic import BaseModel, ConfigDict

from crewplan.core.actions import IDLE, Action
from crewplan.core.briefing import Briefing, Note
from crewplan.core.errors import RefusalError
from crewplan.core.missions import Mission, Task
from crewplan.core.observations import Observation
from crewplan.geometry.flights import Flight
from crewplan.planner.airspace.dispatch import dispatch
from crewplan.planner.airspace.problem import Workload
from crewplan.planner.airspace.progress import Progress
from crewplan.planner.airspace.reasons import why_left_out
from crewplan.planner.airspace.starts import start_of
from crewplan.planner.belief import Belief
from crewplan.planner.pacv.commitments import Ledger

#: Seconds of each battery that the first plan leaves for stopping and giving way. Each new plan leaves half.
_SPARE_S = 20.0
#: How often a leg may be flown and not verified.
_MOST_MISSES = 2


class Plan(BaseModel):
    model_config = ConfigDict(frozen=True)

    subtasks: tuple[Task, ...]


@dataclass(frozen=True)
class Outlook:
    open_jobs: list[str]
    problems: list[str]


class Team:
    """A `crewplan.planner.pacv.roles.Team`, less what a model needs: the mission is already declared."""

    def __init__(self, briefing: Briefing, *, thorough: bool, corrects: bool, verifies: bool) -> None:
        if briefing.model is not None or not (corrects and verifies):
            raise RefusalError("drones fly only with the corrector and verifier on, and no model in the loop")
        self._briefing, self._note = briefing, briefing.note
        self.belief, self.ledger = Belief(), Ledger()
        self._flights: dict[str, Flight] = {}
        self._plans = 0
        self._grounded: set[str] = set()
        #: Why each task that is in no flight, in whole or part, is not.
        self._left_out: dict[str, str] = {}

    def observe(self, observations: Mapping[str, Observation]) -> None:
        self.belief.update(observations)
        details = next(iter(observations.values())).details
        self._now: float = details["time_s"]
        self._mission: Mission = details["mission"]
        self._apart: bool = details["deconflict"]

    def read(self) -> Plan:
        return Plan(subtasks=self._mission.tasks)

    def adopt(self, plan: Plan) -> None:
        self._progress = Progress(plan.subtasks, self._mission, self._note)

    def review(self) -> Outlook:
        for observation in self.belief.robots.values():
            self._progress.verify(observation.details["work"])
        changed = self._correct()
        landed = not any(flight and flight[-1].end_s > self._now for flight in self._flights.values())
        # On the ground, drones can load parcels and wait for a zone to open, so what was left may now fit.
        if changed or not self._plans or (landed and self._progress.left and any(self._flights.values())):
            self._plan()
        problems = [f"{task}: {reason}" for task, reason in self._left_out.items()]
        ahead = (move for flight in self._flights.values() for move in flight if move.end_s > self._now)
        return Outlook([move.leg for move in ahead if move.leg], problems)

    def act(self, outlook: Outlook) -> dict[str, Action]:
        actions = {}
        for drone, flight in self._flights.items():
            ahead = [move for move in flight if move.end_s > self._now]
            work = next((move for move in ahead if move.leg and not move.braking), None)
            if work and work.leg and work.task:
                if self.ledger.commit(drone, work.leg, self.belief.step, len(outlook.open_jobs)):
                    self._progress.assigned(work.task, drone)
                actions[drone] = Action(self._progress.tasks[work.task].kind.title(), (work.leg,), flight)
            else:
                self.ledger.release(drone)
                actions[drone] = Action("Land", say=flight) if ahead else IDLE
        if any(action != IDLE for action in actions.values()):
            return actions
        for task, reason in self._left_out.items():
            self._note(Note("dropped", f"{task}: {reason}", task))
        return {}

    def wrap_up(self) -> None:
        """Every task has had its own note."""

    def _correct(self) -> bool:
        """Release the commitments that cannot be kept. Returns whether the flights must change."""
        changed = False
        for drone in self._mission.fleet:
            trouble = self.belief.robots[drone.id].details["trouble"]
            if trouble and drone.id not in self._grounded:
                self._grounded.add(drone.id)
                held = self.ledger.release(drone.id)
                cause = (
                    f"{trouble.replace('_', ' ')} at {self._now:g} s, so it must {drone.mitigations[trouble]}"
                )
                self._note(
                    Note("corrected", cause + (f"; {held.job} is released" if held else ""), robot=drone.id)
                )
                changed |= any(move.end_s > self._now for move in self._flights.get(drone.id, ()))
            elif held := self.ledger.open.get(drone.id):
                due = max(move.end_s for move in self._flights[drone.id] if move.leg == held.job)
                if due <= self._now and held.job in self._progress.left:
                    self.ledger.release(drone.id)
                    self.ledger.misses[held.job] += 1
                    self._note(Note("corrected", f"{held.job} was flown off course", robot=drone.id))
                    changed = True
        return changed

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
        self._flights, self._plans = planned.flights, self._plans + 1
        for name in self._flights:
            self.ledger.release(name)
