import { html } from "common/dom.js";

export const searchBox = (label, placeholder, oninput) =>
  html("input", { type: "search", "aria-label": label, placeholder, oninput });

/** A test of whether a text has every word. A number is matched whole, so FloorPlan2 is not FloorPlan201. */
export function searchFor(query) {
  const patterns = query.split(/\s+/).map((word) => {
    const literal = word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
    return new RegExp(
      `${/^\d/.test(word) ? "(?<!\\d)" : ""}${literal}${/\d$/.test(word) ? "(?!\\d)" : ""}`,
      "i",
    );
  });
  return (text) => patterns.every((pattern) => pattern.test(text));
}
