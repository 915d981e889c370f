"""One step of the rules: robots act in the team's order, so the earlier one wins a conflict."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from crewplan.core.actions import Action, ActionFailedError
from crewplan.envs.radio import check_message
from crewplan.envs.rescue import carrying, supplies, travel
from crewplan.envs.rescue.vocabulary import vocabulary_of
from crewplan.envs.rescue.world import Rescuer, RescueState

_SUPPLY_ACTIONS = ("GetSupply", "StoreSupply", "ClearInventory", "UseSupply")


@dataclass(frozen=True, slots=True)
class Ending:
    #: Why the action failed, if it did.
    failure: str | None = None
    #: False while a walk goes on.
    finished: bool = True


class Turns:
    def __init__(self, world: RescueState, compass: travel.Compass) -> None:
        self._world, self._compass = world, compass
        self.vocabulary = vocabulary_of(world.rules, world.grid, world.sight)
        self.steps = 0

    def play(self, actions: Sequence[Action]) -> list[Ending]:
        """Play one step. `actions` and the endings returned are in the team's order."""
        world = self._world
        world.begin_step()
        waiting = dict(zip(world.team, actions, strict=True))
        endings: dict[Rescuer, Ending] = {}
        for robot in world.team:
            if (action := waiting.pop(robot, None)) is None:
                continue
            helpers = [other for other, chosen in waiting.items() if chosen == action]
            try:
                partner, finished = self._act(robot, action, helpers)
            except ActionFailedError as error:
                endings[robot] = Ending(str(error))
                continue
            endings[robot] = Ending(finished=finished)
            if partner:
                del waiting[partner]
                endings[partner] = endings[robot]
        self.steps += 1
        if self.steps % world.rules.fire_period == 0:
            world.changed.update((fire, None) for fire in world.fires if fire.update())
        carrying.follow_carriers(world)
        if world.rules.carry == "apart":
            # As published: one delivery makes every DropOff of the step a success.
            dropping = [
                robot for robot, act in zip(world.team, actions, strict=True) if act.verb == "DropOff"
            ]
            if any(endings[robot].failure is None for robot in dropping):
                endings |= dict.fromkeys(dropping, Ending())
        return [endings[robot] for robot in world.team]

    def _act(self, robot: Rescuer, action: Action, helpers: list[Rescuer]) -> tuple[Rescuer | None, bool]:
        """Do one action, and return the partner that joined in, if any, and whether it has finished."""
        world, args = self._world, action.args
        if fault := self.vocabulary.fault_in(action):
            raise ActionFailedError(fault)
        if robot.person and action.verb in _SUPPLY_ACTIONS:
            raise ActionFailedError(f"it cannot handle supplies while it holds {robot.person.name}")
        match action.verb:
            case "Move" | "NavigateTo" | "Explore":
                go = partial(self._go, robot, action)
                if robot.person and world.rules.carry == "together":
                    return carrying.move_together(world, robot, helpers, go)
                return None, go()
            case "Carry":
                return carrying.carry(world, robot, helpers, *args), True
            case "DropOff":
                return carrying.drop_off(world, robot, helpers, *args), True
            case "SendMessage":
                check_message(*args)
            case "Release":
                carrying.release(world, robot)
            case "GetSupply":
                supplies.get_supply(world, robot, *args)
            case "StoreSupply":
                supplies.store_supply(world, robot, *args)
            case "ClearInventory":
                robot.supplies.clear()
            case "UseSupply":
                supplies.use_supply(world, robot, *args)
        return None, True

    def _go(self, robot: Rescuer, action: Action) -> bool:
        if action.verb == "Explore":
            return travel.explore(self._world, robot, action.args, self._compass)
        return (travel.move if action.verb == "Move" else travel.navigate)(self._world, robot, *action.args)
