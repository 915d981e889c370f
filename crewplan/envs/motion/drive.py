"""The account of a run of ticks."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from crewplan.core.builds import ROBOT_NAMES
from crewplan.core.steps import Takeover
from crewplan.envs.motion.tables import ON_BASELINE, WHY
from crewplan.geometry.routes import Floats, Ints
from crewplan.safety.monitor import REASONS


class Drive(NamedTuple):
    """What happened in t ticks to n robots."""

    #: (t + 1, n, 5): x, z, the velocity along each, and the camera's heading.
    poses: Floats
    #: (t + 1, people, 2).
    people: Floats
    #: (t, n, 3): what each monitor decided, in the columns that `tables` names.
    verdicts: Ints
    #: Collisions that the physics engine counted, if there is one.
    contacts: int | None

    @property
    def on_baseline(self) -> NDArray[np.bool_]:
        """(t, n): whether the baseline controller drove."""
        return self.verdicts[..., ON_BASELINE] > 0

    @property
    def takeovers(self) -> list[list[Takeover]]:
        """By robot."""
        found: list[list[Takeover]] = [[] for _ in range(self.poses.shape[1])]
        for tick, robot in zip(*(each.tolist() for each in self.verdicts[..., WHY].nonzero()), strict=True):
            _, why, other = self.verdicts[tick, robot].tolist()
            name = ROBOT_NAMES[other] if REASONS[why] == "robot" else None
            found[robot].append(Takeover(tick, REASONS[why], name))
        return found


def joined(drives: Sequence[Drive]) -> Drive:
    """Drives that followed each other, as one."""
    *earlier, last = drives
    if not earlier:
        return last
    return Drive(
        np.concatenate([*(drive.poses[:-1] for drive in earlier), last.poses]),
        np.concatenate([*(drive.people[:-1] for drive in earlier), last.people]),
        np.concatenate([drive.verdicts for drive in drives]),
        None if last.contacts is None else sum(drive.contacts or 0 for drive in drives),
    )
