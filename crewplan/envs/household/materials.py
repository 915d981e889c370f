"""What every object of a type is made of, whichever scene it is in."""

from collections.abc import Mapping
from functools import cache

from crewplan.core.things import WHOLE_OF
from crewplan.envs.household.scenes.houses.assets import load_assets

#: The types whose models differ, with the materials that all of them share.
_SHARED: Mapping[str, tuple[str, ...]] = {
    **dict.fromkeys(
        (
            "ArmChair", "BaseballBat", "Bowl", "Chair", "CoffeeTable", "Cup", "Desk", "DiningTable", "Floor",
            "FloorLamp", "GarbageCan", "SideTable", "SoapBottle", "Sofa", "Statue", "Stool", "TVStand",
            "Vase",
        ),
        (),
    ),
    "DeskLamp": ("Metal",), "Dresser": ("Wood",), "Footstool": ("Wood",), "Ottoman": ("Fabric",),
    "ShelvingUnit": ("Wood",), "Television": ("Plastic",),
}  # fmt: skip


@cache
def sure_materials() -> Mapping[str, frozenset[str]]:
    usual = {asset.kind: asset.materials for asset in load_assets().values()}
    pieces = {piece: usual[whole] for piece, whole in WHOLE_OF.items()}
    return usual | pieces | {kind: frozenset(shared) for kind, shared in _SHARED.items()}
