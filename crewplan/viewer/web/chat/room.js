// The room, live, on the replay's stage. Each order is an episode that grows as its steps arrive.
import { html } from "common/dom.js";
import { Episode } from "replay/episode.js";
import { stage } from "replay/stage.js";

/** Real seconds. Further behind the robots than this, the picture skips ahead. */
const MOST_LAG = 0.4;
const BLINK = 0.001;

/** `speed` is simulated seconds to a real one, or 0 for no limit. `handlers` are the stage's. */
export function liveRoom(drawing, speed, handlers) {
  const element = html("div", { class: "room" });
  let [episode, plan, frame] = [];
  let [film, drawnAt, followed] = [0, 0, null];

  function play(now) {
    const passed = Math.max(now - drawnAt, 0) / 1000;
    const earliest = episode.duration - speed * MOST_LAG;
    film = Math.min(Math.max(film + passed * speed, earliest), episode.duration);
    drawnAt = now;
    plan.update(episode.moment(film));
    frame = film < episode.duration ? requestAnimationFrame(play) : null;
  }

  function open(opening) {
    const camera = plan?.camera;
    episode = new Episode({ ...opening, steps: [] });
    plan = stage(episode, drawing, { ...handlers, onSelect: (robot) => (followed = robot) });
    film = 0;
    element.replaceChildren(plan.element);
    plan.update(episode.moment(0));
    if (camera?.zoom > 1) plan.restore(camera.centre, camera.zoom);
    if (followed) plan.select(followed);
  }

  function update({ opening, steps }) {
    if (opening) open(opening);
    for (const step of steps) episode.extend(step, BLINK);
    if (!frame && steps.length) {
      drawnAt = performance.now();
      frame = requestAnimationFrame(play);
    }
  }

  const holds = (name) => episode.heldBy({ name }, episode.steps.at(-1));
  return { element, update, holds, robots: () => episode.robots };
}
