"""A person's hold on the robots while they work: stopping them all, or steering one."""

from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from crewplan.core.actions import DONE, IDLE, Action
from crewplan.core.briefing import Briefing, Note, Planner
from crewplan.core.errors import GiveUpError, RefusalError
from crewplan.core.observations import Observation, Sighting
from crewplan.core.past import Past
from crewplan.episodes.answers import read_actions
from crewplan.episodes.crew.knowledge import Learning, with_sightings

STOPPED = "you stopped them"
_BRAKE = Action("Wait", ("0.1",), redirect=True)


@dataclass
class Controls:
    """Another thread may set these while an order is carried out."""

    stop: bool = False
    #: The robot that the person has taken over, and what it is to do. It drives to each object first.
    robot: str | None = None
    actions: deque[Action] = field(default_factory=deque)


class Steered:
    """A planner under `controls`, which is shown what the crew knows. With none, only the person acts."""

    def __init__(self, planner: Planner | None, controls: Controls, learning: Learning, past: Past) -> None:
        self._planner, self._controls, self._learning, self._past = planner, controls, learning, past
        #: How the planner ended, while the robots have yet to come to rest.
        self._ending: GiveUpError | RefusalError | None = None
        self._steered: str | None = None
        #: The last observations, and the robots that were on the move when time last passed.
        self._before: Mapping[str, Observation] = {}
        self._moving: list[str] = []
        #: Whether the steered robot has been sent to the object of its next action.
        self._sent = False
        #: What has been seen since the planner last acted, by id, and the robots that it then had.
        self._unshown: dict[str, Sighting] = {}
        self._own: set[str] = set()

    def reset(self, briefing: Briefing) -> None:
        def note(note: Note) -> None:
            # To the planner, a robot that was taken over has been lost. The person knows better.
            if not (note.kind == "corrected" and note.robot and note.robot == self._steered):
                briefing.note(note)

        self._robots, self._max_steps = briefing.robots, briefing.max_steps
        if self._planner:
            self._planner.reset(replace(briefing, past=self._past, note=note))

    def act(self, observations: Mapping[str, Observation]) -> dict[str, Action]:
        self._learning.observe(observations)
        self._follow(observations)
        if self._controls.stop:
            self._controls.actions.clear()
            self._planner, self._ending = None, GiveUpError(STOPPED)
        steered = self._steer(observations)
        if planned := self._plan(observations):
            return planned | steered
        halts = {
            robot: _BRAKE
            for robot, seen in observations.items()
            if seen.busy and seen.busy != _BRAKE and (robot != self._steered or self._controls.stop)
        }
        if steered or any(seen.busy for seen in observations.values()):
            return halts | steered
        if rolling := [robot for robot in self._moving if observations[robot].step < self._max_steps]:
            return dict.fromkeys(rolling, _BRAKE)
        if self._ending:
            raise self._ending
        return dict.fromkeys(observations, DONE)

    def _follow(self, now: Mapping[str, Observation]) -> None:
        before, self._before = self._before, now
        if any(seen.time_s < now[robot].time_s for robot, seen in before.items()):
            self._moving = [robot for robot, seen in before.items() if seen.position != now[robot].position]

    def _plan(self, observations: Mapping[str, Observation]) -> dict[str, Action]:
        """Return the planner's actions for the robots that are its own, or nothing once it has ended."""
        own = {robot: seen for robot, seen in observations.items() if robot != self._steered}
        if self._planner is None:
            return {}
        self._unshown |= {each.id: each for seen in observations.values() for each in seen.seen}
        if own.keys() == self._own and _is_uneventful(observations, self._steered):
            return dict.fromkeys(own, IDLE)
        unshown, self._unshown, self._own = self._unshown, {}, set(own)
        for each in (each for seen in own.values() for each in seen.seen):
            unshown.pop(each.id, None)
        held = self._learning.held_by(self._steered)
        try:
            if not own:
                raise GiveUpError(f"you have taken over {self._steered}, and there is no other robot")
            answer = self._planner.act(
                with_sightings(own, (*self._learning.recall(), *unshown.values(), *held))
            )
        except (GiveUpError, RefusalError) as ending:
            self._planner, self._ending = None, ending
            if held and isinstance(ending, GiveUpError) and held[0].name in str(ending):
                self._ending = GiveUpError(f"{ending}. {self._steered}, whom you steer, holds {held[0].name}")
            return {}
        actions = read_actions(answer, self._robots)
        if all(actions[robot] == DONE and not seen.busy for robot, seen in own.items()):
            self._planner = None
            return {}
        return {robot: actions[robot] for robot in own}

    def _steer(self, observations: Mapping[str, Observation]) -> dict[str, Action]:
        robot, waiting = self._controls.robot, self._controls.actions
        is_new, self._steered = robot != self._steered, robot
        if robot is None:
            return {}
        seen = observations[robot]
        if seen.busy:
            return {robot: _BRAKE} if is_new else {}
        if not waiting:
            return {}
        action = waiting[0]
        if action.verb != "NavigateTo" and action.args[0] not in seen.in_reach and not self._sent:
            self._sent = True
            return {robot: Action("NavigateTo", action.args[:1])}
        self._sent = False
        return {robot: waiting.popleft()}


def _is_uneventful(observations: Mapping[str, Observation], steered: str | None) -> bool:
    """Whether a step was cut short with no action ended. A planner that calls a model would pay for it."""
    is_quiet = all(seen.last_action in (None, IDLE) and not seen.messages for seen in observations.values())
    return is_quiet and any(seen.busy for robot, seen in observations.items() if robot != steered)
