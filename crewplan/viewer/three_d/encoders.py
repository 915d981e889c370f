"""Encode frames as a PNG, GIF or MP4 file."""

from collections.abc import Iterator
from itertools import chain
from typing import BinaryIO, cast

import numpy as np
from PIL import Image
from PIL.PngImagePlugin import PngInfo

from crewplan.core.outputs import STAMP
from crewplan.envs.household.camera.robots import ALERT, COLOURS
from crewplan.envs.household.camera.shapes import Colour
from crewplan.viewer.three_d.captions import FAILURE, PAPER

FRAMES_A_SECOND = 10
#: How long a video rests on its last frame.
_REST_S = 2
#: How many of the commonest colours a GIF keeps exactly. The rest of its palette is spread over the others.
_EXACT = 90


def write_png(frames: Iterator[Image.Image], file: BinaryIO) -> None:
    info = PngInfo()
    info.add_text("Comment", STAMP)
    next(frames).save(file, "PNG", pnginfo=info)


def write_gif(frames: Iterator[Image.Image], file: BinaryIO) -> None:
    """Write a GIF with one palette, so that what stands still is stored once and does not flicker."""
    pictures = list(frames)
    palette = _palette(pictures[:: max(len(pictures) // 6, 1)] + pictures[-1:])
    first, *rest = (picture.quantize(palette=palette, dither=Image.Dither.NONE) for picture in pictures)
    durations = [1000 // FRAMES_A_SECOND] * len(rest) + [1000 * _REST_S]
    first.save(file, "GIF", save_all=True, append_images=rest, duration=durations, loop=0, comment=STAMP)


def write_mp4(frames: Iterator[Image.Image], file: BinaryIO) -> None:
    import av

    first = next(frames)
    with av.open(file, "w", format="mp4") as video:
        video.metadata["comment"] = STAMP
        stream = video.add_stream("libx264", FRAMES_A_SECOND, {"preset": "veryfast", "crf": "20"})
        stream.width, stream.height, stream.pix_fmt = *first.size, "yuv420p"
        for picture in _resting(chain([first], frames)):
            video.mux(stream.encode(av.VideoFrame.from_ndarray(np.asarray(picture), format="rgb24")))
        video.mux(stream.encode())


def _resting(frames: Iterator[Image.Image]) -> Iterator[Image.Image]:
    for frame in frames:
        yield frame
    yield from [frame] * (FRAMES_A_SECOND * _REST_S)


def _palette(samples: list[Image.Image]) -> Image.Image:
    """Choose 255 colours, which leaves one entry for pixels that did not change."""
    width, height = samples[0].size
    strip = Image.new("RGB", (width, height * len(samples)))
    for row, sample in enumerate(samples):
        strip.paste(sample, (0, row * height))
    counts = sorted(strip.getcolors(width * strip.height) or (), reverse=True)
    kept = [PAPER, ALERT, FAILURE, *COLOURS, *(cast(Colour, colour) for _, colour in counts[:_EXACT])]
    palette = strip.quantize(255 - len(kept), Image.Quantize.MAXCOVERAGE)
    palette.putpalette([*chain(*kept), *(palette.getpalette() or ())][: 3 * 255])
    return palette
