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
  const { left, right, near, far } = view.bounds;
  const range = (low, high) => [Math.round(low / square), Math.round(high / square)];
  const [[firstI, lastI], [firstJ, lastJ]] = [range(left, right), range(near, far)];
  let [shown, times] = [-1, []];

  function update({ at }) {
    if (times.length !== episode.revealed.size) times = [...episode.revealed.values()];
    const count = times.filter((time) => time <= at).length;
    if (count === shown) return;
    shown = count;
    // No camera sees a square whose centre is in the wall, so the rim follows the squares inside it.
    const inner = (index, first, last) => Math.min(Math.max(index, first + 1), last - 1);
    const isDark = (i, j) =>
      !(episode.revealed.get(`${inner(i, firstI, lastI)},${inner(j, firstJ, lastJ)}`) <= at);
    const patches = [];
    for (let i = firstI - 1; i <= lastI; i++) {
      // A run of wholly dark patches is one strip, or a house would need thousands.
      let strip = null;
      for (let j = firstJ - 1; j <= lastJ; j++) {
        const dark = CORNERS.map(([di, dj]) => isDark(i + di, j + dj));
        const isWhole = dark.every(Boolean);
        if (isWhole && strip) {
          for (const corner of strip.slice(2)) corner[1] = (j + 1) * square;
          continue;
        }
        const ring = dark.includes(true) ? patch(i, j, dark, square) : null;
        if (ring) patches.push(ring);
        strip = isWhole ? ring : null;
      }
    }
    set(element, { d: view.rings(patches) });
  }
  return { element, update };
}

/** Marching squares: the dark part of the space between four squares' centres. */
function patch(i, j, darkness, square) {
  const corners = CORNERS.map(([di, dj], index) => [i + di, j + dj, darkness[index]]);
  return corners.flatMap(([x, z, dark], index) => {
    const [nextX, nextZ, nextDark] = corners[(index + 1) % corners.length];
    const points = [dark && [x, z], dark !== nextDark && [(x + nextX) / 2, (z + nextZ) / 2]];
    return points.filter(Boolean).map((point) => point.map((value) => value * square));
  });
}
