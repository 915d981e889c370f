"""The Act, Correct and Verify roles, working through a plan in a household."""

from collections import Counter
from collections.abc import Mapping
from statistics import fmean

from crewplan.core.actions import Action
from crewplan.core.briefing import Briefing, Note
from crewplan.core.builds import Build
from crewplan.core.observations import Observation
from crewplan.planner.belief import Belief
from crewplan.planner.household import prompts
from crewplan.planner.household.actor import Actor
from crewplan.planner.household.agenda import Agenda, Outlook
from crewplan.planner.household.choosing import Chooser
from crewplan.planner.household.chores import search_jobs, tidying_jobs
from crewplan.planner.household.claims import Claims
from crewplan.planner.household.corrector import Corrector
from crewplan.planner.household.crew import Crew
from crewplan.planner.household.grounding import Grounding
from crewplan.planner.household.hints import Hints
from crewplan.planner.household.jobs import Job
from crewplan.planner.household.matching import Matcher
from crewplan.planner.household.plan import Plan, plan_type_for
from crewplan.planner.household.plan_checks import check_plan, with_slicing
from crewplan.planner.household.search import Search, Want
from crewplan.planner.household.skills import Skills
from crewplan.planner.household.verifier import Verifier
from crewplan.planner.household.vetting import Vetting
from crewplan.planner.memory.leads import Leads
from crewplan.planner.pacv.trust import Trust
from crewplan.planner.prompts import Part, kinds_part

#: Steps kept in hand, per open job, when deciding whether there is time for more than the work itself.
_STEPS_A_JOB = 4


class Team:
    """A `crewplan.planner.pacv.roles.Team`."""

    def __init__(self, briefing: Briefing, *, thorough: bool, corrects: bool, verifies: bool) -> None:
        self._briefing, self._corrects, self._verifies = briefing, corrects, verifies
        self.plan_type = plan_type_for(tuple(briefing.vocabulary.states))
        self.belief = Belief()
        self.corrector = Corrector(self.belief, briefing.note)
        self.verifier = Verifier(self.belief, briefing.note, briefing.vocabulary, trusting=not verifies)
        self._leads = Leads(briefing.memory, self.belief)
        self._hints = Hints(briefing, self.belief)
        self._search = Search(
            self.belief, self.corrector, briefing.vocabulary, thorough, self._leads, self._hints
        )
        self._skills = Skills(self.belief, self.corrector, briefing.vocabulary)
        self._crew = Crew(briefing, self.belief)
        trust = Trust(robot for robot in briefing.robots if briefing.builds.get(robot, Build()).vouched)
        self._claims = Claims(self.belief, trust, self.corrector, briefing.note, briefing.vocabulary)
        self._vetting = Vetting(self.belief, self._skills, self._crew, trust, self._claims, briefing.note)
        self._actor = Actor(
            self.belief,
            self._skills,
            self.corrector,
            self.verifier,
            self._crew,
            self._vetting,
            briefing.note,
            bool(briefing.rooms),
        )
        self.adopt(Plan(groups=[], subtasks=[]))

    def observe(self, observations: Mapping[str, Observation]) -> None:
        if self._verifies:
            checked = [r for r, job in self._actor.working_on.items() if job.label in self._vetting.checked]
            self._claims.hear(observations, checked)
        else:
            self.belief.update(observations)
        self._leads.refresh()
        self._hints.refresh()
        self._search.refresh()
        self._search.hurried = self._briefing.max_steps - self.belief.step < 3 * _STEPS_A_JOB
        self._grounding.refresh()
        self._skills.refresh()
        if self._corrects:
            self.belief.lose(self._silent(observations))
            self.corrector.recall(self._leads.dead_ends())
            self.corrector.review()
            self._actor.check_deadlines()

    def _silent(self, observations: Mapping[str, Observation]) -> set[str]:
        """The robots that have stopped reporting."""
        return set(self._briefing.robots) - observations.keys()

    def adopt(self, plan: Plan) -> None:
        plan = with_slicing(plan, self._briefing.vocabulary)
        self._crew.check(plan)
        edge = self._briefing.floor[0] if self._briefing.floor else ((0.0, 0.0),)
        xs, zs = zip(*edge, strict=True)
        middle = fmean((min(xs), max(xs))), fmean((min(zs), max(zs)))
        self._undecided = plan.depends_on_room
        self._search.off_limits = plan.leave_alone
        self.verifier.new_plan()
        self._vetting.new_plan()
        matcher = Matcher(plan, self._briefing.vocabulary, self.belief, self._briefing.rooms)
        chooser = Chooser(matcher, self.belief, self.corrector, middle)
        self._grounding = Grounding(matcher, chooser, self._search, self.belief)
        self._agenda = Agenda(
            plan,
            self.belief,
            self._grounding,
            self._search,
            self._skills,
            self.corrector,
            self.verifier,
            self._crew,
        )

    def review(self) -> Outlook:
        outlook = self._agenda.review()
        if self._undecided and not self.belief.looked_round:
            outlook.wants.append(Want(("anything",), missing=False))
        if not (outlook.open_jobs or outlook.wants) and (want := self._last_look()):
            outlook.wants.append(want)
        return outlook

    def _last_look(self) -> Want | None:
        """It is part of verifying, and would take a robot away from where it was told to go."""
        if not self._verifies or any(job.do == "visit" for job in self.verifier.history):
            return None
        return self._search.before_closing(len(self._briefing.rooms) or 1)

    def act(self, outlook: Outlook) -> dict[str, Action]:
        """An action for each robot, or nothing once there is nothing more to do."""
        return self._search.steer(self._actor.act(self.jobs(outlook), outlook.wants), outlook.wants)

    def jobs(self, outlook: Outlook) -> list[Job]:
        """All that can be worked on now, with the chores that there is time for."""
        searching = search_jobs(outlook, self.belief)
        tidying = tidying_jobs(outlook, self.belief, self._skills, self.verifier.history)
        robots = len(self.belief.robots)
        spare = (self._briefing.max_steps - self.belief.step - _STEPS_A_JOB) * robots
        spare -= _STEPS_A_JOB * len(outlook.open_jobs)
        hunting = any(want.missing and want.containers for want in outlook.wants)
        if hunting and spare < 2.5 * len(self.belief.unopened()):
            # Short of time, finding the thing comes before shutting doors.
            tidying = [job for job in tidying if job.do == "put"]
        elif not hunting and spare < 2 * len(tidying) + 3:
            searching = []
        jobs = [*outlook.ready, *searching, *tidying]
        return self._vetting.clear(jobs, outlook) if self._verifies else jobs

    def wrap_up(self) -> None:
        if kinds := Counter(thing.kind for thing in self.belief.unopened()):
            listed = ", ".join(f"{count} {kind}" for kind, count in kinds.items())
            self._briefing.note(Note("report", f"left unopened: {listed}"))

    def read(self) -> Plan:
        from crewplan.planner.household.reader import read

        rooms = [room.kind for room in self._briefing.rooms]
        reading = read(self._briefing.instruction, self._briefing.vocabulary, rooms)
        if reading.ignored:
            self._briefing.note(Note("report", f"understood but not checked: {', '.join(reading.ignored)}"))
        for typed, word in reading.respelt:
            self._briefing.note(Note("report", f'read "{typed}" as "{word}"'))
        return reading.plan

    def check(self, plan: Plan) -> None:
        check_plan(plan, self._briefing.vocabulary, self.belief.things)

    def how_to_plan(self) -> list[Part]:
        return [
            prompts.plan_part(self._briefing.vocabulary),
            *prompts.house_parts(self._briefing.rooms),
            kinds_part(self._briefing.vocabulary),
        ]

    def surroundings(self) -> Part:
        return prompts.room_part(self.belief)

    def work_done(self) -> list[str]:
        return [str(job) for job in self.verifier.history]

    def dead_ends(self) -> list[str]:
        return list(self.corrector.dead_ends.values())

    def hand_over(self, outlook: Outlook) -> list[str]:
        jobs = self.jobs(outlook)
        for job in jobs:
            self.verifier.given(job, last_action=False)
        sought = dict.fromkeys(" or ".join(want.kinds[:8]) for want in outlook.wants if want.explore)
        return [*map(str, jobs), *(f"explore for {kinds}" for kinds in sought)]
