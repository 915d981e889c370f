"""The words on a picture: the instruction, a tag on each robot and on its target, and who is doing what."""

from itertools import product

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from crewplan.benchmarks.results.groups import simulator_name
from crewplan.core.records import EpisodeRecord
from crewplan.core.text import printable
from crewplan.envs.household.camera.lens import Lens
from crewplan.envs.household.camera.robots import ALERT, painted
from crewplan.envs.household.camera.shapes import Colour
from crewplan.envs.household.sensing.vision import carrier
from crewplan.geometry.sight import EYE_HEIGHT
from crewplan.viewer.three_d.replay import Moment

INK: Colour = (28, 32, 38)
FAINT: Colour = (92, 98, 108)
FAILURE: Colour = (190, 30, 30)
PAPER: Colour = (255, 255, 255)
_TEXT, _TITLE, _SMALL, _LINE, _MARGIN = 15, 19, 12, 22, 12
_HEADER = 54
_NAME_WIDTH = 70
_LONGEST = 300

Rectangle = tuple[float, float, float, float]
#: Where a tag may go, in half widths across and in rows down.
_SHIFTS = list(product(range(-6, 7), range(-12, 13)))


class Captions:
    """Frames a picture of `size`, with a header above it and a line for each robot below."""

    def __init__(self, record: EpisodeRecord, size: tuple[int, int], viewpoint: str | None) -> None:
        self._record, self._viewpoint = record, viewpoint
        self._fonts = {points: ImageFont.load_default(points) for points in (_TEXT, _TITLE, _SMALL)}
        self._below = _HEADER + size[1] + 4
        self.size = size[0], self._below + _LINE * len(record.start.tracks) + 42
        reports = (record.start, *(step.report for step in record.steps))
        self._names = {found.id: found.name for report in reports for found in report.discovered}

    def around(self, picture: Image.Image, moment: Moment, lens: Lens | None) -> Image.Image:
        """Add captions round a picture. Given the `lens` that took it, also tag robots and targets."""
        if lens is not None:
            self._tag(ImageDraw.Draw(picture), moment, lens)
        page = Image.new("RGB", self.size, PAPER)
        page.paste(picture, (0, _HEADER))
        draw, result = ImageDraw.Draw(page), self._record.result
        self._line(draw, _MARGIN, 8, self._record.instruction, _TITLE, INK)
        progress = [f"Step {moment.step} of {len(self._record.steps)}", f"{moment.seconds:.1f} s"]
        progress += [result.status.replace("_", " ")] if moment.ended else []
        progress += [f"{self._viewpoint}'s camera"] if self._viewpoint else []
        self._line(draw, _MARGIN, 33, "  ·  ".join(progress), _SMALL, FAINT)
        for row, (robot, paint) in enumerate(painted(moment.team)):
            top, outcome = self._below + row * _LINE, moment.outcomes.get(robot.name)
            self._pill(draw, (_MARGIN, top, _MARGIN + _NAME_WIDTH, top + _LINE - 3), robot.name, paint, PAPER)
            words = [moment.doing(robot.name)]
            if held := moment.held_by(robot.name):
                words.append(f"holding {self._names.get(held.id, held.kind)}")
            if robot.on_baseline:
                words.append("safe baseline driving")
            ink = FAILURE if outcome and not outcome.success else INK
            self._line(draw, _MARGIN + _NAME_WIDTH + 8, top, "  ·  ".join(filter(None, words)), _TEXT, ink)
        source = f"Planner: {result.planner}. Model: {result.model}. Scene: {result.scene}."
        self._line(draw, _MARGIN, self.size[1] - 36, source, _SMALL, FAINT)
        self._line(draw, _MARGIN, self.size[1] - 20, f"Simulator: {simulator_name(result)}.", _SMALL, FAINT)
        return page

    def _tag(self, draw: ImageDraw.ImageDraw, moment: Moment, lens: Lens) -> None:
        tags, targets = [], {}
        for robot, paint in painted(moment.team):
            held, (x, z) = moment.held_by(robot.name), robot.position
            words = f"{robot.name} + {held.kind}" if held else robot.name
            fill, ink = (ALERT, INK) if robot.on_baseline else (paint, PAPER)
            tags.append(((x, EYE_HEIGHT + 0.22, z), words, fill, ink))
            outcome = moment.outcomes.get(robot.name)
            target = moment.things.get(outcome.target or "") if outcome else None
            if target and target.kind != "Floor" and carrier(target, moment.things) is None:
                box = target.shape[0]
                spot = (box.centre[0], box.top, box.centre[2])
                targets[target.id] = (spot, self._names.get(target.id, target.kind), PAPER, INK)
        tags += targets.values()
        anchors = lens.project(np.array([tag[0] for tag in tags])).tolist()
        # Heads are kept clear too, so that no tag hides a robot.
        taken = [(x - 14, y, x + 14, y + 32) for x, y in anchors[: len(moment.team)]]
        pills = []
        for (x, y), (_, words, fill, ink) in zip(anchors, tags, strict=True):
            width = self._fonts[_TEXT].getlength(printable(words)) + 14
            taken.append(place := free_place((x, y), (width, _LINE - 3), taken, lens.size))
            draw.line((x, y, min(max(x, place[0] + 6), place[2] - 6), (place[1] + place[3]) / 2), INK)
            pills.append((place, words, fill, ink))
        for pill in pills:
            self._pill(draw, *pill)

    def _pill(
        self, draw: ImageDraw.ImageDraw, place: Rectangle, words: str, fill: Colour, ink: Colour
    ) -> None:
        draw.rounded_rectangle(place, 5, fill, INK if ink == INK else fill)
        middle = (place[0] + place[2]) // 2 + 1, (place[1] + place[3]) // 2 + 1
        draw.text(middle, printable(words), ink, self._fonts[_TEXT], anchor="mm")

    def _line(self, draw: ImageDraw.ImageDraw, x: int, y: int, words: str, points: int, ink: Colour) -> None:
        """Draw one line of text, cut short where it would run off the page."""
        font, words = self._fonts[points], printable(words[:_LONGEST])
        while (excess := x + font.getlength(words) - self.size[0] + _MARGIN) > 0:
            words = words[: -2 - int(excess / points)] + "…"
        draw.text((x, y), words, ink, font)


def free_place(
    anchor: tuple[float, float], size: tuple[float, float], taken: list[Rectangle], page: tuple[int, int]
) -> Rectangle:
    """The place for a tag that is nearest to just above `anchor`, on the page and clear of all `taken`."""
    width, height = size

    def shifted(across: int, rows: int) -> Rectangle:
        left = round(min(max(anchor[0] + (across - 1) * width / 2, 0), page[0] - width - 1))
        top = round(min(max(anchor[1] + rows * (height + 3) - height - 8, 0), page[1] - height - 1))
        return left, top, left + width, top + height

    shifts = sorted(_SHIFTS, key=lambda shift: abs(shift[0] * width / 2) + abs(shift[1] * (height + 3) + 1))
    places = (shifted(*shift) for shift in shifts)
    return next(
        (place for place in places if not any(_overlap(place, other) for other in taken)), shifted(0, 0)
    )


def _overlap(one: Rectangle, other: Rectangle) -> bool:
    return one[0] <= other[2] and other[0] <= one[2] and one[1] <= other[3] and other[1] <= one[3]
