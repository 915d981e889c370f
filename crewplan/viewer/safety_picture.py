"""A case study as one SVG: paths, the watched quantity over time, and who was on the baseline when."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape

import numpy as np
import shapely

from crewplan.safety.simplex import Floats
from crewplan.safety.studies.views import Run

_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#8c564b", "#7f62c4", "#7a8b1e")
_DANGER, _BASELINE, _INK, _RULE = "#c62828", "#e08600", "#222", "#ccc"
#: Past these, periods are merged and agents share a row, so that a large run stays a small file.
_MOST_COLUMNS, _MOST_ROWS, _MOST_POINTS = 400, 50, 60_000


@dataclass(frozen=True)
class _Panel:
    """A rectangle of the page, and the ranges of data that it shows."""

    left: float
    top: float
    width: float
    height: float
    xs: tuple[float, float]
    ys: tuple[float, float]

    def x(self, value: float) -> float:
        return self.left + self.width * (value - self.xs[0]) / (self.xs[1] - self.xs[0])

    def y(self, value: float) -> float:
        return self.top + self.height * (self.ys[1] - value) / (self.ys[1] - self.ys[0])

    def trace(self, points: Floats) -> str:
        return "M" + " ".join(f"{self.x(x):.1f},{self.y(y):.1f}" for x, y in points.tolist())

    def line(self, points: Floats, colour: str, style: str = "") -> str:
        return f'<path d="{self.trace(points)}" fill="none" stroke="{colour}" stroke-width="1.3" {style}/>'

    def frame(self, title: str, least_y_step: float = 0) -> Iterator[str]:
        yield _text(self.left, self.top - 9, title, 'font-weight="bold"')
        yield (
            f'<rect x="{self.left}" y="{self.top}" width="{self.width}" height="{self.height}" '
            f'fill="none" stroke="{_RULE}"/>'
        )
        for tick in _ticks(*self.xs, 0):
            yield _text(self.x(tick), self.top + self.height + 16, f"{tick:g}", 'text-anchor="middle"')
        for tick in _ticks(*self.ys, least_y_step):
            yield _text(self.left - 6, self.y(tick) + 4, f"{tick:g}", 'text-anchor="end"')


def draw_run(run: Run, title: str, subtitle: str) -> str:
    left = 60 if run.paths is None else 580
    parts = [
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1100 590"',
        'font-family="sans-serif" font-size="12">',
        f'<title>{escape(title)}</title><rect width="1100" height="590" fill="#fff"/>',
        _text(60, 30, title, 'font-size="18" font-weight="bold"'),
        _text(60, 52, subtitle, 'font-size="14"'),
        *_paths(run),
        *_watched(run, left),
        *_baseline(run, left),
        "</svg>\n",
    ]
    return "\n".join(parts)


def _paths(run: Run) -> Iterator[str]:
    if run.paths is None:
        return
    radius, robots = run.bounds[0] / 2, run.paths.shape[1]
    stops = np.zeros((robots, 0, 2)) if run.waypoints is None else run.waypoints
    extremes = [run.paths.min(axis=0), run.paths.max(axis=0), stops.reshape(-1, 2)]
    walks = np.zeros((len(run.paths), 0, 2)) if run.people is None else run.people
    shown = np.vstack([*extremes, walks.reshape(-1, 2), shapely.get_coordinates(list(run.obstacles))])
    (x, y), half = (shown.min(axis=0) + shown.max(axis=0)) / 2, np.ptp(shown, axis=0).max() * 0.52 + radius
    panel = _Panel(60, 90, 460, 460, (x - half, x + half), (y - half, y + half))
    yield from panel.frame(
        "Paths (m): each robot is drawn where it ended" + "; people are dotted" * bool(walks.size)
    )
    for polygon in run.obstacles:
        rings = "".join(
            panel.trace(shapely.get_coordinates(ring)) + "Z" for ring in shapely.get_rings(polygon)
        )
        yield f'<path d="{rings}" fill="#999" fill-rule="evenodd"/>'
    samples = np.linspace(0, len(run.paths) - 1, min(len(run.paths), _MOST_POINTS // robots)).astype(int)
    for walk in np.swapaxes(walks[:: 1 + walks.size // _MOST_POINTS], 0, 1):
        yield panel.line(walk, _INK, 'opacity="0.35" stroke-dasharray="1 3"')
    size = max(radius * panel.width / (2 * half), 1)
    for robot, colour in zip(range(robots), itertools.cycle(_COLOURS)):
        yield panel.line(run.paths[samples, robot], colour, 'opacity="0.6"')
        for x, y in stops[robot]:
            yield f'<path d="M{panel.x(x):.1f},{panel.y(y):.1f}m-3,-3l6,6m0,-6l-6,6" stroke="{colour}"/>'
    for (x, y), colour in zip(run.paths[-1], itertools.cycle(_COLOURS)):
        centre = f'cx="{panel.x(x):.1f}" cy="{panel.y(y):.1f}"'
        yield f'<circle {centre} r="{size:.1f}" fill="{colour}" opacity="0.8"/>'


def _watched(run: Run, left: float) -> Iterator[str]:
    low, high = run.bounds
    periods, seconds = len(run.watched), len(run.watched) * run.period
    if high is None:
        title, ys = "Least separation (m) over time (s)", (0.0, max(run.watched.max(), 1.5 * low) * 1.05)
    else:
        title = "Voltage (per unit) over time (s)"
        ys = (min(run.watched.min(), low) - 0.02, max(run.watched.max(), high) + 0.02)
    panel = _Panel(left, 90, 1070 - left, 230, (0, seconds), ys)
    yield from panel.frame(title)
    # Merged periods keep both of their extremes, so that no violation is thinned away.
    firsts = _bins(periods, min(_MOST_COLUMNS, _MOST_POINTS // (2 * run.watched.shape[1])))
    least, most = np.minimum.reduceat(run.watched, firsts), np.maximum.reduceat(run.watched, firsts)
    times = np.repeat((firsts + 1) * run.period, 2)
    for values, colour in zip(
        np.stack([least, most], axis=1).reshape(len(times), -1).T, itertools.cycle(_COLOURS)
    ):
        yield panel.line(np.column_stack([times, values]), colour)
    for bound, offset in ((low, 14), (high, -5)):
        if bound is not None:
            yield panel.line(np.array([(0, bound), (seconds, bound)]), _DANGER, 'stroke-dasharray="6 4"')
            yield _text(1065, panel.y(bound) + offset, f"limit {bound:g}", 'text-anchor="end"', _DANGER)


def _baseline(run: Run, left: float) -> Iterator[str]:
    periods, agents = run.on_baseline.shape
    panel = _Panel(left, 375, 1070 - left, 175, (0, periods * run.period), (agents - 0.5, -0.5))
    columns, rows = _bins(periods, _MOST_COLUMNS), _bins(agents, _MOST_ROWS)
    held = np.add.reduceat(np.add.reduceat(run.on_baseline, columns, dtype=int), rows, axis=1)
    columns, rows = np.append(columns, periods), np.append(rows, agents)
    quarters = np.ceil(4 * held / np.outer(np.diff(columns), np.diff(rows)))
    for row, shades in enumerate(quarters.T):
        top, bottom = panel.y(rows[row] - 0.5), panel.y(rows[row + 1] - 0.5)
        changes = np.flatnonzero(np.diff(shades, prepend=-1, append=-1))
        for first, last in itertools.pairwise(changes):
            if shades[first]:
                start, end = (panel.x(columns[index] * run.period) for index in (first, last))
                yield (
                    f'<path d="M{start:.1f},{top:.1f}H{end:.1f}v{0.85 * (bottom - top):.1f}H{start:.1f}Z" '
                    f'fill="{_BASELINE}" opacity="{shades[first] / 4}"/>'
                )
    yield from panel.frame("Agents on the baseline (orange) over time (s)", least_y_step=1)


def _bins(count: int, most: int) -> np.ndarray:
    return np.arange(0, count, math.ceil(count / most))


def _ticks(one_end: float, other_end: float, least_step: float) -> list[float]:
    low, high = sorted((one_end, other_end))
    rough = max((high - low) / 7, least_step)
    decade = 10.0 ** math.floor(math.log10(rough))
    step = next(decade * factor for factor in (1, 2, 5, 10) if decade * factor >= rough)
    return [round(index * step, 9) for index in range(math.ceil(low / step), math.floor(high / step) + 1)]


def _text(x: float, y: float, words: str, style: str, colour: str = _INK) -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" fill="{colour}" {style}>{escape(words)}</text>'
