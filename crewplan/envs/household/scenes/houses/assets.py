"""The sizes and abilities of the models that ProcTHOR houses are furnished with."""

import json
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from math import prod
from pathlib import Path
from statistics import median
from typing import Any

from crewplan.core.errors import CrewplanError
from crewplan.core.things import Ability, Box, Scene, State, Thing

ASSETS = Path(__file__).with_name("assets.json")
_VERSION = 1

_ABILITIES: Mapping[str, Ability] = {
    "CanPickup": "pickup", "Receptacle": "receptacle", "CanOpen": "open", "CanToggleOnOff": "toggle",
    "CanBeSliced": "slice", "CanBeDirty": "dirty", "CanBreak": "break", "CanBeFilled": "fill",
    "CanBeCooked": "cook",
}  # fmt: skip
#: Their shelves and basins are objects of their own, which the database leaves out.
_ALWAYS_RECEPTACLES = ("ShelvingUnit", "Sink")
#: For each ability, the state that a thing is in unless it is said to be in the other.
_STATES: Mapping[Ability, tuple[State, State]] = {
    "open": ("closed", "open"), "toggle": ("off", "on"),
    "dirty": ("clean", "dirty"), "fill": ("empty", "filled"),
}  # fmt: skip


@dataclass(frozen=True)
class Asset:
    kind: str
    size: tuple[float, float, float]
    abilities: frozenset[Ability]
    mass: float = 0.0
    materials: frozenset[str] = frozenset()

    def thing(
        self, id_: str, centre: Sequence[float], yaw: float = 0.0, states: Collection[State] = ()
    ) -> Thing:
        """Make an object of this model, in those of `states` that it can be in."""
        x, y, z = (round(float(length), 3) for length in centre)
        pairs = (pair for ability, pair in _STATES.items() if ability in self.abilities)
        return Thing(
            id=id_,
            kind=self.kind,
            box=Box((x, y, z), self.size, round(yaw % 360, 1)),
            abilities=self.abilities,
            states=frozenset(other if other in states else plain for plain, other in pairs),
            materials=self.materials,
            mass=self.mass if "pickup" in self.abilities else 0.0,
        )


@cache
def load_assets() -> Mapping[str, Asset]:
    """Return every asset, by its id."""
    data = json.loads(ASSETS.read_bytes())
    if data["version"] != _VERSION:
        raise CrewplanError(f"{ASSETS} is of another version. Install crewplan again.")
    assets: dict[str, Asset] = {}
    for kind, abilities, mass, materials, sizes in data["families"]:
        shared = frozenset(abilities), mass, frozenset(materials)
        assets |= {id_: Asset(kind, (x / 1e3, y / 1e3, z / 1e3), *shared) for id_, (x, y, z) in sizes.items()}
    return assets


def write_assets(database: Mapping[str, list[dict[str, Any]]], rooms: Iterable[Scene], path: Path) -> None:
    """Pack ProcTHOR's asset database. Masses and materials, which it lacks, are those usual in `rooms`."""
    alike = defaultdict(list)
    for thing in (thing for room in rooms for thing in room.things):
        alike[thing.kind].append(thing)
    families: defaultdict[tuple[str, tuple[Ability, ...]], dict[str, list[int]]] = defaultdict(dict)
    for kind, entries in database.items():
        for entry in entries:
            properties = {entry.get("primaryProperty"), *entry.get("secondaryProperties", ())}
            properties |= {"Receptacle"} if kind in _ALWAYS_RECEPTACLES else set()
            abilities = tuple(ability for name, ability in _ABILITIES.items() if name in properties)
            millimetres = [max(round(entry["boundingBox"][axis] * 1e3), 1) for axis in "xyz"]
            families[kind, abilities][entry["assetId"]] = millimetres
    rows = []
    for (kind, abilities), sizes in sorted(families.items()):
        mass = round(median([thing.mass for thing in alike[kind]] or [0.0]), 3)
        materials = Counter(tuple(sorted(thing.materials)) for thing in alike[kind])
        row = [kind, abilities, mass, max(materials, key=materials.__getitem__, default=()), sizes]
        rows.append(json.dumps(row, separators=(",", ":")))
    path.write_text(f'{{"version":{_VERSION},"families":[\n' + ",\n".join(rows) + "\n]}\n")


@cache
def usual_asset(kind: str) -> Asset:
    """Return the model of median volume among those of a type."""
    models = sorted(
        (each for each in load_assets().values() if each.kind == kind), key=lambda a: prod(a.size)
    )
    return models[len(models) // 2]
