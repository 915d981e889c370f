"""Proof that a scene can be won: a plain script that knows where everything is, and wins it."""

import math
from collections.abc import Sequence
from itertools import cycle, islice

from crewplan.core.actions import IDLE, Action
from crewplan.envs.rescue.fire import Fire
from crewplan.envs.rescue.layout import RescueLayout
from crewplan.envs.rescue.turns import Turns
from crewplan.envs.rescue.world import Object, Rescuer, RescueState


def winning_steps(layout: RescueLayout, robots: int, seed: int, limit: int) -> list[list[Action]] | None:
    """The team's actions in each step, or None if the script has not won within `limit` steps.

    The scene must have a fire.
    """
    world = RescueState(layout, robots, seed)
    world.hidden = []
    turns, steps = Turns(world, min), list[list[Action]]()
    while any(fire.burning for fire in world.fires) or not all(each.delivered for each in world.people):
        if len(steps) == limit:
            return None
        steps.append(_choose(world))
        turns.play(steps[-1])
    return steps


def _choose(world: RescueState) -> list[Action]:
    """Share the fires among the robots, and once they are out, the people among fixed pairs."""
    shares = list(islice(cycle(world.fires), len(world.team)))
    if any(fire.burning for fire in world.fires):
        return [_fight(world, robot, fire) for robot, fire in zip(world.team, shares, strict=True)]
    # Robots with nothing to do wait where the fires were, clear of the deposit.
    actions = [Action("NavigateTo", (fire.name,)) for fire in shares]
    pairs = len(world.team) // 2
    for index in range(pairs):
        pair = slice(2 * index, 2 * index + 2)
        if person := next((each for each in world.people[index::pairs] if not each.delivered), None):
            if person.carriers:
                handing_over = Action("DropOff", (world.deposit.name, person.name))
                actions[pair] = [_at(world, person.carriers[:1], world.deposit, handing_over)] * 2
            else:
                actions[pair] = [_at(world, world.team[pair], person, Action("Carry", (person.name,)))] * 2
    return actions


def _fight(world: RescueState, robot: Rescuer, fire: Fire) -> Action:
    """Fight the robot's own fire, and then the nearest that its supply can put out."""
    if not fire.burning:
        burning = [each for each in world.fires if each.burning]
        fire = min(
            burning, key=lambda each: (not robot.supplies[each.supply], math.dist(each.cell, robot.cell))
        )
    held = robot.supplies[fire.supply]
    if robot.supplies.total() > held:
        return IDLE
    sources = [each for each in world.reservoirs if each.supply == fire.supply and each.stock != 0]
    can_top_up = held < world.rules.capacity and any(world.in_reach(robot.cell, each) for each in sources)
    if can_top_up or (sources and not held):
        source = min(sources, key=lambda each: math.dist(each.cell, robot.cell))
        return _at(world, [robot], source, Action("GetSupply", (source.name,)))
    on_flames = robot.cell in fire.burning
    return Action("UseSupply", (fire.name, fire.supply)) if on_flames else Action("NavigateTo", (fire.name,))


def _at(world: RescueState, robots: Sequence[Rescuer], thing: Object, action: Action) -> Action:
    there = all(world.in_reach(robot.cell, thing) for robot in robots)
    return action if there else Action("NavigateTo", (thing.name,))
