// Under a robot's actions: each commitment that it held, and its trust as other robots checked its word.
import { html, setText } from "common/dom.js";
import { hasHappened } from "replay/story.js";

/** Null for a planner that notes no terms. A dot's height is the score; it sits where the look was taken. */
export function trust(episode, notes, robot, span) {
  if (!notes.some((note) => note.terms)) return null;
  const own = notes.filter((note) => note.robot === robot.name);
  const commitments = own
    .filter((note) => note.kind === "assigned" && note.subtask)
    .map((made) => {
      const ending = notes
        .slice(notes.indexOf(made) + 1)
        .find((note) => note.subtask === made.subtask || (note.robot === robot.name && endsWork(note, made)));
      const how = { verified: "kept", refuted: "broken" }[ending?.kind] ?? (ending ? "released" : "open");
      const style = span(made.at, ending ? ending.at : episode.duration);
      return html("i", { class: `pledge ${how}`, style, title: `Commitment, ${how}: ${made.text}` });
    });
  const verdicts = own.filter((note) => note.trust);
  const dots = verdicts.map((note) =>
    html("i", {
      class: `score ${note.kind}`,
      style: `${span(note.at, note.at)}; --score: ${note.trust[1]}`,
      title: `${note.text}. Trust to ${note.trust[0]}: ${note.trust[1].toFixed(2)}`,
    }),
  );
  const scores = html("span", { class: "scores" });

  function update(moment) {
    const latest = new Map(verdicts.filter((note) => hasHappened(note, moment)).map((note) => note.trust));
    const listed = [...latest].map(([skill, score]) => `${skill} ${score.toFixed(2)}`);
    setText(scores, listed.length ? `trust: ${listed.join(", ")}` : "");
  }
  return {
    strip: html("div", { class: dots.length ? "pledges scored" : "pledges" }, commitments, dots),
    scores,
    update,
  };
}

const endsWork = (note, made) =>
  note.kind === "refuted"
    ? note.terms?.thing === made.terms?.thing
    : note.kind === "assigned" && note.subtask;
