"""Messages between robots, some of which are lost or late."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from crewplan.core.actions import Action, ActionFailedError
from crewplan.core.faults import Faults
from crewplan.core.observations import Message

LONGEST_DELAY = 3
_LONGEST_MESSAGE = 2000


def check_message(text: str) -> None:
    if len(text) > _LONGEST_MESSAGE:
        raise ActionFailedError(f"a message holds at most {_LONGEST_MESSAGE} characters")


def sent_with(robot: str, action: Action, worked: bool) -> Message | None:
    """What a robot radios as it acts: the text of a `SendMessage`, and the data of any action."""
    spoke = action.verb == "SendMessage" and worked
    if spoke or action.say is not None:
        return Message(robot, action.args[0] if spoke else "", action.say)
    return None


class Radio:
    def __init__(self, faults: Faults, rng: np.random.Generator) -> None:
        self._faults, self._rng = faults, rng
        self._due: dict[tuple[int, str], list[Message]] = defaultdict(list)

    def exchange(
        self, step: int, sent: Iterable[Message], robots: Sequence[str]
    ) -> dict[str, tuple[Message, ...]]:
        """What each robot hears at the end of a step. Each copy of a message has its own luck."""
        if step == 0 and self._faults.planted_message:
            sent = [*sent, Message(robots[0], self._faults.planted_message)]
        for message in sent:
            for robot in robots:
                if robot != message.sender and self._rng.random() >= self._faults.message_loss:
                    late = self._rng.random() < self._faults.message_delay
                    delay = int(self._rng.integers(1, LONGEST_DELAY + 1)) if late else 0
                    self._due[step + delay, robot].append(message)
        return {robot: tuple(self._due.pop((step, robot), ())) for robot in robots}
