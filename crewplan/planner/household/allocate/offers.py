"""Turn jobs into the work that an allocator is offered."""

from collections import Counter
from collections.abc import Sequence

from crewplan.core.actions import Action
from crewplan.planner.belief import Belief
from crewplan.planner.household.allocate.work import Work
from crewplan.planner.household.correct import Failures
from crewplan.planner.household.crew import Crew
from crewplan.planner.household.jobs import Job
from crewplan.planner.household.skills.method import PUTTING
from crewplan.planner.household.skills.skills import Skills
from crewplan.planner.household.verify.claims import Claims
from crewplan.planner.household.verify.verify import Checklist

_CARRYING = ("PickupObject", *PUTTING)
#: The steps that it takes to deal with a thing once it is found.
A_FIND = 4.0
#: How often one load is put down to end a deadlock. More would be going round in circles.
_MOST_UNLOADINGS = 8


class Offers:
    def __init__(
        self,
        belief: Belief,
        skills: Skills,
        failures: Failures,
        checklist: Checklist,
        crew: Crew,
        claims: Claims,
    ) -> None:
        self._belief, self._skills, self._failures, self._checklist = belief, skills, failures, checklist
        self._crew, self._claims = crew, claims
        self._unloadings: Counter[str] = Counter()

    def unloading(self, jobs: Sequence[Job]) -> list[Work]:
        """End a deadlock: a job needs a hand, or a thing, that is taken up with a load which must wait."""
        belief = self._belief
        for job in jobs:
            script = self._skills.script(job)
            if not script or self._failures.dead_end_in(script, job.thing):
                continue
            carriers = {belief.carrier(name) for name in (job.thing, *(action.args[0] for action in script))}
            able = self._crew.able(self._skills.handwork(job), job)
            for robot in sorted(belief.robots, key=lambda robot: robot not in carriers):
                load = belief.robots[robot].holding
                if load not in belief.things or load == self._skills.method(job).load or load is None:
                    continue
                if (robot in carriers or robot in able) and self._unloadings[load] < _MOST_UNLOADINGS:
                    self._unloadings[load] += 1
                    chore = self._skills.putting_back(load, nearby=True)
                    return [Work(chore, self._skills.script(chore), frozenset({robot}), loaded=True)]
        return []

    def work(self, job: Job) -> Work | None:
        script, load = self._skills.script(job), self._skills.method(job).load
        if job.label in self._checklist.doubted:  # It looks done, so doing it again would fail or undo it.
            name = next((piece.name for piece in self._belief.pieces(job.thing)), job.thing)
            script, load = [Action("NavigateTo", (name,))], None
        if not script or self._failures.dead_end_in(script, load or job.thing):
            return None
        names = (load or job.thing, *(action.args[0] for action in script))
        carriers = {self._belief.carrier(name) for name in names} - {None}
        if len(carriers) > 1 or (carriers and any(action.verb == "PickupObject" for action in script)):
            return None
        able = self._crew.able(script, job)
        handwork = self._skills.handwork(job)
        by_others = [a for a in script if a.verb not in _CARRYING and not (load and a in handwork)]
        if carriers and (door := script[0]) in by_others and not self._belief.carrier(door.args[0]):
            # The carrier may have been caught lying about doors. Another then opens them for it.
            others = self._crew.able([door])
            if carriers <= others and carriers.isdisjoint(
                others := self._claims.entrust(job, [door], others)
            ):
                return Work(job, [door], others, partial=True)
        # A job with a load stays with the robot that holds it.
        if able := able & carriers if carriers else able:
            turns_up = A_FIND / len(self._belief.robots) if job.purpose == "search" else 0.0
            able, joint = self._claims.entrust(job, script, able), self._crew.joint_load(script, load)
            return Work(job, script, able, bool(carriers), turns_up, joint=joint)
        carrier = self._belief.carrier(load or job.thing)
        if carrier and carrier not in self._crew.able(handwork, job):
            return self._hand_off(job, load or job.thing, carrier)
        # It takes more skills than one robot has: another sees to the doors and switches first.
        part = by_others[:1] or script[:1]
        if carrier := self._belief.carrier(part[0].args[0]):
            return self._hand_off(job, part[0].args[0], carrier)
        able = self._crew.able(part, job if part[0] == script[-1] else None)
        return Work(job, part, able, partial=True, joint=self._crew.joint_load(part))

    def _hand_off(self, job: Job, thing: str, carrier: str) -> Work:
        """Have a carrier put its load back, for a robot that can do what the load needs."""
        outermost = [self._belief.things[thing], *self._belief.supports(thing)][-1]
        script = self._skills.script(self._skills.putting_back(outermost.name))
        return Work(job, script, frozenset({carrier}), loaded=True, partial=True)

    def favours(self, works: Sequence[Work]) -> list[Work]:
        """Offer the opening of each door that another robot will come to with its load."""
        doors = {
            work.script[-2]: work.job
            for work in works
            if [action.verb for action in work.script[-2:]] == ["OpenObject", "PutObject"]
            and all(action.verb != "ToggleObjectOff" for action in work.script)
        }
        return [
            Work(job, [door], self._claims.entrust(job, [door], self._crew.able([door])), optional=True)
            for door, job in doors.items()
        ]
