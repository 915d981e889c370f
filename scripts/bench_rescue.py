"""The figures of docs/rescue.md, with no model.

python scripts/bench_rescue.py speed
python scripts/bench_rescue.py sar
python scripts/bench_rescue.py hard [--seeds 4] [--robots 2 5 10 20]
"""

import argparse
import time
from statistics import fmean

import crewplan
from crewplan.core.actions import Action
from crewplan.envs.rescue.env import Rescue
from crewplan.envs.rescue.generator import generate
from crewplan.envs.rescue.layout import Layout
from crewplan.envs.rescue.library import published_layout

_STEPS = 35


def step_cost_ms(layout: Layout, robots: int, seed: int) -> float:
    """CPU time of a step with its observations. A third of the actions explore, and the fires burn on."""
    env = Rescue(layout, robots, seed)
    env.start()
    reservoir, fire = layout.reservoirs[0], layout.fires[0].name
    texts = ("Explore", f"NavigateTo({reservoir.name})", f"GetSupply({reservoir.name})")
    texts += ("Explore", f"NavigateTo({fire})", f"UseSupply({fire}, {reservoir.supply})")
    cycle = [Action.parse(text) for text in texts]
    steps = [{robot: cycle[(step + n) % 6] for n, robot in enumerate(env.robots)} for step in range(_STEPS)]
    began = time.process_time()
    for actions in steps:
        env.step(actions)
    return 1000 * (time.process_time() - began) / _STEPS


def show_speed() -> None:
    for robots in (2, 5):
        layouts = [published_layout(f"Rescue{number}") for number in range(1, 6)]
        costs = [step_cost_ms(layout, robots, seed) for layout in layouts for seed in range(20)]
        print(f"sar, {robots} robots: {fmean(costs):.3f} ms a step")
    for robots in (2, 5, 20):
        costs = [step_cost_ms(generate(robots, seed), robots, seed) for seed in range(10)]
        print(f"sar-hard, {robots} robots: {fmean(costs):.3f} ms a step")


def show_suite(suite: str, planners: list[str], teams: list[int], seeds: int | None) -> None:
    for robots in teams:
        run = crewplan.bench(suite, planners=planners, robots=robots, seeds=seeds, jobs=1)
        for planner in planners:
            results = [result for result in run if result.planner == planner]
            won, steps = sum(bool(r.success) for r in results), fmean(r.steps for r in results)
            line = f"{suite}, {robots} robots, {planner}: {won}/{len(results)} won, {steps:.1f} steps"
            if results[0].details:
                line += f", checklist success {fmean(r.details['checklist_success'] for r in results):.2f}"
            print(line, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("part", choices=("speed", "sar", "hard"))
    parser.add_argument("--seeds", type=int)
    parser.add_argument("--robots", type=int, nargs="+")
    given = parser.parse_args()
    if given.part == "speed":
        show_speed()
    elif given.part == "sar":
        show_suite("sar", ["pacv", "oracle"], given.robots or [2, 3, 4, 5], given.seeds)
    else:
        show_suite("sar-hard", ["pacv", "nearest", "oracle"], given.robots or [2, 5, 10, 20], given.seeds)


if __name__ == "__main__":
    main()
