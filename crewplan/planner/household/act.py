"""The Act role: turn jobs into work, have it allocated, and choose each robot's next action."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

from crewplan.core.actions import IDLE, Action
from crewplan.core.briefing import Briefing, Note, Terms
from crewplan.planner.belief import Belief
from crewplan.planner.household.allocate.allocate import GreedyAllocator, LookaheadAllocator
from crewplan.planner.household.allocate.offers import A_FIND, Offers
from crewplan.planner.household.allocate.schedule import Scheduler
from crewplan.planner.household.allocate.work import Fleet, Work, fault_in_assignment
from crewplan.planner.household.bans.guard import Guard
from crewplan.planner.household.correct import Failures, drive_for
from crewplan.planner.household.crew import Crew
from crewplan.planner.household.jobs import Job
from crewplan.planner.household.plan.outlook import Outlook
from crewplan.planner.household.search.search import Want
from crewplan.planner.household.skills.joint import in_step, is_carrying_jointly, with_helpers
from crewplan.planner.household.skills.method import LETTING_GO, PUTTING
from crewplan.planner.household.skills.sharing import held_back
from crewplan.planner.household.skills.skills import Skills
from crewplan.planner.household.verify.claims import Claims
from crewplan.planner.household.verify.verify import Checklist
from crewplan.planner.pacv.commitments import Ledger
from crewplan.planner.pacv.parts import bad_answer
from crewplan.planner.pacv.roles import Allocator
from crewplan.planner.pacv.under_way import is_handling

_EXPLORE = Action("Explore")
#: The actions allowed beyond its script, in the deadline of a job that takes several trips.
_LATER_ACTIONS = 8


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
        self._crew, self._guard, self._note = crew, guard, briefing.note
        self._offers = Offers(belief, skills, failures, checklist, crew, claims)
        self.fleet = Fleet(belief, failures.handicap, crew.pace, briefing.floor, briefing.rooms)
        self._scheduler = Scheduler(self.fleet, skills, crew)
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
        for late in self.ledger.overdue({robot: seen.step for robot, seen in self._belief.robots.items()}):
            job = self.working_on.pop(late.robot)
            if job.thing in self._belief.things and not job.shown_by(self._belief):
                for action in self._skills.script(job)[:1]:
                    self._failures.stalled(late, self.ledger.misses[late.job], action)

    def act(self, jobs: Sequence[Job], outlook: Outlook) -> dict[str, Action]:
        """An action for each robot, or nothing if no robot has anything to do."""
        offers = self._offers
        workable = {job: work for job in jobs if (work := offers.work(job))}
        waits = {job: wait for job in jobs if (wait := self._skills.method(job).wait_s)}
        blocked = held_back(jobs, [*waits, *workable], self._skills, self._belief)
        works = [work for job, work in workable.items() if job not in blocked]
        works += [*offers.favours(works), *self._exploring(outlook.wants)]
        actions = {}
        if self._allocator is None and self._belief.free_clock and self._crew.is_all_here():
            given = self._scheduler.assign(works, outlook)
            actions = self._carry_out(self._switching_off_first(given, works), works)
        if not actions:
            actions = self._assign(works)
        stuck = not actions and any(job not in waits for job in jobs)
        if stuck and (unloading := offers.unloading([job for job in jobs if job not in blocked])):
            actions = self._assign(unloading)
        return self._with_timer(actions, min(waits.values())) if waits else actions

    def _with_timer(self, actions: dict[str, Action], seconds: float) -> dict[str, Action]:
        """Have an idle robot wait for an appliance. In lockstep that would hold up any other's work."""
        robots, free_clock = self._belief.robots, self._belief.free_clock
        if actions and not free_clock:
            return actions
        actions = dict.fromkeys(robots, IDLE) | actions
        idle = [r for r, seen in robots.items() if actions[r] == IDLE and not (seen.busy or seen.helping)]
        if idle and not any(
            s.busy and s.busy.verb == "Wait" and actions[r] == IDLE for r, s in robots.items()
        ):
            rounded = math.ceil(seconds * 10) / 10 if free_clock else math.ceil(seconds)
            actions[min(idle, key=lambda robot: robots[robot].step)] = Action("Wait", (f"{rounded:g}",))
        return actions

    def _exploring(self, wants: Sequence[Want]) -> list[Work]:
        if not (exploring := [want for want in wants if want.explore]):
            return []
        chance = 1.0 if any(want.missing for want in exploring) else min(4 * self._belief.unexplored, 1.0)
        return [Work(None, [_EXPLORE], self._crew.able([]), turns_up=A_FIND * chance)]

    def _assign(self, works: Sequence[Work]) -> dict[str, Action]:
        belief = self._belief
        tied = [r for r, seen in belief.robots.items() if is_handling(seen) or is_carrying_jointly(r, belief)]
        kept = dict.fromkeys(tied) | self._kept(works)
        works = _leaving(kept, works)
        given = {**self._switching_off_first(self._allocate(works), works), **kept}
        return self._carry_out(with_helpers(given, self.fleet, self._crew), works)

    def _carry_out(self, given: Mapping[str, Work | None], works: Sequence[Work]) -> dict[str, Action]:
        otherwise = _EXPLORE if any(work.job is None for work in works) else IDLE
        robots = self._belief.robots
        actions = {robot: seen.busy for robot, seen in robots.items() if seen.busy and is_handling(seen)}
        for robot, work in given.items():
            if robot in actions:
                continue
            action = self._next_action(robot, work) if work else otherwise
            taken = action.verb not in ("NavigateTo", "Explore", *PUTTING) and action in actions.values()
            actions[robot] = IDLE if taken else action
            self._record(robot, work, actions[robot])
        actions = in_step(actions, self._belief, self._crew)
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
        return {robot: work for robot, work in mine if robot and self.fleet.can(robot, work)}

    def _allocate(self, works: Sequence[Work]) -> Mapping[str, Work | None]:
        if self._allocator is None:
            return self._built_in.assign(works, self.fleet)
        answer = self._allocator.assign(list(works), self.fleet)
        if fault := fault_in_assignment(answer, works, self.fleet):
            raise bad_answer("allocator", self._allocator, fault)
        return {robot: answer.get(robot) for robot in self.fleet.robots}

    def _switching_off_first(
        self, given: Mapping[str, Work | None], works: Sequence[Work]
    ) -> Mapping[str, Work | None]:
        """Have a robot turn off a tap or a burner that it has finished with, before it drives away."""
        given = dict(given)
        for work in works if self._allocator is None else ():
            if work.job and work.job.purpose == "tidy" and work.job.state == "off":
                near = [r for r in given if r in work.able and self.fleet.steps_to(r, work) == 0]
                if near and all(given[robot] is not work for robot in near):
                    given = {r: None if other is work else other for r, other in given.items()}
                    given[near[0]] = work
        return given

    def _next_action(self, robot: str, work: Work) -> Action:
        action = work.script[0]
        if action == IDLE or action.verb in LETTING_GO.values():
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
        shared = appliance == "Fridge" or self._skills.method(job).shares_a_run
        return job.terms(self._after.get(job.label, ()), None if shared else appliance)
