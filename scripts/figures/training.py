"""How fast random steps are, as a trainer meets them."""

import json
import os
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from scripts.figures.lab import Lab, Rows

#: A label, the suite, robots and slots, whether the mask is used, the steps, and the ratio to reach.
_CASES = (
    ("rooms, 2 robots", "map-thor", 2, 128, True, 10_000, 3),
    ("houses, 8 robots", "houses", 8, 1280, True, 1200, 8),
    ("rooms, 2 robots, no mask", "map-thor", 2, 128, False, 3000, 3),
    ("houses, 8 robots, no mask", "houses", 8, 1280, False, 400, 8),
)
#: The players take this many turns each, so that a drift in the machine's speed falls on all alike.
_TURNS = 40
_WARM_UP_STEPS = 20


class _Player:
    """A process of its own, so that none finds what another has worked out."""

    def __init__(self, stack: ExitStack, python: str, folder: Path, *arguments: object) -> None:
        line = [python, "-P", str(Path(__file__).with_name("random_steps.py")), json.dumps(arguments)]
        pipe = subprocess.PIPE
        self._process = stack.enter_context(subprocess.Popen(line, cwd=folder, stdin=pipe, stdout=pipe))
        self._seconds, self._steps = 0.0, 0

    def play(self, request: object, timed: bool) -> Any:
        assert self._process.stdin
        assert self._process.stdout
        self._process.stdin.write(f"{json.dumps(request)}\n".encode())
        self._process.stdin.flush()
        seconds, steps, turns = json.loads(self._process.stdout.readline())
        self._seconds, self._steps = self._seconds + timed * seconds, self._steps + timed * steps
        return turns

    @property
    def rate(self) -> float:
        return self._steps / self._seconds


def training_steps(lab: Lab) -> Rows:
    """CREWPLAN_BASELINE may name the Python of another version, to be measured beside this one."""
    yield "Input | Steps | PettingZoo | `agent_env` | The baseline's PettingZoo | Ratio | Target"
    baseline, turns = os.environ.get("CREWPLAN_BASELINE"), lab.size(_TURNS, 1)
    for label, suite, robots, slots, masked, full, target in lab.size(_CASES, _CASES[:1]):
        steps, case = lab.size(full, 5), (lab.folder, "arrays", suite, robots, slots, masked)
        with ExitStack() as stack:
            arrays = _Player(stack, sys.executable, *case)
            text = _Player(stack, sys.executable, lab.folder, "text", suite, robots)
            old = _Player(stack, baseline, *case) if baseline else None
            for turn, count in enumerate([_WARM_UP_STEPS, *[steps // turns] * turns]):
                text.play(arrays.play(count, timed=turn > 0), timed=turn > 0)
                if old:
                    old.play(count, timed=turn > 0)
        # With no mask most steps move nothing, and writing the text then outweighs the step itself.
        lab.expect(text.rate >= arrays.rate or not masked, f"{label}: agent_env as fast as PettingZoo")
        beside = "not run | "
        if old:
            beside = f"{old.rate:.0f} | {arrays.rate / old.rate:.1f}"
            lab.expect(arrays.rate >= target * old.rate, f"{label}: {target} times the baseline's rate")
        yield f"{label} | {steps} | {arrays.rate:.0f} | {text.rate:.0f} | {beside} | {target}"
