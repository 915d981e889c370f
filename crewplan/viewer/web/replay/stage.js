// The picture. An environment's drawing supplies the world; this adds the unseen, the robots and the names.
//
// A drawing is drawings/NAME/drawing.js, with any CSS beside it, and is listed in player.js. It exports:
//   sight     { degrees, metres } of a robot's wedge
//   cell      only for a grid, whose rows run down the page and are revealed by the cell: its side in metres
//   allKnown  true where nothing is unseen, so that nothing is shaded
//   legend    [shape, words] for each symbol, where a shape returns SVG about the origin
//   draw(episode, view), which returns { ground, above, walls, update(moment) }: SVG under and over the
//             shade, boxes for labels to avoid, and a function that redraws. That returns the labels (see
//             labels.js), as the same array for as long as nothing changes

import { data } from "common/data.js";
import { button, card, choice, html, set, setText, svg } from "common/dom.js";
import { saveButton } from "common/picture.js";
import { seconds } from "common/words.js";
import { fog } from "replay/fog.js";
import { labels } from "replay/labels.js";
import { legend, scaleBar } from "replay/legend.js";
import { robots } from "replay/robots.js";
import { View } from "replay/view.js";

const DETAIL = [
  ["3", "All names"],
  ["2", "Task and furniture"],
  ["1", "Task alone"],
];
const MOST_ZOOM = 8;
const NARROW = 600;
let stages = 0;

function provenance({ episode, scene, planner, model, env }, { step, time }) {
  const caption = [
    `${scene}, step ${step.number}, ${seconds(time)}. Planner: ${planner}. Model: ${model}.`,
    `Simulator: ${data.simulators[env]}.`,
  ];
  return { name: `${episode}.step${step.number}`, caption };
}

export function stage(episode, drawing) {
  const id = `stage${++stages}`;
  const { outline, name } = episode.record.scene;
  const picture = svg("svg", { role: "img", "aria-label": `Plan of ${name}` });
  const frame = html("div", { class: "frame" }, picture);
  let [zoom, detail] = [1, innerWidth < NARROW ? 2 : 3];
  let paint;
  let latest;

  function build() {
    const [width, height] = [frame.offsetWidth * zoom, frame.offsetHeight * zoom];
    if (!width) return;
    const view = new View(outline, width, height, Boolean(drawing.cell));
    const world = drawing.draw(episode, view);
    const unseen = drawing.allKnown ? null : fog(episode, view, drawing.cell);
    const team = robots(episode, view, drawing.sight, id);
    const ruler = scaleBar(view);
    const names = labels(view, detail, [ruler.box], world.walls);
    set(picture, { width, height, viewBox: `0 0 ${width} ${height}` });
    picture.replaceChildren(
      svg("clipPath", { id }, svg("path", { d: view.rings([outline]) })),
      world.ground,
      svg("g", { "clip-path": `url(#${id})` }, unseen?.element, team.below),
      world.above,
      team.element,
      names.element,
      ruler.element,
    );
    paint = (moment) => {
      unseen?.update(moment);
      names.update(world.update(moment), team.update(moment));
    };
    paint(latest);
  }

  function zoomBy(factor) {
    zoom = Math.min(Math.max(zoom * factor, 1), MOST_ZOOM);
    frame.classList.toggle("zoomed", zoom > 1);
    build();
    frame.scrollTo(((zoom - 1) * frame.offsetWidth) / 2, ((zoom - 1) * frame.offsetHeight) / 2);
  }

  function setDetail(value) {
    detail = Number(value);
    build();
  }

  function update(moment) {
    latest = moment;
    setText(element.querySelector("h2"), `${episode.record.result.planner}, step ${moment.step.number}`);
    if (paint) paint(moment);
    else build();
  }

  new ResizeObserver(build).observe(frame, { box: "border-box" });
  const tools = html(
    "div",
    { class: "tools" },
    choice("Names", DETAIL, setDetail, `${detail}`),
    button("−", () => zoomBy(1 / 2), { "aria-label": "Zoom out" }),
    button("+", () => zoomBy(2), { "aria-label": "Zoom in" }),
    saveButton(picture, () => provenance(episode.record.result, latest)),
  );
  const element = card("stage", "From above", tools, frame, legend(drawing));
  return { element, update };
}
