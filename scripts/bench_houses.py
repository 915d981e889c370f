"""Time `pacv`'s decisions, and the simulator's steps, for a large team in a cluttered house."""

import argparse
import time
from contextlib import closing

import numpy as np

from crewplan.core.actions import DONE
from crewplan.core.briefing import Briefing
from crewplan.envs.household.env import Household
from crewplan.envs.houses.generator import MOST_ROOMS, generate
from crewplan.planner.pacv import Pacv

INSTRUCTION = (
    "Put all the pens and pencils on the desks and the books on the beds, wash every mug, "
    "and turn off all the lights"
)
MOST_STEPS = 300


def play(robots: int, clutter: int, seed: int) -> tuple[list[float], list[float]]:
    """The process's CPU time for each decision and each step, in milliseconds."""
    house, planner = generate(MOST_ROOMS, seed, clutter), Pacv()
    deciding, stepping = [], []
    with closing(Household(house, robots, seed)) as env:
        observations, _ = env.start()
        planner.reset(
            Briefing(
                INSTRUCTION, env.robots, env.vocabulary, seed, MOST_STEPS, house.floor, rooms=house.rooms
            )
        )
        for _ in range(MOST_STEPS):
            began = time.process_time()
            actions = planner.act(observations)
            deciding.append(1e3 * ((decided := time.process_time()) - began))
            if all(action == DONE for action in actions.values()):
                break
            observations, _ = env.step(actions)
            stepping.append(1e3 * (time.process_time() - decided))
    print(f"{house.name}: {len(house.things):,} objects, {robots} robots, {len(stepping)} steps")
    return deciding, stepping


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--robots", type=int, default=32)
    parser.add_argument("--clutter", type=int, default=5, help="how many there are of each small thing")
    parser.add_argument("--seeds", type=int, default=3)
    options = parser.parse_args()
    runs = [play(options.robots, options.clutter, seed) for seed in range(options.seeds)]
    for name, times in (
        ("first decision, which reads the instruction", [deciding[0] for deciding, _ in runs]),
        ("later decisions", [each for deciding, _ in runs for each in deciding[1:]]),
        ("simulator's steps", [each for _, stepping in runs for each in stepping]),
    ):
        median, high, most = np.percentile(times, (50, 95, 100))
        print(f"{name}: median {median:.1f} ms, 95th percentile {high:.1f}, most {most:.1f}")


if __name__ == "__main__":
    main()
