// Means with their 95% intervals: each figure, by planner, tier and team size.
import { data } from "common/data.js";
import { card, html, svg } from "common/dom.js";
import { shortened, textWidth } from "common/measure.js";
import { hue } from "common/palette.js";
import { saveButton } from "common/picture.js";
import { counted } from "common/words.js";
import { symbol } from "report/marker.js";

const plain = (value) => value.toLocaleString("en", { notation: "compact", maximumSignificantDigits: 3 });
const FIGURES = {
  success: { title: "Success", top: 1, format: (value) => `${Math.round(100 * value)}%` },
  steps: { title: "Steps", format: plain },
  prompt_tokens: { title: "Prompt tokens", format: plain },
  completion_tokens: { title: "Completion tokens", format: plain },
};
const DRIFTING = {
  success: FIGURES.success,
  invalid_replies: { title: "Invalid replies", format: plain },
  broken_rules: { title: "Broken rules", format: plain },
};
const [WIDTH, LEFT, RIGHT, TOP, PLOT] = [360, 44, 8, 36, 130];
const TYPE = 11;
const GROUP_NAMES = {
  planner: () => "",
  tier: (tier) => `Tier ${tier}`,
  "team size": (size) => counted(Number(size), "robot"),
  position: String,
};

export function charts(title, series) {
  const overall = series.flatMap((each) => Object.values(each.estimates.planner));
  const isUsed = (name) => !name.endsWith("tokens") || overall.some((estimates) => estimates[name].mean > 0);
  const used = Object.keys(FIGURES).filter(isUsed);
  const figures = used.flatMap((name) =>
    Object.keys(series[0].estimates).map((grouping) => figure(title, series, name, grouping)),
  );
  const remarks = [
    "Means over each planner's scored episodes, with 95% intervals clustered by task.",
    !used.includes("prompt_tokens") && "No tokens were used, so they have no chart.",
  ];
  const caption = html("span", { class: "muted" }, remarks.filter(Boolean).join(" "));
  return card("charts", "Charts", caption, html("div", { class: "grid" }, figures));
}

/** Only for the runs of a shift. */
export function drift(title, series) {
  if (!series.some((each) => Object.keys(each.drift).length)) return null;
  const figures = Object.keys(DRIFTING).map((name) => figure(title, series, name, "position"));
  const words = "Means for an instruction, over the stretch that ends at each position, with 95% intervals.";
  const caption = html("span", { class: "muted" }, words);
  return card("charts", "Along the shift", caption, html("div", { class: "grid" }, figures));
}

function figure(title, series, name, grouping) {
  const drawing = chart(series, name, grouping);
  const saved = () => ({ name: `${name} by ${grouping}`, caption: provenance(title, series) });
  return html("figure", {}, drawing, saveButton(drawing, saved));
}

function provenance(title, series) {
  const all = (part) => [...new Set(series.map(part))].join(", ");
  return [
    `${title}. Means with 95% intervals. Model: ${all(({ model }) => model)}.`,
    `Simulator: ${all(({ env }) => data.simulators[env])}.`,
    ...series.filter(({ privileged }) => privileged).map(({ label }) => `${label} ${data.privilege}.`),
    ...series.filter((each) => each.tell === "goal" && !each.privileged).map(({ label }) => `${label} ${data.told}.`),
    ...series.filter(({ memory }) => memory).map(({ label }) => `${label} ${data.remembers}.`),
  ];
}

function chart(series, name, grouping) {
  const inShift = grouping === "position";
  const { title, format, top: fixedTop } = (inShift ? DRIFTING : FIGURES)[name];
  const points = series.flatMap((each, index) =>
    Object.entries(inShift ? each.drift : each.estimates[grouping]).map(([group, all]) => ({
      group,
      index,
      count: all.episodes,
      ...all[name],
    })),
  );
  const groups = [...new Set(points.map(({ group }) => group))].sort((a, b) =>
    a.localeCompare(b, "en", { numeric: true }),
  );
  const ticks = ticksUpTo(fixedTop ?? Math.max(1, ...points.map(({ mean, high }) => high ?? mean)));
  const y = (value) => TOP + PLOT * (1 - Math.max(value, 0) / ticks.at(-1));
  const band = (WIDTH - LEFT - RIGHT) / groups.length;
  const middle = (group) => LEFT + band * (groups.indexOf(group) + 0.5);
  const alone = grouping === "planner";
  const pitch = alone ? band / series.length : Math.min(18, (0.8 * band) / series.length);
  const heading = `${title} by ${grouping}`;
  const across = (group, index) => middle(group) + pitch * (index - (series.length - 1) / 2);

  function trend(_, index) {
    const own = points.filter((each) => each.index === index);
    const corners = own.map(({ group, mean }) => `${across(group, index)},${y(mean)}`);
    return svg("polyline", { class: "interval", style: hue(index), points: corners.join(" ") });
  }

  function point({ group, index, count, mean, low, high }) {
    const x = across(group, index);
    const range = low === null ? "" : ` [${format(low)}, ${format(high)}]`;
    return svg(
      "g",
      { class: "point", style: hue(index) },
      svg("title", {}, `${series[index].label}: ${format(mean)}${range}, n = ${count}`),
      low !== null && svg("path", { class: "interval", d: `M${x - 3} ${y(low)}h6m-3 0V${y(high)}m-3 0h6` }),
      symbol(index, x, y(mean)),
      alone && pitch > 48 && svg("text", { x: x + 9, y: y(mean) + 4 }, format(mean)),
    );
  }

  const key = legend(series, TOP + PLOT + (alone ? 20 : 36));
  const groupName = (group) =>
    shortened(band > 70 ? GROUP_NAMES[grouping](group) : group, inShift ? 6 : band / 6.5);
  return svg(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${key.bottom}`, role: "img", "aria-label": heading, "font-size": TYPE },
    svg("text", { class: "heading", y: 14 }, heading),
    ticks.map((tick) => [
      svg("path", { class: "rule", d: `M${LEFT} ${y(tick)}H${WIDTH - RIGHT}` }),
      svg("text", { x: LEFT - 6, y: y(tick) + 4, "text-anchor": "end" }, format(tick)),
    ]),
    groups.map((group) =>
      svg("text", { x: middle(group), y: TOP + PLOT + 17, "text-anchor": "middle" }, groupName(group)),
    ),
    inShift && series.map(trend),
    points.map(point),
    key.entries,
  );
}

/** Part of each chart, so that a saved one stands alone. */
function legend(series, top) {
  let [x, y] = [LEFT, top];
  const entries = series.map(({ label, model }, index) => {
    const text = shortened(series.every((other) => other.model === model) ? label : `${model}: ${label}`, 48);
    const width = textWidth(text, TYPE) + 28;
    if (x > LEFT && x + width > WIDTH) [x, y] = [LEFT, y + 16];
    x += width;
    return [symbol(index, x - width + 6, y - 4), svg("text", { x: x - width + 16, y }, text)];
  });
  return { entries, bottom: y + 8 };
}

/** Round values from zero, the last of which is at least `top`. */
function ticksUpTo(top) {
  const unit = 10 ** Math.floor(Math.log10(top / 4));
  const step = unit * [1, 2, 2.5, 5, 10].find((factor) => factor * unit >= top / 4);
  return Array.from({ length: Math.ceil(top / step) + 1 }, (_, index) => index * step);
}
