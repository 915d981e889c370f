// What was asked, who did it in which simulator, and how it ended.
import { data } from "common/data.js";
import { html } from "common/dom.js";
import { capitalised, outcome, seconds } from "common/words.js";

export function heading({ instruction, result, scene }) {
  const { words, tone } = outcome(result);
  const fact = (name, value) => html("div", {}, html("dt", {}, name), html("dd", {}, `${value}`));
  const share = (value) => `${Math.round(100 * value)}%`;
  return html(
    "header",
    {},
    html("h1", {}, html("span", { class: `pill ${tone}` }, capitalised(words)), " ", instruction),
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
      result.transport_rate !== null && fact("Goal met", share(result.transport_rate)),
      fact("Collisions", result.collisions),
    ),
  );
}
