"""What follows by itself from where things are: heat, cold, water and coffee."""

from collections.abc import Mapping
from dataclasses import replace

from crewplan.core.things import OPPOSITE, State, Thing, supports

_BASINS = frozenset({"SinkBasin", "BathtubBasin", "Sink", "Bathtub"})


def brought_into(thing: Thing, *states: State, opposites: Mapping[State, State | None] = OPPOSITE) -> Thing:
    """Return the thing in those states, and out of their opposites."""
    kept = thing.states - {opposites.get(state) for state in states}
    return replace(thing, states=kept.union(states))


def switched(things: Mapping[str, Thing]) -> dict[str, Thing]:
    """Turn each burner and basin on or off, as its knob or tap has it."""
    settled = dict(things)
    switches = [thing for thing in things.values() if thing.controls is not None]
    running = {switch.controls for switch in switches if "on" in switch.states}
    for switch in switches:
        worked = settled[str(switch.controls)]
        if (worked.id in running) != ("on" in worked.states):
            settled[worked.id] = brought_into(worked, "on" if worked.id in running else "off")
    return settled


def settle(things: Mapping[str, Thing]) -> dict[str, Thing]:
    """Apply the effect of every burner, tap and appliance."""
    settled = switched(things)
    for thing in things.values():
        if thing.place is not None and "pickup" in thing.abilities:
            gained = [state for host in supports(thing, settled) for state in _effects(host, thing)]
            if not thing.states.issuperset(gained):
                settled[thing.id] = brought_into(thing, *gained)
    return settled


def _effects(host: Thing, thing: Thing) -> list[State]:
    if host.kind == "Fridge":
        return ["cold"]
    if "on" not in host.states:
        return []
    if host.kind in _BASINS:
        washed: dict[State, State] = {"dirty": "clean", "empty": "filled"}
        return [after for before, after in washed.items() if before in thing.states]
    if host.kind == "CoffeeMachine":
        return ["filled", "hot"] if thing.kind == "Mug" and "empty" in thing.states else []
    if host.kind in ("Microwave", "StoveBurner", "Toaster"):
        toasts = host.kind != "Microwave" or thing.kind != "BreadSliced"
        return ["hot", "cooked"] if "cook" in thing.abilities and toasts else ["hot"]
    return []
