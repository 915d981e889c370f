// The plan at one size. A world's drawing supplies the world; this adds the unseen, the team and the names.
import { set, svg } from "common/dom.js";
import { fog } from "replay/fog.js";
import { labels } from "replay/labels.js";
import { scaleBar } from "replay/legend.js";
import { people } from "replay/people.js";
import { robots } from "replay/robots.js";

/** `id` is unique in the page, and `detail` is the last rank of label to write. */
export function picture(episode, drawing, view, id, detail) {
  const world = drawing.draw(episode, view);
  const unseen = drawing.allKnown ? null : fog(episode, view, drawing.cell);
  const team = robots(episode, view, drawing, id);
  const walkers = people(view);
  const names = labels(view, detail, world.walls);
  const ruler = scaleBar(view);
  const plan = svg(
    "g",
    { class: "plan" },
    svg("clipPath", { id }, svg("path", { d: view.rings([episode.record.scene.outline]) })),
    world.ground,
    svg("g", { "clip-path": `url(#${id})` }, unseen?.element, team.below),
    [world.above, walkers.element, team.element, world.overlay, names.element],
  );

  /** `window` is the box that shows. */
  function paint(moment, window, selected) {
    unseen?.update(moment);
    walkers.update(moment);
    set(plan, { transform: `translate(${-window.x} ${-window.y})` });
    set(ruler.element, { transform: `translate(0 ${window.height})` });
    names.update(world.update(moment), team.update(moment, selected), [ruler.boxIn(window)]);
  }
  return { layers: [plan, ruler.element], paint };
}
