// Saves a drawing as an SVG file that needs none of the page's styles.
import { button, html, set, svg } from "common/dom.js";

const PAINT = [
  ...["fill", "fill-opacity", "stroke", "stroke-width", "stroke-opacity", "stroke-dasharray"],
  ...["stroke-linecap", "stroke-linejoin", "stop-color", "stop-opacity", "opacity", "display"],
];
const LINE = 12;
const TYPE = ["font-family", "font-size", "font-weight", "font-style", "text-anchor", "paint-order"];

/** `describe` returns the file's name, and lines to write under the drawing that say where it came from. */
export const saveButton = (drawing, describe) =>
  button("Save SVG", () => {
    const { name, caption } = describe();
    const file = new Blob([standalone(drawing, caption)], { type: "image/svg+xml" });
    const href = URL.createObjectURL(file);
    html("a", { href, download: `${name}.svg` }).click();
    URL.revokeObjectURL(href);
  });

function standalone(drawing, caption) {
  const copy = drawing.cloneNode(true);
  const twins = copy.querySelectorAll("*");
  drawing.querySelectorAll("*").forEach((element, index) => {
    const style = getComputedStyle(element);
    twins[index].removeAttribute("style");
    for (const name of element.matches("text, tspan") ? [...PAINT, ...TYPE] : PAINT) {
      twins[index].setAttribute(name, style.getPropertyValue(name));
    }
  });
  const { backgroundColor, color, fontFamily } = getComputedStyle(drawing.closest(".card"));
  const { width, height } = drawing.viewBox.baseVal;
  const size = { width, height: height + LINE * (caption.length + 0.5) };
  const line = (text, index) => svg("text", { x: 6, y: height + LINE * (index + 1) }, text);
  set(copy, { ...size, viewBox: `0 0 ${size.width} ${size.height}` });
  copy.prepend(svg("rect", { ...size, fill: backgroundColor }));
  copy.append(svg("g", { fill: color, "font-family": fontFamily, "font-size": 9 }, caption.map(line)));
  return new XMLSerializer().serializeToString(copy);
}
