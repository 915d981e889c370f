// A mission from above, north up: zones, tasks, the flights in force, and the ground swept so far.
import { set, svg } from "common/dom.js";

export const sight = { degrees: 0, metres: 0 };
export const allKnown = true;
export const eventsAtEnd = true;

const patch = (name) => () => svg("rect", { class: name, x: -8, y: -6, width: 16, height: 12 });
const pad = (x, y) => svg("rect", { class: "air-home", x: x - 5, y: y - 5, width: 10, height: 10 });

const warning = (transform) =>
  svg("path", { class: "air-abort", d: "M0-8l8 14h-16zM0-3v4m0 1.5v1.5", transform });

export const legend = [
  [patch("air-survey"), "to survey"],
  [() => svg("path", { class: "air-swath", d: "M-8 0H8", "stroke-width": 12 }), "swept"],
  [patch("air-zone"), "closed"],
  [patch("air-zone open"), "open for now"],
  [() => svg("circle", { class: "air-target", r: 5 }), "to visit"],
  [() => svg("circle", { class: "air-target done", r: 5 }), "visited"],
  [() => pad(0, 0), "home"],
  [() => warning(), "abort"],
];

export function doers(episode, subtask, { ended }) {
  const work = [...episode.things(ended).values()].filter(({ kind }) => kind === "Work");
  return work.filter(({ details }) => details.task === subtask).map(({ details }) => details.drone);
}

export function draw(episode, view) {
  const all = (things, kind) => things.filter((thing) => thing.kind === kind);
  const { things } = episode.record.scene;
  const [zones, tasks] = ["Zone", "Task"].map((kind) => all(things, kind).map(({ details }) => details));
  const changes = episode.steps.flatMap((step) => step.changed);
  const [work, flights] = ["Work", "Flight"].map((kind) => all(changes, kind).map(({ details }) => details));
  const area = (name, { area }) => svg("path", { class: name, d: view.rings(area.flat()) });

  const surveys = tasks.filter((task) => task.kind === "survey");
  const closed = zones.map((zone) => area("air-zone", zone));
  const swaths = surveys.map((task) =>
    svg("path", { class: "air-swath", "stroke-width": task.spacing_m * view.scale }),
  );
  const plans = episode.robots.map((robot) => svg("path", { class: "air-plan", style: robot.hue }));
  const targets = tasks.flatMap((task) =>
    task.points.map((point) => {
      const [cx, cy] = view.at(...point);
      const isHere = ({ task: id, end }) =>
        id === task.id && Math.hypot(end[0] - point[0], end[1] - point[1]) < 1;
      return { dot: svg("circle", { class: "air-target", cx, cy, r: 5 }), visit: work.find(isHere) };
    }),
  );
  const ground = svg(
    "g",
    {},
    surveys.map((task) => area("air-survey", task)),
    swaths,
    closed,
    plans,
    all(things, "Home").map(({ box }) => pad(...view.at(box.centre[0], box.centre[2]))),
    targets.map(({ dot }) => dot),
  );
  const labels = [
    ...tasks.map((task) => label(`${task.kind} ${task.id}`, task, 1, view)),
    ...zones.map((zone) => label(zone.id, zone, 2, view)),
  ];

  const aborts = all(changes, "Abort").map(({ box: { centre }, details: { drone, trouble, at_s } }) => ({
    at_s,
    mark: warning(view.place(centre[0], centre[2])),
    text: `${drone}: ${trouble.replaceAll("_", " ")} at ${at_s} s`,
    point: view.at(centre[0], centre[2]),
    radius: 9,
    rank: 1,
  }));
  const overlay = svg("g");
  let shown = labels;

  function update(moment) {
    const { time } = moment;
    const past = aborts.filter(({ at_s }) => at_s <= time + 1e-6);
    if (past.length !== overlay.children.length) {
      overlay.replaceChildren(...past.map(({ mark }) => mark));
      shown = [...past, ...labels];
    }
    for (const [index, { active_s: hours }] of zones.entries()) {
      closed[index].classList.toggle("open", hours !== null && (time < hours[0] || time > hours[1]));
    }
    for (const { dot, visit } of targets) dot.classList.toggle("done", visit?.end_s <= time);
    const here = (name) => {
      const { x, z } = episode.pose({ name }, moment);
      return [x, z];
    };
    for (const [index, task] of surveys.entries()) {
      const begun = work.filter((each) => each.task === task.id && each.start_s < time);
      const lines = begun.map((each) =>
        view.line([each.start, each.end_s <= time ? each.end : here(each.drone)]),
      );
      set(swaths[index], { d: lines.join("") });
    }
    for (const [index, { name }] of episode.robots.entries()) {
      const given = flights.findLast((flight) => flight.drone === name && flight.given_s <= time);
      const ahead = given?.moves.filter((move) => move.start_s + move.duration > time) ?? [];
      set(plans[index], { d: view.line([here(name), ...ahead.map((move) => move.end)]) });
    }
    return shown;
  }
  return { ground, above: svg("g"), overlay, walls: [], update };
}

/** A name stands beside its first point, or beside its area's northernmost corner. */
function label(text, { area, points }, rank, view) {
  const anchor = points?.[0] ?? area[0][0].reduce((top, corner) => (corner[1] > top[1] ? corner : top));
  return { text, rank, point: view.at(...anchor), radius: area.length ? 1 : 6 };
}
