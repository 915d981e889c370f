"""One object's metadata as a `Thing`."""

from collections.abc import Mapping

from crewplan.core.things import WHOLE_OF, Ability, State, Thing
from crewplan.envs.household.scenes.ithor.boxes import Metadata, box_from_metadata

_ABILITIES: Mapping[str, Ability] = {
    "pickupable": "pickup", "receptacle": "receptacle", "openable": "open", "toggleable": "toggle",
    "sliceable": "slice", "dirtyable": "dirty", "breakable": "break", "canFillWithLiquid": "fill",
    "cookable": "cook",
}  # fmt: skip

#: An ability's flag, and the states that the flag means when true and when false.
_STATES: Mapping[Ability, tuple[str, State, State | None]] = {
    "open": ("isOpen", "open", "closed"),
    "toggle": ("isToggled", "on", "off"),
    "dirty": ("isDirty", "dirty", "clean"),
    "fill": ("isFilledWithLiquid", "filled", "empty"),
    "slice": ("isSliced", "sliced", None),
    "break": ("isBroken", "broken", None),
    "cook": ("isCooked", "cooked", None),
}
_TEMPERATURES: Mapping[str, State] = {"Hot": "hot", "Cold": "cold"}


def thing_from_metadata(metadata: Metadata, floor_level: float = 0.0) -> Thing:
    """All that an object's own entry says. Its place, its parts and a tap's basin take the whole room."""
    abilities = frozenset(ability for flag, ability in _ABILITIES.items() if metadata[flag])
    states = [
        true if metadata[flag] else false
        for ability, (flag, true, false) in _STATES.items()
        if ability in abilities
    ]
    if "pickup" in abilities:
        states.append(_TEMPERATURES.get(metadata["temperature"]))
    # A piece's id extends its whole's, and its own isSliced is false.
    is_piece = metadata["objectType"] in WHOLE_OF
    if is_piece:
        states.append("sliced")
    return Thing(
        id=metadata["objectId"],
        kind=metadata["objectType"],
        box=box_from_metadata(metadata, floor_level),
        abilities=abilities,
        states=frozenset(state for state in states if state),
        materials=frozenset(metadata["salientMaterials"] or ()),
        mass=round(metadata["mass"], 3) if "pickup" in abilities else 0.0,
        controls=next(iter(metadata["controlledObjects"] or ()), None),
        cut_from=metadata["objectId"].rpartition("|")[0] if is_piece else None,
        liquid=metadata.get("fillLiquid") if "filled" in states else None,
    )
