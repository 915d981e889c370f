"""Let each robot claim the stretch of its course that it may drive next.

A robot claims a stretch of its course only if no other robot holds any of it, and only up to a point where it
would be in the way of no earlier leg. So claimed stretches can always be driven, and then so can the earliest
leg that is unfinished. No clock is involved, which is why a delay cannot cause a jam.
"""

from crewplan.envs.motion.barriers import Points, dot
from crewplan.geometry.jit import inner
from crewplan.geometry.routes import Floats, Ints

#: Two points of different courses that are nearer than this cannot be held at once.
_APART = 0.45
# How much of its course a robot tries to hold, and the least that is worth setting out for.
_LONGEST = 0.8
_SHORTEST = 0.3


@inner
def extend_claim(
    robot: int, first: Ints, points: Points, along: Floats, legs: Ints, passed: Ints, claimed: Ints
) -> None:
    """Raise `claimed[robot]`. Robot i holds the points of its course from `passed[i]` to `claimed[i]`."""
    last = first[robot + 1] - 1
    for k in range(claimed[robot] + 1, last + 1):
        if along[claimed[robot]] - along[passed[robot]] > _LONGEST:
            return
        may_wait = k == last or legs[k + 1] != legs[k] or along[k] - along[passed[robot]] > _SHORTEST
        for other in range(len(passed)):
            for theirs in range(passed[other], first[other + 1]):
                if other == robot or (theirs > claimed[other] and legs[theirs] > legs[k]):
                    break
                between = points[k] - points[theirs]
                if dot(between, between) < _APART * _APART:
                    if theirs <= claimed[other]:
                        return
                    may_wait = False
                    break
        if may_wait:
            claimed[robot] = k
