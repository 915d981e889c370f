// What the charts share: their figures, their frame, and their key.
import { data } from "common/data.js";
import { html, svg } from "common/dom.js";
import { textWidth, wrapped } from "common/measure.js";
import { saveButton } from "common/picture.js";
import { symbol } from "report/marker.js";

export const [WIDTH, TYPE, LINE] = [380, 11, 13];
export const plain = (value) =>
  value.toLocaleString("en", { notation: "compact", maximumSignificantDigits: 3 });
export const SUCCESS = { title: "Success", top: 1, format: (value) => `${Math.round(100 * value)}%` };
export const inOrder = (names) =>
  [...new Set(names)].sort(new Intl.Collator("en", { numeric: true }).compare);

/** A chart under its heading, which is also the name that it is saved by. */
export function figure({ title, series }, heading, height, ...parts) {
  const drawing = svg(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${height}`, role: "img", "aria-label": heading, "font-size": TYPE },
    svg("text", { class: "heading", x: 6, y: 15 }, heading),
    parts,
  );
  const saved = () => ({ name: heading.toLowerCase(), caption: provenance(title, series) });
  return html("figure", {}, drawing, saveButton(drawing, saved));
}

function provenance(title, series) {
  const all = (part) => [...new Set(series.map(part))].join(", ");
  return [
    `${title}. Means with 95% intervals. Model: ${all(({ model }) => model)}.`,
    `Simulator: ${all(({ env }) => data.simulators[env])}.`,
    ...series.filter(({ privileged }) => privileged).map(({ label }) => `${label} ${data.privilege}.`),
    ...series
      .filter((each) => each.tell === "goal" && !each.privileged)
      .map(({ label }) => `${label} ${data.told}.`),
    ...series.filter(({ memory }) => memory).map(({ label }) => `${label} ${data.remembers}.`),
  ];
}

export const lines = (texts, x, y, attributes) =>
  texts.map((text, index) => svg("text", { x, y: y + LINE * index, ...attributes }, text.trimEnd()));

/** Part of each chart, so that a saved one stands alone. */
export function legend(series, top) {
  let [x, y] = [6, top];
  const entries = series.map(({ label }, index) => {
    const texts = wrapped(label, WIDTH - 34, TYPE);
    const width = texts.length > 1 ? WIDTH : textWidth(label, TYPE) + 28;
    if (x > 6 && x + width > WIDTH) [x, y] = [6, y + 16];
    const entry = [symbol(index, x + 6, y - 4), lines(texts, x + 16, y)];
    [x, y] = [x + width, y + LINE * (texts.length - 1)];
    return entry;
  });
  return { entries, bottom: y + 8 };
}

export function tooltip(label, { mean, low, high, episodes }, format) {
  const range = low === null ? "" : ` [${format(low)}, ${format(high)}]`;
  return svg("title", {}, `${label}: ${format(mean)}${range}, n = ${episodes}`);
}

/** Round values that take in zero and every point's interval, or that go from zero to `top`. */
export function ticksFor(points, top) {
  const ends = top ? [top] : points.flatMap(({ mean, low, high }) => [low ?? mean, high ?? mean]);
  const [least, most] = [Math.min(0, ...ends), Math.max(0, ...ends)];
  const quarter = (most - least || 1) / 4;
  const unit = 10 ** Math.floor(Math.log10(quarter));
  const step = unit * [1, 2, 2.5, 5, 10].find((factor) => factor * unit >= quarter);
  const first = Math.floor(least / step);
  const length = Math.max(Math.ceil(most / step) - first + 1, 2);
  return Array.from({ length }, (_, index) => (first + index) * step || 0);
}
