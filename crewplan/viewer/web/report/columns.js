// The columns of the list of episodes: a title, the value to sort by, and how to show it if not as it is.
import { html } from "common/dom.js";
import { marker } from "report/marker.js";

const replayOf = (...episodes) =>
  `#${new URLSearchParams(episodes.map(({ address }) => ["episode", address]))}`;
const field = (title, name) => ({ title, value: (episode) => episode[name], numeric: true });

export function columnsFor(episodes, series) {
  const byCase = Map.groupBy(
    episodes.filter(({ replay }) => replay),
    (episode) => episode.case,
  );
  const rivals = (episode) =>
    episode.replay ? byCase.get(episode.case).filter((other) => other !== episode) : [];
  const task = (episode) => episode.task ?? episode.episode;
  const together = (episode) =>
    rivals(episode).map((other) =>
      html(
        "a",
        { href: replayOf(episode, other), title: `Play both together. It ended as: ${other.outcome.words}` },
        series[other.series].label,
      ),
    );
  return [
    {
      title: "Task",
      value: task,
      show: (episode) =>
        episode.replay
          ? html("a", { href: replayOf(episode), title: episode.instruction }, task(episode))
          : `${task(episode)} (no record)`,
    },
    { title: "Scene", value: (episode) => episode.scene },
    {
      title: "Planner",
      value: (episode) => episode.series,
      show: (episode) => [marker(episode.series), series[episode.series].label],
    },
    {
      title: "Outcome",
      value: (episode) => episode.outcome.words,
      show: ({ outcome, reason }) => [
        html("span", { class: `pill ${outcome.tone}` }, outcome.words),
        reason && html("span", { class: "muted reason", title: reason }, reason),
      ],
    },
    field("Tier", "tier"),
    field("Robots", "robots"),
    field("Seed", "seed"),
    field("Steps", "steps"),
    field("Failed actions", "failed_actions"),
    { ...field("Time (s)", "sim_time_s"), show: (episode) => episode.sim_time_s.toFixed(1) },
    field("Collisions", "collisions"),
    { title: "Tokens", value: (episode) => episode.prompt_tokens + episode.completion_tokens, numeric: true },
    ...(series.length > 1
      ? [{ title: "Play beside", value: (episode) => rivals(episode).length, show: together }]
      : []),
  ];
}
