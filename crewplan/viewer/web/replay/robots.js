// The robots: body, view, route, load, and a line to whatever each is working on.
import { set, svg } from "common/dom.js";
import { loadOf } from "replay/drawings.js";

const LEAST_PIXELS = 9;
/** In a larger team, only the robot that is followed shows its view, and only those with news their names. */
const CROWD = 8;

export function robots(episode, view, drawing, stageId) {
  const figures = episode.robots.map((robot, index) =>
    figure(episode, robot, view, drawing, `${stageId}-${index}`),
  );
  return {
    below: svg(
      "g",
      {},
      figures.map((each) => each.below),
    ),
    element: svg(
      "g",
      {},
      figures.map((each) => each.reach),
      figures.map((each) => each.body),
    ),
    /** Returns each robot's label. */
    update: (moment, selected) => figures.map((each) => each.update(moment, selected)),
  };
}

function figure(episode, robot, view, drawing, id) {
  const { sight } = drawing;
  const radius = Math.max(episode.record.radius * view.scale, LEAST_PIXELS);
  const cone = wedge(sight.degrees, sight.metres * view.scale, id);
  const [route, trail, goal] = [
    svg("path", { class: "route" }),
    svg("path", { class: "trail" }),
    svg("circle", { class: "goal", r: 4 }),
  ];
  const reach = svg("path", { style: robot.hue });
  const halo = svg("circle", { class: "halo", r: radius + 6 });
  const ring = svg("circle", { class: "followed", r: 1.45 * radius + 3 });
  const load = svg("circle", { class: "load", cy: -radius, r: Math.max(radius / 3, 4) });
  const nose = svg("path", {
    class: "body",
    d: `M${-0.55 * radius} ${-0.8 * radius}L0 ${-1.45 * radius}L${0.55 * radius} ${-0.8 * radius}z`,
  });
  const turning = svg("g", {}, nose, svg("circle", { class: "body", r: radius }), load);
  const size = Math.max(11, Math.min(0.9 * radius, 20));
  const mark = svg("text", { y: 0.36 * size, "font-size": size }, robot.mark);
  const cross = svg("path", {
    class: "broken",
    d: `M${-radius} ${-radius}L${radius} ${radius}m0 ${-2 * radius}L${-radius} ${radius}`,
  });
  const body = svg(
    "g",
    { class: "robot", style: robot.hue, "data-robot": robot.name },
    halo,
    ring,
    cross,
    turning,
    mark,
  );

  const below = svg("g", { style: robot.hue }, cone, trail, route, goal);

  function update(moment, selected) {
    const { step, tick } = moment;
    const { x, z, height, heading, onBaseline } = episode.pose(robot, moment);
    const { poses } = step.tracks[robot.name];
    const passed = Math.floor(tick) + 1;
    const [end, outcome] = [poses.at(-1), step.outcomes[robot.name]];
    const isAway = (pose) => Math.hypot(pose[0] - x, pose[1] - z) > episode.record.radius / 2;
    const held = loadOf(episode, drawing, robot, moment);
    const isFollowed = selected === robot.name;
    const standsOut = isFollowed || episode.robots.length <= CROWD;
    const target = !poses.some(isAway) && episode.things(step).get(outcome?.target);
    const failed = outcome?.success === false;
    const broken = episode.isBroken(robot, step);
    const [cx, cy] = view.at(...end);
    set(body, { transform: view.place(x, z) });
    set(turning, { transform: `rotate(${heading.toFixed(1)})` });
    set(cone, { transform: view.place(x, z, heading), display: (broken || !standsOut) && "none" });
    set(ring, { display: !isFollowed && "none" });
    set(below, { opacity: selected && !isFollowed && 0.3 });
    set(cross, { display: !broken && "none" });
    set(halo, { display: !onBaseline && "none" });
    set(load, { display: !held && "none", class: `load ${held?.style ?? ""}` });
    set(trail, { d: view.line([...poses.slice(0, passed), [x, z]]) });
    set(route, { d: view.line([...poses.slice(passed).reverse(), [x, z]]) });
    set(goal, { cx, cy, display: !isAway(end) && "none" });
    const spot = target?.box?.centre;
    set(reach, {
      class: failed ? "reach failed" : "reach",
      d: spot
        ? view.line([
            [x, z],
            [spot[0], spot[2]],
          ])
        : "",
    });
    const aloft = height >= 0.5 && `${Math.round(height)} m`;
    const remarks = [
      aloft,
      held?.words,
      onBaseline && "taken over",
      failed && "failed",
      broken && "broken down",
    ].filter(Boolean);
    return {
      text: (standsOut || onBaseline || failed || broken) && [robot.name, ...remarks].join(" · "),
      point: view.at(x, z),
      radius: 1.3 * radius + 3,
      style: robot.hue,
    };
  }
  return { below, reach, body, update };
}

function wedge(degrees, length, id) {
  const half = (Math.min(degrees, 359.9) * Math.PI) / 360;
  const [x, y] = [length * Math.sin(half), -length * Math.cos(half)];
  const fading = svg(
    "radialGradient",
    { id, gradientUnits: "userSpaceOnUse", cx: 0, cy: 0, r: length },
    svg("stop", { offset: 0, "stop-opacity": 0.3 }),
    svg("stop", { offset: 1, "stop-opacity": 0 }),
  );
  const d = `M0 0L${-x} ${y}A${length} ${length} 0 ${Number(degrees > 180)} 1 ${x} ${y}z`;
  return svg("g", { class: "sight" }, fading, svg("path", { d, fill: `url(#${id})` }));
}
