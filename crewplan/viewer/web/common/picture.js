// Saves a drawing as an SVG file that needs none of the page's styles.
import { button, html, svg } from "common/dom.js";

const PAINT = [
  ...["fill", "fill-opacity", "stroke", "stroke-width", "stroke-opacity", "stroke-dasharray"],
  ...["stroke-linecap", "stroke-linejoin", "stop-color", "stop-opacity", "opacity", "display"],
];
const TYPE = ["font-family", "font-size", "font-weight", "font-style", "text-anchor", "paint-order"];

export const saveButton = (name, drawing) =>
  button("Save SVG", () => {
    const file = new Blob([standalone(drawing())], { type: "image/svg+xml" });
    const href = URL.createObjectURL(file);
    html("a", { href, download: `${name()}.svg` }).click();
    URL.revokeObjectURL(href);
  });

function standalone(drawing) {
  const copy = drawing.cloneNode(true);
  const twins = copy.querySelectorAll("*");
  drawing.querySelectorAll("*").forEach((element, index) => {
    const style = getComputedStyle(element);
    twins[index].removeAttribute("style");
    for (const name of element.matches("text, tspan") ? [...PAINT, ...TYPE] : PAINT) {
      twins[index].setAttribute(name, style.getPropertyValue(name));
    }
  });
  const fill = getComputedStyle(drawing.closest(".card")).backgroundColor;
  copy.prepend(svg("rect", { width: "100%", height: "100%", fill }));
  return new XMLSerializer().serializeToString(copy);
}
