// Why each planner's episodes failed. A cause is a button that lists its episodes.
import { data } from "common/data.js";
import { button, card, html } from "common/dom.js";
import { hue } from "common/palette.js";
import { marker } from "report/marker.js";

export function causes(series, filterBy) {
  const blocks = series.map(({ label, scored, failures }, index) => {
    const counts = Object.entries(failures).sort(([, one], [, other]) => other - one);
    const failed = counts.reduce((sum, [, count]) => sum + count, 0);
    const row = ([status, count]) =>
      html(
        "li",
        {},
        button(data.failures[status], () => filterBy({ series: `${index}`, outcome: data.failures[status] })),
        html("span", { class: "share" }, html("i", { style: `width: ${(100 * count) / scored}%` })),
        count,
      );
    return html(
      "div",
      { style: hue(index) },
      html(
        "p",
        { class: "series" },
        marker(index),
        html("b", {}, label),
        " ",
        html("span", { class: "muted" }, `${failed} of ${scored} failed`),
      ),
      html("ol", {}, counts.map(row)),
    );
  });
  const caption = html(
    "span",
    { class: "muted" },
    "Wrongly done: the team said that it was done, but the goal was not met.",
    series.some(({ failures }) => failures.late) && " Late: the goal was met, but not by the deadline.",
  );
  return card("causes", "Causes of failure", caption, html("div", { class: "grid" }, blocks));
}
