// Shades the squares that no robot has looked at yet.
import { set, svg } from "common/dom.js";

/** As in crewplan.core.steps. */
const SQUARE = 0.25;
const CORNERS = [
  [0, 0],
  [1, 0],
  [1, 1],
  [0, 1],
];

export function fog(episode, view, square = SQUARE) {
  const element = svg("path", { class: "fog" });
  const times = [...episode.revealed.values()];
  const { left, right, near, far } = view.bounds;
  const range = (low, high) => [Math.round(low / square), Math.round(high / square)];
  const [[firstI, lastI], [firstJ, lastJ]] = [range(left, right), range(near, far)];
  let shown;

  function update({ at }) {
    const count = times.filter((time) => time <= at).length;
    if (count === shown) return;
    shown = count;
    // No camera sees a square whose centre is in the wall, so the rim follows the squares inside it.
    const inner = (index, first, last) => Math.min(Math.max(index, first + 1), last - 1);
    const isDark = (i, j) =>
      !(episode.revealed.get(`${inner(i, firstI, lastI)},${inner(j, firstJ, lastJ)}`) <= at);
    const patches = [];
    for (let i = firstI - 1; i <= lastI; i++) {
      for (let j = firstJ - 1; j <= lastJ; j++) patches.push(patch(i, j, isDark, square));
    }
    set(element, { d: view.rings(patches.filter((ring) => ring.length)) });
  }
  return { element, update };
}

/** Marching squares: the dark part of the space between four squares' centres. */
function patch(i, j, isDark, square) {
  const corners = CORNERS.map(([di, dj]) => [i + di, j + dj, isDark(i + di, j + dj)]);
  return corners.flatMap(([x, z, dark], index) => {
    const [nextX, nextZ, nextDark] = corners[(index + 1) % corners.length];
    const points = [dark && [x, z], dark !== nextDark && [(x + nextX) / 2, (z + nextZ) / 2]];
    return points.filter(Boolean).map((point) => point.map((value) => value * square));
  });
}
