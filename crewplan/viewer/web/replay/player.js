// One episode, or several side by side, under one clock.
import { html } from "common/dom.js";
import { readLink, writeLink } from "common/link.js";
import { Clock } from "replay/clock.js";
import { column } from "replay/column.js";
import { controls } from "replay/controls.js";
import { drawingFor } from "replay/drawings.js";
import { Episode } from "replay/episode.js";
import { marksOf } from "replay/verdict.js";

const LINK_DELAY_MS = 150;

/** `loaded` has a { record, explanation } for each episode. */
export async function player(loaded, back) {
  const episodes = loaded.map(({ record, explanation }) => new Episode(record, explanation));
  const drawings = await Promise.all(episodes.map(({ record }) => drawingFor(record.result.env)));
  const longest = episodes.reduce((one, other) => (other.duration > one.duration ? other : one));
  const clock = new Clock(episodes.flatMap(({ steps }) => steps.map(({ end }) => end)).sort((a, b) => a - b));
  const bar = controls(clock, longest, { back, link, marks: episodes.flatMap(marksOf) });
  const columns = episodes.map((episode, index) => column(episode, drawings[index], clock, relink));
  let [pending, mounted] = [0, false];

  function link() {
    const { step, time } = longest.moment(clock.at);
    const parts = readLink();
    parts.set("step", step.number);
    parts.set("t", Number(time.toFixed(2)));
    parts.delete("view");
    const views = columns.map((each) => each.view());
    for (const view of views.some(Boolean) ? views : []) parts.append("view", view);
    return parts;
  }

  /** Browsers limit how often the address may change, so it waits for things to rest. */
  function relink() {
    clearTimeout(pending);
    if (mounted) pending = setTimeout(() => writeLink(link()), LINK_DELAY_MS);
  }

  function mount(main, parts) {
    const number = (name) => Number.parseFloat(parts.get(name));
    const layout = episodes.length > 1 ? "together" : "alone";
    const all = html(
      "div",
      { class: "episodes" },
      columns.map((each) => each.element),
    );
    main.replaceChildren(html("div", { class: `player ${layout}` }, all, bar.element));
    scrollTo(0, 0);
    clock.jump(longest.find(number("step"), number("t")));
    for (const [index, view] of parts.getAll("view").entries()) columns[index]?.restore(view);
    mounted = true;
    clock.follow(relink);
    addEventListener("keydown", bar.onKey);
    return () => {
      mounted = false;
      clock.halt();
      clearTimeout(pending);
      removeEventListener("keydown", bar.onKey);
    };
  }
  return { mount };
}
