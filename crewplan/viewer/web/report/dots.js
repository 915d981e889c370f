// A dot plot. Each row has its name in full, and its points with their intervals.
import { svg } from "common/dom.js";
import { textWidth, wrapped } from "common/measure.js";
import { hue } from "common/palette.js";
import { figure, LINE, legend, lines, TYPE, ticksFor, tooltip, WIDTH } from "report/figure.js";
import { symbol } from "report/marker.js";

const [TOP, PITCH, WIDEST_NAME, VALUES] = [28, 11, 140, 56];

/** A row is { name, points }, and a point { series, mean, low, high, episodes }. */
export function dots(report, heading, rows, { format, top }, keyed) {
  const names = rows.map(({ name }) => wrapped(name, WIDEST_NAME, TYPE));
  const left = 16 + Math.max(...names.flat().map((line) => textWidth(line, TYPE)));
  const right = WIDTH - VALUES;
  const ticks = ticksFor(
    rows.flatMap((row) => row.points),
    top,
  );
  const x = (value) => left + ((right - left) * (value - ticks[0])) / (ticks.at(-1) - ticks[0]);
  let bottom = TOP;

  function point(estimate, y) {
    const { series, mean, low, high } = estimate;
    return svg(
      "g",
      { class: "point", style: hue(series) },
      tooltip(report.series[series].label, estimate, format),
      low !== null && svg("path", { class: "interval", d: `M${x(low)} ${y - 3}v6m0-3H${x(high)}m0-3v6` }),
      symbol(series, x(mean), y),
      svg("text", { x: WIDTH - 4, y: y + 3.5, "text-anchor": "end", "font-size": 10 }, format(mean)),
    );
  }

  const drawn = rows.map(({ points }, index) => {
    const height = Math.max(LINE * names[index].length, PITCH * points.length) + 10;
    const middle = bottom + height / 2;
    bottom += height;
    return [
      svg("path", { class: "rule", d: `M${left} ${bottom}H${right}` }),
      lines(names[index], left - 10, middle + 4 - (LINE * (names[index].length - 1)) / 2, {
        class: "name",
        "text-anchor": "end",
      }),
      points.map((each, place) => point(each, middle + PITCH * (place - (points.length - 1) / 2))),
    ];
  });
  const axis = ticks.map((tick) => [
    svg("path", { class: tick ? "rule" : "rule zero", d: `M${x(tick)} ${TOP}V${bottom}` }),
    svg("text", { x: x(tick), y: bottom + 14, "text-anchor": "middle", "font-size": 10 }, format(tick)),
  ]);
  const key = keyed ? legend(report.series, bottom + 33) : { bottom: bottom + 20 };
  return figure(report, heading, key.bottom, axis, drawn, key.entries);
}
