"""What the people of a home do between two instructions."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from random import Random

from crewplan.benchmarks.household.case import HouseholdCase
from crewplan.core.goals.clauses import Make, Put
from crewplan.core.goals.selectors import Selector
from crewplan.core.things import OPPOSITE, Scene, Thing, supports
from crewplan.envs.household.effects import brought_into
from crewplan.envs.household.placement import free_spot, lack_of_room, set_down
from crewplan.envs.household.room import room_of
from crewplan.envs.household.sensing.vision import is_easy_to_reach

_STORAGE = frozenset({
    "Bed", "Cabinet", "CoffeeTable", "CounterTop", "Desk", "DiningTable", "Drawer", "Dresser", "Fridge",
    "Shelf", "SideTable", "Sofa",
})  # fmt: skip


def is_storage(thing: Thing) -> bool:
    return thing.kind in _STORAGE and "receptacle" in thing.abilities


def has_room(cargo: Sequence[Thing], place: Thing, things: Mapping[str, Thing]) -> bool:
    filled = dict(things)
    for thing in cargo:
        if lack_of_room(thing, place, filled):
            return False
        filled[thing.id] = replace(thing, place=place.id)
    return True


class People:
    def __init__(self, scene: Scene, luck: Random) -> None:
        self.things = {thing.id: thing for thing in scene.things}
        self._luck, self._room = luck, room_of(scene)
        self._cells = self._room.floor.cells

    def live(self, moves: int) -> None:
        """Move some things anywhere, behind doors too."""
        loose = [key for key, thing in self.things.items() if "pickup" in thing.abilities and thing.place]
        for key in self._luck.sample(loose, min(moves, len(loose))):
            self._move(key, ())

    def make_work(self, case: HouseholdCase) -> None:
        """See to it that the instruction is not yet carried out, and that it can be within its rule."""
        [goal] = case.goal or []
        assert isinstance(goal, Put | Make)
        barred = [kind for rule in case.never if isinstance(rule, Make) for kind in _kinds(rule.make)]
        self._update(brought_into(door, "closed") for door in self._all(barred) if "open" in door.states)
        wanted = _kinds(goal.subjects)
        avoided = [*barred, *(_kinds(goal.places) if isinstance(goal, Put) else ())]
        if isinstance(goal, Put):
            self._make_room(goal, avoided)
        else:
            self._update(brought_into(thing, OPPOSITE[goal.state]) for thing in self._all(wanted))
        for thing in self._all(wanted):
            hosts = supports(thing, self.things)
            if "pickup" in thing.abilities and any(h.kind in avoided or "on" in h.states for h in hosts):
                self._move(thing.id, avoided)

    def _make_room(self, goal: Put, avoided: Collection[str]) -> None:
        cargo = self._all(_kinds(goal.put))
        places = [place for place in self._all(_kinds(goal.places)) if has_room(cargo, place, {})]
        if not any(has_room(cargo, place, self.things) for place in places):
            for key, thing in list(self.things.items()):
                if thing.place == places[0].id and "pickup" in thing.abilities:
                    self._move(key, avoided)

    def _move(self, key: str, avoided: Collection[str]) -> None:
        things, luck = self.things, self._luck
        places = [place for place in things.values() if is_storage(place) and place.kind not in avoided]
        # A type is drawn first, or a kitchen's twenty cupboards and drawers would get nearly everything.
        turn = {kind: luck.random() for kind in sorted(_STORAGE)}
        for place in sorted(places, key=lambda place: (turn[place.kind], luck.random())):
            at = free_spot(place, things, self._cells[luck.randrange(len(self._cells))])
            moved = set_down(things[key], place, at, things)
            if has_room([things[key]], place, things) and is_easy_to_reach(moved[0], things, self._room):
                self._update(moved)
                return
        self._update(set_down(things[key], self._all(["Floor"])[0], tuple(self._cells[0].tolist()), things))

    def _all(self, kinds: Iterable[str]) -> list[Thing]:
        return [thing for kind in kinds for thing in self.things.values() if thing.kind == kind]

    def _update(self, changed: Iterable[Thing]) -> None:
        self.things.update({thing.id: thing for thing in changed})


def _kinds(selectors: Iterable[Selector]) -> list[str]:
    return [kind for selector in selectors for kind in selector.type]
