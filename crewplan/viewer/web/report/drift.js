// How the figures change along a shift.
import { card, html, svg } from "common/dom.js";
import { hue } from "common/palette.js";
import { figure, inOrder, legend, plain, SUCCESS, ticksFor, tooltip, WIDTH } from "report/figure.js";
import { symbol } from "report/marker.js";

const FIGURES = {
  success: SUCCESS,
  invalid_replies: { title: "Invalid replies", format: plain },
  broken_rules: { title: "Broken rules", format: plain },
};
const [LEFT, RIGHT, TOP, PLOT] = [44, 8, 36, 130];

/** Only for the runs of a shift. */
export function drift(report) {
  if (!report.series.some((each) => Object.keys(each.drift).length)) return null;
  const figures = Object.keys(FIGURES).map((name) => chart(report, name));
  const words = "Means for an instruction, over the stretch that ends at each position, with 95% intervals.";
  const caption = html("span", { class: "muted" }, words);
  return card("charts", "Along the shift", caption, html("div", { class: "grid" }, figures));
}

function chart(report, name) {
  const { title, format, top } = FIGURES[name];
  const trends = report.series.map((each) =>
    Object.entries(each.drift).map(([position, all]) => ({ position, episodes: all.episodes, ...all[name] })),
  );
  const positions = inOrder(trends.flat().map(({ position }) => position));
  const ticks = ticksFor(trends.flat(), top);
  const y = (value) => TOP + PLOT * (1 - value / ticks.at(-1));
  const band = (WIDTH - LEFT - RIGHT) / positions.length;
  const middle = (position) => LEFT + band * (positions.indexOf(position) + 0.5);
  const pitch = Math.min(18, (0.8 * band) / trends.length);

  function trend(points, index) {
    const x = ({ position }) => middle(position) + pitch * (index - (trends.length - 1) / 2);
    const whisker = (at) => `M${x(at) - 3} ${y(at.low)}h6m-3 0V${y(at.high)}m-3 0h6`;
    const point = (at) =>
      svg(
        "g",
        { class: "point" },
        tooltip(report.series[index].label, at, format),
        at.low !== null && svg("path", { class: "interval", d: whisker(at) }),
        symbol(index, x(at), y(at.mean)),
      );
    const corners = points.map((at) => `${x(at)},${y(at.mean)}`).join(" ");
    return svg(
      "g",
      { style: hue(index) },
      svg("polyline", { class: "interval", points: corners }),
      points.map(point),
    );
  }

  const key = legend(report.series, TOP + PLOT + 36);
  return figure(
    report,
    `${title} by position`,
    key.bottom,
    ticks.map((tick) => [
      svg("path", { class: "rule", d: `M${LEFT} ${y(tick)}H${WIDTH - RIGHT}` }),
      svg("text", { x: LEFT - 6, y: y(tick) + 4, "text-anchor": "end" }, format(tick)),
    ]),
    positions.map((each) =>
      svg("text", { x: middle(each), y: TOP + PLOT + 17, "text-anchor": "middle" }, each),
    ),
    trends.map(trend),
    key.entries,
  );
}
