"""The process behind the window. It takes calls on standard input, and answers each with a byte."""

import os
import pickle
import signal
import sys
import time
from bisect import bisect_left, bisect_right
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from queue import Queue
from threading import Thread

import numpy as np

from crewplan.core.records import EpisodeRecord
from crewplan.core.steps import StepReport
from crewplan.core.things import Point, Scene
from crewplan.envs.bullet import Bullet
from crewplan.envs.household.camera.lens import Lens
from crewplan.envs.household.camera.robots import painted
from crewplan.envs.household.camera.shapes import Colour, turned
from crewplan.envs.household.camera.stage import TO_BULLET, Stage
from crewplan.envs.household.camera.walls import WALL_HEIGHT
from crewplan.geometry.sight import EYE_HEIGHT
from crewplan.viewer.three_d.overview import best_side
from crewplan.viewer.three_d.replay import Moment, Replay

_OPTIONS = (
    "--width=1024 --height=768 --background_color_red=1 --background_color_green=1 --background_color_blue=1"
)
#: The window draws between two updates, and rests at the end of an episode.
_PAUSE_S, _REST_S = 0.03, 2.0
_LONGEST_LINE = 60


class WindowPlayer:
    _replay: Replay
    _stage: Stage

    def __init__(self) -> None:
        self._bullet = bullet = Bullet(_OPTIONS)
        for feature in (
            bullet.COV_ENABLE_GUI,
            bullet.COV_ENABLE_SHADOWS,
            bullet.COV_ENABLE_KEYBOARD_SHORTCUTS,
        ):
            bullet.configureDebugVisualizer(feature, 0)
        #: What every call raises once the window has been closed.
        self.closed_error: type[Exception] = bullet.error
        self._robot: str | None = None
        self._texts: dict[Hashable, tuple[int, object]] = {}
        #: Where the robots' actions are listed, above the far wall, and the space between two lines.
        self._board: tuple[Point, float] | None = None
        self._paused = False

    def begin(self, scene: Scene, period: float, radius: float) -> None:
        self._set_stage(Replay(scene, period, radius))
        with self._drawing_held():
            self._stage.show({thing.id: thing for thing in scene.things}, ())

    def step(self, report: StepReport) -> None:
        start = self._replay.duration
        self._replay.add(report)
        self._play(start, self._replay.duration)

    def linger(self) -> None:
        self._play(self._replay.duration, self._replay.duration + _REST_S)

    def replay(self, record: EpisodeRecord, robot: str | None, at: float | None) -> None:
        self._robot, self._paused = robot, at is not None
        self._set_stage(Replay.of(record))
        while True:
            self._play(at or 0.0, self._replay.duration + _REST_S)
            at = None

    def _set_stage(self, replay: Replay) -> None:
        side = None if self._robot else best_side(replay.scene)
        self._replay, self._stage = replay, Stage(self._bullet, replay.scene, replay.radius, side)
        if side:
            low, high = np.min(replay.scene.outline, axis=0), np.max(replay.scene.outline, axis=0)
            distance = 0.6 * float(np.linalg.norm(high - low)) + 1.5
            x, z = (low + high) / 2 + turned(np.array((-0.3, 0, 0.6)) * distance, side.heading)[::2]
            self._board = (x, z), 0.06 * distance
            self._bullet.resetDebugVisualizerCamera(
                distance, -side.heading, -side.pitch, (*(low + high) / 2, 0.3)
            )

    def _play(self, seconds: float, until: float) -> None:
        """Play in real time, dropping frames where drawing is slow."""
        while len(self._replay.starts) > 1:
            began = time.monotonic()
            self._draw(self._replay.at(min(seconds, self._replay.duration)))
            if seconds >= until:
                return
            time.sleep(_PAUSE_S)
            seconds = self._obey_keys(seconds + (0 if self._paused else min(time.monotonic() - began, 0.5)))

    def _obey_keys(self, seconds: float) -> float:
        bullet, starts = self._bullet, self._replay.starts
        # A tap that is over within a frame is reported as a release alone.
        pressed = {
            key for key, state in bullet.getKeyboardEvents().items() if state & bullet.KEY_WAS_RELEASED
        }
        if ord("q") in pressed:
            os._exit(0)
        if ord(" ") in pressed:
            self._paused = not self._paused
        if bullet.B3G_LEFT_ARROW in pressed:
            self._paused, seconds = True, starts[max(bisect_left(starts, seconds) - 1, 0)]
        if bullet.B3G_RIGHT_ARROW in pressed:
            self._paused, seconds = True, starts[min(bisect_right(starts, seconds), len(starts) - 1)]
        return seconds

    def _draw(self, moment: Moment) -> None:
        with self._drawing_held():
            self._stage.show(moment.things, moment.team, without=self._robot or "")
            for row, (robot, paint) in enumerate(painted(moment.team)):
                if robot.name == self._robot:
                    lens = Lens.of_robot(robot, 1)
                    ahead = (lens.eye + lens.axes[2])[TO_BULLET]
                    self._bullet.resetDebugVisualizerCamera(1.0, -robot.heading, -robot.pitch, ahead)
                else:
                    self._write((robot.name, "tag"), robot.name, (*robot.position, EYE_HEIGHT + 0.3), paint)
                if self._board:
                    (x, z), spacing = self._board
                    words = f"{robot.name}: {moment.doing(robot.name)}"[:_LONGEST_LINE]
                    height = WALL_HEIGHT + spacing * (len(moment.team) - row)
                    self._write((robot.name, "action"), words, (x, z, height), paint)

    def _write(self, key: Hashable, words: str, place: tuple[float, ...], paint: Colour) -> None:
        item, shown = self._texts.get(key, (-1, None))
        if shown != (words, place):
            ink = [part / 255 * 0.8 for part in paint]
            item = self._bullet.addUserDebugText(words, place, ink, 1.2, replaceItemUniqueId=item)
            self._texts[key] = item, (words, place)

    @contextmanager
    def _drawing_held(self) -> Iterator[None]:
        """Suspend drawing, without which each call to PyBullet waits for a whole frame."""
        self._bullet.configureDebugVisualizer(self._bullet.COV_ENABLE_RENDERING, 0)
        yield
        self._bullet.configureDebugVisualizer(self._bullet.COV_ENABLE_RENDERING, 1)


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # PyBullet's printing goes nowhere, while a fault in Python still shows.
    answers, sys.stderr = os.dup(1), os.fdopen(os.dup(2), "w", buffering=1)
    for descriptor in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
    calls: Queue[tuple[str, tuple[object, ...]]] = Queue()

    def listen() -> None:
        try:
            while True:
                calls.put(pickle.load(sys.stdin.buffer))
        finally:
            os._exit(0)  # The window goes when the process that opened it does, however that ends.

    Thread(target=listen, daemon=True).start()
    player = WindowPlayer()
    while os.write(answers, b"."):
        method, arguments = calls.get()
        try:
            getattr(player, method)(*arguments)
        except player.closed_error:
            os._exit(0)


if __name__ == "__main__":
    serve()
