import { html } from "common/dom.js";

/** A robot's mark, as on the plan, and its name. */
export function badge(episode, name) {
  const robot = episode.robots.find((each) => each.name === name);
  const mark = robot && html("span", { class: "mark", style: robot.hue, "aria-hidden": true }, robot.mark);
  return html("span", { class: "badge" }, mark, name);
}
