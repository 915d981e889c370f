"""The Act role: turn jobs into work, have it allocated, and choose each robot's next action."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from crewplan.core.actions import IDLE, Action
from crewplan.core.briefing import Briefing, Note, Terms
from crewplan.planner.belief import Belief
from crewplan.planner.household.allocate import GreedyAllocator, LookaheadAllocator
from crewplan.planner.household.claims import Claims
from crewplan.planner.household.correct import Failures, drive_for
from crewplan.planner.household.crew import Crew
from crewplan.planner.household.guard import Guard
from crewplan.planner.household.jobs import Job
from crewplan.planner.household.method import LETTING_GO, PUTTING
from crewplan.planner.household.search import Want
from crewplan.planner.household.sharing import held_back
from crewplan.planner.household.skills import Skills
from crewplan.planner.household.verify import Checklist
from crewplan.planner.household.work import Fleet, Work, fault_in_assignment
from crewplan.planner.pacv.commitments import Ledger
from crewplan.planner.pacv.parts import bad_answer
from crewplan.planner.pacv.roles import Allocator
from crewplan.planner.pacv.under_way import is_handling

_EXPLORE = Action("Explore")
_CARRYING = ("PickupObject", *PUTTING)
#: The steps that it takes to deal with a thing once it is found.
_A_FIND = 4.0
#: The actions allowed beyond its script, in the deadline of a job that takes several trips.
_LATER_ACTIONS = 8
#: How often one load is put down to end a deadlock. More would be going round in circles.
_MOST_UNLOADINGS = 8


def _leaving(kept: Mapping[str, Work | None], works: Sequence[Work]) -> Sequence[Work]:
    """Narrow who is able to do each work, so that an allocator leaves busy robots with what they have."""
    if not kept:
        return works
    owner = {work: frozenset({robot}) for robot, work in kept.items()}
    able = {work.able: work.able.difference(kept) for work in works}
    return [replace(work, able=robots) for work in works if (robots := owner.get(work) or able[work.able])]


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
        self._unloadings: Counter[str] = Counter()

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
        for late in self.ledger.overdue({robot: seen.step for robot, seen in self._belief.robots.items()}):
            job = self.working_on.pop(late.robot)
            if job.thing in self._belief.things and not job.shown_by(self._belief):
                for action in self._skills.script(job)[:1]:
                    self._failures.stalled(late, self.ledger.misses[late.job], action)

    def act(self, jobs: Sequence[Job], wants: Sequence[Want]) -> dict[str, Action]:
        """An action for each robot, or nothing if no robot has anything to do."""
        workable = {job: work for job in jobs if (work := self._work(job))}
        waits = {job: wait for job in jobs if (wait := self._skills.method(job).wait_s)}
        blocked = held_back(jobs, [*waits, *workable], self._skills, self._belief)
        works = [work for job, work in workable.items() if job not in blocked]
        actions = self._assign(works + self._favours(works), wants)
        if not actions and any(job not in waits for job in jobs):
            actions = self._assign(self._unloading([job for job in jobs if job not in blocked]), ())
        if not actions and waits:
            first, *others = self._belief.robots
            actions = {first: Action("Wait", (str(math.ceil(min(waits.values()))),))}
            actions |= dict.fromkeys(others, IDLE)
        return actions

    def _assign(self, works: list[Work], wants: Sequence[Want]) -> dict[str, Action]:
        exploring = [want for want in wants if want.explore]
        if exploring:
            unexplored = self._belief.unexplored
            chance = 1.0 if any(want.missing for want in exploring) else min(4 * unexplored, 1.0)
            works.append(Work(None, [_EXPLORE], self._crew.able([]), turns_up=_A_FIND * chance))
        robots = self._belief.robots
        actions = {robot: seen.busy for robot, seen in robots.items() if seen.busy and is_handling(seen)}
        kept = dict.fromkeys(actions) | self._kept(works)
        works = list(_leaving(kept, works))
        for robot, work in {**self._switching_off_first(self._allocate(works), works), **kept}.items():
            if robot in actions:
                continue
            action = self._next_action(robot, work) if work else _EXPLORE if exploring else IDLE
            taken = action.verb not in ("NavigateTo", "Explore", *PUTTING) and action in actions.values()
            actions[robot] = IDLE if taken else action
            self._record(robot, work, actions[robot])
        return actions if any(action != IDLE for action in actions.values()) else {}

    def _kept(self, works: Sequence[Work]) -> dict[str, Work | None]:
        """The work of each robot that is busy with a job, while that job stands. It stays with the robot."""
        robots = self._belief.robots
        busy = {
            job.label: robot
            for robot, job in self.working_on.items()
            if robot in robots and robots[robot].busy
        }
        mine = ((busy.get(work.job.label), work) for work in works if work.job and not work.optional)
        return {robot: work for robot, work in mine if robot and self._fleet.can(robot, work)}

    def _allocate(self, works: Sequence[Work]) -> Mapping[str, Work | None]:
        if self._allocator is None:
            return self._built_in.assign(works, self._fleet)
        answer = self._allocator.assign(list(works), self._fleet)
        if fault := fault_in_assignment(answer, works, self._fleet):
            raise bad_answer("allocator", self._allocator, fault)
        return {robot: answer.get(robot) for robot in self._fleet.robots}

    def _switching_off_first(
        self, given: Mapping[str, Work | None], works: Sequence[Work]
    ) -> Mapping[str, Work | None]:
        """Have a robot turn off a tap or a burner that it has finished with, before it drives away."""
        given = dict(given)
        for work in works if self._allocator is None else ():
            if work.job and work.job.purpose == "tidy" and work.job.state == "off":
                near = [r for r in given if r in work.able and self._fleet.steps_to(r, work) == 0]
                if near and all(given[robot] is not work for robot in near):
                    given = {r: None if other is work else other for r, other in given.items()}
                    given[near[0]] = work
        return given

    def _unloading(self, jobs: Sequence[Job]) -> list[Work]:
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

    def _work(self, job: Job) -> Work | None:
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
            turns_up = _A_FIND / len(self._belief.robots) if job.purpose == "search" else 0.0
            return Work(job, script, self._claims.entrust(job, script, able), bool(carriers), turns_up)
        carrier = self._belief.carrier(load or job.thing)
        if carrier and carrier not in self._crew.able(handwork, job):
            return self._hand_off(job, load or job.thing, carrier)
        # It takes more skills than one robot has: another sees to the doors and switches first.
        part = by_others[:1] or script[:1]
        if carrier := self._belief.carrier(part[0].args[0]):
            return self._hand_off(job, part[0].args[0], carrier)
        return Work(job, part, self._crew.able(part, job if part[0] == script[-1] else None), partial=True)

    def _hand_off(self, job: Job, thing: str, carrier: str) -> Work:
        """Have a carrier put its load back, for a robot that can do what the load needs."""
        outermost = [self._belief.things[thing], *self._belief.supports(thing)][-1]
        script = self._skills.script(self._skills.putting_back(outermost.name))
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
        if action.verb in LETTING_GO.values():
            return Action(action.verb)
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
        method = self._skills.method(job)
        self._checklist.given(job, method.ends and not work.partial and [action] == list(work.script))
        actions = len(work.script) + _LATER_ACTIONS * bool(method.occupies or method.shares)
        if self.ledger.commit(robot, job.label, self._belief.robots[robot].step, actions):
            label = None if job.purpose else job.label
            self._note(Note("assigned", str(job), label, robot, self._terms(job)))

    def _terms(self, job: Job) -> Terms:
        appliance = self._skills.appliance(job)
        return job.terms(self._after.get(job.label, ()), None if appliance == "Fridge" else appliance)
