// One episode's heading, verdict, plan and panels, joined to the clock and to each other.
import { data } from "common/data.js";
import { html } from "common/dom.js";
import { seconds } from "common/words.js";
import { heading } from "replay/heading.js";
import { log } from "replay/log.js";
import { stage } from "replay/stage.js";
import { eventsOf } from "replay/story.js";
import { subtasks } from "replay/subtasks.js";
import { tabs } from "replay/tabs.js";
import { timeline } from "replay/timeline.js";
import { verdict } from "replay/verdict.js";

const LOG = "What happened";

/** `onMove` hears when `view()`, the zoom and the robot followed, has changed. */
export function column(episode, drawing, clock, onMove) {
  const { result } = episode.record;
  const story = eventsOf(episode, drawing);
  const takeovers = story.filter(({ kind }) => kind === "takeover");
  let followed = null;
  const plan = stage(episode, drawing, {
    onMove,
    onSelect,
    title: ({ step }) => `${result.planner}, step ${step.number}`,
    caption: (moment) => provenance(result, moment),
  });
  const choose = (robot) => plan.select(robot === followed ? null : robot);
  const lanes = timeline(episode, drawing, clock, takeovers, choose);
  const [events, beliefs] = [log(episode, clock, story), subtasks(episode, drawing)];
  const panels = tabs({ [LOG]: events, "Team's view": beliefs });
  clock.follow(() => {
    const moment = episode.moment(clock.at);
    // The log reads the layout, which is cheap only before the others have changed it.
    for (const part of [events, plan, lanes, beliefs]) part.update(moment);
  });

  function onSelect(robot) {
    followed = robot;
    lanes.select(robot);
    events.select(robot);
    onMove();
  }

  function go(step, thing) {
    clock.jump(episode.steps[step].end);
    plan.show(thing);
  }

  function listTakeovers() {
    panels.open(LOG);
    events.only("Takeovers");
  }

  function view() {
    const { zoom, centre } = plan.camera;
    const numbers = [zoom, ...centre].map((value) => Number(value.toFixed(4)));
    return zoom > 1 || followed ? [...numbers, followed ?? ""].join("_") : "";
  }

  function restore(text) {
    const words = text.split("_");
    const [zoom, x, y] = [0, 1, 2].map((index) => Number.parseFloat(words[index]));
    if ([zoom, x, y].every(Number.isFinite)) plan.restore([x, y], zoom);
    plan.select(words.slice(3).join("_"));
  }

  const element = html(
    "article",
    { class: "episode" },
    heading(episode.record, takeovers.length, listTakeovers),
    verdict(episode, go),
    plan.element,
    html("div", { class: "panels" }, lanes.element, panels.element),
  );
  return { element, view, restore };
}

function provenance({ episode, scene, planner, model, env }, { step, time }) {
  const caption = [
    `${scene}, step ${step.number}, ${seconds(time)}. Planner: ${planner}. Model: ${model}.`,
    `Simulator: ${data.simulators[env]}.`,
  ];
  return { name: `${episode}.step${step.number}`, caption };
}
