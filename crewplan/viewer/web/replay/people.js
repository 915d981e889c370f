// The people who walk about.
import { set, svg } from "common/dom.js";

/** In metres. */
const SHOULDERS = 0.25;

export const walker = (size) =>
  svg("g", { class: "walker" }, svg("ellipse", { rx: size, ry: 0.6 * size }), svg("circle", { r: size / 2 }));

export function people(view) {
  const element = svg("g");

  function update({ step, tick }) {
    for (const [index, path] of step.people.entries()) {
      if (!element.children[index]) element.append(walker(Math.max(SHOULDERS * view.scale, 8)));
      const passed = Math.min(Math.floor(tick), path.length - 1);
      const [from, to] = [path[passed], path[passed + 1] ?? path[passed]];
      const [x, z] = from.map((value, axis) => value + (tick - passed) * (to[axis] - value));
      const behind = path[Math.max(passed - 2, 0)];
      const heading = (Math.atan2(to[0] - behind[0], to[1] - behind[1]) * 180) / Math.PI;
      set(element.children[index], { transform: view.place(x, z, heading) });
    }
  }
  return { element, update };
}
