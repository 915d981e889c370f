// Each planner's colour and shape.
import { svg } from "common/dom.js";
import { hue } from "common/palette.js";

const SHAPES = [
  "M-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0",
  "M-4-4h8v8h-8z",
  "M0-5.5l5.5 9.5h-11z",
  "M0-5.5l5.5 5.5-5.5 5.5-5.5-5.5z",
  "M0 5.5l5.5-9.5h-11z",
  "M-2-5h4v3h3v4h-3v3h-4v-3h-3v-4h3z",
  "M-4-5.5l9.5 5.5-9.5 5.5z",
];

export const symbol = (index, x = 0, y = 0) =>
  svg("path", {
    class: "symbol",
    style: hue(index),
    d: SHAPES[index % SHAPES.length],
    transform: `translate(${x} ${y})`,
  });

export const marker = (index) =>
  svg("svg", { class: "marker", viewBox: "-7 -7 14 14", "aria-hidden": true }, symbol(index));
