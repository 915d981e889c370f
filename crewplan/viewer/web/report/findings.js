// Which planner is better and by how much, and each one's success by tier.
import { card, html } from "common/dom.js";
import { tierName, tiersOf } from "report/charts.js";
import { dots } from "report/dots.js";
import { plain, SUCCESS } from "report/figure.js";
import { marker } from "report/marker.js";

const signed = (value) => `${value > 0 ? "+" : ""}${plain(value)}`;
const DIFFERENCES = {
  success: { title: "Success: paired difference, in points", format: (value) => signed(100 * value) },
  steps: { title: "Steps: paired difference", format: signed },
  sim_time_s: { title: "Makespan: paired difference, in seconds", format: signed },
};

export function findings(report) {
  if (!report.findings) return null;
  const { scope, leader, measure = "steps", pairs } = report.findings;
  const sentences = pairs.map(({ series, headline, detail }) =>
    html("li", {}, marker(series), html("b", {}, headline), " ", html("span", { class: "muted" }, detail)),
  );
  const figures = ["success", measure].map((name) => {
    const look = DIFFERENCES[name];
    const rows = pairs.map(({ series, episodes, [name]: difference }) => ({
      name: `${report.series[series].label} less ${report.series[0].label}`,
      points: [{ series, episodes, ...difference }],
    }));
    return rows.length > 0 && dots(report, look.title, rows, look);
  });
  const caption = html("span", { class: "muted" }, scope);
  return card(
    "findings",
    "Which is better",
    caption,
    leader && html("p", {}, html("b", {}, leader)),
    html("ol", {}, sentences),
    html("div", { class: "grid" }, figures),
  );
}

/** A table, in the form of those that come from Python. Null for a single tier. */
export function tierScores({ series }) {
  const tiers = tiersOf(series);
  if (tiers.length < 2) return null;
  const cell = (all) => (all ? `${SUCCESS.format(all.success.mean)} of ${all.episodes}` : "-");
  return {
    title: "Success by tier",
    header: ["Planner", ...tiers.map(tierName)],
    rows: series.map(({ label, estimates }) => [label, ...tiers.map((tier) => cell(estimates.tier[tier]))]),
    notes: [],
  };
}
