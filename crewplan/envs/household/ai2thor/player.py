"""A running player: every call has a deadline, and the first fault is its last."""

import atexit
import math
import os
import signal
import time
import warnings
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Event, Lock, Thread
from typing import Any

from crewplan.core.errors import CrewplanError, UnknownNameError
from crewplan.core.model import StopRunError
from crewplan.core.things import Scene
from crewplan.envs.household.ai2thor.settings import PREFIX, ThorSettings

_POLL_S = 0.05
_LOG_TAIL = 300
_idle: defaultdict[ThorSettings, list["Player"]] = defaultdict(list)
_lending = Lock()


class PlayerError(CrewplanError):
    """The player failed during an episode. The next episode gets a new one."""


class Player:
    """A running Unity player. Failing to start raises `StopRunError`, as later episodes would fail too."""

    def __init__(self, settings: ThorSettings) -> None:
        arguments = settings.launch_arguments()
        from crewplan.envs.household.ai2thor.controller import OneLifeController

        warnings.filterwarnings("ignore", "Restarting unity")  # It is not restarted.
        self.settings = settings
        #: The rooms that it has loaded, by name, as they start.
        self.rooms: dict[str, Scene] = {}
        self._controller = OneLifeController(uses_gpu=settings.cloud or settings.gpu is not None)
        self._log = Path(self._controller.log_dir, "unity.log")
        self._log_start = self._log.stat().st_size if self._log.exists() else 0
        self._deadline, self._late = math.inf, False
        self._calling, self._stopped = Lock(), Event()
        Thread(target=self._watch, daemon=True).start()
        try:
            with self._guarded("starting", "start_timeout"):
                self._controller.launch(renderInstanceSegmentation=True, **arguments)
        except PlayerError as error:
            raise StopRunError(str(error)) from None
        atexit.register(self.stop)

    @classmethod
    def borrow(cls, settings: ThorSettings) -> "Player":
        """An idle player of this process, or else a new one. Loading a room is far quicker than starting."""
        with _lending:
            while _idle[settings]:
                player = _idle[settings].pop()
                if player._process.poll() is None:
                    return player
                player.stop()
        return cls(settings)

    def give_back(self) -> None:
        if not self._stopped.is_set():
            with _lending:
                _idle[self.settings].append(self)

    def room_name(self, name: str) -> str:
        """The build's spelling of a room's name."""
        offered = sorted(each.removesuffix("_physics") for each in self._controller.scenes_in_build)
        for each in offered:
            if each.casefold() == name.strip().casefold().removesuffix("_physics"):
                return str(each)
        raise UnknownNameError("AI2-THOR scene", name, offered)

    def load(self, room: str, agents: int) -> Any:
        with self._guarded(f"loading {room}", "start_timeout"):
            return self._controller.reset(room, agentCount=agents)

    def step(self, action: str, **arguments: object) -> Any:
        with self._guarded(f"doing {action}", "step_timeout"):
            return self._controller.step(action, **arguments)

    def stop(self) -> None:
        if self._stopped.is_set():
            return
        self._stopped.set()
        atexit.unregister(self.stop)
        if self._process:
            self._kill()
            self._process.wait()
            with suppress(OSError):  # Closing flushes what the player never read.
                self._controller.pipes.stop()
            self._controller.stop()
            self._controller.pipes.tmp_dir.cleanup()

    @property
    def _process(self) -> Any:
        return self._controller.pipes and self._controller.pipes.unity_proc

    @contextmanager
    def _guarded(self, doing: str, timeout: str) -> Iterator[None]:
        with self._calling:
            if self._stopped.is_set():
                raise PlayerError("AI2-THOR's player has already failed")
            seconds = getattr(self.settings, timeout)
            self._deadline = time.monotonic() + seconds
            try:
                yield
            except BaseException as error:
                self.stop()  # After an interrupt too, since a reply may be half read.
                if not isinstance(error, Exception):
                    raise
                late = f"gave no answer in {seconds:g} s ({PREFIX}{timeout.upper()})"
                cause = late if self._late else self._cause(error)
                raise PlayerError(f"while {doing}, AI2-THOR's player {cause}{self._last_words()}") from None
            finally:
                self._deadline = math.inf

    def _cause(self, error: BaseException) -> str:
        root = error.__context__ if isinstance(error, RuntimeError) and error.__context__ else error
        code = self._process and self._process.returncode
        ended = isinstance(root, BrokenPipeError) or "process has exited" in str(root)
        if code is None or (code == -signal.SIGKILL and not ended):
            return f"failed: {' '.join(str(root).split())[:300]}"
        return f"exited with code {code}" if code >= 0 else f"was ended by {signal.Signals(-code).name}"

    def _last_words(self) -> str:
        if not self._log.exists():
            return ""
        with self._log.open("rb") as log:
            log.seek(max(self._log_start, self._log.stat().st_size - _LOG_TAIL))
            tail = " ".join(log.read().decode(errors="replace").split())
        return f". {self._log} ends: {tail}" if tail else f". See {self._log}"

    def _watch(self) -> None:
        while not self._stopped.wait(_POLL_S):
            if not self._process or self._deadline == math.inf:
                continue
            if self._process.poll() is None and time.monotonic() > self._deadline:
                self._late = True
                self._kill()
            if self._process.poll() is not None:
                # Opening a pipe waits for ever for the other end, so stand in for it for a moment.
                for pipe in self._controller.pipes.unity_params().values():
                    with suppress(OSError):
                        os.close(os.open(pipe, os.O_RDWR | os.O_NONBLOCK))

    def _kill(self) -> None:
        if self._process.poll() is None:
            with suppress(OSError):  # It has no group of its own in its first moments.
                os.killpg(self._process.pid, signal.SIGKILL)
            self._process.kill()


def stop_idle_players() -> None:
    """Free what they hold now, rather than when the process ends."""
    with _lending:
        while _idle:
            for player in _idle.popitem()[1]:
                player.stop()
