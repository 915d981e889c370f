"""How fast random steps are, as a trainer meets them."""

import json
import os
import subprocess
import sys

from scripts.figures.lab import Lab, Rows

#: Plays random allowed actions through PettingZoo, and then the same as text. It prints both rates.
_PLAY = """import json, sys, time, crewplan
suite, robots, slots, steps, first = sys.argv[1], *map(int, sys.argv[2:])
env = crewplan.parallel_env(suite, robots=robots, max_objects=slots)
def play(turns):
    began = time.process_time()
    for number in range(steps):
        if not number or not env.agents:
            seen, _ = env.reset(seed=first + number)
            [env.action_space(name).seed(first + number + n) for n, name in enumerate(env.agents)]
            turns is None or turns.append(first + number)
        actions = {name: env.action_space(name).sample(seen[name]["action_mask"]) for name in env.agents}
        turns is None or turns.append({name: env.action_text(each) for name, each in actions.items()})
        seen, *_ = env.step(actions)
    return steps / (time.process_time() - began)
play(turns := [])
rates = [play(None), None]
if hasattr(crewplan, "agent_env"):
    env, began, taken = crewplan.agent_env(suite, robots=robots), time.process_time(), 0
    for turn in turns:
        if isinstance(turn, int):
            env.reset(turn)
        elif not env.done:
            env.step(turn)
            taken += 1
    rates[1] = taken / (time.process_time() - began)
print(json.dumps(rates))"""

#: A label, the suite, robots, slots and steps, and how many times the baseline's rate is the target.
_CASES = (
    ("rooms, 2 robots", "map-thor", 2, 128, 1000, 3),
    ("houses, 8 robots", "houses", 8, 1280, 80, 8),
)


def training_steps(lab: Lab) -> Rows:
    """CREWPLAN_BASELINE may name the Python of another version, to be measured beside this one."""
    yield "Input | PettingZoo | `agent_env` | The baseline's PettingZoo | Ratio | Target"
    baseline = os.environ.get("CREWPLAN_BASELINE")
    for label, suite, robots, slots, steps, target in lab.size(_CASES, _CASES[:1]):
        arguments = ["-c", _PLAY, suite, *map(str, (robots, slots, lab.size(steps, 5), 7919))]

        def rates(python: str, arguments: list[str] = arguments) -> list[float]:
            return json.loads(subprocess.check_output([python, *arguments], cwd=lab.folder))

        arrays, text = rates(sys.executable)
        beside = "not run | "
        if baseline:
            old = rates(baseline)[0]
            beside = f"{old:.0f} | {arrays / old:.1f}"
            lab.expect(arrays >= target * old, f"{label}: {target} times the baseline's rate")
        yield f"{label} | {arrays:.0f} | {text:.0f} | {beside} | {target}"
