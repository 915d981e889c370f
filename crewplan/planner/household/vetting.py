"""No job is given out until its part of the plan has been model-checked, and repaired."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from crewplan.core.actions import Action
from crewplan.core.briefing import Note, Terms
from crewplan.planner.belief import Belief
from crewplan.planner.household.agenda import Outlook
from crewplan.planner.household.claims import Claims
from crewplan.planner.household.crew import Crew
from crewplan.planner.household.jobs import Job
from crewplan.planner.household.skills import Skills, appliance_for
from crewplan.planner.pacv.repairs import mend
from crewplan.planner.pacv.trust import Trust
from crewplan.safety.logic.plan_model import Draft, Task
from crewplan.safety.logic.plan_properties import Flaw

#: A job is checked with this many of those that it depends on at a time, since states multiply.
_NEIGHBOURS = 2
_CHANGES = {
    "check": "another robot will check it",
    "backup": "it now has a backup",
    "lock": "it will wait its turn",
    "reorder": "it will go first",
}


class Vetting:
    def __init__(
        self,
        belief: Belief,
        skills: Skills,
        crew: Crew,
        trust: Trust,
        claims: Claims,
        note: Callable[[Note], None],
    ) -> None:
        self._belief, self._skills, self._crew = belief, skills, crew
        self._trust, self._claims, self._note = trust, claims, note
        self.new_plan()

    def new_plan(self) -> None:
        #: The labels of the jobs whose claims another robot checks.
        self.checked: set[str] = set()
        self._locks: set[str] = set()
        self._unsound: set[str] = set()
        self._vetted: set[tuple[object, ...]] = set()
        self._after: defaultdict[str, dict[str, None]] = defaultdict(dict)

    def clear(self, jobs: Sequence[Job], outlook: Outlook) -> list[Job]:
        """Those of the jobs that may be worked on now, and the checks that are due."""
        everything = {job.label: job for job in (*outlook.open_jobs, *jobs)}
        offered = {job.label for job in jobs}
        users: defaultdict[str | None, list[Job]] = defaultdict(list)
        for label, job in everything.items():
            resource, after = self._resource(job), outlook.after.get(label, ())
            rivals = users[resource][:1] if resource else []
            users[resource].append(job)
            apart = resource in self._locks or not all(each.label in offered for each in (job, *rivals))
            case = label, after, *rivals, apart, len(self._belief.lost)
            if case not in self._vetted:
                self._vetted.add(case)
                self._after[label] |= dict.fromkeys(after)
                related = list(dict.fromkeys([*rivals, *(everything[each] for each in after)]))
                for start in range(0, len(related) or 1, _NEIGHBOURS):
                    self._vet([*related[start : start + _NEIGHBOURS], job], after, apart)
        barred = self._unsound | {job.label for resource in self._locks for job in users[resource][1:]}
        return [job for job in jobs if not (job.label in barred or self._waits(job))] + self._claims.checks()

    def entrust(self, job: Job | None, script: Sequence[Action], able: frozenset[str]) -> frozenset[str]:
        """Those of the able robots that may be given the work."""
        if job and job.purpose == "check":
            return self._claims.witnesses_for(job)
        return self._trust.preferred(able, self._crew.vocabulary.skill_for(script[-1].verb) or "")

    def terms(self, job: Job) -> Terms:
        return job.terms(tuple(self._after[job.label]), self._resource(job))

    def _waits(self, job: Job) -> bool:
        """Whether it would build on a claim that is yet to be checked, or hide what is to be looked at."""
        belief = self._belief
        if not belief.unconfirmed:
            return False
        around = {support.name for name in belief.unconfirmed for support in belief.supports(name)}
        hides = job.thing in around and job.state != "open"
        touched = {job.thing, *(action.args[0] for action in self._skills.script(job))}
        return hides or not touched.isdisjoint(belief.unconfirmed)

    def _resource(self, job: Job) -> str | None:
        appliance = appliance_for(job.state, self._belief.things[job.thing].kind)
        return None if appliance == "Fridge" else appliance

    def _vet(self, jobs: list[Job], after: Sequence[str], apart: bool) -> None:
        """Check the last job together with the others."""
        robots: dict[str, int] = {}
        tasks: list[Task] = []
        untrusted = set()
        leaders: list[str] = []
        for job in reversed(jobs):
            first, reserves, doubted = self._candidates(job, leaders)
            leaders += first[:1]
            numbers = [robots.setdefault(robot, len(robots)) for robot in (*first, *reserves)]
            untrusted |= {robots[robot] for robot in doubted if robot in robots}
            earlier = tuple(t for t, other in enumerate(jobs) if job is jobs[-1] and other.label in after)
            shared = 0 if len(jobs) > 1 and self._resource(job) == (self._resource(jobs[-1]) or "") else None
            candidates, spare = tuple(numbers[: len(first)]), tuple(numbers[len(first) :])
            tasks.insert(0, Task(candidates, earlier, shared, job.label in self.checked, spare))
        mended = mend(Draft(tuple(tasks), frozenset(untrusted), frozenset({0} if apart else ())))

        def tell(flaw: Flaw, job: Job, outcome: str) -> None:
            events = (f"{what}({list(robots)[r]}, {jobs[t].label})" for what, r, t in flaw.trace)
            if not job.purpose:
                found = f"the plan fails its {flaw.property} check after {', '.join(events) or 'no event'}"
                self._note(Note("corrected", f"{job}: {found}, so {outcome}"))

        for repair in mended.repairs:
            job = jobs[repair.task]
            if repair.change == "check":
                self.checked.add(job.label)
            elif repair.change == "lock":
                self._locks.add(str(self._resource(job)))
            tell(repair.flaw, job, _CHANGES[repair.change])
        if blocking := [flaw for flaw in mended.flaws if flaw.blocks]:
            self._unsound.add(jobs[-1].label)
            tell(blocking[0], jobs[-1], "it is not carried out")
        elif mended.flaws and len(jobs) == 1 and len(self._belief.robots) > 1 and not jobs[0].purpose:
            self._note(Note("report", f"{jobs[0]}: there is no backup if {next(iter(robots))} breaks down"))

    def _candidates(self, job: Job, busy: Sequence[str]) -> tuple[list[str], list[str], set[str]]:
        """Two who may be given the job, a reserve, and whose word is in doubt.

        The worst case leads: a robot that can work beside those that are `busy`, and whose word is in doubt.
        """
        script = self._skills.script(job) or [Action("NavigateTo", (job.thing,))]
        able = self._crew.able(script) or self._crew.able(script[-1:]) or self._crew.able([])
        skills = {skill for action in script if (skill := self._crew.vocabulary.skill_for(action.verb))}
        doubted = {robot for robot in able if not all(self._trust.trusts(robot, skill) for skill in skills)}
        if len(self._belief.robots) < 2:
            doubted = set()  # Nobody else could look.
        preferred = self.entrust(None, script, able)
        first = sorted(preferred, key=lambda robot: (robot in busy, robot not in doubted, robot))[:2]
        return first, sorted(able - preferred)[: 2 - len(first)], doubted
