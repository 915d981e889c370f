// The distance between the two nearest robots, over time.
import { html, setText, svg } from "common/dom.js";

export function separation(episode, duration) {
  const { period, radius, result } = episode.record;
  const nearest = (moment) => leastDistance(episode.robots.map((robot) => episode.pose(robot, moment)));
  const samples = episode.steps.flatMap((step) =>
    Array.from({ length: step.ticks + 1 }, (_, tick) => [
      step.start + tick * period,
      nearest({ step, tick }),
    ]),
  );
  const contact = 2 * radius;
  const top = 1.1 * samples.reduce((most, [, distance]) => Math.max(most, distance), 2 * contact);
  const line = samples.map(([at, distance]) => `${at.toFixed(2)},${(top - distance).toFixed(3)}`).join(" ");
  const chart = svg(
    "svg",
    {
      viewBox: `0 0 ${duration || 1} ${top}`,
      preserveAspectRatio: "none",
      role: "img",
      "aria-label": "Separation over time",
    },
    svg("rect", { class: "contact", y: top - contact, width: duration, height: contact }),
    svg("polyline", { points: line }),
  );
  const metres = (distance) => `${distance.toFixed(2)} m`;
  const now = html("code");
  const limits = `least ${metres(result.min_separation)} · touching at ${metres(contact)} (red)`;
  const element = html(
    "div",
    { class: "lane separation" },
    html(
      "div",
      { class: "now" },
      html("span", { class: "badge" }, "Separation"),
      now,
      html("span", { class: "muted" }, limits),
    ),
    html("div", { class: "track" }, chart),
  );
  return { element, update: (moment) => setText(now, metres(nearest(moment))) };
}

function leastDistance(poses) {
  const distances = poses.flatMap((one, index) =>
    poses
      .slice(0, index)
      .map((other) => Math.hypot(one.x - other.x, one.z - other.z, one.height - other.height)),
  );
  return Math.min(...distances);
}
