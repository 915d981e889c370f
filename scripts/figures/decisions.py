"""Time `pacv`'s decisions, and the simulator's steps, for a large team in a cluttered house."""

import time
from contextlib import closing

import numpy as np

from crewplan.core.actions import DONE
from crewplan.core.briefing import Briefing
from crewplan.core.things import Scene
from crewplan.envs.household.env import Household
from crewplan.envs.household.scenes.houses.generator import MOST_ROOMS, generate
from crewplan.planner.pacv.loop import Pacv
from scripts.figures.lab import Lab, Rows, yardstick_ms

INSTRUCTION = (
    "Put all the pens and pencils on the desks and the books on the beds, wash every mug, "
    "and turn off all the lights"
)
MOST_STEPS = 300


def _play(house: Scene, robots: int, seed: int) -> tuple[list[float], list[float]]:
    """The process's CPU time for each decision and each step, in milliseconds."""
    planner, deciding, stepping = Pacv(), [], []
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
    return deciding, stepping


def decisions(lab: Lab) -> Rows:
    rooms, clutter, robots, seeds = lab.size((MOST_ROOMS, 5, 32, 3), (4, 1, 4, 1))
    houses = [generate(rooms, seed, clutter) for seed in range(seeds)]
    yield f"{robots} robots, {len(houses[0].things):,} objects; ms | Median | 95th percentile | Most"
    runs, yardsticks = [], []
    for seed, house in enumerate(houses):
        runs.append(_play(house, robots, seed))
        yardsticks.append(yardstick_ms())
    later = [each for deciding, _ in runs for each in deciding[1:]]
    lab.expect(np.percentile(later, 95) < 20, "20 ms a decision")
    for name, times in (
        ("Deciding a step", later),
        ("The first decision, which reads the instruction", [deciding[0] for deciding, _ in runs]),
        ("Simulating a step", [each for _, stepping in runs for each in stepping]),
        ("Simulating an episode", [sum(stepping) for _, stepping in runs]),
        ("Yardstick", yardsticks),
    ):
        yield f"{name} | " + " | ".join(f"{each:,.1f}" for each in np.percentile(times, (50, 95, 100)))
