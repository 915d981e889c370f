// A lane for each robot: what it does now, and every action that it took.
import { button, card, html, set, setText } from "common/dom.js";
import { seconds } from "common/words.js";
import { badge } from "replay/badge.js";
import { loadOf } from "replay/drawings.js";
import { separation } from "replay/separation.js";
import { notesOf } from "replay/story.js";
import { trust } from "replay/trust.js";

const RESTING = /^(Idle|Done)\b/;
/** Seconds from a bar's end within which the playhead is not inside it. */
const EDGE = 1e-3;
const KEY = {
  "bar driving": "drives",
  "bar acting": "acts",
  "bar failed": "fails",
  takeover: "taken over",
  pledge: "commits",
  "score confirmed": "word confirmed",
  "score refuted": "refuted",
};

/** `choose(robot)` hears of a click on a robot's name. */
export function timeline(episode, drawing, clock, takeovers, choose) {
  const share = (time) => `${(100 * time) / (clock.duration || 1)}%`;
  const span = (start, end) => `left: ${share(start)}; width: ${share(end - start)}`;
  const shared = { episode, drawing, span, takeovers, choose, notes: notesOf(episode) };
  const lanes = episode.robots.map((robot) => lane(robot, shared));
  if (episode.robots.length > 1) lanes.push(separation(episode, clock.duration));
  const all = lanes.map((each) => each.element);
  const body = html("div", { class: "lanes", tabindex: 0 }, all);
  const playheads = [...body.querySelectorAll(".track")].map((track) =>
    track.appendChild(html("i", { class: "playhead" })),
  );

  function scrub(event) {
    const track = event.target.closest(".track");
    if (!track || !(event.buttons & 1)) return;
    track.setPointerCapture(event.pointerId);
    const { left, width } = track.getBoundingClientRect();
    clock.jump(((event.clientX - left) / width) * clock.duration);
  }
  set(body, { onpointerdown: scrub, onpointermove: scrub });

  function update(moment) {
    for (const { style } of playheads) style.left = share(clock.at);
    for (const each of lanes) each.update(moment);
  }

  function select(robot) {
    for (const each of all) each.classList.toggle("selected", each.dataset.robot === robot);
    body.scrollTop = body.querySelector(".selected")?.offsetTop ?? body.scrollTop;
  }

  const key = Object.entries(KEY)
    .filter(([name]) => body.getElementsByClassName(name).length)
    .map(([name, words]) => html("span", {}, html("i", { class: name }), words));
  return { element: card("timeline", "Robots", html("div", { class: "key" }, key), body), update, select };
}

function lane(robot, { episode, drawing, span, takeovers, choose, notes }) {
  const { period } = episode.record;
  const actions = actionsOf(episode, robot);
  const bars = actions.map(({ first, last, drives, action, success, reason }) => {
    const kind = success === false ? "failed" : drives ? "driving" : !RESTING.test(action) && "acting";
    const title = `Step ${first.number}, ${seconds(first.time)}: ${action}${reason ? ` failed: ${reason}` : ""}`;
    const words = kind !== "failed" && html("span", {}, action);
    return kind && html("i", { class: `bar ${kind}`, style: span(first.start, last.end), title }, words);
  });
  const spells = episode.steps.flatMap(({ tracks, start }) =>
    runs(tracks[robot.name].baseline).map(([first, after]) =>
      html("i", { class: "bar baseline", style: span(start + first * period, start + after * period) }),
    ),
  );
  const flags = takeovers
    .filter((event) => event.robot === robot.name)
    .map(({ at, text }) =>
      html("i", { class: "takeover", style: span(at, at), title: `${robot.name} ${text}` }),
    );
  const [doing, holding] = [html("code"), html("span", { class: "muted" })];
  const failed = html("span", { class: "pill bad" });
  const guarded = html("span", { class: "pill warn" }, "taken over");
  const word = trust(episode, notes, robot, span);

  function update(moment) {
    const broken = episode.isBroken(robot, moment.step);
    for (const [index, { first, last }] of actions.entries()) {
      const isCurrent = first.start + EDGE < moment.at && moment.at < last.end - EDGE;
      if (bars[index]) bars[index].classList.toggle("current", isCurrent);
    }
    setText(doing, episode.action(robot, moment.step) ?? "");
    setText(holding, loadOf(episode, drawing, robot, moment)?.words ?? "");
    setText(failed, broken ? "broken down" : "failed");
    set(failed, { hidden: !broken && moment.step.outcomes[robot.name]?.success !== false });
    set(guarded, { hidden: !episode.pose(robot, moment).onBaseline });
    word?.update(moment);
  }
  const name = button(badge(episode, robot.name), () => choose(robot.name), {
    title: `Follow ${robot.name}`,
  });
  const element = html(
    "div",
    { class: "lane", style: robot.hue, "data-robot": robot.name },
    html("div", { class: "now" }, name, doing, failed, guarded, holding, word?.scores),
    html("div", { class: "track" }, bars, spells, flags),
    word?.strip,
  );
  return { element, update };
}

/** Each action with its first and last step, which differ only under the free clock. */
function actionsOf(episode, robot) {
  const actions = [];
  let open = null;
  for (const step of episode.steps.slice(1).filter((each) => episode.action(robot, each))) {
    const { poses } = step.tracks[robot.name];
    const action = episode.action(robot, step);
    if (open?.action !== action || open.last.number < step.number - 1) {
      open = { first: step, action, from: poses[0] };
      actions.push(open);
    }
    const { from } = open;
    open.drives ||= poses.some(([x, z]) => Math.hypot(x - from[0], z - from[1]) > episode.record.radius / 2);
    Object.assign(open, { last: step }, step.outcomes[robot.name]);
    if (step.outcomes[robot.name]) open = null;
  }
  return actions;
}

/** Ascending ticks as [first, one past the last] of each unbroken run. */
function runs(ticks) {
  const found = [];
  for (const tick of ticks) {
    if (found.at(-1)?.[1] === tick) found.at(-1)[1] += 1;
    else found.push([tick, tick + 1]);
  }
  return found;
}
