"""`pacv`'s team in the rescue world: it joins up the Act, Correct and Verify roles."""

from collections.abc import Mapping
from functools import cached_property

from crewplan.core.actions import IDLE, Action
from crewplan.core.briefing import Briefing, Note
from crewplan.core.observations import Observation
from crewplan.planner.belief import Belief
from crewplan.planner.pacv.team import ModelTeam, TeamSettings
from crewplan.planner.prompts import Part, guidance, trusted
from crewplan.planner.rescue.allocate import FiresFirst
from crewplan.planner.rescue.correct import Setbacks
from crewplan.planner.rescue.jobs import Douse, Job, OpenWork, label
from crewplan.planner.rescue.plan import RescuePlan, RescueReply, check_plan
from crewplan.planner.rescue.reader import read
from crewplan.planner.rescue.search import Searcher
from crewplan.planner.rescue.situation import Situation
from crewplan.planner.rescue.skills import Skills
from crewplan.planner.rescue.verify import Goals

_PLAN = guidance("""
Turn a search-and-rescue instruction into a JSON plan for a team of robots. They search, fetch the right \
supply, pair up to carry people to the deposit, and share out the work by themselves, so state only the \
effects wanted.

subtasks, each with:
- do: "extinguish" or "rescue"; "find_fire" or "find_person" only where finding is the final aim.
- name: one fire or person that the instruction names, seen yet or not. Without a name, count: a number or \
"all".
- Optional: supply ("Sand" for only the chemical fires, "Water" for only the others); after (indices of \
earlier subtasks, only where the instruction sets an order).
leave_alone: the names of fires or people that the instruction excludes.
confidence: 0 to 1, that this is what the person wants.
refusal: null, or a short reason if the instruction asks for anything else. Never drop a part of it.

Example: "Get Ana to safety, and only then deal with the chemical fires"
{"subtasks":[{"do":"rescue","name":"Ana"},{"do":"extinguish","count":"all","supply":"Sand","after":[0]}],\
"confidence":0.9}
""")


class RescueTeam(ModelTeam):
    """Nothing in this world is closed, so `thorough` makes no difference."""

    reply_type = RescueReply

    def __init__(
        self, briefing: Briefing, settings: TeamSettings, allocator: type[FiresFirst] = FiresFirst
    ) -> None:
        self._briefing, self._allocator, self._verifies = briefing, allocator, settings.verifies
        self.belief = Belief()
        self._situation = Situation(briefing, self.belief)
        self._setbacks = Setbacks(self.belief, briefing.note)
        self._goals = Goals(self._situation, briefing.note)
        self._jobs: dict[str, Job] = {}

    @cached_property
    def _searcher(self) -> Searcher:
        return Searcher(self._situation)

    def observe(self, observations: Mapping[str, Observation]) -> None:
        self.belief.update(observations)
        self._situation.refresh()
        self._searcher.refresh()

    def correct(self) -> None:
        self._setbacks.review(self._jobs)

    def adopt(self, plan: RescuePlan) -> None:
        self._plan = plan

    def verify(self) -> OpenWork:
        return self._goals.review(self._plan, self._setbacks.dead_ends)

    def act(self, open_work: OpenWork) -> dict[str, Action]:
        skills = Skills(self._situation, self._searcher)
        jobs = self._allocator(self._situation, skills, self._setbacks).assign(open_work, self._jobs)
        actions = dict.fromkeys(self._briefing.robots, IDLE)
        for robot, job in jobs.items():
            actions[robot] = skills.action(self._situation.members[robot], job)
            self._record(robot, job, actions[robot])
        self._jobs = jobs
        is_stuck = all(action == IDLE for action in actions.values()) and not self._setbacks.waiting
        if is_stuck or not open_work.open_jobs:
            return {}
        members = self._situation.members
        idle = [robot for robot, action in actions.items() if action == IDLE and not self._target(robot)]
        return actions | {robot: skills.make_way(members[robot]) for robot in idle}

    def report(self, open_work: OpenWork) -> None:
        things = self.belief.things.values()
        left = [t.name for t in things if t.details.get("burning") or (t.kind == "Person" and not t.place)]
        if left:
            self._briefing.note(Note("report", f"still burning or not yet safe: {', '.join(left)}"))

    def read(self) -> RescuePlan:
        plan, assumptions = read(self._briefing.instruction, self.belief.things)
        for sentence in assumptions:
            self._briefing.note(Note("assumed", sentence))
        return plan

    def check(self, plan: RescuePlan) -> None:
        check_plan(plan, self._briefing.instruction, self.belief.things)

    def how_to_plan(self) -> list[Part]:
        return [_PLAN]

    def surroundings(self) -> list[Part]:
        things = (thing for thing in self.belief.things.values() if thing.kind != "Region")
        extent = "on the whole map" if self.belief.looked_round else "so far; part of the map is unseen"
        lines = (f"{thing.kind} {thing.name}: {' '.join(sorted(thing.states))}" for thing in things)
        return [trusted(f"Seen {extent}", lines)]

    def work_done(self) -> list[str]:
        return self._goals.accepted

    def dead_ends(self) -> list[str]:
        return list(self._setbacks.dead_ends.values())

    def hand_over(self, open_work: OpenWork) -> list[str]:
        searches = [f"explore for a {kind}" for kind in sorted(open_work.sought)]
        return [*map(label, [*open_work.fires, *open_work.people]), *searches]

    def _target(self, robot: str) -> str | None:
        return self._jobs[robot].target if robot in self._jobs else None

    def _record(self, robot: str, job: Job, action: Action) -> None:
        if job.target is None:
            return
        if self._target(robot) != job.target:
            work = label(self.belief.things[job.target])
            self._briefing.note(Note("assigned", work, work, robot))
        last_flames = isinstance(job, Douse) and job.stand.units == 1 and action.verb == "UseSupply"
        if not self._verifies and (last_flames or action.verb == "DropOff"):
            self._goals.trusted.add(job.target)
