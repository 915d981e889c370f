// All that happened, each event with its `step`, and the film time `at` which it is known.
import { opening } from "replay/episode.js";
import { isMistake, withArticle } from "replay/names.js";

/** A planner notes these as it chooses a step's actions, but they tell of the step before. */
const HINDSIGHT = new Set(["verified", "reopened", "claimed", "confirmed", "refuted", "corrected"]);
const TAKEOVERS = {
  obstacle: "it was heading for an obstacle",
  person: "a person was in the way",
  "too fast": "it was going too fast",
  "not finite": "its controller's command was not a number",
};

export const hasHappened = (event, moment) => event.at <= moment.at;

const endOf = (step) => ({ step: step.number, at: step.end });
const startOf = (step) => ({ step: step.number, at: opening(step) });

/** What comes as the planner chooses a step shows from its start. That of step 1 is known from the first. */
function choosing({ steps }, number) {
  if (number >= steps.length) return endOf(steps.at(-1));
  return number === 1 ? { step: 1, at: 0 } : startOf(steps[number]);
}

export function notesOf(episode) {
  const { steps, record } = episode;
  return [...steps.map((step) => step.notes), record.closing_notes].flatMap((notes, number) =>
    notes.map((note) => ({
      ...note,
      ...(HINDSIGHT.has(note.kind) ? endOf(steps[number - 1]) : choosing(episode, number)),
    })),
  );
}

/** In the order that they came about. A failure carries the corrections that answered it. */
export function eventsOf(episode, drawing) {
  const { steps, record, parts, falseBeliefs } = episode;
  const calls = record.model_calls.map((call) => ({
    kind: "model",
    ...choosing(episode, call.step + 1),
    call,
  }));
  const effect = episode.isFree ? endOf : startOf;
  const failures = steps.flatMap((step) =>
    Object.entries(step.outcomes)
      .filter(([, outcome]) => !outcome.success)
      .map(([robot, outcome]) => ({ kind: "failed", ...effect(step), robot, outcome, corrections: [] })),
  );
  const notes = [];
  for (const note of notesOf(episode)) {
    const answers = ({ step, robot }) => step === note.step && (note.robot ?? robot) === robot;
    const answered = note.kind === "corrected" ? failures.filter(answers) : [];
    for (const failure of answered) failure.corrections.push(note.text);
    if (answered.length === 0 && note.kind !== "planned") notes.push(note);
  }
  const befell = steps.flatMap((step) => [
    ...(step.events ?? []).map((text) => ({
      kind: "fault",
      text,
      ...(drawing.eventsAtEnd ? endOf : startOf)(step),
    })),
    ...(step.forced ?? []).map((text) => ({ kind: "forced", text, ...startOf(step) })),
  ]);
  const judged = (kind, { text, step }) => ({ kind, text, ...endOf(steps[step]) });
  return [
    ...calls,
    ...befell.filter(({ at, step }) => at === steps[step].end),
    ...notes,
    ...befell.filter(({ at, step }) => at !== steps[step].end),
    ...failures,
    ...mistakesOf(episode),
    ...takeoversOf(episode),
    ...falseBeliefs.map((belief) => judged("untrue", belief)),
    ...parts.filter((part) => !part.holds).map((part) => judged(part.rule ? "broken" : "unmet", part)),
  ].sort((one, other) => one.at - other.at);
}

/** Each wrong name, and the sighting that put it right. */
function mistakesOf({ names, steps, record }) {
  const everything = [...record.scene.things, ...steps.flatMap((step) => step.changed)];
  const things = new Map(everything.map((thing) => [thing.id, thing]));
  return [...names.sightings].flatMap(([id, [first, better]]) => {
    const thing = things.get(id);
    if (!thing || !isMistake(first.name, thing)) return [];
    const truth = withArticle(thing);
    return [
      { ...first, kind: "mistaken", text: `took ${truth} for ${first.name}` },
      better && { ...better, kind: "renamed", text: `saw that ${first.name} is ${truth}: ${better.name}` },
    ].filter(Boolean);
  });
}

/** Where a record gives no causes, each spell under the baseline controller counts as one. */
export function takeoversOf(episode) {
  const tracks = episode.steps.flatMap((step) =>
    Object.entries(step.tracks).map(([robot, track]) => ({ step, robot, ...track })),
  );
  const spells = ({ step, robot, baseline }) => {
    const before = episode.steps[step.number - 1];
    const goesOn = (tick) =>
      tick ? baseline.includes(tick - 1) : before?.tracks[robot].baseline.includes(before.ticks - 1);
    return baseline.filter((tick) => !goesOn(tick)).map((tick) => ({ tick }));
  };
  const hasCauses = tracks.some((track) => track.takeovers?.length);
  return tracks.flatMap((track) =>
    (hasCauses ? (track.takeovers ?? []) : spells(track)).map(({ tick, reason, other }) => {
      const why = other ? `${other} was in the way` : (TAKEOVERS[reason] ?? reason);
      const text = `was taken over by its safety monitor: ${why ?? "the record does not say why"}`;
      const { step, robot } = track;
      return { kind: "takeover", step: step.number, at: episode.during(step, tick), robot, text };
    }),
  );
}
