"""The robots' tracks in a step, as a record keeps them."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from crewplan.core.steps import Track
from crewplan.envs.motion.drive import Drive
from crewplan.geometry.jit import cached
from crewplan.geometry.sight import Floats

DECIMALS = 4
_TICKS_A_CORNER = 3


@cached
def rounded_by_robot(poses: Floats) -> Floats:
    """(robots, ticks, 5) from a drive's poses. A heading has one decimal, and is below 360."""
    robots = poses.shape[1]
    rounded, scale = np.empty((robots, len(poses), 5)), 10.0**DECIMALS
    for robot in range(robots):
        for tick in range(len(poses)):
            for column in range(5):
                rounded[robot, tick, column] = np.rint(poses[tick, robot, column] * scale) / scale
            rounded[robot, tick, 4] = np.rint(rounded[robot, tick, 4] * 10) / 10 % 360
    return rounded


class Tracks(Mapping[str, Track]):
    """The tracks are made when one is first read. They are most of a report, and a trainer reads none."""

    def __init__(self, robots: Sequence[str], poses: Floats, drive: Drive) -> None:
        self._robots, self._poses, self._drive = robots, poses, drive

    def __getitem__(self, robot: str) -> Track:
        return self._made[robot]

    def __iter__(self) -> Iterator[str]:
        return iter(self._robots)

    def __len__(self) -> int:
        return len(self._robots)

    def __repr__(self) -> str:
        return repr(self._made)

    @cached_property
    def _made(self) -> dict[str, Track]:
        drive, made = self._drive, {}
        on_baseline, takeovers = drive.on_baseline, drive.takeovers
        held, moved = on_baseline.sum(axis=0).tolist(), (drive.poses[..., 2:4] != 0).sum(axis=(0, 2)).tolist()
        for index, (robot, poses) in enumerate(zip(self._robots, as_tuples(self._poses), strict=True)):
            made[robot] = Track(
                poses,
                tuple(on_baseline[:, index].nonzero()[0].tolist()) if held[index] else (),
                tuple([pose[:2] for pose in (*poses[:-1:_TICKS_A_CORNER], poses[-1])])
                if moved[index]
                else (),
                takeovers=tuple(takeovers[index]),
            )
        return made


def as_tuples(tables: Floats) -> tuple[tuple[Any, ...], ...]:
    """An array of three axes as nested tuples."""
    return tuple([tuple(zip(*columns, strict=True)) for columns in tables.swapaxes(1, 2).tolist()])
