"""PyBullet's window. It runs in a process of its own, because PyBullet prints as it works, and ends its
process when there is no display or the window is closed."""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from crewplan.benchmarks.household.case import HouseholdCase
from crewplan.core.briefing import Note
from crewplan.core.errors import InputError
from crewplan.core.records import EpisodeRecord
from crewplan.core.steps import StepReport
from crewplan.envs.bullet import require
from crewplan.envs.household.env import Household
from crewplan.episodes.loop import Watcher
from crewplan.episodes.settings import EpisodeSettings
from crewplan.viewer.three_d.pictures import ABOVE, check_drawable, check_moment, robot_behind

KEYS = (
    "Space pauses, the left and right arrows step, Q closes. Ctrl and drag turns the room; the wheel zooms."
)


class _Window:
    def __init__(self, process: subprocess.Popen[bytes]) -> None:
        assert process.stdin and process.stdout
        self._orders, self._answers = process.stdin, process.stdout

    def answered(self) -> bool:
        return bool(self._answers.read(1))

    def do(self, method: str, *arguments: object) -> None:
        """Call a method of `WindowPlayer`, and wait for it. Once the window is closed, this does nothing."""
        with suppress(OSError):
            self._orders.write(pickle.dumps((method, arguments)))
            self._orders.flush()
            self.answered()


@contextmanager
def _open_window() -> Iterator[_Window]:
    require("The 3D window", "PIL")
    command = [sys.executable, "-P", "-m", "crewplan.viewer.three_d.player"]
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    try:
        window = _Window(process)
        if not window.answered():
            unset = sys.platform == "linux" and not os.getenv("DISPLAY")
            cause = "there is no display" if unset else "no display with OpenGL answered"
            raise InputError(
                f"cannot open a window: {cause}. A video needs none: crewplan view EPISODE --out episode.mp4"
            )
        yield window
    finally:
        process.kill()
        process.communicate()


def show(
    record: EpisodeRecord,
    *,
    camera: str = ABOVE,
    at: float | None = None,
    opened: Callable[[], None] = lambda: None,
) -> None:
    """Replay an episode over and over, until the window is closed. With `at`, it starts paused there."""
    check_drawable(record.result.env)
    robot = robot_behind(camera, record)
    check_moment(at, record)
    with _open_window() as window:
        opened()
        window.do("replay", record, robot, at)


@contextmanager
def watching(env: str, also: Watcher | None = None) -> Iterator[Watcher]:
    """A watcher that plays each step in a window as it is taken, and passes everything on to `also`."""
    check_drawable(env)
    with _open_window() as window:
        yield _Live(window, also or Watcher())
        window.do("linger")


class _Live(Watcher):
    def __init__(self, window: _Window, also: Watcher) -> None:
        self._window, self._also = window, also
        self.answers, self.confirm = also.answers, also.confirm

    def began(self, settings: EpisodeSettings, model: str) -> None:
        self._also.began(settings, model)
        if isinstance(settings.case, HouseholdCase):
            self._window.do("begin", settings.case.build_scene(), Household.period, Household.radius)

    def resumed(self, steps: int) -> None:
        self._also.resumed(steps)

    def noted(self, note: Note) -> None:
        self._also.noted(note)

    def stepped(self, number: int, report: StepReport) -> None:
        self._also.stepped(number, report)
        self._window.do("step", report)
