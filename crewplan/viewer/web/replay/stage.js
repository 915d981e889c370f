// The plan in its frame, with its tools. It needs only an episode, which may still be growing.
import { button, card, choice, html, set, setText, svg } from "common/dom.js";
import { saveButton } from "common/picture.js";
import { Camera, gestures } from "replay/camera.js";
import { legend, symbolsOf } from "replay/legend.js";
import { picture } from "replay/picture.js";
import { View } from "replay/view.js";

const DETAIL = [
  ["3", "All names"],
  ["2", "Task and furniture"],
  ["1", "Task alone"],
];
const NARROW = 600;
let stages = 0;

/**
 * Each option is a function: `onThing(thing, name)` hears of a click, `onSelect(robot)` of whom the view
 * follows, and `onMove()` of a zoom or drag. `title(moment)` heads the plan, and `caption(moment)` gives a
 * saved one its { name, caption }.
 */
export function stage(episode, drawing, { onThing, onSelect, onMove, title, caption } = {}) {
  const id = `stage${++stages}`;
  const { outline, name } = episode.record.scene;
  const plan = svg("svg", { role: "img", "aria-label": `Plan of ${name}` });
  const frame = html("div", { class: "frame" }, plan);
  const camera = new Camera();
  let [detail, selected] = [innerWidth < NARROW ? 2 : 3, null];
  let [view, drawn, latest, pending] = [];

  function build() {
    cancelAnimationFrame(pending);
    pending = null;
    const [width, height] = [frame.offsetWidth, frame.offsetHeight];
    if (!width || !latest) return;
    view = new View(outline, width, height, Boolean(drawing.cell), camera.zoom);
    drawn = picture(episode, drawing, view, id, detail);
    set(plan, { width, height, viewBox: `0 0 ${width} ${height}` });
    plan.replaceChildren(...drawn.layers);
    frame.classList.toggle("zoomed", camera.zoom > 1);
    paint();
  }

  function centreOn(x, z) {
    const [across, down] = view.at(x, z);
    camera.aim([across / view.width, down / view.height]);
  }

  function paint() {
    if (!drawn || pending) return;
    if (selected) {
      const { x, z } = episode.pose({ name: selected }, latest);
      centreOn(x, z);
    }
    drawn.paint(latest, camera.window(view), selected);
  }

  function zoomBy(factor, about) {
    camera.zoomBy(factor, about);
    pending ??= requestAnimationFrame(build);
    onMove?.();
  }

  function select(robot) {
    selected = episode.robots.some((each) => each.name === robot) ? robot : null;
    follow.value = selected ?? "";
    paint();
    onSelect?.(selected);
  }

  function onDrag(move) {
    if (selected && camera.zoom > 1) select(null);
    camera.aim(camera.centre.map((share, axis) => share - move[axis] / camera.zoom));
    paint();
    onMove?.();
  }

  function onClick(target) {
    const { robot, thing: key } = target.closest("[data-robot], [data-thing]")?.dataset ?? {};
    const thing = episode.things(latest.shown).get(key);
    if (robot) select(robot === selected ? null : robot);
    if (thing) onThing?.(thing, episode.names.isSeen(thing, latest) ? episode.names.of(thing, latest) : null);
  }

  /** Bring a thing into the frame, or the robot that has it. */
  function show(key) {
    const thing = episode.things(latest.shown).get(key);
    if (!thing || !view || camera.zoom === 1) return;
    select(thing.held_by);
    centreOn(thing.box.centre[0], thing.box.centre[2]);
    paint();
  }

  function update(moment) {
    latest = moment;
    setText(heading, title?.(moment) ?? name);
    if (drawn) paint();
    else build();
  }

  /** Go to a zoom and centre that `camera` once had. */
  function restore(centre, zoom) {
    camera.aim(centre, zoom);
    build();
  }

  function setDetail(value) {
    detail = Number(value);
    build();
  }

  gestures(frame, { onDrag, onZoom: zoomBy, onClick });
  new ResizeObserver(build).observe(frame, { box: "border-box" });
  const everyone = episode.robots.map((robot) => [robot.name, robot.name]);
  const follow = choice("Follow", [["", "Follow…"], ...everyone], select);
  const symbols = symbolsOf(episode, drawing);
  const key = legend(symbols);
  const tools = html(
    "div",
    { class: "tools" },
    follow,
    choice("Names", DETAIL, setDetail, `${detail}`),
    button("−", () => zoomBy(1 / 2), { "aria-label": "Zoom out" }),
    button("+", () => zoomBy(2), { "aria-label": "Zoom in" }),
    saveButton(plan, () => ({ name, caption: [], ...caption?.(latest), symbols })),
  );
  const element = card("stage", "From above", tools, frame, key);
  const heading = element.querySelector("h2");
  return { element, update, select, show, restore, camera };
}
