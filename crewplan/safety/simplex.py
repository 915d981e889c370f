"""The switch between an advanced controller and a baseline, which every monitor shares."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Waits = TypeVar("Waits", int, NDArray[np.int64])

#: How many comfortable requests in a row win control back. Safety does not depend on it.
PATIENCE = 3


def switch(wait: Waits, safe: Any, comfortable: Any) -> Waits:
    """How many more comfortable requests an agent must make to leave the baseline; 0 when it is off it.

    Forward: a request that is not `safe` hands over at once. Reverse: `PATIENCE` requests in a row must be
    `comfortable`, a stricter test. It is arithmetic so that it serves one agent or an array, compiled or not.
    """
    waiting = wait > 0
    earned = safe & waiting & comfortable
    restarted = 1 - (safe & (comfortable | (wait == 0)))
    result: Waits = earned * (wait - 1) + restarted * PATIENCE
    return result


class Simplex:
    """One switch for each agent, in plain Python. A subclass brings the tests and the baseline."""

    def __init__(self) -> None:
        self._waits = np.zeros(0, np.int64)

    @property
    def on_baseline(self) -> NDArray[np.bool_]:
        """For each agent, whether its last command came from the baseline."""
        return self._waits > 0

    def reset(self) -> None:
        """Take the next state as a new start, which is checked as the first was."""
        self._waits = np.zeros(0, np.int64)

    def _is_start(self, agents: int) -> bool:
        """Whether this call begins a run, as it does when the number of agents changes."""
        if len(self._waits) == agents:
            return False
        self._waits = np.zeros(agents, np.int64)
        return True

    def _decide(self, safe: NDArray[np.bool_], comfortable: NDArray[np.bool_]) -> NDArray[np.bool_]:
        self._waits = switch(self._waits, safe, comfortable)
        return self.on_baseline
