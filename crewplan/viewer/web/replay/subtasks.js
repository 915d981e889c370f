// The team's own view: each subtask, how it stands and who has it. A belief that is untrue is marked.
import { html, setText } from "common/dom.js";
import { badge } from "replay/badge.js";
import { hasHappened, notesOf } from "replay/story.js";

const STANDING = {
  planned: ["waiting", "plain"],
  assigned: ["in hand", "busy"],
  verified: ["verified", "good"],
  reopened: ["reopened", "warn"],
  dropped: ["dropped", "bad"],
};

export function subtasks(episode, drawing) {
  const notes = notesOf(episode);
  const list = html("ol", { tabindex: 0 });
  const tools = html("span", { class: "muted" });
  let shown;

  function update(moment) {
    const known = notes.filter((note) => hasHappened(note, moment));
    const step = moment.ended.number;
    if (shown === `${known.length} ${step}`) return;
    shown = `${known.length} ${step}`;
    const tasks = standings(known);
    const verified = tasks.filter((task) => task.kind === "verified");
    setText(
      tools,
      tasks.length ? `${verified.length} of ${tasks.length} verified by the team` : "none noted",
    );
    const untrue = episode.falseBeliefs.filter(
      (each) => each.step <= step && step < (each.until ?? Infinity),
    );
    list.replaceChildren(
      ...tasks.map(({ subtask, kind, text, robot }) => {
        const [words, tone] = STANDING[kind];
        const wrong = untrue.find((belief) => belief.subtask === subtask);
        const doers = drawing.doers?.(episode, subtask, moment) ?? [];
        const robots = new Set([...doers, (kind !== "verified" || !doers.length) && robot].filter(Boolean));
        return html(
          "li",
          {},
          html("span", { class: `pill ${wrong ? "plain" : tone}` }, words),
          html("span", { class: "text", dir: "auto" }, text),
          wrong && html("span", { class: "pill bad", title: wrong.text }, "untrue"),
          html(
            "span",
            { class: "doers" },
            [...robots].map((name) => badge(episode, name)),
          ),
        );
      }),
    );
  }
  return { element: html("div", { class: "subtasks" }, list), tools, update };
}

export function standings(notes) {
  const tasks = new Map();
  for (const { kind, subtask, text, robot, terms, step } of notes) {
    for (const task of kind === "refuted" ? tasks.values() : []) {
      const broken = task.kind === "assigned" && task.robot === robot && task.thing === terms?.thing;
      if (broken) Object.assign(task, { kind: "planned", robot: null });
    }
    if (subtask === null || !(kind in STANDING)) continue;
    const before = tasks.get(subtask);
    tasks.set(subtask, {
      subtask,
      kind,
      step,
      robot: robot ?? (kind === "verified" ? before?.robot : null),
      thing: terms?.thing,
      text: ["planned", "assigned"].includes(kind) || !before ? text : before.text,
      why: text,
    });
  }
  return [...tasks.values()];
}
