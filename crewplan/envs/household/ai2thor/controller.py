"""AI2-THOR's own `Controller`, with the habits that would hang or spoil a run taken out."""

import os
import sys
from pathlib import Path
from typing import Any

from ai2thor.controller import Controller


class OneLifeController(Controller):  # type: ignore[misc]
    """A controller that is built and launched in two steps, so that a watchdog can end a launch."""

    def __init__(self, uses_gpu: bool) -> None:
        self._uses_gpu = uses_gpu
        #: The library drops its own reference after a crash.
        self.pipes: Any = None

    def launch(self, **arguments: Any) -> None:
        # With a timeout, the library spins on a dead player's pipe until the time is up.
        super().__init__(server_timeout=None, **arguments)

    def start(self, **arguments: Any) -> Any:
        if self.pipes is not None:
            self.server = self.pipes
            raise RuntimeError("the player crashed")  # The library would go on in a fresh room.
        self.server_start_timeout = None
        return super().start(**arguments)

    def unity_command(self, *arguments: Any) -> list[str]:
        self.pipes = self.server
        if not self._uses_gpu:
            self.gpu_device = None  # CUDA_VISIBLE_DEVICES alone would make it demand vulkaninfo.
        launcher = [
            sys.executable,
            "-I",
            "-S",
            str(Path(__file__).with_name("launcher.py")),
            str(os.getpid()),
        ]
        return [*launcher, *super().unity_command(*arguments)]
