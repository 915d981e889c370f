"""One robot's roles in a team with no coordinator.

A message carries all that its sender knows, so a lost one is made good by the next. A robot takes only work
that no other has claimed. Where two claim the same, the one that is earlier in the team keeps it.
"""

from collections.abc import Mapping
from dataclasses import replace

from crewplan.core.actions import HELP, IDLE, Action
from crewplan.core.briefing import Briefing, Note
from crewplan.core.observations import Observation
from crewplan.core.things import PERSON
from crewplan.planner.household.decentralised.messages import MessageFilter, StatusMessage
from crewplan.planner.household.plan.outlook import Outlook
from crewplan.planner.household.team import HouseholdTeam
from crewplan.planner.pacv.team import TeamSettings

#: A robot that has not been heard for this many steps is taken to have broken down, until it is heard again.
_SILENCE = 7


class Peer(HouseholdTeam):
    #: A teammate's work looks to a peer like a move by no robot.
    _heeded = ("slipped", "mistaken")

    def __init__(self, briefing: Briefing, settings: TeamSettings) -> None:
        def note(note: Note) -> None:
            """The first of the working robots answers for all."""
            working = (robot for robot in briefing.robots if robot not in self.belief.lost)
            if note.kind != "answer" or next(working) == self._me:
                briefing.note(note)

        super().__init__(replace(briefing, note=note), settings)
        self._filter = MessageFilter(briefing)
        self._heard: dict[str, StatusMessage] = {}
        self._claim: str | None = None
        self._busy = True

    def observe(self, observations: Mapping[str, Observation]) -> None:
        [(self._me, observation)] = observations.items()
        self.belief.said_to_have_moved.clear()
        for message in (each for each in observation.messages if each.sender != PERSON):
            status, last = message.data, self._heard.get(message.sender)
            if not (isinstance(status, StatusMessage) and self._filter.admits(status)):
                self._briefing.note(
                    Note("report", "refused a message that holds more than typed facts", robot=self._me)
                )
            elif last is None or status.step > last.step:
                self._heard[message.sender] = status
                self.belief.learn(status.knowledge)
        super().observe(observations)

    def verify(self) -> Outlook:
        for robot in reversed(self._seniors()):
            self._agenda.grounding.defer_to(self._heard[robot].choices)
        return super().verify()

    def act(self, outlook: Outlook) -> dict[str, Action]:
        peers = {robot: heard for robot, heard in self._heard.items() if robot not in self.belief.lost}
        seniors = self._seniors()
        claimed = {
            heard.claim for robot, heard in peers.items() if robot in seniors or heard.claim != self._claim
        }
        jobs = self.jobs(outlook)
        heavy = {job.thing for job in jobs if self._crew.joint_load(self._skills.script(job))}
        if help_ := self._help(heavy, peers):
            self._busy = True
            return self.guard({self._me: help_}, outlook)
        # Pairs form for one load at a time, or each robot could wait at a load of its own.
        begun = heavy.intersection([self._claim, *(heard.claim for heard in peers.values())])
        claimed |= heavy - {min(begun or heavy, default="")}
        self._crew.held_by_peers = {str(heard.claim) for heard in peers.values() if heard.helping}
        jobs = [j for j in jobs if j.thing not in claimed or self.belief.carrier(j.thing) == self._me]
        if self._claim in heavy and any(heard.claim == self._claim for heard in peers.values()):
            jobs = [job for job in jobs if job.thing == self._claim] or jobs  # A helper is counting on it.
        actions = self._act_on(jobs, outlook)
        job = self._actor.working_on.get(self._me)
        self._claim = job.thing if job else None
        if self._claim in heavy:
            actions = actions or {self._me: IDLE}
        self._busy = bool(actions)
        others_at_work = any(heard.busy for heard in peers.values()) or (
            outlook.open_jobs and self._unheard()
        )
        return actions or ({self._me: IDLE} if others_at_work else {})

    def _help(self, heavy: set[str], peers: Mapping[str, StatusMessage]) -> Action | None:
        """Return this robot's part in carrying a load that a teammate has claimed, if it is to have one."""
        me, seniors = self.belief.robots[self._me], self._seniors()
        if me.helping and any(heard.claim == me.helping and not heard.helping for heard in peers.values()):
            return IDLE
        for load in () if me.holding else sorted(heavy):
            on_it = [robot for robot, heard in peers.items() if heard.claim == load]
            # Of those on one load, the earliest in the team lifts and the next helps.
            ahead = [robot for robot in on_it if robot in seniors or self._claim != load]
            if len(ahead) == 1 and self._crew.can_share(load, ahead[0], self._me):
                self._claim = load
                return Action(HELP if load in me.in_reach else "NavigateTo", (load,))
        return None

    def message(self) -> StatusMessage:
        return StatusMessage(
            self.belief.now,
            self.belief.knowledge(),
            self._claim,
            self._busy,
            self._agenda.grounding.choices(),
            self.belief.robots[self._me].helping is not None,
        )

    def _silent(self) -> set[str]:
        step = self.belief.now
        last = {robot: heard.step for robot, heard in self._heard.items()}
        return {
            robot
            for robot in self._briefing.robots
            if robot != self._me and step - last.get(robot, 0) > _SILENCE
        }

    def _unheard(self) -> bool:
        """Whether some working robot may yet take up what this one cannot."""
        others = set(self._briefing.robots) - self.belief.lost - {self._me}
        return any(robot not in self._heard for robot in others)

    def _seniors(self) -> list[str]:
        robots = self._briefing.robots
        return [r for r in robots[: robots.index(self._me)] if r in self._heard and r not in self.belief.lost]
