"""The sets of rules behind `--rules`. Each is the one table of actions with some entries changed."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from crewplan.core.actions import HELP
from crewplan.core.briefing import RulesName, Treatment, Verb, Vocabulary
from crewplan.core.things import Ability
from crewplan.envs.household.kinds import KINDS
from crewplan.envs.household.vocabulary import HEATERS, ON_OBJECT, VOCABULARY, WASHING

_WITH_A_KNIFE = {
    "tools": ("ButterKnife", "Knife"),
    "meaning": "slice food, or crack an egg, where it lies, with a knife in hand",
}
_HELP = Verb(
    HELP,
    ON_OBJECT,
    "take hold of a load that is too heavy for one robot, so that a second can pick it up; then idle, "
    "and be led along until it is put down",
    skill="carry",
)


def _verbs(**changes: Mapping[str, Any] | None) -> tuple[Verb, ...]:
    """Return the table with some fields of the named rows changed. None takes a row out."""
    rows = ((verb, changes.get(verb.name, {})) for verb in VOCABULARY.verbs)
    return tuple(replace(verb, **change) for verb, change in rows if change is not None)


def _kinds(ability: Ability, *given_to: str) -> dict[str, frozenset[Ability]]:
    return {kind: own | {ability} if kind in given_to else own for kind, own in KINDS.items()}


_REAL = replace(
    VOCABULARY,
    verbs=(
        *_verbs(
            SliceObject=_WITH_A_KNIFE,
            CleanObject={
                "tap": True,
                "meaning": "clean something dirty; a dish needs a running tap in reach",
            },
            FillObjectWithLiquid={
                "tap": True,
                "forms": ON_OBJECT,
                "refuses": ("HousePlant",),
                "meaning": "fill it with water from a running tap in reach",
            },
        ),
        _HELP,
    ),
    kinds=_kinds("boiled", "Egg", "Potato", "PotatoSliced"),
    states={**VOCABULARY.states, "boiled": None},
    treatments=(
        Treatment(("cold",), ("Fridge",), host_state=None, seconds=30),
        *WASHING,
        Treatment(
            ("filled", "hot"), ("CoffeeMachine",), seconds=20, kinds=("Mug",), needs="empty", liquid="coffee"
        ),
        Treatment(("hot",), HEATERS, seconds=20),
        Treatment(("cooked",), ("Toaster",), seconds=20, ability="cook"),
        Treatment(("cooked",), ("Microwave",), seconds=30, ability="cook", but_not=("BreadSliced",)),
        Treatment(("cooked",), ("StoveBurner",), seconds=40, ability="cook"),
        Treatment(("boiled",), ("StoveBurner",), seconds=60, ability="boiled", in_liquid="water"),
    ),
    bottled={"WineBottle": "wine"},
    rules=(
        *VOCABULARY.rules,
        "Slicing needs a Knife or ButterKnife in hand. Washing and filling need a running tap.",
        "Wine is poured from a WineBottle, and a plant is watered by pouring from a vessel.",
        "A running CoffeeMachine fills an empty Mug with coffee in 20 s. A Fridge chills in 30 s.",
        "A running Microwave, Toaster or StoveBurner heats in 20 s. A Toaster toasts in 20 s, a Microwave "
        "cooks in 30 s and a StoveBurner in 40 s. Eggs and potatoes boil in a Pot of water on it in 60 s.",
        "Those times start again after a break. Time passes while robots work, drive or Wait.",
    ),
    goal_rules=("Things go in a SinkBasin, not in the Sink around it. Coffee is made in a Mug.",),
)

_ALFRED = replace(
    VOCABULARY,
    verbs=_verbs(SliceObject=_WITH_A_KNIFE, CleanObject=None, FillObjectWithLiquid=None),
    kinds=_kinds("dirty", *(kind for kind, abilities in KINDS.items() if "pickup" in abilities)),
    treatments=(
        Treatment(("cold",), ("Fridge",), host_state="closed", at_switch=True),
        Treatment(("hot",), ("Microwave",), at_switch=True),
        Treatment(("clean",), ("SinkBasin", "Sink"), at_switch=True),
        *(
            replace(each, makes=each.makes[:1])
            for each in VOCABULARY.treatments
            if each.makes[0] in ("filled", "cooked")
        ),
    ),
    earned=frozenset({"clean", "cold", "hot"}),
    rules=(
        *VOCABULARY.rules,
        "Slicing needs a Knife or ButterKnife in hand.",
        "A thing is heated if it is in the Microwave as that is switched on, cooled if it is in the Fridge "
        "as that is closed, and cleaned if it is in a SinkBasin as its Faucet is switched on.",
        "Nothing else heats, cools or cleans. Slices do not keep what was done to their whole.",
    ),
)

RULES: Mapping[RulesName, Vocabulary] = {"thor": VOCABULARY, "real": _REAL, "alfred": _ALFRED}
