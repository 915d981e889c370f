"""Pointing the back end at the stand-in player."""

import json
import os
import shlex
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

from crewplan.envs.household.ai2thor.env import ThorHousehold
from crewplan.envs.household.ai2thor.player import stop_idle_players
from tests.support.puppet import Puppet, changes

ROOT = Path(__file__).parents[3]
#: Names Unity's player, to run the contract against it too. The machine's other settings then apply.
REAL_PLAYER = os.environ.get("CREWPLAN_TEST_UNITY")


class ThorPuppet(Puppet):
    def __init__(self, scene="FloorPlan1", setup=(), robots=1, seed=0, omniscient=True, **options):
        options.setdefault("feedback", "reason")
        self.env = ThorHousehold(scene, changes(*setup), robots, seed, omniscient=omniscient, **options)
        self._start()


@contextmanager
def puppets(kind):
    """Gives a maker of puppets, and closes all that it made."""
    with ExitStack() as stack:

        def make(*arguments, **options):
            puppet = kind(*arguments, **options)
            stack.callback(puppet.env.close)
            return puppet

        yield make


class StandIn:
    def __init__(self, folder, *options):
        self.path, self._log = folder / "stand-in", folder / "actions.jsonl"
        folder.mkdir(parents=True, exist_ok=True)
        self._log.touch()
        command = [sys.executable, "-m", "tests.support.thor.player", "--log", self._log, *options]
        self.path.write_text(
            f'#!/bin/sh\ncd {shlex.quote(str(ROOT))}\nexec {shlex.join(map(str, command))} "$@"\n'
        )
        self.path.chmod(0o755)
        #: A local player is only told of the display, so none has to exist.
        self.variables = {
            "HOME": str(folder),
            "CREWPLAN_THOR_PLAYER": str(self.path),
            "CREWPLAN_THOR_DISPLAY": ":9999",
        }

    def log(self):
        return [json.loads(line) for line in self._log.read_text().splitlines()]

    @contextmanager
    def listening(self):
        """Gives a list that holds, afterwards, the requests that came meanwhile."""
        heard, start = [], len(self.log())
        yield heard
        heard += self.log()[start:]

    def pids(self):
        return [entry["pid"] for entry in self.log() if entry["action"] == "launch"]


@contextmanager
def standing_in(folder, *options):
    player = StandIn(folder, *options)
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("CREWPLAN_THOR_")]:
            patch.delenv(name)
        for name, value in player.variables.items():
            patch.setenv(name, value)
        try:
            yield player
        finally:
            stop_idle_players()
