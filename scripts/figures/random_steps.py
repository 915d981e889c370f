"""Play random steps on request, and print their CPU time. Any version of crewplan can run this file.

Each line of input is JSON: a number of steps for PettingZoo, or the turns that `agent_env` is to take. A turn
is a seed to reset to, or each robot's action as text.
"""

import json
import sys
import time
from itertools import count

import crewplan

#: The first request loads the simulator, on an episode that is not played again.
_WARM_UP_SEED, _FIRST_SEED = 1, 7919


def play_arrays(suite: str, robots: int, slots: int, masked: bool) -> None:
    env, seeds = crewplan.parallel_env(suite, robots=robots, max_objects=slots), count(_FIRST_SEED)
    for request, line in enumerate(sys.stdin):
        seconds, turns = 0.0, list[object]()
        for _ in range(json.loads(line)):
            began = time.process_time()
            if not env.agents:
                turns.append(seed := next(seeds) if request else _WARM_UP_SEED)
                seen, _ = env.reset(seed=seed)
                for number, name in enumerate(env.agents):
                    env.action_space(name).seed(seed * 100 + number)
            masks = {name: seen[name]["action_mask"] if masked else None for name in env.agents}
            actions = {name: env.action_space(name).sample(mask) for name, mask in masks.items()}
            seconds += time.process_time() - began
            turns.append({name: env.action_text(each) for name, each in actions.items()})
            began = time.process_time()
            seen, *_ = env.step(actions)
            seconds += time.process_time() - began
        if not request:
            env.close()
        print(json.dumps([seconds, json.loads(line), turns]), flush=True)


def play_text(suite: str, robots: int) -> None:
    env = crewplan.agent_env(suite, robots=robots)
    for line in sys.stdin:
        turns, steps, began = json.loads(line), 0, time.process_time()
        for turn in turns:
            if isinstance(turn, int):
                env.reset(turn)
            elif not env.done:
                env.step(turn)
                steps += 1
        print(json.dumps([time.process_time() - began, steps, []]), flush=True)


if __name__ == "__main__":
    interface, *arguments = json.loads(sys.argv[1])
    play_arrays(*arguments) if interface == "arrays" else play_text(*arguments)
