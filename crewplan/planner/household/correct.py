"""The Correct role: choose a remedy for each failed action, and remember what not to try again."""

from collections import Counter
from collections.abc import Callable, Iterable
from typing import get_args

from crewplan.core.actions import Action
from crewplan.core.briefing import Note
from crewplan.core.observations import Observation
from crewplan.core.text import counted
from crewplan.planner.belief import Belief, is_shut
from crewplan.planner.household.skills.method import LETTING_GO, PUTTING
from crewplan.planner.pacv.commitments import Commitment
from crewplan.planner.pacv.parts import bad_answer
from crewplan.planner.pacv.roles import Corrector, Failure, Remedy

#: Failures in a row before an action is a dead end. An arm that slips one time in five seldom gets so far.
_TRIES = 6
#: One failure may be a slip. After this many, other places and robots are preferred.
_SUSPICIOUS = 2


class EscalatingCorrector:
    """Tries again, then elsewhere and from another pose, and in the end gives up."""

    def correct(self, failure: Failure, belief: Belief) -> Remedy:
        if failure.hazard or failure.tries >= _TRIES:
            return "give_up"
        if failure.tries < _SUSPICIOUS:
            return "retry"
        drove = failure.action.verb == "NavigateTo"
        return "new_pose" if failure.tries == _SUSPICIOUS + 1 and not drove else "elsewhere"


def drive_for(action: Action) -> Action:
    """The drive that brings an action's object in reach."""
    return Action("NavigateTo", action.args[:1])


class Failures:
    """Records failed actions, and applies the corrector's remedies to later choices."""

    def __init__(
        self,
        belief: Belief,
        note: Callable[[Note], None] = lambda note: None,
        corrector: Corrector | None = None,
    ) -> None:
        self._belief, self._note = belief, note
        self._corrector = EscalatingCorrector() if corrector is None else corrector
        #: Failures in a row: by action, and for a put by what was held too.
        self._tries: Counter[tuple[Action, str | None]] = Counter()
        #: The same as the corrector weighs them. From `_SUSPICIOUS` up, work goes elsewhere.
        self._failures: Counter[tuple[Action, str | None]] = Counter()
        self._last_to_fail: dict[Action, str] = {}
        self._repose: set[tuple[str, Action]] = set()
        self.dead_ends: dict[tuple[Action, str | None], str] = {}
        self._recalled: dict[tuple[Action, str | None], bool] = {}

    def recall(self, dead_ends: Iterable[tuple[Action, str | None, bool]]) -> None:
        """Load earlier visits' dead ends. One that is seen to stand is never tried, others come last."""
        for key, stood in self._recalled.items():
            if stood:
                del self.dead_ends[key]
        self._recalled = {
            (a, held): stands for a, held, stands in dead_ends if (a, held) not in self.dead_ends
        }
        for (action, held), stands in self._recalled.items():
            if stands:
                self.dead_ends[action, held] = f"{action.args[0]} had no room for {held} on an earlier visit"

    def review(self) -> None:
        for robot, observation in self._belief.robots.items():
            action = observation.last_action
            if action and action.verb in LETTING_GO.values() and not action.args and observation.holding:
                action = Action(action.verb, (observation.holding,))
            if action is None or not action.args:
                continue
            if self._has_gone(action, observation):
                self._belief.mislay(action.args[0])
                self._note(
                    Note("corrected", f"{action.args[0]} is no longer there: look for it", robot=robot)
                )
            elif not observation.success:
                self._note(
                    Note("corrected", f"{action} failed: {self._remedy(action, observation)}", robot=robot)
                )
            elif action.verb == "NavigateTo":
                self._repose = {entry for entry in self._repose if entry[0] != robot}
                del self._failures[action, None], self._tries[action, None]
            else:
                self.forget(action)

    def tries(self, action: Action, held: str | None = None) -> int:
        """How often in a row the action has failed. For a put, `held` is the load."""
        return self._tries[action, held]

    def forget(self, action: Action) -> None:
        """Stop counting an action's failures, as it has worked or their cause is gone."""
        for key in [key for key in self._tries if key[0] == action]:
            del self._failures[key], self._tries[key]

    def revive(self, action: Action) -> None:
        """Take an action off the dead ends, as what stood in its way is gone."""
        self.forget(action)
        self.dead_ends.pop((action, None), None)

    def stalled(self, late: Commitment, misses: int, action: Action) -> None:
        """Run a job that missed its deadline once more, by another robot if one is free."""
        self._last_to_fail[action] = late.robot
        self._failures[action, None] = self._tries[action, None] = max(self._tries[action, None], _SUSPICIOUS)
        if misses > 1:
            self.dead_ends[action, None] = f"{action} has had no effect, twice over"
        remedy = "a dead end" if misses > 1 else "it is run again"
        self._note(Note("corrected", f"{action} was due by step {late.deadline}: {remedy}", robot=late.robot))

    def _has_gone(self, action: Action, observation: Observation) -> bool:
        """Whether the robot took a close look where a loose thing should be, and nobody saw it."""
        belief, name = self._belief, action.args[0]
        if (
            name not in belief.things
            or "pickup" not in belief.things[name].abilities
            or belief.is_fresh(name)
            or name in belief.said_to_have_moved  # The robot looked in its old place.
            or belief.pieces(name)
        ):
            return False
        looked = observation.success or action.verb != "NavigateTo"
        return bool(looked) and not belief.carrier(name) and not any(map(is_shut, belief.hosts(name)))

    def _remedy(self, action: Action, observation: Observation) -> str:
        key = action, observation.holding if action.verb in PUTTING else None
        self._tries[key] += 1
        self._last_to_fail[action], tries = observation.robot, self._tries[key]
        failure = Failure(observation.robot, action, tries, observation.reason, observation.hazard)
        remedy = self._corrector.correct(failure, self._belief)
        if remedy not in get_args(Remedy):
            choices = ", ".join(map(repr, get_args(Remedy)))
            raise bad_answer(
                "corrector", self._corrector, f"must return one of {choices}, not {remedy!r:.80}"
            )
        self._failures[key] = {"retry": 1, "elsewhere": max(tries, _SUSPICIOUS)}.get(remedy, tries)
        if remedy == "give_up" and observation.hazard:
            self.dead_ends[key] = f"{action} is {observation.reason}"
        elif remedy == "give_up":
            self.dead_ends[key] = f"{action} failed {counted(tries, 'time')}" + (
                f" with {key[1]}" if key[1] else ""
            )
        if key in self.dead_ends:
            return "a dead end, so it will not be tried again"
        if action.verb == "NavigateTo":
            return "the way may be crowded, so try again, with another robot if one is free"
        if remedy == "retry":
            return "try again"
        if remedy == "new_pose":
            self._repose.add((observation.robot, action))
            return "try from another pose"
        if action.verb in PUTTING:
            return "it may be full, so try another place if there is one"
        return "try another robot if one is free"

    def doubts(self, name: str) -> int:
        """How far an object is suspected of being full, stuck or out of reach."""
        failures = sum(count for (action, _), count in self._failures.items() if action.args[0] == name)
        full = any(stands and action.args[0] == name for (action, _), stands in self._recalled.items())
        return max(failures - _SUSPICIOUS + 1, 0) + full

    def wariness(self, name: str) -> int:
        """Add earlier visits' doubts to `doubts`. Use it only to order a choice."""
        if not (self._failures or self._recalled):
            return 0
        return self.doubts(name) + _SUSPICIOUS * any(action.args[0] == name for action, _ in self._recalled)

    def needs_new_pose(self, robot: str, action: Action) -> bool:
        return (robot, action) in self._repose

    def handicap(self, robot: str, action: Action) -> int:
        """Steps to add to a robot's estimate, so that work which it keeps failing goes to another."""
        if not self._failures:
            return 0
        drive = drive_for(action)
        tries = self._failures[action, None] + self._failures[drive, None]
        culprits = self._last_to_fail.get(action), self._last_to_fail.get(drive)
        return 3 if tries >= _SUSPICIOUS and robot in culprits else 0

    def dead_end_in(self, script: Iterable[Action], thing: str | None = None) -> str | None:
        """Why a script cannot work, if it takes an action that is known not to."""
        if not self.dead_ends:
            return None
        for action in script:
            for key in ((action, None), (action, thing), (drive_for(action), None)):
                if key in self.dead_ends:
                    return self.dead_ends[key]
        return None
