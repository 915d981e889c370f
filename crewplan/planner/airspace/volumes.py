"""Flights as volumes in space and time, and the bookings of those volumes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely

from crewplan.core.missions import Mission
from crewplan.geometry.flights import ACCEL, DRIFT, Floats, Move, shape_of
from crewplan.planner.airspace.roadmap import Ints

_PIECE_S = 5.0

Span = tuple[float, float]


@dataclass(frozen=True)
class Volumes:
    """Pieces of flights. Each is all within `radius` of its track, between two heights and two times."""

    tracks: np.ndarray
    radius: float
    heights: Floats
    times: Floats
    #: The index of each piece's move.
    move: Ints


def volumes_of(moves: Sequence[Move], mission: Mission) -> Volumes:
    """Cut a flight into volumes padded by half the separation, so that disjoint ones are apart."""
    apart = mission.separation
    # With this much time between them, all drones can brake at any moment and still be apart.
    gap_s = max(apart.time_s, max(drone.speed_mps for drone in mission.fleet) / ACCEL)
    ends, times, counts = [], [], []
    for move in moves:
        count = 1 if move.start == move.end else math.ceil(move.duration / _PIECE_S)
        cuts = [move.start_s + move.duration * index / count for index in range(count + 1)]
        spots = move.state(cuts)[0].tolist() if count > 1 else [move.start, move.end]
        ends += [spots[index : index + 2] for index in range(count)]
        times += [cuts[index : index + 2] for index in range(count)]
        counts.append(count)
    pieces, outwards = np.reshape(ends, (-1, 2, 3)), np.array([-1, 1])
    upright = (pieces[:, 0, :2] == pieces[:, 1, :2]).all(axis=1)
    tracks = np.asarray(shapely.linestrings(pieces[..., :2]))
    tracks[upright] = shapely.points(pieces[upright, 0, :2])
    return Volumes(
        tracks,
        apart.horizontal_m / 2 + DRIFT,
        np.sort(pieces[..., 2]) + outwards * (apart.vertical_m / 2 + DRIFT),
        np.reshape(times, (-1, 2)) + outwards * gap_s / 2,
        np.repeat(np.arange(len(counts)), counts),
    )


class Bookings:
    """The zones, and each drone's volumes. With `apart` false, drones take no heed of each other."""

    def __init__(self, mission: Mission, apart: bool) -> None:
        self._mission, self._apart = mission, apart
        zones, margin = mission.zones, mission.separation
        # A flight's own padding makes up the rest of the margin.
        self._zones = Volumes(
            np.array([shape_of(zone.area) for zone in zones], dtype=object),
            margin.horizontal_m / 2 - DRIFT,
            np.reshape([zone.alt_m for zone in zones], (-1, 2))
            + np.array([-1, 1]) * (margin.vertical_m / 2 - DRIFT),
            np.reshape([zone.active_s or (-np.inf, np.inf) for zone in zones], (-1, 2)),
            np.arange(len(zones)),
        )
        self._zone_tree = shapely.STRtree(self._zones.tracks)
        self._booked: dict[str, tuple[Volumes, shapely.STRtree]] = {}

    def book(self, drone: str, moves: Sequence[Move]) -> None:
        """Book a flight in place of the drone's earlier one."""
        if self._apart:
            volumes = volumes_of(moves, self._mission)
            self._booked[drone] = volumes, shapely.STRtree(volumes.tracks)

    def barred(self, drone: str, moves: Sequence[Move]) -> list[list[Span]]:
        """For each move, the delays at which it would meet a zone or another drone, as sorted open spans."""
        own = volumes_of(moves, self._mission)
        others = [booking for name, booking in self._booked.items() if name != drone]
        found = []
        for taken, tree in [(self._zones, self._zone_tree), *others]:
            mine, theirs = tree.query(own.tracks, "dwithin", own.radius + taken.radius - 1e-6)
            low, high = own.heights[mine].T
            level = (low < taken.heights[theirs, 1] - 1e-6) & (taken.heights[theirs, 0] < high - 1e-6)
            mine, theirs = mine[level], theirs[level]
            found.append(np.column_stack([own.move[mine], taken.times[theirs] - own.times[mine, ::-1]]))
        rows = np.concatenate(found)
        spans: list[list[Span]] = [[] for _ in moves]
        for index, start, end in rows[np.argsort(rows[:, 1])].tolist():
            merged = spans[int(index)]
            if merged and start <= merged[-1][1]:
                merged[-1] = merged[-1][0], max(end, merged[-1][1])
            else:
                merged.append((start, end))
        return spans
