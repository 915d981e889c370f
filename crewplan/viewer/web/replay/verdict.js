// How each part of the goal truly ended and, apart from that, what the team believed. Python judged both.
import { button, card, html } from "common/dom.js";
import { counted } from "common/words.js";
import { ending } from "replay/log.js";
import { notesOf } from "replay/story.js";
import { standings } from "replay/subtasks.js";

/** `go(step, thing)` shows the end of a step. */
export function verdict(episode, go) {
  const { record, parts, falseBeliefs, lateness, steps } = episode;
  const { result } = record;
  const last = steps.length - 1;
  const row = (kind, tone, { text, step, things }) =>
    html(
      "li",
      { "data-verdict": kind },
      html("span", { class: `pill ${tone}` }, kind),
      html("span", { class: "text", dir: "auto" }, text),
      button(step ? `Step ${step}` : "Start", () => go(step, things?.[0]), { class: "when" }),
    );
  const [met, unmet] = [true, false].map((holds) => parts.filter((part) => part.holds === holds));
  const tasks = standings(notesOf(episode));
  const stopped = result.status !== "done" && { text: ending(result), step: last };
  const given = parts.length ? [] : tasks.filter(({ kind }) => kind === "dropped");
  const truth = [
    unmet.map((part) => row(part.rule ? "broken" : "unmet", "bad", part)),
    lateness && row("late", "bad", { text: lateness, step: last }),
    given.map(({ why, step }) => row("dropped", "bad", { text: why, step })),
    stopped && !given.some(({ why }) => why === result.reason) && row("ended", "warn", stopped),
    result.answer && row("answer", "busy", { text: result.answer, step: last }),
    met.map((part) => row(part.rule ? "kept" : "met", "good", part)),
  ].flat();

  const lasting = falseBeliefs.filter((belief) => belief.until === null);
  const verified = tasks.filter(({ kind }) => kind === "verified").length;
  const wronglyDone = (result.failure ?? result.status) === "done" && result.success === false;
  const thought = [
    tasks.length > 0 && `${verified} of ${counted(tasks.length, "subtask")} done`,
    wronglyDone && "that it had finished",
  ].filter(Boolean);
  const [parted] = lasting;
  const belief =
    (wronglyDone || parted) &&
    html(
      "p",
      { class: "belief" },
      html(
        "span",
        { class: "text" },
        html("b", {}, "The team believed "),
        thought.join(", and "),
        ". ",
        parted && `First wrong: ${parted.text}`,
      ),
      button(`Step ${parted?.step ?? last}`, () => go(parted?.step ?? last, parted?.things[0]), {
        class: "when",
      }),
    );
  const list = truth.some(Boolean) && html("ol", { tabindex: 0 }, truth);
  return card(
    "verdict",
    "Verdict",
    html("span", { class: "muted" }, tally(result, met, parts)),
    list,
    belief,
  );
}

function tally({ excused, success }, met, parts) {
  if (excused) return "Not scored: a model's server or the simulator cut it short";
  if (parts.length) return `In truth, ${met.length} of ${counted(parts.length, "part")} of the goal met`;
  if (success === null) return "There is no goal to score it by";
  return success ? "The goal was met" : "The goal was not met";
}

/** The moments to mark on the time bar: where a part failed, and where belief left the truth. */
export function marksOf({ parts, falseBeliefs, steps }) {
  const mark = (kind) => (each) => ({ kind, text: each.text, at: steps[each.step].end });
  return [...parts.filter((part) => !part.holds).map(mark("unmet")), ...falseBeliefs.map(mark("untrue"))];
}
