// Each subtask, how it stands and who has it.
import { card, html, setText } from "common/dom.js";
import { badge } from "replay/badge.js";
import { hasHappened, notesOf } from "replay/story.js";

const STANDING = {
  planned: ["waiting", "plain"],
  assigned: ["in hand", "busy"],
  verified: ["verified", "good"],
  reopened: ["reopened", "warn"],
  dropped: ["dropped", "bad"],
};

export function subtasks(episode) {
  const notes = notesOf(episode).filter((note) => note.kind in STANDING || note.kind === "refuted");
  const list = html("ol", { tabindex: 0 });
  const tally = html("span", { class: "muted" });
  let shown;

  function update(moment) {
    const known = notes.filter((note) => hasHappened(note, moment));
    if (known.length === shown) return;
    shown = known.length;
    const tasks = standings(known);
    const verified = tasks.filter((task) => task.kind === "verified");
    setText(
      tally,
      tasks.length ? `${verified.length} of ${tasks.length} verified` : "none noted by the planner",
    );
    list.replaceChildren(
      ...tasks.map(({ kind, text, robot }) => {
        const [words, tone] = STANDING[kind];
        const pill = html("span", { class: `pill ${tone}` }, words);
        return html("li", {}, pill, html("span", { class: "text" }, text), robot && badge(episode, robot));
      }),
    );
  }
  return { element: card("subtasks", "Subtasks", tally, list), update };
}

function standings(notes) {
  const tasks = new Map();
  for (const { kind, subtask, text, robot, terms } of notes) {
    for (const task of kind === "refuted" ? tasks.values() : []) {
      const broken = task.kind === "assigned" && task.robot === robot && task.thing === terms?.thing;
      if (broken) Object.assign(task, { kind: "planned", robot: null });
    }
    if (subtask === null || kind === "refuted") continue;
    const before = tasks.get(subtask);
    const holder = robot ?? (kind === "verified" ? before?.robot : null);
    tasks.set(subtask, {
      kind,
      robot: holder,
      thing: terms?.thing,
      text: ["planned", "assigned"].includes(kind) || !before ? text : before.text,
    });
  }
  return [...tasks.values()];
}
