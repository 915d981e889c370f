"""Vectors as tuples, which compile to registers."""

from crewplan.geometry.jit import inner
from crewplan.safety.simplex import Floats

Vector = tuple[float, float, float]

ZERO = (0.0, 0.0, 0.0)
#: A squared length below this counts as none.
NOTHING = 1e-24


@inner
def row(table: Floats, index: int) -> Vector:
    return table[index, 0], table[index, 1], table[index, 2] if table.shape[1] > 2 else 0.0


@inner
def dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@inner
def cross(a: Vector, b: Vector) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@inner
def scaled(a: Vector, factor: float) -> Vector:
    return a[0] * factor, a[1] * factor, a[2] * factor


@inner
def plus(a: Vector, factor: float, b: Vector) -> Vector:
    """a + factor * b."""
    return a[0] + factor * b[0], a[1] + factor * b[1], a[2] + factor * b[2]


@inner
def turned(a: Vector, cosine: float, sine: float) -> Vector:
    """Turn `a` anticlockwise on the floor."""
    return a[0] * cosine - a[1] * sine, a[1] * cosine + a[0] * sine, 0.0


@inner
def clamp(value: float, low: float, high: float) -> float:
    """`value` brought within its bounds; `low` for NaN."""
    value = value if value > low else low
    return value if value < high else high


@inner
def shortest_between(offset: Vector, own: Vector, other: Vector) -> Vector:
    """The shortest vector from the segment 0 +- `own` to the segment `offset` +- `other`."""
    own_own, own_other, other_other = dot(own, own) + NOTHING, dot(own, other), dot(other, other) + NOTHING
    own_offset, other_offset = dot(own, offset), dot(other, offset)
    # For parallel segments this first guess is arbitrary, and the two projections after it put it right.
    skew = own_own * other_other - own_other * own_other
    here = clamp((own_offset * other_other - other_offset * own_other) / skew, -1.0, 1.0)
    there = clamp((here * own_other - other_offset) / other_other, -1.0, 1.0)
    here = clamp((there * own_other + own_offset) / own_own, -1.0, 1.0)
    return plus(plus(offset, there, other), -here, own)
