"""The captioned frames of a video. PyBullet draws on one core, so a long one is shared among processes."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import ExitStack
from io import BytesIO
from itertools import pairwise

import numpy as np
from loky import cpu_count
from PIL import Image

from crewplan.core.processes import ProcessPool
from crewplan.core.records import EpisodeRecord
from crewplan.envs.bullet import Bullet
from crewplan.viewer.three_d.captions import Captions
from crewplan.viewer.three_d.replay import Moment, Replay
from crewplan.viewer.three_d.shots import FromAbove, FromRobot

_ROBOT_SIDE = 480
#: A further process takes about as long to start as this many frames take to draw.
_FRAMES_TO_START = 40


def film(
    record: EpisodeRecord, robot: str | None, size: tuple[int, int], moments: Sequence[Moment]
) -> Generator[Image.Image, None, None]:
    """Yield each moment's frame at `size`, from the camera of `robot`, or else from above."""
    count = max(1, min(cpu_count(), len(moments) // _FRAMES_TO_START - 1))
    # This process has the first part, and a head start.
    _, *starts = np.linspace(_FRAMES_TO_START // 2, len(moments), count + 1, dtype=int).tolist()
    with ExitStack() as stack:
        later = []
        if count > 1:
            pool = ProcessPool(count - 1)
            stack.callback(pool.shutdown, kill_workers=True)
            later = [pool.submit(_part, record, robot, size, moments[a:b]) for a, b in pairwise(starts)]
        yield from _frames(record, robot, size, moments[: starts[0]])
        while later:
            yield from (Image.open(file).convert("RGB") for file in later.pop(0).result())


def _part(
    record: EpisodeRecord, robot: str | None, size: tuple[int, int], moments: Sequence[Moment]
) -> list[BytesIO]:
    """Draw some of the frames as PNG files, which take a twentieth of the memory."""
    files = [BytesIO() for _ in moments]
    for frame, file in zip(_frames(record, robot, size, moments), files, strict=True):
        frame.save(file, "PNG", compress_level=1)
    return files


def _frames(
    record: EpisodeRecord, robot: str | None, size: tuple[int, int], moments: Sequence[Moment]
) -> Iterator[Image.Image]:
    bullet, replay = Bullet(), Replay.of(record)
    try:
        if robot is None:
            above = FromAbove(bullet, replay, size)
            shoot, lens = above.shoot, above.lens
        else:
            shoot, lens = FromRobot(bullet, replay, robot, _ROBOT_SIDE).shoot, None
            size = _ROBOT_SIDE, _ROBOT_SIDE
        captions = Captions(record, size, robot)
        for moment in moments:
            yield captions.around(shoot(moment), moment, lens)
    finally:
        bullet.disconnect()
