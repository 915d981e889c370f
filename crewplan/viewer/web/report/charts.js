// Means with their 95% intervals: each figure, by planner and by tier.
import { card, html } from "common/dom.js";
import { dots } from "report/dots.js";
import { inOrder, plain, SUCCESS } from "report/figure.js";

const dollars = (value) => `$${value.toLocaleString("en", { maximumSignificantDigits: 2 })}`;
const FIGURES = {
  success: SUCCESS,
  steps: { title: "Steps", format: plain },
  prompt_tokens: { title: "Prompt tokens", format: plain },
  completion_tokens: { title: "Completion tokens", format: plain },
  cost_usd: { title: "Cost", format: dollars },
};

export const tiersOf = (series) => inOrder(series.flatMap((each) => Object.keys(each.estimates.tier)));
export const tierName = (tier) => (/^\d+$/.test(tier) ? `Tier ${tier}` : tier);

export function charts(report) {
  const { series } = report;
  const overall = series.flatMap((each) => Object.values(each.estimates.planner));
  if (overall.length === 0) return null;
  const isUsed = (name) => ["success", "steps"].includes(name) || overall.some((all) => all[name]?.mean > 0);
  const used = Object.keys(FIGURES).filter(isUsed);
  const tiers = tiersOf(series);
  const pointsOf = (all, name, index) =>
    all?.[name] ? [{ series: index, episodes: all.episodes, ...all[name] }] : [];

  function byPlanner(name) {
    const rows = series.map((each, index) => ({
      name: each.label,
      points: pointsOf(each.estimates.planner[""], name, index),
    }));
    return dots(report, `${FIGURES[name].title} by planner`, rows, FIGURES[name]);
  }

  function byTier(name) {
    const rows = tiers.map((tier) => ({
      name: tierName(tier),
      points: series.flatMap((each, index) => pointsOf(each.estimates.tier[tier], name, index)),
    }));
    return dots(report, `${FIGURES[name].title} by tier`, rows, FIGURES[name], true);
  }

  const remarks = [
    "Means for an episode, over those of the table, with 95% intervals clustered by task.",
    !used.includes("prompt_tokens") && "No tokens were used, so they have no chart.",
    overall.some((all) => !all.cost_usd) && "A cost is left out where a price is unknown.",
  ];
  const caption = html("span", { class: "muted" }, remarks.filter(Boolean).join(" "));
  const grid = (draw) => html("div", { class: "grid" }, used.map(draw));
  return card("charts", "Charts", caption, grid(byPlanner), tiers.length > 1 && grid(byTier));
}
