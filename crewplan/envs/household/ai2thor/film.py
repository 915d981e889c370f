"""AI2-THOR's frames, as pictures for planners and as a film."""

import io
from collections.abc import Sequence
from itertools import chain, count
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from crewplan.core.errors import InputError

_FRAME_MS = 400
#: A longer film drops every other frame, as often as it takes.
MOST_FRAMES = 200


def _side_by_side(frames: Sequence[Any]) -> np.ndarray:
    """Join the frames as RGB. The cloud renderer gives the view from above a fourth channel."""
    return np.hstack([frame[..., :3] for frame in frames])


def picture(views: Sequence[Any], agent: int, *, overhead: bool) -> bytes:
    frames = [views[agent].frame, *(views[0].third_party_camera_frames if overhead else ())]
    file = io.BytesIO()
    Image.fromarray(_side_by_side(frames)).save(file, "PNG")
    return file.getvalue()


class Film:
    """A frame for each action: the view from above, and then each agent's. No file is overwritten."""

    def __init__(self, path: Path) -> None:
        self._frames: list[Image.Image] = []
        self._offered, self._every = 0, 1
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            others = (path.with_stem(f"{path.stem}-{number}") for number in count(2))
            self._path = next(free for free in chain([path], others) if not free.exists())
            self._path.touch()
        except OSError as error:
            raise InputError(f"cannot write {path}: {error.strerror}. Choose another folder") from None

    def add(self, views: Sequence[Any]) -> None:
        if self._offered % self._every == 0:
            strip = _side_by_side([*views[0].third_party_camera_frames, *(view.frame for view in views)])
            self._frames.append(Image.fromarray(strip).quantize(method=Image.Quantize.FASTOCTREE))
        self._offered += 1
        if len(self._frames) > MOST_FRAMES:
            self._frames, self._every = self._frames[::2], self._every * 2

    def save(self) -> None:
        if self._frames:
            first, *rest = self._frames
            first.save(self._path, "GIF", save_all=True, append_images=rest, duration=_FRAME_MS, loop=0)
        else:
            self._path.unlink(missing_ok=True)
