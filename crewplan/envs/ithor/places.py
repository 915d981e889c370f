"""What each thing rests on, and which basin each tap runs into."""

from collections.abc import Collection, Sequence

import shapely

from crewplan.core.things import Thing
from crewplan.envs.ithor.boxes import ground_under

_BASINS = {"SinkBasin": "Sink", "BathtubBasin": "Bathtub"}
_TAPS = {"Faucet": ("SinkBasin", "BathtubBasin"), "ShowerHead": ("BathtubBasin",)}


def place_of(thing: Thing, things: Sequence[Thing], listed: Collection[str]) -> str | None:
    if thing.kind in _BASINS:
        return _nearest(thing, things, (_BASINS[thing.kind],), 0.1)
    if "pickup" not in thing.abilities:
        return None
    centre = shapely.Point(thing.box.ground)
    holders = [
        other
        for other in things
        if "receptacle" in other.abilities
        and other is not thing
        and other.box.bottom <= thing.box.bottom + 0.05
        and ("pickup" not in other.abilities or (other.id in listed and other.box.bottom < thing.box.bottom))
    ]
    return min(
        holders,
        key=lambda o: (
            o.id not in listed,
            round(ground_under(o).distance(centre) + max(0, thing.box.bottom - o.box.top - 0.05), 2),
            o.box.size[0] * o.box.size[1] * o.box.size[2],
        ),
    ).id


def controlled_by(thing: Thing, things: Sequence[Thing]) -> str | None:
    return _nearest(thing, things, _TAPS[thing.kind], 0.4) if thing.kind in _TAPS else thing.controls


def _nearest(thing: Thing, things: Sequence[Thing], kinds: Collection[str], limit: float) -> str | None:
    centre = shapely.Point(thing.box.ground)
    gaps = [(ground_under(other).distance(centre), other.id) for other in things if other.kind in kinds]
    gap, nearest = min(gaps, default=(0.0, None))
    return nearest if gap <= limit else None
