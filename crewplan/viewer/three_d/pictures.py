"""An episode as a picture or a video, made with no display."""

import io
from collections.abc import Callable, Iterable
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from crewplan.core.errors import InputError, as_listed
from crewplan.core.files import locate, writing
from crewplan.core.outputs import check_replaceable
from crewplan.core.records import EpisodeRecord
from crewplan.envs.bullet import require
from crewplan.episodes.conditions import DEFAULT_ENV
from crewplan.episodes.registry import THOR

if TYPE_CHECKING:
    from crewplan.viewer.three_d.replay import Moment

FORMATS = (".gif", ".mp4", ".png")
ABOVE = "above"
#: A video plays at this many times real speed, or faster where it would need more than `MAX_FRAMES`.
SPEED, MAX_FRAMES = 2.0, 200
_VIDEO_SIZE, _STILL_SIZE = (720, 540), (1080, 810)


def write_picture(
    record: EpisodeRecord,
    out: Path | str,
    *,
    camera: str = ABOVE,
    at: float | None = None,
    progress: Callable[[list["Moment"]], Iterable["Moment"]] = iter,
) -> Path:
    """Write a .gif or .mp4 of the episode, or a .png of the moment `at` seconds in (by default, the end).

    `camera` is "above" or a robot's name. `progress` wraps the frames' moments, as a progress bar would.
    """
    out = locate(out)
    kind = out.suffix.lower()
    if kind not in FORMATS:
        raise InputError(f"{out}: the name must end in .gif, .mp4 or .png for 3D, or in .html for a page")
    check_replaceable(out)
    check_drawable(record.result.env)
    require(f"A {kind} file", "PIL", *(["av"] if kind == ".mp4" else []))
    from crewplan.viewer.three_d import encoders
    from crewplan.viewer.three_d.frames import film
    from crewplan.viewer.three_d.replay import Replay

    replay, robot = Replay.of(record), robot_behind(camera, record)
    if kind == ".png":
        check_moment(at, record)
        moments = [replay.at(replay.duration if at is None else at)]
    elif at is not None:
        raise InputError("--at picks the moment of a .png; a video shows the whole episode")
    else:
        moments = replay.moments(max(SPEED / encoders.FRAMES_A_SECOND, replay.duration / (MAX_FRAMES - 1)))
    write = {".gif": encoders.write_gif, ".mp4": encoders.write_mp4, ".png": encoders.write_png}[kind]
    size, content = _STILL_SIZE if kind == ".png" else _VIDEO_SIZE, io.BytesIO()
    with writing(out), closing(film(record, robot, size, moments)) as frames:
        # The file is written last, so that an interrupt leaves an older one whole.
        write((frame for _, frame in zip(progress(moments), frames, strict=True)), content)
        out.write_bytes(content.getvalue())
    return out


def check_drawable(env: str) -> None:
    if env not in (DEFAULT_ENV, THOR):
        raise InputError(
            f"3D shows households, not the {env} world. For a replay, use: crewplan view EPISODE"
        )


def robot_behind(camera: str, record: EpisodeRecord) -> str | None:
    """The robot that `camera` names, in any letter case; None for the view from above."""
    name = as_listed("camera", camera, [ABOVE, *record.start.tracks])
    return None if name == ABOVE else name


def check_moment(at: float | None, record: EpisodeRecord) -> None:
    duration = record.result.sim_time_s
    if at is not None and not 0 <= at <= duration:
        raise InputError(f"--at {at:g} is outside the episode, which runs from 0 to {duration:g} seconds")
