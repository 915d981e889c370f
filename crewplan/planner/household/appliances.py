"""Choosing the appliance that heats, cooks or chills a thing."""

from crewplan.core.things import HOLDERS, PIECES_OF, WHOLE_OF, State
from crewplan.planner.household.bans import Bans, Rule

#: The states that no action brings about: the thing is carried to an appliance.
BY_APPLIANCE: frozenset[State] = frozenset({"cold", "hot", "cooked"})
#: What food lies in on the stove.
PANS = ("Pan", "Pot")


def appliances_for(state: State | None, kind: str) -> tuple[str, ...]:
    """Return the types of appliance that safely bring a type of thing into a state, the handiest first."""
    if state not in BY_APPLIANCE:
        return ()
    if state == "cold":
        return ("Fridge",)
    if kind in HOLDERS["Toaster"]:  # a microwave does not toast
        return "Toaster", "StoveBurner"
    if kind in HOLDERS["StoveBurner"] or kind == "Egg":  # a whole egg bursts in a microwave
        return ("StoveBurner",)
    return ("Microwave", "StoveBurner") if kind in PIECES_OF or kind in WHOLE_OF else ("Microwave",)


def needs_pan(appliance: str, kind: str) -> bool:
    return appliance == "StoveBurner" and kind not in HOLDERS[appliance]


def ban_on_using(appliance: str, kind: str, bans: Bans) -> Rule | None:
    """Return a ban on any part of treating a type of thing in an appliance, switching off included."""
    switches = {"Fridge": (), "StoveBurner": (appliance, "StoveKnob")}.get(appliance, (appliance,))
    doors = ("open", "close") if appliance == "Microwave" else ()
    found = [
        bans.on_deed("put", kind, appliance),
        *(bans.on_deed(do, switch) for switch in switches for do in ("switch_on", "switch_off")),
        *(bans.on_deed(do, appliance) for do in doors),
    ]
    return next(filter(None, found), None)
