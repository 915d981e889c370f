"""Where to look for what has not been found."""

import math
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from crewplan.core.actions import Action
from crewplan.geometry.grid import UNREACHABLE, Cell, Coverage
from crewplan.planner.rescue.situation import Member, Situation, cell_of


class Searcher:
    """Sends robots to unseen ground, and those of one step to different parts of it."""

    def __init__(self, situation: Situation) -> None:
        self._situation, grid = situation, situation.grid
        start = next(iter(situation.members.values())).cell
        ground = situation.distances_to(start) < UNREACHABLE if situation.speed else grid.open
        self._coverage = Coverage(ground, situation.search_range)
        self._unclaimed = 0
        self._goals: dict[str, Cell] = {}
        self._dash_views: dict[Cell, list[tuple[int, Cell]]] = {}

    def refresh(self) -> None:
        for seen in self._situation.belief.robots.values():
            for cell in seen.details["path"]:
                self._coverage.look(cell)
        self._unclaimed = self._coverage.unseen

    def action(self, member: Member) -> Action | None:
        """Return the robot's next move, or None if it can reach nothing unseen."""
        if not self._unclaimed:
            return None
        return self._walk(member, self._situation.speed) if self._situation.speed else self._jump(member)

    def _walk(self, member: Member, speed: int) -> Action | None:
        distances = self._situation.distances_to(member.cell)
        # The root favours clearing small patches nearby, which would cost a long walk back later.
        merit = np.sqrt(self._unclaimed_around()) / (np.maximum(distances, speed) + speed)
        merit[(distances == UNREACHABLE) | (distances == 0)] = 0
        if member.name in self._goals:
            merit[self._goals[member.name]] *= 1.25
        x, y = divmod(int(merit.argmax()), merit.shape[1])
        if not merit[x, y]:
            return None
        self._goals[member.name] = x, y
        self._claim(self._coverage.view((x, y)))
        return Action("Explore", (str(x), str(y)))

    def _claim(self, view: int) -> None:
        """Mark ground as taken. Once all is, start again, since a later robot may be nearer."""
        self._unclaimed = (self._unclaimed & ~view) or self._coverage.unseen

    def _unclaimed_around(self) -> NDArray[np.int64]:
        """For each cell, the unclaimed cells in the largest square that is in view from it."""
        half = int(self._situation.search_range / math.sqrt(2))
        side = 2 * half + 1
        padded = np.pad(self._coverage.mask(self._unclaimed), (half + 1, half))
        sums = padded.cumsum(0, dtype=np.int64).cumsum(1)
        counts: NDArray[np.int64] = (
            sums[side:, side:] - sums[:-side, side:] - sums[side:, :-side] + sums[:-side, :-side]
        )
        return counts

    def _jump(self, member: Member) -> Action:
        """A dash, or a jump to a landmark: whichever is expected to show more in this step and the next."""
        unseen, things = self._unclaimed, self._situation.belief.things.values()
        landmarks = [
            t for t in things if cell_of(t) != member.cell and (t.details.get("level") or not t.place)
        ]

        def worth(view: int, end: Cell) -> float:
            later = fmean((each & unseen & ~view).bit_count() for each, _ in self._dashes(end))
            return (view & unseen).bit_count() + 0.7 * later

        best = max(landmarks, key=lambda thing: worth(self._coverage.view(cell_of(thing)), cell_of(thing)))
        view = self._coverage.view(cell_of(best))
        if worth(view, cell_of(best)) <= fmean(worth(*dash) for dash in self._dashes(member.cell)):
            return Action("Explore")
        self._claim(view)
        return Action("NavigateTo", (best.name,))

    def _dashes(self, start: Cell) -> list[tuple[int, Cell]]:
        """What each dash from a cell would show, and where it would end, were nothing in the way."""
        if start not in self._dash_views:
            grid, dashes = self._situation.grid, []
            for (dx, dy), length in grid.dashes(start).items():
                view, end = 0, start
                for _ in range(length):
                    end = min(max(end[0] + dx, 0), grid.width - 1), min(max(end[1] + dy, 0), grid.height - 1)
                    view |= self._coverage.view(end)
                dashes.append((view, end))
            self._dash_views[start] = dashes
        return self._dash_views[start]
