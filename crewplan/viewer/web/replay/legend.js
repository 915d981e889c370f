import { html, svg } from "common/dom.js";
import { walker } from "replay/people.js";

export function symbolsOf(episode, { legend: own, allKnown }) {
  return [
    !allKnown && [() => svg("rect", { class: "fog", x: -8, y: -7, width: 16, height: 14 }), "not yet seen"],
    [() => svg("path", { class: "route", d: "M-9 0H9" }), "route"],
    [() => svg("circle", { class: "halo", r: 6 }), "taken over"],
    episode.steps.some((step) => step.people.length) && [() => walker(8), "person"],
    ...own,
  ].filter(Boolean);
}

export function legend(symbols) {
  const entry = ([shape, words]) =>
    html("span", {}, svg("svg", { viewBox: "-10 -9 20 18", width: 20, "aria-hidden": true }, shape()), words);
  return html("div", { class: "key" }, symbols.map(entry));
}

/** A round length of some 60 pixels, drawn up from the origin, which is the frame's lower left corner. */
export function scaleBar(view) {
  const metres = 10 ** Math.round(Math.log10(60 / view.scale));
  const length = metres * view.scale;
  const element = svg(
    "g",
    { class: "ruler" },
    svg("path", { d: `M6 -10v4h${length}v-4` }),
    svg("text", { x: length + 12, y: -4 }, `${metres} m`),
  );
  const boxIn = ({ x, y, height }) => ({ x, y: y + height - 16, width: length + 56, height: 16 });
  return { element, boxIn };
}
