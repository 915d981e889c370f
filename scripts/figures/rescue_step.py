"""What a step of the rescue simulator costs."""

import time
from statistics import fmean

from crewplan.core.actions import Action
from crewplan.envs.rescue.env import Rescue
from crewplan.envs.rescue.generator import generate
from crewplan.envs.rescue.layout import RescueLayout
from crewplan.envs.rescue.library import published_layout
from scripts.figures.lab import Lab, Rows

_STEPS = 35


def step_cost_ms(layout: RescueLayout, robots: int, seed: int) -> float:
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


def rescue_step(lab: Lab) -> Rows:
    yield "Robots | `sar`, ms | `sar-hard`, ms"
    layouts, seeds = [published_layout(f"Rescue{number}") for number in range(1, 6)], range(lab.size(10, 1))
    step_cost_ms(layouts[0], 2, 0)  # Loads the compiled code.
    for robots, target in lab.size(((2, 0.25), (5, 1), (20, None)), ((2, 0.25),)):
        usual = target and fmean(step_cost_ms(layout, robots, seed) for layout in layouts for seed in seeds)
        hard = fmean(step_cost_ms(generate(robots, seed), robots, seed) for seed in seeds)
        lab.expect(not target or usual <= target, f"{target} ms with {robots} robots")
        yield f"{robots} | {f'{usual:.2f}' if usual else ''} | {hard:.2f}"
