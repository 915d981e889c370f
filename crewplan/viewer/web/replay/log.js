// What happened, in order, by kind, robot or words. What is yet to come is greyed.
import { button, choice, html } from "common/dom.js";
import { searchBox, searchFor } from "common/search.js";
import { capitalised, counted, outcome } from "common/words.js";
import { badge } from "replay/badge.js";
import { hasHappened } from "replay/story.js";

const TONES = {
  bad: ["failed", "fault", "dropped", "refuted", "untrue", "unmet", "broken"],
  warn: ["forced", "reopened", "corrected", "mistaken", "takeover", "assumed"],
  good: ["verified", "confirmed"],
  busy: ["model", "asked", "answer"],
};
const FILTERS = {
  Failures: ["failed", "fault", "forced", "corrected", "dropped", "unmet", "broken", "untrue"],
  Checks: ["verified", "reopened", "claimed", "confirmed", "refuted", "untrue"],
  Mistakes: ["mistaken", "renamed", "untrue"],
  Takeovers: ["takeover"],
  "Questions and assumptions": ["asked", "answer", "assumed"],
  Model: ["model"],
};

export function log(episode, clock, story) {
  const events = [...story, { kind: "ending", at: episode.duration }];
  const rows = events.map((event) => row(event, episode, clock));
  const list = html("ol", { tabindex: 0 }, rows);
  const count = (kinds) => events.filter(({ kind }) => kinds.includes(kind)).length;
  const offered = Object.entries(FILTERS).filter(([, kinds]) => count(kinds));
  const options = offered.map(([name, kinds]) => [name, `${name} (${count(kinds)})`]);
  const kind = choice("Show", [["", `All (${events.length})`], ...options], filter);
  const search = searchBox("Filter the log", "Filter", filter);
  const note = html("p", { class: "muted", role: "status", hidden: true });
  let [shown, robot] = [-1, null];

  function filter() {
    const hasWords = searchFor(search.value);
    const isAbout = (event) =>
      !robot || event.robot === robot || event.text?.split(/[\s,:]+/).includes(robot);
    for (const [index, event] of events.entries()) {
      const text = `${event.kind} ${event.robot ?? ""} ${rows[index].lastChild.textContent}`;
      const ofKind = FILTERS[kind.value]?.includes(event.kind) ?? true;
      rows[index].hidden = !(ofKind && hasWords(text) && isAbout(event));
    }
    const left = counted(rows.filter((each) => !each.hidden).length, "row");
    note.textContent = robot ? `${left} about ${robot}` : left;
    note.hidden = !robot && !search.value;
    scroll();
  }

  function scroll() {
    const latest = rows.slice(0, shown).findLast((each) => !each.hidden);
    list.scrollTop = latest ? latest.offsetTop + latest.offsetHeight - 0.75 * list.clientHeight : 0;
  }

  function update(moment) {
    const known = events.filter((event) => hasHappened(event, moment)).length;
    if (known === shown) return;
    shown = known;
    for (const [index, each] of rows.entries()) each.classList.toggle("future", index >= known);
    scroll();
  }

  function select(name) {
    robot = name;
    filter();
  }

  function only(name) {
    kind.value = name;
    filter();
  }
  const tools = html("div", { class: "tools" }, kind, search);
  return { element: html("div", { class: "log" }, note, list), tools, update, select, only };
}

function row(event, episode, clock) {
  const end = event.kind === "ending" && outcome(episode.record.result);
  const tone = end.tone ?? Object.keys(TONES).find((name) => TONES[name].includes(event.kind)) ?? "plain";
  // A check is filed under the robot whose word it tests, but is told of the witness.
  const isNamed = ["confirmed", "refuted"].includes(event.kind) || event.text?.startsWith(`${event.robot} `);
  const who = event.robot && !isNamed && [badge(episode, event.robot), " "];
  return html(
    "li",
    { "data-kind": event.kind },
    button(end ? "End" : `Step ${event.step}`, () => clock.jump(event.at), { class: "when" }),
    html("span", { class: `pill ${tone}` }, end.words ?? event.kind),
    html("div", { class: "text", dir: "auto" }, who, account(event, episode)),
  );
}

function account(event, { record }) {
  if (event.kind === "model") return exchange(event.call);
  if (event.kind === "ending") return ending(record.result);
  if (event.kind !== "failed") return event.text;
  const { action, reason } = event.outcome;
  const corrections = event.corrections.map((text) =>
    html("p", { class: "correction" }, `Correction: ${text}`),
  );
  return [html("code", {}, action), reason && `: ${reason}`, corrections];
}

export function ending({ reason, success, failure }) {
  const but = failure === "late" ? ", but too late" : ", but it was not";
  return capitalised(reason ?? `the team said that it was done${success === false ? but : ""}`);
}

function exchange(call) {
  const tokens = counted(call.prompt_tokens + call.completion_tokens, "token");
  const summary = [call.role, call.model, tokens, call.cached && "cached", call.error && "rejected"];
  const passage = (title, text) => [html("h3", {}, title), html("pre", {}, text)];
  const wording = (content) =>
    Array.isArray(content) ? content.map((part) => part.text ?? "[a picture]").join("\n") : `${content}`;
  return html(
    "details",
    {},
    html("summary", {}, summary.filter(Boolean).join(" · ")),
    call.messages.map(({ role, content }) => passage(`Prompt (${role})`, wording(content))),
    passage("Reply", call.reply ?? "none"),
    call.error && passage("Why it was rejected", call.error),
  );
}
