// A lane for each robot: what it does now, and every action that it took.
import { card, html, set, setText } from "common/dom.js";
import { seconds } from "common/words.js";
import { badge } from "replay/badge.js";
import { opening } from "replay/episode.js";
import { separation } from "replay/separation.js";
import { trust } from "replay/trust.js";

const RESTING = /^(Idle|Done)\b/;
const KEY = { driving: "drives", acting: "acts", failed: "fails", baseline: "baseline" };

export function timeline(episode, clock) {
  const share = (time) => `${(100 * time) / (clock.duration || 1)}%`;
  const span = (start, end) => `left: ${share(start)}; width: ${share(end - start)}`;
  const lanes = episode.robots.map((robot) => lane(episode, robot, span));
  if (episode.robots.length > 1) lanes.push(separation(episode, clock.duration));
  const body = html(
    "div",
    { class: "lanes", tabindex: 0 },
    lanes.map((each) => each.element),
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
    body.style.setProperty("--now", share(clock.at));
    for (const each of lanes) each.update(moment);
  }
  const key = Object.entries(KEY).map(([name, words]) =>
    html("span", {}, html("i", { class: `bar ${name}` }), words),
  );
  if (body.querySelector(".pledge"))
    key.push(html("span", {}, html("i", { class: "pledge kept" }), "commits"));
  return { element: card("timeline", "Robots", html("div", { class: "key" }, key), body), update };
}

function lane(episode, robot, span) {
  const { period } = episode.record;
  const working = episode.steps.slice(1).filter((step) => !episode.isBroken(robot, step));
  const bars = working.map((step) => {
    const { poses, baseline } = step.tracks[robot.name];
    const { action, success, reason } = step.outcomes[robot.name];
    const drives = poses.some(
      ([x, z]) => Math.hypot(x - poses[0][0], z - poses[0][1]) > episode.record.radius / 2,
    );
    const kind = success ? (drives ? "driving" : !RESTING.test(action) && "acting") : "failed";
    const { time } = episode.moment(opening(step));
    const title = `Step ${step.number}, ${seconds(time)}: ${action}${success ? "" : ` failed: ${reason}`}`;
    return [
      kind &&
        html(
          "i",
          { class: `bar ${kind}`, style: span(step.start, step.end), title },
          success && html("span", {}, action),
        ),
      runs(baseline).map(([first, after]) =>
        html("i", {
          class: "bar baseline",
          style: span(step.start + first * period, step.start + after * period),
        }),
      ),
    ];
  });
  const [doing, holding] = [html("code"), html("span", { class: "muted" })];
  const failed = html("span", { class: "pill bad" });
  const guarded = html("span", { class: "pill warn" }, "on baseline");
  const word = trust(episode, robot, span);

  function update(moment) {
    const outcome = moment.step.outcomes[robot.name];
    const held = episode.heldBy(robot, moment.step);
    setText(doing, outcome?.action ?? "");
    setText(holding, held ? `holds ${episode.nameOf(held)}` : "");
    const broken = episode.isBroken(robot, moment.step);
    setText(failed, broken ? "broken down" : "failed");
    failed.hidden = !broken && outcome?.success !== false;
    guarded.hidden = !episode.pose(robot, moment).onBaseline;
    word?.update(moment);
  }
  const element = html(
    "div",
    { class: "lane", style: robot.hue, "data-robot": robot.name },
    html("div", { class: "now" }, badge(episode, robot.name), doing, failed, guarded, holding, word?.scores),
    html("div", { class: "track" }, bars),
    word?.strip,
  );
  return { element, update };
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
