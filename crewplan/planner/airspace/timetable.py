"""When to fly each move of a fixed path so as to meet nothing: safe-interval planning along a line."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from crewplan.geometry.flights import Flight, Move
from crewplan.planner.airspace.volumes import Bookings, Span


@dataclass(frozen=True)
class UntimedMove:
    """A move that is yet to be given a time, so it starts at 0."""

    move: Move
    earliest: float = 0.0
    #: It is not put off so far that it would end after this.
    due: float = math.inf


@dataclass(frozen=True)
class _Stay:
    """The earliest way to be at a stop within one of its free spans."""

    arrival: float
    until: float
    previous: "_Stay | None"


def timetable(drone: str, stages: Sequence[UntimedMove], start_s: float, bookings: Bookings) -> Flight | int:
    """The flight that lands first, or the index of the stage that cannot be flown at any time.

    Waiting is done as early on the path as it can be, which is best on the ground, where it is free.
    """
    moves = [stage.move for stage in stages]
    hovers = [Move(move.start, move.start, 0.0, 0.0) for move in moves]
    spans = bookings.barred(drone, [*moves, *hovers])
    barred, stops = spans[: len(moves)], [*spans[len(moves) :], []]
    grounded = moves[0].start[2] == 0
    # A drone is where it is, even if a zone's margin has closed over it.
    until = math.inf if grounded else next((max(a, start_s) for a, b in stops[0] if b > start_s), math.inf)
    stays = [_Stay(start_s, until, None)]
    for index, stage in enumerate(stages):
        stays = _advance(stays, stage, barred[index], stops[index + 1])
        if not stays:
            return index

    stay, leaves, timed = stays[0], stays[0].arrival, []
    for stage, spans_barred in zip(stages[::-1], barred[::-1], strict=True):
        assert stay.previous is not None
        move, soonest = stage.move, stay.arrival - stage.move.duration
        latest = min(min(leaves, stage.due) - move.duration, stay.previous.until)
        latest = max(soonest, next((a for a, b in spans_barred if a < latest < b), latest))
        timed += _hover(move.end, latest + move.duration, leaves)
        timed.append(replace(move, start_s=latest))
        stay, leaves = stay.previous, latest
    return tuple((timed if grounded else timed + _hover(moves[0].start, start_s, leaves))[::-1])


def _advance(stays: list[_Stay], stage: UntimedMove, barred: list[Span], taken: list[Span]) -> list[_Stay]:
    edges = [-math.inf, *(edge for span in taken for edge in span), math.inf]
    duration, reached = stage.move.duration, []
    for opens, closes in zip(edges[::2], edges[1::2], strict=True):
        for stay in stays:
            leaves = max(stay.arrival, stage.earliest, opens - duration)
            leaves = next((b for a, b in barred if a < leaves < b), leaves)
            if leaves <= min(stay.until, closes - duration) and leaves < math.inf:
                reached.append(_Stay(leaves + duration, closes, stay))
                break
    return reached


def _hover(spot: tuple[float, float, float], start_s: float, end_s: float) -> list[Move]:
    return [Move(spot, spot, start_s, end_s - start_s)] if end_s - start_s > 1e-6 else []
