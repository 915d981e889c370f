const context = document.createElement("canvas").getContext("2d");
const widths = new Map();

/** In pixels, in the page's typeface. */
export function textWidth(text, size, weight = 400) {
  const key = `${weight} ${size} ${text}`;
  if (!widths.has(key)) {
    context.font = `${weight} ${size}px ${getComputedStyle(document.body).fontFamily}`;
    widths.set(key, context.measureText(text).width);
  }
  return widths.get(key);
}

export const shortened = (text, most) => (text.length > most ? `${text.slice(0, most - 1)}…` : text);
