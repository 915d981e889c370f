import { html, svg } from "common/dom.js";

const UNSEEN = [() => svg("rect", { class: "fog", x: -8, y: -7, width: 16, height: 14 }), "not yet seen"];
const SHARED = [
  [() => svg("path", { class: "route", d: "M-9 0H9" }), "route"],
  [() => svg("circle", { class: "halo", r: 6 }), "on baseline"],
];

export function legend({ legend: own, allKnown }) {
  const entry = ([shape, words]) =>
    html("span", {}, svg("svg", { viewBox: "-10 -9 20 18", width: 20, "aria-hidden": true }, shape()), words);
  return html("div", { class: "key" }, [...(allKnown ? [] : [UNSEEN]), ...SHARED, ...own].map(entry));
}

/** A round length of about a tenth of the picture's width, under its lower left corner. */
export function scaleBar(view) {
  const metres = 10 ** Math.round(Math.log10(view.width / view.scale / 10));
  const [x, bottom] = view.at(view.bounds.left, view.up > 0 ? view.bounds.near : view.bounds.far);
  const [y, length] = [bottom + 18, metres * view.scale];
  const element = svg(
    "g",
    { class: "ruler" },
    svg("path", { d: `M${x} ${y - 4}v4h${length}v-4` }),
    svg("text", { x: x + length + 6, y: y + 2 }, `${metres} m`),
  );
  return { element, box: { x, y: y - 9, width: length + 50, height: 14 } };
}
