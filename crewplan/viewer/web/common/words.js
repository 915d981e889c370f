import { data } from "common/data.js";

export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export const seconds = (time) => `${time.toFixed(1)} s`;

export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** "CoffeeTable" becomes "coffee table", and "TVStand" "TV stand". */
export const spaced = (kind) =>
  kind
    .replace(/(?<=[a-zA-Z])(?=[A-Z][a-z])/g, " ")
    .replace(/[A-Z](?=[a-z])/g, (first) => first.toLowerCase());

/** How an episode ended, and whether that is good. */
export function outcome({ status, success, excused, failure = status }) {
  if (excused) return { words: "not scored", tone: "plain" };
  if (success) return { words: "success", tone: "good" };
  if (success === null && status === "done") return { words: "done", tone: "good" };
  return { words: data.failures[failure], tone: "bad" };
}
