"""Play map-thor through the real Controller and the stand-in player, and time the back end.

python -m scripts.bench_thor [--table placement.json] [--out DIR]
"""

import argparse
import tempfile
import time
from collections import Counter
from functools import wraps
from pathlib import Path

import crewplan
from crewplan.benchmarks.arms import simulator_name
from crewplan.envs.thor.env import ThorHousehold
from crewplan.envs.thor.player import Player
from tests.support.thor.launch import standing_in


def time_calls(owner: type, names: tuple[str, ...], spent: Counter[str]) -> None:
    for name in names:

        @wraps(method := getattr(owner, name))
        def timed(*arguments: object, _method=method, **options: object) -> object:
            began = time.process_time()
            try:
                return _method(*arguments, **options)
            finally:
                spent[owner.__name__] += time.process_time() - began

        setattr(owner, name, timed)


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--table", type=Path, help="AI2-THOR's table of what goes where")
    parser.add_argument("--task", action="append")
    parser.add_argument("--out", type=Path)
    options = parser.parse_args()
    table = ("--table", options.table.absolute()) if options.table else ()
    spent = Counter[str]()
    with tempfile.TemporaryDirectory() as folder, standing_in(Path(folder), *table) as player:
        crewplan.run(
            "put the apple in the fridge", env="ai2thor"
        )  # Starts the player and loads numba's code.
        time_calls(ThorHousehold, ("__init__", "start", "step", "close"), spent)
        time_calls(Player, ("load", "step"), spent)
        with player.listening() as heard:
            run = crewplan.bench("map-thor", tasks=options.task, env="ai2thor", out=options.out)
    actions, steps = len(heard), sum(result.steps for result in run)
    print(f"Simulator: {simulator_name(*run)}. Planner: pacv. Model: none.")
    print(f"success: {sum(bool(result.success) for result in run)} of {run.info.planned}")
    print(f"collisions: {sum(result.collisions for result in run)}")
    print(
        f"actions: {actions}, {actions / steps:.1f} a step: {dict(Counter(each['action'] for each in heard))}"
    )
    own = spent["ThorHousehold"] - spent["Player"]
    print(f"CPU for each action, in crewplan: {own / actions * 1e3:.2f} ms")
    print(f"CPU for each action, in the Controller: {spent['Player'] / actions * 1e3:.2f} ms")


if __name__ == "__main__":
    main()
