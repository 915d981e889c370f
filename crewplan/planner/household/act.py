"""The Act role: turn jobs into work, have it allocated, and choose each robot's next action."""

from collections.abc import Mapping, Sequence

from crewplan.core.actions import IDLE, Action
from crewplan.core.briefing import Briefing, Note, Terms
from crewplan.planner.belief import Belief
from crewplan.planner.household.allocate import GreedyAllocator, LookaheadAllocator
from crewplan.planner.household.claims import Claims
from crewplan.planner.household.correct import Failures, drive_for
from crewplan.planner.household.crew import Crew
from crewplan.planner.household.guard import Guard
from crewplan.planner.household.jobs import Job
from crewplan.planner.household.search import Want
from crewplan.planner.household.skills import Skills
from crewplan.planner.household.verify import Checklist
from crewplan.planner.household.work import Fleet, Work, fault_in_assignment
from crewplan.planner.pacv.commitments import Ledger
from crewplan.planner.pacv.parts import bad_answer
from crewplan.planner.pacv.roles import Allocator

_EXPLORE = Action("Explore")
_CARRYING = ("PickupObject", "PutObject")
#: The steps that it takes to deal with a thing once it is found.
_A_FIND = 4.0


class Actor:
    def __init__(
        self,
        belief: Belief,
        skills: Skills,
        failures: Failures,
        checklist: Checklist,
        crew: Crew,
        claims: Claims,
        guard: Guard,
        briefing: Briefing,
        allocator: Allocator | None,
    ) -> None:
        self._allocator = allocator
        self._built_in: Allocator = GreedyAllocator() if briefing.rooms else LookaheadAllocator()
        self._belief, self._skills, self._failures, self._checklist = belief, skills, failures, checklist
        self._crew, self._claims, self._guard, self._note = crew, claims, guard, briefing.note
        self._fleet = Fleet(belief, failures.handicap, crew.pace)
        self.ledger = Ledger()
        self.working_on: dict[str, Job] = {}
        #: By label, the jobs that each has had to wait for. The audit checks that they came first.
        self._after: dict[str, tuple[str, ...]] = {}

    def new_plan(self) -> None:
        self._after = {}

    def note_order(self, after: Mapping[str, tuple[str, ...]]) -> None:
        for label, earlier in after.items():
            if (known := self._after.get(label, ())) != earlier:
                self._after[label] = tuple(dict.fromkeys(known + earlier))

    def check_deadlines(self) -> None:
        for robot in sorted(self._belief.lost & self.ledger.open.keys()):
            self.ledger.release(robot)
            self._note(
                Note(
                    "corrected", f"{robot} is lost, so another will {self.working_on.pop(robot)}", robot=robot
                )
            )
        for late in self.ledger.overdue(self._belief.step):
            job = self.working_on.pop(late.robot)
            if job.thing in self._belief.things and not job.shown_by(self._belief):
                for action in self._skills.script(job)[:1]:
                    self._failures.stalled(late, self.ledger.misses[late.job], action)

    def act(self, jobs: Sequence[Job], wants: Sequence[Want]) -> dict[str, Action]:
        """An action for each robot, or nothing if no robot has anything to do."""
        works = [work for job in jobs if (work := self._work(job))]
        works += self._favours(works)
        exploring = [want for want in wants if want.explore]
        if exploring:
            unexplored = max(seen.unexplored for seen in self._belief.robots.values())
            chance = 1.0 if any(want.missing for want in exploring) else min(4 * unexplored, 1.0)
            works.append(Work(None, [_EXPLORE], self._crew.able([]), turns_up=_A_FIND * chance))
        actions: dict[str, Action] = {}
        for robot, work in self._allocate(works).items():
            action = self._next_action(robot, work) if work else _EXPLORE if exploring else IDLE
            taken = action.verb not in ("NavigateTo", "PutObject", "Explore") and action in actions.values()
            actions[robot] = IDLE if taken else action
            self._record(robot, work, actions[robot])
        return actions if any(action != IDLE for action in actions.values()) else {}

    def _allocate(self, works: Sequence[Work]) -> Mapping[str, Work | None]:
        if self._allocator is None:
            return self._built_in.assign(works, self._fleet)
        answer = self._allocator.assign(list(works), self._fleet)
        if fault := fault_in_assignment(answer, works, self._fleet):
            raise bad_answer("allocator", self._allocator, fault)
        return {robot: answer.get(robot) for robot in self._fleet.robots}

    def _work(self, job: Job) -> Work | None:
        script = self._skills.script(job)
        if job.label in self._checklist.doubted:  # It looks done, so doing it again would fail or undo it.
            name = next((piece.name for piece in self._belief.pieces(job.thing)), job.thing)
            script = [Action("NavigateTo", (name,))]
        if not script or self._failures.dead_end_in(script, job.thing):
            return None
        carriers = {self._belief.carrier(name) for name in (job.thing, *(a.args[0] for a in script))} - {None}
        if len(carriers) > 1 or (carriers and any(action.verb == "PickupObject" for action in script)):
            return None
        able = self._crew.able(script, job)
        door = script[0]
        if carriers and door.verb not in _CARRYING and not self._belief.carrier(door.args[0]):
            # The carrier may have been caught lying about doors. Another then opens them for it.
            others = self._crew.able([door])
            if carriers <= others and carriers.isdisjoint(
                others := self._claims.entrust(job, [door], others)
            ):
                return Work(job, [door], others, partial=True)
        # A job with a load stays with the robot that holds it.
        if able := able & carriers if carriers else able:
            turns_up = _A_FIND / len(self._belief.robots) if job.purpose == "search" else 0.0
            return Work(job, script, self._claims.entrust(job, script, able), bool(carriers), turns_up)
        if job.robot and (carrier := self._belief.carrier(job.thing)) not in (None, job.robot):
            return self._hand_off(job, job.thing, str(carrier))
        # It takes more skills than one robot has: another sees to the doors and switches first.
        part = [next((action for action in script if action.verb not in _CARRYING), script[0])]
        if carrier := self._belief.carrier(part[0].args[0]):
            return self._hand_off(job, part[0].args[0], carrier)
        return Work(job, part, self._crew.able(part, job if part[0] == script[-1] else None), partial=True)

    def _hand_off(self, job: Job, thing: str, carrier: str) -> Work:
        """Have a carrier put its load back, for a robot that can do what the load needs."""
        script = self._skills.script(self._skills.putting_back(thing))
        return Work(job, script, frozenset({carrier}), loaded=True, partial=True)

    def _favours(self, works: Sequence[Work]) -> list[Work]:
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

    def _next_action(self, robot: str, work: Work) -> Action:
        action = work.script[0]
        in_reach = not action.args or action.args[0] in self._belief.robots[robot].in_reach
        if in_reach and not (self._failures.needs_new_pose(robot, action) or self._guard.needs_look(action)):
            return action
        return drive_for(action)

    def _record(self, robot: str, work: Work | None, action: Action) -> None:
        if work is None or work.job is None or work.optional:
            self.ledger.release(robot)
            self.working_on.pop(robot, None)
            return
        job = self.working_on[robot] = work.job
        ends = action.verb == self._skills.last_verb(job)
        self._checklist.given(job, last_action=ends and not work.partial and [action] == list(work.script))
        if self.ledger.commit(robot, job.label, self._belief.step, len(work.script)):
            label = None if job.purpose else job.label
            self._note(Note("assigned", str(job), label, robot, self._terms(job)))

    def _terms(self, job: Job) -> Terms:
        appliance = self._skills.appliance(job)
        return job.terms(self._after.get(job.label, ()), None if appliance == "Fridge" else appliance)
