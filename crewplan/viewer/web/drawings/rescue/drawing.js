// The rescue grid: walls, fires by level, reservoirs, the deposit and the lost people.
import { svg } from "common/dom.js";

export const sight = { degrees: 360, metres: 4 };
export const cell = 1;

const LEVELS = ["out", "Low", "Medium", "High"];
const FLAME = "M0-8c1 4 5 5 5 9a5 5 0 0 1-10 0c0-2 1-3 2-4 0 2 1 2 1 2 1-2 1-4 2-7z";
const swatch = (style) => () => svg("rect", { class: style, x: -6, y: -6, width: 12, height: 12 });

export const legend = [
  [swatch("fuel"), "can burn"],
  ...[1, 2, 3].map((level) => [swatch(`flame-${level}`), LEVELS[level]]),
  [swatch("site Sand"), "Sand"],
  [swatch("site Water"), "Water"],
  [swatch("site Deposit"), "deposit"],
  [() => svg("circle", { class: "person", r: 5 }), "person"],
];

const square = ([x, z]) => [
  [x - 0.5, z - 0.5],
  [x + 0.5, z - 0.5],
  [x + 0.5, z + 0.5],
  [x - 0.5, z + 0.5],
];

export function load(episode, robot, { ended }) {
  const things = episode.things(ended);
  const person = [...things.values()].find(
    ({ place, details }) => !place && details.carriers?.includes(robot.name),
  );
  if (person) {
    const others = person.details.carriers.filter((name) => name !== robot.name);
    return {
      words: `carries ${person.id}${others.length ? ` with ${others.join(", ")}` : ""}`,
      style: "person",
    };
  }
  const supplies = Object.entries(things.get(`${robot.name} load`)?.details.supplies ?? {});
  const words = `holds ${supplies.map(([supply, units]) => `${units} ${supply}`).join(" and ")}`;
  return supplies.length ? { words, style: `site ${supplies[0][0]}` } : null;
}

export function draw(episode, view) {
  const { outline, floor, things } = episode.record.scene;
  const cells = (style, list) => svg("path", { class: style, d: view.rings(list.map(square)) });
  const fuel = things.filter(({ kind }) => kind === "Ground").flatMap(({ details }) => details.cells);
  const ground = svg(
    "g",
    {},
    svg("path", { class: "land", d: view.rings([outline]) }),
    cells("fuel", fuel),
    svg("path", { class: "barrier", d: view.rings(floor.slice(1)) }),
  );
  const [above, overlay] = [svg("g"), svg("g")];
  const radius = Math.max(view.scale / 2, 5);
  const pointOf = ({ box }) => view.at(box.centre[0], box.centre[2]);
  let [shown, labels] = ["", []];

  function shapeOf(thing) {
    const [cx, cy] = pointOf(thing);
    if (thing.kind === "Fire") {
      const at = (level) => thing.details.burning.filter((flame) => flame[2] === level);
      return [1, 2, 3].map((level) => cells(`flame-${level}`, at(level)));
    }
    if (thing.kind === "Person") return svg("circle", { class: "person", cx, cy, r: radius });
    const box = { x: cx - radius, y: cy - radius, width: 2 * radius, height: 2 * radius, rx: 2 };
    return svg("rect", { class: `site ${thing.details.supply ?? thing.kind}`, ...box });
  }

  function update(moment) {
    // A step's changes are its result, so they show once the robots have got there.
    const step = moment.ended;
    const all = [...episode.things(step).values()];
    const present = all.filter(
      ({ kind, place, held_by }) => !["Ground", "Load"].includes(kind) && !place && !held_by,
    );
    const seen = new Set(present.filter((thing) => episode.names.isSeen(thing, moment)));
    const state = `${step.number} ${seen.size}`;
    if (state === shown) return labels;
    shown = state;
    above.replaceChildren(
      ...present.map((thing) =>
        svg("g", { class: !seen.has(thing) && "unfound", "data-thing": thing.id }, shapeOf(thing)),
      ),
    );
    // A robot hides the cell that it stands on, so flames there are drawn again, round it.
    const stands = Object.values(step.tracks).map(({ poses }) => poses.at(-1));
    const flames = present.flatMap(({ details }) => details.burning ?? []);
    const hidden = flames.filter(([x, z]) => stands.some((at) => Math.hypot(at[0] - x, at[1] - z) < 1.1));
    overlay.replaceChildren(
      ...hidden.map(([x, z, level]) =>
        svg("path", {
          class: `blaze flame-${level}`,
          d: FLAME,
          transform: `${view.place(x, z)} translate(9 -7)`,
        }),
      ),
    );
    labels = present.map((thing) => ({
      text: [thing.id, remark(thing, all)].filter(Boolean).join(" · "),
      point: pointOf(thing),
      radius: thing.kind === "Fire" ? 3 * radius : radius,
      rank: thing.kind === "Reservoir" ? 2 : 1,
      faint: !seen.has(thing),
    }));
    return labels;
  }
  return { ground, above, overlay, walls: [], update };
}

function remark({ id, kind, details }, all) {
  if (kind === "Fire") return details.burning.length ? `needs ${details.supply}` : LEVELS[0];
  if (kind === "Reservoir") return details.stock !== null && `${details.stock} left`;
  const safe = all.filter(({ place }) => place === id).length;
  return safe > 0 && `${safe} safe`;
}
