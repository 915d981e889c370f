// Failures with their corrections, verifications and model calls. What is yet to come is greyed.
import { button, card, html, set } from "common/dom.js";
import { capitalised, counted, outcome } from "common/words.js";
import { badge } from "replay/badge.js";
import { opening } from "replay/episode.js";
import { eventsOf, hasHappened } from "replay/story.js";

const TONES = {
  failed: "bad",
  fault: "bad",
  forced: "warn",
  dropped: "bad",
  verified: "good",
  confirmed: "good",
  refuted: "bad",
  reopened: "warn",
  corrected: "warn",
  model: "busy",
};
const FILTERS = {
  All: () => true,
  Failures: ({ kind }) => ["failed", "fault", "forced", "corrected", "dropped"].includes(kind),
  Checks: ({ kind }) => ["verified", "reopened", "claimed", "confirmed", "refuted"].includes(kind),
  Model: ({ kind }) => kind === "model",
};

export function log(episode, clock) {
  const events = [...eventsOf(episode), { kind: "ending", step: Infinity }];
  const rows = events.map((event) => row(event, episode, clock));
  const list = html("ol", { tabindex: 0 }, rows);
  const tabs = Object.entries(FILTERS).map(([name, passes], index) =>
    button(
      `${name} ${events.filter(passes).length}`,
      ({ target }) => {
        for (const tab of tabs) set(tab, { "aria-pressed": `${tab === target}` });
        for (const [position, event] of events.entries()) rows[position].hidden = !passes(event);
      },
      { "aria-pressed": `${index === 0}` },
    ),
  );
  let shown;

  function update(moment) {
    const count = events.filter((event) => hasHappened(event, moment)).length;
    if (count === shown) return;
    shown = count;
    for (const [index, each] of rows.entries()) each.classList.toggle("future", index >= count);
    const latest = rows.slice(0, count).findLast((each) => !each.hidden);
    list.scrollTop = latest ? latest.offsetTop + latest.offsetHeight - 0.75 * list.clientHeight : 0;
  }
  return { element: card("log", "What happened", html("div", { class: "tools" }, tabs), list), update };
}

function row(event, episode, clock) {
  const step = episode.steps[event.step];
  const seek = () => clock.jump(step ? opening(step) : episode.duration);
  const end = event.kind === "ending" && outcome(episode.record.result);
  return html(
    "li",
    { "data-kind": event.kind },
    button(step ? `Step ${step.number}` : "End", seek, { class: "when" }),
    html("span", { class: `pill ${end.tone ?? TONES[event.kind] ?? "plain"}` }, end.words ?? event.kind),
    html(
      "div",
      { class: "text" },
      event.robot && [badge(episode, event.robot), " "],
      account(event, episode),
    ),
  );
}

function account(event, { record }) {
  if (event.kind === "model") return exchange(event.call);
  if (event.kind === "ending") return ending(record);
  if (event.kind !== "failed") return event.text;
  const { action, reason } = event.outcome;
  const corrections = event.corrections.map((text) =>
    html("p", { class: "correction" }, `Correction: ${text}`),
  );
  return [html("code", {}, action), reason && `: ${reason}`, corrections];
}

function ending({ result, settings }) {
  const verdict = result.success === false ? ", but the goal was not met" : "";
  const nested = (part) => (Object(part) === part ? `{${clause(part)}}` : part);
  const clause = (parts) =>
    Object(parts) === parts
      ? Object.entries(parts)
          .filter(([, value]) => value && value !== 1)
          .map(([key, value]) => `${key}: ${[value].flat().map(nested).join(", ")}`)
          .join(" · ")
      : String(parts);
  const listed = (key, title) =>
    [settings.case?.[key] ?? []]
      .flat()
      .map((parts, index) => html("p", {}, title(index + 1), " ", html("code", {}, clause(parts))));
  return [
    capitalised(result.reason ?? `the team said that it was done${verdict}`),
    listed("goal", () => "Goal"),
    listed("order", (place) => `In order, ${place}.`),
    listed("never", () => "Never"),
  ];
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
