"""`pacv`'s team in a household: it joins up the Act, Correct and Verify roles."""

from collections import Counter
from collections.abc import Mapping

from crewplan.core.actions import Action
from crewplan.core.briefing import Briefing, Note
from crewplan.core.builds import Build
from crewplan.core.goals.goal import Goal
from crewplan.core.goals.recipes import with_recipes
from crewplan.core.observations import Observation
from crewplan.geometry.relations import middle_of
from crewplan.planner.belief import Belief
from crewplan.planner.household.act import Actor
from crewplan.planner.household.bans.bans import Bans
from crewplan.planner.household.bans.barred_rooms import Fence
from crewplan.planner.household.bans.guard import Guard
from crewplan.planner.household.chores import in_time, left_running, meant_on, search_jobs, tidying_jobs
from crewplan.planner.household.correct import Failures
from crewplan.planner.household.crew import Crew
from crewplan.planner.household.grounding.selection import Selection
from crewplan.planner.household.jobs import Job
from crewplan.planner.household.language import prompts
from crewplan.planner.household.language.reply import GoalReply
from crewplan.planner.household.language.situation import situation_parts
from crewplan.planner.household.plan.agenda import Agenda
from crewplan.planner.household.plan.gaps import Gaps
from crewplan.planner.household.plan.outlook import Outlook
from crewplan.planner.household.plan.refusals import refuse_if_banned
from crewplan.planner.household.plan.timing import with_pause
from crewplan.planner.household.search.hints import Hints
from crewplan.planner.household.search.search import Finder, Want
from crewplan.planner.household.skills.skills import Skills
from crewplan.planner.household.verify.claims import Claims
from crewplan.planner.household.verify.closing import Closing
from crewplan.planner.household.verify.verify import Checklist
from crewplan.planner.memory.leads import Leads
from crewplan.planner.pacv.roles import METHODS
from crewplan.planner.pacv.team import ModelTeam, TeamSettings
from crewplan.planner.pacv.trust import Trust
from crewplan.planner.prompts import Part

#: Steps kept in hand, per open job, when deciding whether there is time for more than the work itself.
_STEPS_A_JOB = 4
#: The steps that a job may yet turn out to take, with a knife to fetch or an appliance to run.
_STEPS_A_LONG_JOB = 12


class HouseholdTeam(ModelTeam):
    roles = tuple(METHODS)
    reply_type = GoalReply
    #: The mishaps after which finished work is looked at again.
    _heeded: tuple[str, ...] = ("moved", "slipped", "mistaken")

    def __init__(self, briefing: Briefing, settings: TeamSettings) -> None:
        self._briefing, self._verifies = briefing, settings.verifies
        self.belief = Belief(briefing.rooms, briefing.past.looked_in)
        middle = middle_of(briefing.floor[0]) if briefing.floor else (0.0, 0.0)
        self._selection = Selection(
            self.belief, briefing.vocabulary, briefing.rooms, middle, exact=briefing.goal is not None
        )
        self._fence = Fence(briefing, self.belief)
        self._bans = Bans(self.belief, briefing.vocabulary, self._selection, self._fence, briefing.robots)
        self._failures = Failures(self.belief, briefing.note, settings.corrector)
        self._checklist = Checklist(
            self.belief, briefing.note, briefing.vocabulary, not settings.verifies, settings.verifier
        )
        self._leads = Leads(briefing.memory, self.belief)
        self._hints = Hints(briefing, self.belief)
        self._finder = Finder(
            self.belief,
            self._failures,
            self._bans,
            briefing.vocabulary,
            settings.thorough,
            self._leads,
            self._hints,
            settings.search,
        )
        self._crew = Crew(briefing, self.belief, self._bans)
        self._skills = Skills(
            self.belief, briefing.vocabulary, self._failures, self._bans, self._crew, self._checklist.history
        )
        trust = Trust(robot for robot in briefing.robots if briefing.builds.get(robot, Build()).vouched)
        self._claims = Claims(self.belief, trust, self._failures, briefing.note, briefing.vocabulary)
        self._guard = Guard(self.belief, self._bans, self._crew, briefing.max_steps, briefing.note)
        self._closing = Closing(self.belief, briefing, self._heeded)
        self._actor = Actor(
            self.belief,
            self._skills,
            self._failures,
            self._checklist,
            self._crew,
            self._claims,
            self._guard,
            briefing,
            settings.allocator,
        )
        self._gaps = Gaps(briefing)
        self.adopt(Goal())

    def observe(self, observations: Mapping[str, Observation]) -> None:
        if self._verifies:
            self._claims.hear(observations, self._actor.working_on)
        else:
            self.belief.update(observations)
        self._fence.refresh()
        self._checklist.refresh()
        self._leads.refresh()
        self._hints.refresh()
        self._finder.refresh()
        self._finder.hurried = self._briefing.max_steps - self.belief.step < 3 * _STEPS_A_JOB
        self._closing.refresh()
        self._agenda.refresh()
        self._skills.refresh()

    def correct(self) -> None:
        self.belief.lose(self._silent())
        self._failures.recall(self._leads.dead_ends())
        self._failures.review()
        self._actor.check_deadlines()

    def _silent(self) -> set[str]:
        """Return the robots that have stopped reporting."""
        return set(self._briefing.robots) - self.belief.robots.keys()

    def adopt(self, plan: Goal) -> None:
        """Work to a goal from now on. The bans of earlier goals stay in force."""
        goal = with_recipes(self._gaps.filled(plan))
        self._undecided: bool = getattr(plan, "depends_on_room", False)
        self._selection.adopt(goal.labels())
        self._bans.add(goal.never)
        self._checklist.new_plan()
        self._actor.new_plan()
        self._agenda = Agenda(
            goal,
            self._briefing,
            self.belief,
            self._selection,
            self._bans,
            self._finder,
            self._skills,
            self._failures,
            self._checklist,
            self._crew,
        )
        self._crew.check(self._agenda.program.subtasks)
        # A goal that was told may have clauses which are true already, and which a ban protects.
        if self._bans.all and self.belief.step == 0 and self._briefing.goal is None:
            refuse_if_banned(self._agenda.grounding.matcher)

    def verify(self) -> Outlook:
        outlook = self._agenda.review()
        self._actor.note_order(outlook.after)
        if self._undecided and not self.belief.looked_round:
            outlook.wants.append(Want(("anything",), missing=False))
        finished = self._standing()
        # A last look would take a robot from where it was told to go.
        if (
            self._verifies
            and not outlook.pauses
            and not any(job.do == "visit" or (job.do == "hold" and job.places) for job in finished)
        ):
            self._closing.extend(outlook, finished, self._agenda.every)
        # These count only if no action is left to take.
        outlook.problems += [f"could not finish looking for {_sought(want)}" for want in outlook.wants]
        running = left_running(self.belief, meant_on(outlook, finished))
        outlook.problems += [f"could not switch {name} off" for name in running]
        return outlook

    def _standing(self) -> list[Job]:
        """Return the finished jobs whose effects are to stay."""
        return [job for job in self._checklist.history if job.lasts != "once"]

    def act(self, outlook: Outlook) -> dict[str, Action]:
        return self._act_on(self.jobs(outlook), outlook)

    def _act_on(self, jobs: list[Job], outlook: Outlook) -> dict[str, Action]:
        actions = self._finder.steer(self._actor.act(jobs, outlook), outlook.wants)
        return self.guard(with_pause(actions, outlook, self.belief.robots), outlook)

    def guard(self, actions: Mapping[str, Action], outlook: Outlook) -> dict[str, Action]:
        return self._fence.steer(self._guard.check(actions, meant_on(outlook, self._standing())))

    def jobs(self, outlook: Outlook) -> list[Job]:
        """List the jobs that can be worked on now, with the chores that there is time for."""
        # A last look that is left out must not keep a door open.
        outlook.ready = self._in_time(outlook.ready)
        tidying = self._in_time(tidying_jobs(outlook, self.belief, self._skills, self._standing()))
        robots = len(self.belief.robots)
        spare = (self._briefing.max_steps - self.belief.step - _STEPS_A_JOB) * robots
        spare -= _STEPS_A_JOB * len(outlook.open_jobs)
        hunting = any(want.missing and want.containers for want in outlook.wants)
        short_of_time = hunting and spare < 2.5 * len(self.belief.unopened())
        searching = search_jobs(outlook, self.belief, self._skills, short_of_time)
        unfinished = outlook.open_jobs or any(want.missing for want in outlook.wants)
        if outlook.pressed or short_of_time or (unfinished and spare < _STEPS_A_LONG_JOB):
            # Finding things and doing the work come before shutting doors.
            tidying = [job for job in tidying if job.state != "closed"]
        if not hunting and spare < 2 * len(tidying) + 3:
            searching = []
        return self._claims.screen([*outlook.ready, *searching, *tidying], self._skills)

    def _in_time(self, jobs: list[Job]) -> list[Job]:
        if self._briefing.deadline_s is None:
            return jobs
        left = self._briefing.deadline_s - self._gaps.seconds - self.belief.time_s
        return in_time(jobs, self._actor.fleet, left)

    def report(self, outlook: Outlook) -> None:
        kinds = Counter(thing.kind for thing in self.belief.unopened())
        if kinds and not (outlook.problems or outlook.open_jobs):
            listed = ", ".join(f"{count} {kind}" for kind, count in kinds.items())
            self._briefing.note(Note("report", f"left unopened: {listed}"))

    def read(self) -> Goal:
        from crewplan.planner.household.language.offline import read_order

        reading = read_order(self._briefing)
        for sentence in reading.assumptions:
            self._briefing.note(Note("assumed", sentence))
        return reading.goal

    def check(self, reply: GoalReply) -> None:
        reply.check(self._briefing.vocabulary, self.belief.things, self._briefing.robots)

    def how_to_plan(self) -> list[Part]:
        return prompts.plan_parts(self._briefing)

    def surroundings(self) -> list[Part]:
        return situation_parts(self._briefing, self.belief)

    def work_done(self) -> list[str]:
        return [str(job) for job in self._checklist.history]

    def dead_ends(self) -> list[str]:
        return list(self._failures.dead_ends.values())

    def hand_over(self, outlook: Outlook) -> list[str]:
        jobs = self.jobs(outlook)
        for job in jobs:
            self._checklist.given(job, last_action=False)
        sought = dict.fromkeys(_sought(want) for want in outlook.wants if want.explore)
        work = [*map(str, jobs), *(f"explore for {kinds}" for kinds in sought)]
        return [*work, *(ban.reason for ban in self._bans.all)] if work else []


def _sought(want: Want) -> str:
    return " or ".join(want.kinds[:8])
