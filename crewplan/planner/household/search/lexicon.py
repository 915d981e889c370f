"""Common sense about where things belong, from `places.toml`."""

import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple


class _Places(NamedTuple):
    usual: tuple[str, ...] = ()
    hiding: tuple[str, ...] = ()


@cache
def _places() -> Mapping[str, _Places]:
    data = tomllib.loads(Path(__file__).with_name("places.toml").read_text(encoding="utf-8"))
    return {
        kind: _Places(
            tuple(dict.fromkeys(row["usual"].split() + data["anywhere"].split())),
            tuple(row.get("hiding", "").split()),
        )
        for row in data["rows"]
        for kind in row["kinds"].split()
    }


def usual_places(kind: str) -> tuple[str, ...]:
    """The types of receptacle in which such a thing is put away, best first. A fixture has none."""
    return _places().get(kind, _Places()).usual


def hiding_places(kind: str) -> tuple[str, ...]:
    """The closed containers in which such a thing is commonly found, likeliest first."""
    return _places().get(kind, _Places()).hiding
