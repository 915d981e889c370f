// What was asked, who did it in which simulator, and how it ended.
import { data } from "common/data.js";
import { button, html } from "common/dom.js";
import { capitalised, outcome, seconds } from "common/words.js";

export function heading({ instruction, result, scene }, takeovers, listTakeovers) {
  const { words, tone } = outcome(result);
  const fact = (name, value) => html("div", {}, html("dt", {}, name), html("dd", {}, value));
  return html(
    "header",
    {},
    html(
      "h1",
      {},
      html("span", { class: `pill ${tone}` }, capitalised(words)),
      " ",
      html("span", { dir: "auto" }, instruction),
    ),
    html(
      "dl",
      { class: "facts" },
      fact("Planner", result.privileged ? `${result.planner} (${data.privilege})` : result.planner),
      fact("Model", result.model),
      result.memory && fact("Memory", "of earlier visits"),
      fact("Simulator", data.simulators[result.env]),
      fact("Scene", `${scene.name}, ${scene.room}`),
      fact("Seed", result.seed),
      fact("Time", seconds(result.sim_time_s)),
      result.clock === "free" && fact("Clock", "free"),
      fact("Collisions", result.collisions),
      fact("Takeovers", takeovers && button(takeovers, listTakeovers, { class: "when", title: "List them" })),
    ),
  );
}
