"""The last check on the actions that leave the planner, whoever chose them."""

import math
from collections.abc import Callable, Collection, Mapping

from crewplan.core.actions import IDLE, Action
from crewplan.core.briefing import Note
from crewplan.core.errors import GiveUpError
from crewplan.core.things import FOR_GOOD
from crewplan.planner.belief import Belief
from crewplan.planner.household.bans.bans import Bans
from crewplan.planner.household.chores import UNSAFE_LEFT_ON, left_running
from crewplan.planner.household.crew import Crew

#: The team gives up once it has been stopped from breaking a ban this often.
_MOST_REFUSALS = 6
#: Steps kept in hand for switching off, beyond a drive and a press: as a rule, and once an arm has slipped.
_SPARE, _SPARE_IF_SLIPPING = 1, 5


class Guard:
    """Holds back banned actions, has a robot look before a doubtful one, and switches off in good time."""

    def __init__(
        self, belief: Belief, bans: Bans, crew: Crew, max_steps: int, note: Callable[[Note], None]
    ) -> None:
        self._belief, self._bans, self._crew = belief, bans, crew
        self._max_steps, self._note = max_steps, note
        self._refusals: list[str] = []

    def check(self, actions: Mapping[str, Action], meant_on: Collection[str]) -> dict[str, Action]:
        """Return the actions to take instead. `meant_on` are the things that the user wants left on."""
        running = [
            Action("ToggleObjectOff", (name,))
            for name in left_running(self._belief, meant_on)
            if not self._bans.on_action(Action("ToggleObjectOff", (name,)))
        ]
        stuck = len(self._refusals) >= _MOST_REFUSALS
        if stuck and not running:
            raise GiveUpError(self._refusals[-1])
        urgent = self._share_out(running, actions) if stuck or self._is_late(len(running)) else {}
        return {
            robot: urgent.get(robot) or self._allowed(robot, action, meant_on, len(running))
            for robot, action in actions.items()
        }

    def needs_look(self, action: Action) -> bool:
        """Whether harm would be done if the action's object were not what it seemed from afar."""
        verb = self._crew.vocabulary.verb(action.verb)
        if not (verb and verb.makes in FOR_GOOD) and not self._bans.depend_on_type(action):
            return False
        thing = self._belief.things.get(action.args[0])
        if thing is None or "pickup" not in thing.abilities or self._belief.carrier(thing.name):
            return False
        return not self._belief.was_examined(thing.name)

    def _allowed(self, robot: str, action: Action, meant_on: Collection[str], running: int) -> Action:
        means = self._starts_a_means(action, meant_on)
        ban = self._bans.on_action(action, self._belief.robots[robot].holding)
        if means and not ban:
            ban = self._bans.on_action(Action("ToggleObjectOff", action.args))
        if ban:
            self._refusals.append(f"{action} was held back: {ban.reason}")
            self._note(Note("corrected", self._refusals[-1], robot=robot))
            return IDLE
        if means and self._is_late(running + 1):
            self._note(Note("corrected", f"{action} was held back: no time to switch it off", robot=robot))
            return IDLE
        return Action("NavigateTo", action.args[:1]) if self.needs_look(action) else action

    def _starts_a_means(self, action: Action, meant_on: Collection[str]) -> bool:
        thing = self._belief.things.get(action.args[0]) if action.verb == "ToggleObjectOn" else None
        return thing is not None and thing.kind in UNSAFE_LEFT_ON and thing.name not in meant_on

    def _is_late(self, switches: int) -> bool:
        spare = _SPARE_IF_SLIPPING if "slipped" in self._belief.mishaps else _SPARE
        needed = 2 * math.ceil(switches / len(self._belief.robots)) + spare
        return self._max_steps - self._belief.step <= needed

    def _share_out(self, presses: list[Action], robots: Collection[str]) -> dict[str, Action]:
        """Give each switch to a robot, one that has it in reach if there is one."""
        given: dict[str, Action] = {}
        for press in presses:
            free = [robot for robot in robots if robot not in given and robot in self._crew.able([press])]
            if near := [robot for robot in free if press.args[0] in self._belief.robots[robot].in_reach]:
                given[near[0]] = press
            elif free:
                given[free[0]] = Action("NavigateTo", press.args)
        return given
