// For a world with no drawing of its own: its floor, and each thing as a box with its name and states.
import { svg } from "common/dom.js";

export const sight = { degrees: 90, metres: 0.6 };
export const allKnown = true;

const swatch = (style) => () => svg("rect", { class: style, x: -6, y: -6, width: 12, height: 12 });
export const legend = [
  [swatch("plain-thing"), "as at the start"],
  [swatch("plain-thing changed"), "changed"],
];

const SMALLEST = 8;

export function draw(episode, view) {
  const { outline, floor, things } = episode.record.scene;
  const ground = svg(
    "g",
    {},
    svg("path", { class: "land", d: view.rings([outline]) }),
    svg("path", { class: "barrier", d: view.rings(floor.slice(1)) }),
  );
  const above = svg("g");
  const atStart = new Map(things.map((thing) => [thing.id, JSON.stringify(thing)]));
  const sides = ({ box }) => [0, 2].map((axis) => Math.max(box.size[axis] * view.scale, SMALLEST));
  let [shown, labels] = [null, []];

  function shapeOf(thing) {
    const [[x, , z], [width, height]] = [thing.box.centre, sides(thing)];
    const style = `plain-thing ${atStart.get(thing.id) === JSON.stringify(thing) ? "" : "changed"}`;
    const transform = view.place(x, z, thing.box.yaw);
    return svg("rect", {
      class: style,
      "data-thing": thing.id,
      x: -width / 2,
      y: -height / 2,
      width,
      height,
      rx: 2,
      transform,
    });
  }

  function update(moment) {
    // A step's changes are its result, so they show once the robots have got there.
    const step = moment.ended;
    if (step === shown) return labels;
    shown = step;
    const present = [...episode.things(step).values()].filter(({ held_by }) => !held_by);
    above.replaceChildren(...present.map(shapeOf));
    labels = present.map((thing) => ({
      text: [thing.id, ...thing.states].join(" · "),
      point: view.at(thing.box.centre[0], thing.box.centre[2]),
      radius: Math.max(...sides(thing)) / 2,
      rank: 2,
    }));
    return labels;
  }
  return { ground, above, walls: [], update };
}
