"""Which robots can do what, and which may."""

from collections.abc import Sequence

from crewplan.core.actions import HELP, Action
from crewplan.core.briefing import Briefing
from crewplan.core.builds import Build
from crewplan.core.errors import RefusalError
from crewplan.core.observations import Sighting
from crewplan.planner.belief import Belief
from crewplan.planner.household.allocate.travel import SETTING_OFF, travel_on
from crewplan.planner.household.bans.bans import Bans
from crewplan.planner.household.grounding.placement import is_at
from crewplan.planner.household.jobs import Job
from crewplan.planner.household.plan.subtasks import Subtask

_ALL_ROUNDER = Build()


class Crew:
    def __init__(self, briefing: Briefing, belief: Belief, bans: Bans) -> None:
        self._builds = {robot: briefing.builds.get(robot, _ALL_ROUNDER) for robot in briefing.robots}
        self._belief, self._bans, self.vocabulary = belief, bans, briefing.vocabulary
        self._floor, self._rooms = briefing.floor, briefing.rooms
        self._mixed = any(build != _ALL_ROUNDER for build in self._builds.values())
        #: The actions that one robot was told to take, and the robots that must stay where they are.
        self._reserved: dict[Action, str] = {}
        self._posted: set[str] = set()
        #: Kept for one step: each thing's mass with its contents, and the robots built for each action.
        self._loads: dict[str, float] = {}
        self._fit: dict[Action, set[str]] = {}
        #: The loads that a robot with a planner of its own has said that it holds on to.
        self.held_by_peers: set[str] = set()
        self._can_pair = self.vocabulary.verb(HELP) is not None

    def refresh(self) -> None:
        """Take in a new step."""
        self._reserved, self._posted, self._loads, self._fit = {}, set(), {}, {}

    def reserve(self, job: Job, is_done: bool) -> None:
        """Keep other robots from doing one robot's job by the way, and a robot at the post that it holds."""
        verb = self.vocabulary.verb_for(job.state)
        if job.robot and verb and (job.lasts == "end" or not is_done):
            self._reserved.setdefault(Action(verb.name, (job.thing,)), job.robot)
        if is_done and job.lasts == "end" and job.do == "visit":
            thing, robots = self._belief.things[job.thing], self._belief.robots
            there = [robot for robot in robots if job.robot in (None, robot) and is_at(robots[robot], thing)]
            self._posted.update(there[:1] if self._posted.isdisjoint(there) else ())
        elif is_done and job.lasts == "end" and job.do == "hold" and job.places:
            self._posted.update(filter(None, [self._belief.carrier(job.thing)]))

    def seconds_between(self, thing: Sighting, place: Sighting) -> float:
        """Estimate the drive from a thing, or from the robot that holds it, to a place."""
        travel, holder = travel_on(self._floor, self._rooms), self._belief.robots.get(thing.held_by or "")
        if holder and place.name in holder.in_reach:
            return 0.0
        cell = travel.cell(holder.position) if holder else travel.site(thing.box).cells[0]
        metres = float(travel.site(place.box).metres[cell])
        return metres + SETTING_OFF * bool(metres or holder)

    def pace(self, robot: str) -> float:
        return self._builds[robot].speed

    def is_all_here(self) -> bool:
        """Whether this planner decides for every working robot, and not for one of several."""
        return self._builds.keys() - self._belief.lost <= self._belief.robots.keys()

    def joint_load(self, script: Sequence[Action], load: str | None = None) -> str | None:
        """Return what the script lifts, or the `load` that it carries on, if that takes two robots."""
        if not (self._mixed and self._can_pair):
            return None
        if load and any(seen.helping == load for seen in self._belief.robots.values()):
            return load if self._takes_two(load) else None
        lifted = (action.args[0] for action in script if action.verb == "PickupObject")
        return next(filter(self._takes_two, lifted), None)

    def can_share(self, load: str, lifter: str, helper: str) -> bool:
        both = self._builds[lifter], self._builds[helper]
        return not both[1].lacks("carry") and both[0].payload + both[1].payload >= self._load(load)

    def able(self, script: Sequence[Action], job: Job | None = None) -> frozenset[str]:
        """The working robots that could take every one of these actions, and may do the job."""
        working = self._builds.keys() - self._belief.lost
        if job and job.robot:
            working &= {job.robot}
        for action in script if self._mixed else ():
            if (fit := self._fit.get(action)) is None:
                fit = self._fit[action] = {robot for robot in self._builds if self._can(robot, action)}
            working &= fit
        if self._reserved or self._bans.are_personal:
            working = {robot for robot in working if self._may(robot, script)}
        return frozenset(working - self._posted or working)

    def lack(self, script: Sequence[Action], job: Job | None = None) -> str | None:
        """Why no robot can take one of the actions, or the one that the job names cannot end it."""
        if job and job.robot and job.robot not in self._builds.keys() - self._belief.lost:
            return f"{job.robot} is not at work"
        for action in script:
            ordered = job.robot if job and (action == script[-1] or action.verb == "PickupObject") else None
            if not self.able([action], job if ordered else None):
                return self._why_not(action, ordered)
        return None

    def check(self, subtasks: Sequence[Subtask]) -> None:
        """Refuse work that plainly needs a skill, or a robot, which the team does not have."""
        for subtask in subtasks:
            if subtask.robot and subtask.robot not in self._builds:
                team = ", ".join(self._builds)
                raise RefusalError(f"{subtask.robot} is not in this team, which has {team}", "impossible")
            if subtask.do in ("put", "make", "hold"):
                verb = self.vocabulary.verb_for(subtask.state)
                skill = verb.skill if verb else "carry"
                if all(build.lacks(skill) for build in self._builds.values()):
                    raise RefusalError(f"no robot of this team has the skill {skill}", "impossible")

    def _why_not(self, action: Action, ordered: str | None) -> str:
        robots = [ordered] if ordered else [each for each in self._builds if each not in self._belief.lost]
        skill = self.vocabulary.skill_for(action.verb)
        if all(self._builds[robot].lacks(skill) for robot in robots):
            return f"{ordered} lacks the skill {skill}" if ordered else f"no robot has the skill {skill}"
        bans = (self._bans.on_action(action, None, robot) for robot in robots if robot in self._belief.robots)
        if ban := next(filter(None, bans), None):
            return ban.reason
        if action in self._reserved:
            return f"{action} is for {self._reserved[action]} to do"
        return f"{f'{ordered} cannot' if ordered else 'no robot can'} lift {action.args[0]}"

    def _may(self, robot: str, script: Sequence[Action]) -> bool:
        if any(self._reserved.get(action, robot) != robot for action in script):
            return False
        seen = self._belief.robots.get(robot)
        return not (self._bans.are_personal and seen and self._bans.on_script(script, seen.holding, robot))

    def _can(self, robot: str, action: Action) -> bool:
        build = self._builds[robot]
        if action.verb == "PickupObject" and self._load(load := action.args[0]) > build.payload:
            others = self._builds.keys() - self._belief.lost - {robot}
            if not (self._can_pair and self._takes_two(load)):
                return False
            if not any(self.can_share(load, robot, other) for other in others):
                return False
        return not build.lacks(self.vocabulary.skill_for(action.verb))

    def _takes_two(self, load: str) -> bool:
        builds = (build for robot, build in self._builds.items() if robot not in self._belief.lost)
        return all(build.lacks("carry") or build.payload < self._load(load) for build in builds)

    def _load(self, name: str) -> float:
        if name not in self._loads:
            thing = self._belief.things[name]
            contents = self._belief.contents(name) if "receptacle" in thing.abilities else ()
            self._loads[name] = thing.mass + sum(each.mass for each in contents)
        return self._loads[name]
