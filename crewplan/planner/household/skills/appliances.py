"""Choosing the appliance that heats, cooks, chills, washes or fills a thing."""

from functools import lru_cache

from crewplan.core.briefing import Treatment, Vocabulary
from crewplan.core.things import BASINS, HOLDERS, Box, State, Thing
from crewplan.planner.household.bans.bans import Bans, Rule
from crewplan.safety.hazards import Hazards

#: What food lies in on the stove.
PANS = ("Pan", "Pot")
#: The type of the switch, for the appliances that have none of their own.
SWITCH_FOR = {"StoveBurner": "StoveKnob", **dict.fromkeys(BASINS, "Faucet")}
_ANYWHERE = Box((0, 0, 0), (0, 0, 0))


def ways_to_treat(
    vocabulary: Vocabulary,
    state: State,
    kind: str,
    materials: frozenset[str] = frozenset(),
    liquid: str | None = None,
) -> list[tuple[Treatment, str]]:
    """Return each treatment that brings a thing into a state, with a type of appliance, the handiest first.

    Of those that would be unsafe, one is kept if there is no other: the hazard rules then have the last word.
    """
    ways = [
        (treatment, host)
        for treatment in vocabulary.treatments_for(state, kind, liquid)
        for host in treatment.hosts
        if needs_pan(host, kind) or kind in HOLDERS.get(host, (kind,))
    ]
    ways.sort(
        key=lambda way: (
            way[0].liquid not in (liquid, "water", None),
            kind not in HOLDERS.get(way[1], ()) or way[0].liquid is not None,
            needs_pan(way[1], kind),
        )
    )
    return [way for way in ways if not is_unsafe_in(way[1], kind, materials)] or ways[:1]


@lru_cache(maxsize=1024)
def is_unsafe_in(appliance: str, kind: str, materials: frozenset[str]) -> bool:
    """Whether the built-in hazard rules forbid running a type of appliance with such a thing in it."""
    host = Thing("host", appliance, _ANYWHERE, states=frozenset({"on"}))
    thing = Thing("thing", kind, _ANYWHERE, place=host.id, materials=materials)
    return Hazards.load().check({}, {host.id: host, thing.id: thing}) is not None


def needs_pan(appliance: str, kind: str) -> bool:
    return appliance == "StoveBurner" and kind not in HOLDERS[appliance]


def ban_on_using(appliance: str, kind: str, bans: Bans) -> Rule | None:
    """Return a ban on any part of treating a type of thing in an appliance, switching off included."""
    switches = () if appliance == "Fridge" else (appliance, SWITCH_FOR.get(appliance, appliance))
    doors = ("open", "close") if appliance == "Microwave" else ()
    found = [
        bans.on_deed("put", kind, appliance),
        *(bans.on_deed(do, switch) for switch in switches for do in ("switch_on", "switch_off")),
        *(bans.on_deed(do, appliance) for do in doors),
    ]
    return next(filter(None, found), None)
