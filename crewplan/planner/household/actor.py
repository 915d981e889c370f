"""The Act role: who works on what, and each robot's next action."""

from collections.abc import Callable, Sequence

from crewplan.core.actions import IDLE, Action
from crewplan.core.briefing import Note
from crewplan.planner.belief import Belief
from crewplan.planner.household.corrector import Corrector
from crewplan.planner.household.jobs import Job
from crewplan.planner.household.schedule import Scheduler, Work
from crewplan.planner.household.search import Want
from crewplan.planner.household.skills import Skills
from crewplan.planner.household.verifier import Verifier

_EXPLORE = Action("Explore")
#: The steps that it takes to deal with a thing once it is found.
_A_FIND = 4.0


class Actor:
    def __init__(
        self,
        belief: Belief,
        skills: Skills,
        corrector: Corrector,
        verifier: Verifier,
        note: Callable[[Note], None],
    ) -> None:
        self._belief, self._skills, self._corrector, self._verifier = belief, skills, corrector, verifier
        self._note = note
        self._assigned: dict[str, str] = {}

    def act(self, jobs: Sequence[Job], wants: Sequence[Want]) -> dict[str, Action]:
        """An action for each robot, or nothing if no robot has anything to do."""
        works = [work for job in jobs if (work := self._work(job))]
        works += self._favours(works)
        exploring = [want for want in wants if want.explore]
        if exploring:
            unexplored = max(seen.unexplored for seen in self._belief.robots.values())
            chance = 1.0 if any(want.missing for want in exploring) else min(4 * unexplored, 1.0)
            works.append(Work(None, [_EXPLORE], turns_up=_A_FIND * chance))
        actions: dict[str, Action] = {}
        for robot, work in Scheduler(self._belief, works, self._corrector.handicap).assign().items():
            action = self._next_action(robot, work) if work else _EXPLORE if exploring else IDLE
            taken = action.verb not in ("NavigateTo", "PutObject", "Explore") and action in actions.values()
            actions[robot] = IDLE if taken else action
            if work and work.job:
                self._record(robot, work, actions[robot])
        return actions if any(action != IDLE for action in actions.values()) else {}

    def _work(self, job: Job) -> Work | None:
        script = self._skills.script(job)
        owners = {self._belief.carrier(name) for name in (job.thing, *(a.args[0] for a in script))} - {None}
        needs_hand = any(action.verb == "PickupObject" for action in script)
        if (
            not script
            or len(owners) > 1
            or (owners and needs_hand)
            or self._corrector.dead_end_in(script, job.thing)
        ):
            return None
        turns_up = _A_FIND / len(self._belief.robots) if job.purpose == "search" else 0.0
        return Work(job, script, next(iter(owners), None), needs_hand, turns_up)

    @staticmethod
    def _favours(works: Sequence[Work]) -> list[Work]:
        """Opening a door that another robot will come to with its load."""
        doors = {
            work.script[-2]: work.job
            for work in works
            if [action.verb for action in work.script[-2:]] == ["OpenObject", "PutObject"]
            and all(action.verb != "ToggleObjectOff" for action in work.script)
        }
        return [Work(job, [door], optional=True) for door, job in doors.items()]

    def _next_action(self, robot: str, work: Work) -> Action:
        action = work.script[0]
        in_reach = not action.args or action.args[0] in self._belief.robots[robot].in_reach
        if in_reach and not self._corrector.needs_new_pose(robot, action):
            return action
        return Action("NavigateTo", action.args[:1])

    def _record(self, robot: str, work: Work, action: Action) -> None:
        assert work.job is not None
        self._verifier.given(work.job, last_action=not work.optional and [action] == list(work.script))
        if not work.optional and self._assigned.get(work.job.label) != robot:
            self._assigned[work.job.label] = robot
            self._note(Note("assigned", str(work.job), None if work.job.purpose else work.job.label, robot))
