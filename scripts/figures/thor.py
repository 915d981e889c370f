"""map-thor through the real Controller and the stand-in player, and the back end's own time."""

import os
import time
from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from unittest.mock import patch

import crewplan
from crewplan.envs.household.ai2thor.env import ThorHousehold
from crewplan.envs.household.ai2thor.player import Player
from scripts.figures.lab import Lab, Rows, mean, solved
from tests.support.thor.launch import standing_in

_TIMED = {ThorHousehold: ("__init__", "start", "step", "close"), Player: ("load", "step")}


def _timed(owner: type, name: str, spent: Counter[type]) -> object:
    method = getattr(owner, name)

    def timed(*arguments: object, **options: object) -> object:
        began = time.process_time()
        try:
            return method(*arguments, **options)
        finally:
            spent[owner] += time.process_time() - began

    return patch.object(owner, name, timed)


def thor(lab: Lab) -> Rows:
    yield "Table of types | Solved | Collisions | Actions a step | crewplan, ms | `Controller`, ms"
    data, spent = os.environ.get("CREWPLAN_TEST_DATA"), Counter[type]()
    table = ("--table", Path(data, "outside/placement.json").absolute()) if data else ()
    with standing_in(lab.folder, *table) as player, ExitStack() as stack:
        crewplan.run("put the apple in the fridge", env="ai2thor", model="none")  # Starts the player.
        for owner, names in _TIMED.items():
            for name in names:
                stack.enter_context(_timed(owner, name, spent))
        with player.listening() as heard:
            tasks = lab.size(None, "kitchenware")
            results = list(crewplan.bench("map-thor", tasks=tasks, env="ai2thor", model="none"))
    ours, theirs = (1e3 * each / len(heard) for each in (spent[ThorHousehold] - spent[Player], spent[Player]))
    lab.expect(mean(results, "success") >= 0.95 and ours < 5, "0.95, and 5 ms an action")
    yield (
        f"{'yes' if table else 'no'} | {solved(results)} | {sum(each.collisions for each in results)} "
        f"| {len(heard) / sum(each.steps for each in results):.1f} | {ours:.1f} | {theirs:.1f}"
    )
