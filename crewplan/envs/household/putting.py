"""Setting down what a robot holds: in a receptacle, at a point, on top of a container or next to a thing."""

import math
from collections.abc import Iterable, Iterator

import numpy as np

from crewplan.core.actions import ActionFailedError
from crewplan.core.things import CONTAINERS, HOLDERS, HOLLOW, PERSON, Point, Thing, supports
from crewplan.envs.household.driving import read_point
from crewplan.envs.household.hand import SPAN, Hand, need
from crewplan.envs.household.placement import crowding, free_spot, lack_of_room, set_down, spots_on
from crewplan.geometry.relations import NEXT_TO, is_next_to, stands_beside, to_box
from crewplan.geometry.sight import Floats, ground_distances, pack_boxes

#: A point may be this far off the edge of a receptacle, since prompts round their coordinates.
_EDGE = 0.05
_FLOOR_GRID = np.stack(np.meshgrid(*[np.linspace(-SPAN - NEXT_TO, SPAN + NEXT_TO, 51)] * 2), -1).reshape(
    -1, 2
)
_SPOTS_TRIED = 12
_NO_SURFACE = frozenset({*HOLLOW, *HOLDERS, PERSON, "Floor"})


def put(hand: Hand, target: Thing, *point: str) -> list[Thing]:
    need(target.kind not in CONTAINERS or "open" in target.states, "it is closed")
    _check_takes(hand, target, on_top=False)
    if point:
        x, z = read_point(*point)
        at = round(x, 3), round(z, 3)
        need(min(to_box(at, part) for part in target.shape) <= _EDGE, "that point is not on it")
        need(math.dist(at, hand.front) <= SPAN, "that point is out of reach")
        if target.kind == "Floor":
            need(not _under_furniture(np.array([at]), hand).any(), "furniture stands on that point")
    else:
        at = hand.front if target.kind == "Floor" else free_spot(target, hand.things, hand.front)
    return set_down(hand.load, target, at, hand.things)


def put_on_top(hand: Hand, target: Thing) -> list[Thing]:
    if target.kind not in HOLLOW:
        return put(hand, target)
    need(target.kind in CONTAINERS, "it has no top to stand things on")
    _check_takes(hand, target, on_top=True)
    at = free_spot(target, hand.things, hand.front, on_top=True)
    return set_down(hand.load, target, at, hand.things, on_top=True)


def put_next_to(hand: Hand, mark: Thing) -> list[Thing]:
    """Choose the support and the spot, by the test that the scorer uses."""
    need([mark, *supports(mark, hand.things)][-1].held_by is None, "it is in the hand itself")
    for place, on_top in _places_beside(mark, hand):
        if lack_of_room(hand.load, place, hand.things, on_top=on_top) is None:
            for at in _spots_beside(mark, place, hand, on_top):
                moved = set_down(hand.load, place, at, hand.things, on_top=on_top)
                if is_next_to(moved[0], mark, hand.things):
                    return moved
    raise ActionFailedError("there is no room next to it")


def drop(hand: Hand) -> list[Thing]:
    return set_down(hand.load, hand.floor, hand.front, hand.things)


def _check_takes(hand: Hand, target: Thing, *, on_top: bool) -> None:
    need(hand.load not in (target, *supports(target, hand.things)), "it is in the hand itself")
    if hand.measures_room or target.kind in HOLDERS:
        lack = lack_of_room(hand.load, target, hand.things, on_top=on_top)
        need(lack is None, f"it {lack}")


def _places_beside(mark: Thing, hand: Hand) -> Iterable[tuple[Thing, bool]]:
    """A small thing's own support. For a fixture, the open surfaces at its height, the highest first."""
    if "pickup" in mark.abilities:
        return [(hand.things[mark.place], mark.on_top)] if mark.place else []
    surfaces = [
        thing
        for thing in hand.things.values()
        if "receptacle" in thing.abilities and "pickup" not in thing.abilities
        if thing.kind not in _NO_SURFACE and thing is not mark
        if to_box(hand.front, thing.box) <= SPAN + NEXT_TO
    ]
    return (
        (place, False)
        for place in (*sorted(surfaces, key=lambda each: -each.box.top), hand.floor)
        if stands_beside(set_down(hand.load, place, hand.front, hand.things)[0].box, mark)
    )


def _spots_beside(mark: Thing, place: Thing, hand: Hand, on_top: bool) -> Iterator[Point]:
    """Yield points of the place that are close to the mark, those clear of it and of other things first."""
    spots = _FLOOR_GRID + hand.front if place.kind == "Floor" else spots_on(place)
    radius = max(hand.load.box.size[::2]) / 2
    gaps = ground_distances(spots, pack_boxes(mark.shape)).min(axis=1)
    kept = (gaps <= NEXT_TO + radius).nonzero()[0]
    if place.kind == "Floor":
        kept = kept[(ground_distances(spots[kept], pack_boxes(place.shape)) == 0).any(axis=1)]
    if not len(kept):
        return
    spots, gaps = spots[kept], gaps[kept]
    cost = np.linalg.norm(spots - hand.front, axis=1) + crowding(spots, place, hand.things, on_top=on_top)
    cost += 40 * np.maximum(radius - gaps, 0) + 100 * (gaps > NEXT_TO)
    if place.kind == "Floor":
        cost += 10 * _under_furniture(spots, hand)
    yield from ((x, z) for x, z in spots[np.argsort(cost, kind="stable")[:_SPOTS_TRIED]].round(3).tolist())


def _under_furniture(spots: Floats, hand: Hand) -> np.ndarray:
    standing = [
        part
        for thing in hand.things.values()
        if "pickup" not in thing.abilities and thing.kind != "Floor"
        if thing.box.bottom < 0.2 or thing.kind == "CounterTop"
        for part in thing.shape
    ]
    covered: np.ndarray = (ground_distances(spots, pack_boxes(standing)) == 0).any(axis=1)
    return covered
