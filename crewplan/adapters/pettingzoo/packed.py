"""Trainers take only flat vectors and numbers. These are such, and give their parts by name too."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium import spaces

#: The shape of each part of a vector, in order.
Layout = Mapping[str, tuple[int, ...]]

#: No coordinate, slot or count of steps comes near this.
_BOUND = 1e6


def span(layout: Layout, part: str) -> slice:
    start = 0
    for name, shape in layout.items():
        if name == part:
            return slice(start, start + math.prod(shape))
        start += math.prod(shape)
    raise KeyError(part)


class Packed(np.ndarray[Any, np.dtype[np.float32]]):
    """A vector. Indexed by a part's name, it gives a view of that part in its own shape."""

    layout: Layout = {}

    def __getitem__(self, key: Any) -> Any:
        plain = self.view(np.ndarray)
        return plain[span(self.layout, key)].reshape(self.layout[key]) if isinstance(key, str) else plain[key]

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return array[()] if return_scalar else array.view(np.ndarray)

    def __array_finalize__(self, source: Any) -> None:
        if isinstance(source, Packed):
            self.layout = source.layout

    def __reduce_ex__(self, protocol: Any) -> tuple[Any, ...]:
        return packed, (self.view(np.ndarray), self.layout)


def packed(vector: np.ndarray[Any, Any], layout: Layout) -> Packed:
    view = vector.view(Packed)
    view.layout = layout
    return view


class PackedBox(spaces.Box):
    """The space of `Packed` vectors."""

    def __init__(self, layout: Layout) -> None:
        super().__init__(-_BOUND, _BOUND, (sum(map(math.prod, layout.values())),), np.float32)
        self.layout = layout

    def __getitem__(self, part: str) -> spaces.Box:
        return spaces.Box(-_BOUND, _BOUND, self.layout[part])


class Info(dict[str, Any]):
    """Lists only numbers, since TorchRL makes a tensor of every item. The `others` are given by key."""

    __slots__ = ("others",)
    others: dict[str, Any]

    def __missing__(self, key: str) -> Any:
        return self.others[key]

    def __contains__(self, key: object) -> bool:
        return super().__contains__(key) or key in self.others

    def get(self, key: str, default: Any = None) -> Any:
        return self[key] if key in self else default  # noqa: SIM401
