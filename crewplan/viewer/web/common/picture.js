// Saves a drawing as a plain SVG file for a paper: on white, with its key, and with none of the page's styles.
import { button, html, set, svg } from "common/dom.js";
import { textWidth, wrapped } from "common/measure.js";

const COLOURS = { fill: "fill-opacity", stroke: "stroke-opacity", "stop-color": "stop-opacity" };
const LINES = ["stroke-width", "stroke-dasharray", "stroke-linecap", "stroke-linejoin", "opacity", "display"];
const TYPE = ["font-family", "font-size", "font-weight", "font-style", "text-anchor", "paint-order"];
const [MARGIN, LINE, ROW, SIZE] = [6, 12, 20, 9];
const pixel = document.createElement("canvas").getContext("2d", { willReadFrequently: true });

/**
 * `describe` returns the file's `name`, a `caption` of lines that say where it came from, and for a key,
 * any `symbols` as [shape, words].
 */
export const saveButton = (drawing, describe) =>
  button("Save SVG", () => {
    const { name, caption, symbols = [] } = describe();
    const file = new Blob([standalone(drawing, caption, symbols)], { type: "image/svg+xml" });
    const href = URL.createObjectURL(file);
    html("a", { href, download: `${name}.svg` }).click();
    URL.revokeObjectURL(href);
  });

function standalone(drawing, caption, symbols) {
  const { width, height } = drawing.viewBox.baseVal;
  const key = keyOf(symbols, width, height);
  const lines = caption.flatMap((text) => wrapped(text, width - 2 * MARGIN, SIZE));
  const size = { width, height: key.bottom + LINE * (lines.length + 0.5) };
  const line = (text, index) => svg("text", { x: MARGIN, y: key.bottom + LINE * (index + 1) }, text);
  const copy = drawing.cloneNode(true);
  const sheet = svg(
    "svg",
    { ...size, viewBox: `0 0 ${size.width} ${size.height}`, "font-size": copy.getAttribute("font-size") },
    svg("rect", { ...size, fill: "#fff" }),
    svg("clipPath", { id: "window" }, svg("rect", { width, height })),
    svg("g", { "clip-path": "url(#window)" }, [...copy.children]),
    svg("g", { fill: "#333", "font-size": SIZE }, key.entries, lines.map(line)),
  );
  // Styles are read where the drawing stands, but in the light theme.
  const holder = html("div", { style: "color-scheme: light; position: fixed; opacity: 0" }, sheet);
  drawing.after(holder);
  const painted = [...sheet.querySelectorAll("*")].map((element) => [element, paintOf(element)]);
  holder.remove();
  for (const [element, paint] of painted) {
    if (paint.display === "none" && !element.matches("title, clipPath, radialGradient, stop"))
      element.remove();
    set(element, { ...paint, style: null, display: null });
  }
  return new XMLSerializer().serializeToString(sheet);
}

function keyOf(symbols, width, top) {
  let [x, y] = [width, top];
  const entries = symbols.map(([shape, words]) => {
    const room = textWidth(words, SIZE) + 36;
    if (x + room > width) [x, y] = [MARGIN, y + ROW];
    x += room;
    const place = `translate(${x - room + 10} ${y - ROW / 2})`;
    return svg("g", { transform: place }, shape(), svg("text", { x: 14, y: 3 }, words));
  });
  return { entries, bottom: y };
}

/** Editors read only SVG 1.1's colours, so each becomes #rrggbb, and its alpha an opacity. */
function paintOf(element) {
  const style = getComputedStyle(element);
  const read = (name) => style.getPropertyValue(name);
  const names = element.matches("text, tspan") ? [...LINES, ...TYPE] : LINES;
  const paint = Object.fromEntries(names.map((name) => [name, read(name).replace(/(?<=\d)px/g, "")]));
  for (const [name, opacity] of Object.entries(COLOURS)) {
    if (element.matches("stop") !== (name === "stop-color")) continue;
    const isColour = !/^(none|url)/.test(read(name));
    const [colour, alpha] = isColour ? plainColour(read(name)) : [read(name).replaceAll('"', ""), 1];
    Object.assign(paint, { [name]: colour, [opacity]: Number((alpha * read(opacity)).toFixed(3)) });
  }
  return paint;
}

function plainColour(colour) {
  pixel.clearRect(0, 0, 1, 1);
  pixel.fillStyle = colour;
  pixel.fillRect(0, 0, 1, 1);
  const [red, green, blue, alpha] = pixel.getImageData(0, 0, 1, 1).data;
  return [`#${[red, green, blue].map((part) => part.toString(16).padStart(2, "0")).join("")}`, alpha / 255];
}
