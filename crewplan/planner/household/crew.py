"""Which robots of a mixed team can do what."""

from collections.abc import Sequence

from crewplan.core.actions import Action
from crewplan.core.briefing import Briefing
from crewplan.core.builds import Build
from crewplan.core.errors import RefusalError
from crewplan.planner.belief import Belief
from crewplan.planner.household.jobs import Job
from crewplan.planner.household.plan import Plan

_ALL_ROUNDER = Build()


class Crew:
    def __init__(self, briefing: Briefing, belief: Belief) -> None:
        self._builds = {robot: briefing.builds.get(robot, _ALL_ROUNDER) for robot in briefing.robots}
        self._belief, self.vocabulary = belief, briefing.vocabulary
        self._mixed = any(build != _ALL_ROUNDER for build in self._builds.values())

    def pace(self, robot: str) -> float:
        return self._builds[robot].speed

    def able(self, script: Sequence[Action], job: Job | None = None) -> frozenset[str]:
        """The working robots that could take every one of these actions, and may do the job."""
        working = self._builds.keys() - self._belief.lost
        if job and job.robot:
            working &= {job.robot}
        if not self._mixed:
            return frozenset(working)
        return frozenset(robot for robot in working if all(self._can(robot, action) for action in script))

    def lack(self, script: Sequence[Action]) -> str | None:
        """Why no robot can take one of the actions, if none can."""
        for action in script:
            if not self.able([action]):
                builds = [build for robot, build in self._builds.items() if robot not in self._belief.lost]
                skill = self.vocabulary.skill_for(action.verb)
                if all(build.lacks(skill) for build in builds):
                    return f"no robot has the skill {skill}"
                return f"no robot can lift {action.args[0]}"
        return None

    def check(self, plan: Plan) -> None:
        """Refuse a plan that plainly needs a skill which the team does not have."""
        for subtask in plan.subtasks:
            if subtask.do == "visit" or subtask.only_if:
                continue
            verb = self.vocabulary.verb_for(subtask.state)
            skill = verb.skill if verb else "carry"
            if all(build.lacks(skill) for build in self._builds.values()):
                raise RefusalError(f"no robot of this team has the skill {skill}", "impossible")

    def _can(self, robot: str, action: Action) -> bool:
        build = self._builds[robot]
        if action.verb == "PickupObject" and self._load(action.args[0]) > build.payload:
            return False
        return not build.lacks(self.vocabulary.skill_for(action.verb))

    def _load(self, name: str) -> float:
        belief = self._belief
        contents = [inner for inner, thing in belief.things.items() if thing.place == name]
        return belief.things[name].mass + sum(map(self._load, contents))
