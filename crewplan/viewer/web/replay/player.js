// One episode, or several side by side, under one clock.
import { html } from "common/dom.js";
import { writeLink } from "common/link.js";
import { Clock } from "replay/clock.js";
import { controls } from "replay/controls.js";
import { Episode } from "replay/episode.js";
import { heading } from "replay/heading.js";
import { log } from "replay/log.js";
import { stage } from "replay/stage.js";
import { subtasks } from "replay/subtasks.js";
import { timeline } from "replay/timeline.js";

const LINK_DELAY_MS = 150;

export async function player(records, back) {
  const episodes = records.map((record) => new Episode(record));
  const drawings = await Promise.all(records.map((record) => drawingFor(record.result.env)));
  const longest = episodes.reduce((one, other) => (other.duration > one.duration ? other : one));
  const clock = new Clock(episodes.flatMap(({ steps }) => steps.map(({ end }) => end)).sort((a, b) => a - b));
  const bar = controls(clock, longest, back);
  const columns = episodes.map((episode, index) => column(episode, drawings[index], clock));

  function mount(main, link) {
    const number = (name) => Number.parseFloat(link.get(name));
    const layout = episodes.length > 1 ? "together" : "alone";
    main.replaceChildren(
      html("div", { class: `player ${layout}` }, html("div", { class: "episodes" }, columns), bar.element),
    );
    scrollTo(0, 0);
    clock.jump(longest.find(number("step"), number("t")));
    let pending;
    // Browsers limit how often the address may change, so it waits for the playhead to rest.
    clock.follow(() => {
      clearTimeout(pending);
      pending = setTimeout(() => writeLink(bar.link()), LINK_DELAY_MS);
    });
    addEventListener("keydown", bar.onKey);
    return () => {
      clock.halt();
      clearTimeout(pending);
      removeEventListener("keydown", bar.onKey);
    };
  }
  return { mount };
}

function column(episode, drawing, clock) {
  const parts = [stage(episode, drawing), timeline(episode, clock), subtasks(episode), log(episode, clock)];
  clock.follow(() => {
    const moment = episode.moment(clock.at);
    for (const part of parts) part.update(moment);
  });
  const [plan, ...panels] = parts.map((part) => part.element);
  return html(
    "article",
    { class: "episode" },
    heading(episode.record),
    plan,
    html("div", { class: "panels" }, panels),
  );
}

const DRAWINGS = new Map([
  ["household", "household"],
  ["ai2thor", "household"],
  ["rescue", "rescue"],
  ["airspace", "airspace"],
]);
const drawingFor = (env) => import(`drawings/${DRAWINGS.get(env) ?? "plain"}/drawing.js`);
