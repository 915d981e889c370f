// What has been said, with a button for each option of an open question.
import { button, html } from "common/dom.js";

const MOST_LINES = 500;

export function talkLines(say) {
  const list = html("ol", { role: "log", "aria-label": "The talk" });
  const options = html("div", { class: "options" });
  const element = html("div", { class: "lines" }, list, options);
  let asked = "null";

  function add(lines) {
    const follows = element.scrollHeight - element.scrollTop - element.clientHeight < 60;
    list.append(...lines.map(({ kind, text }) => html("li", { class: `said-${kind}` }, text)));
    while (list.children.length > MOST_LINES) list.firstChild.remove();
    if (follows || lines.some(({ kind }) => kind === "you")) element.scrollTop = element.scrollHeight;
  }

  function ask(question) {
    if (asked === JSON.stringify(question)) return;
    asked = JSON.stringify(question);
    const buttons = question?.options.map((option) => button(option, () => say(option))) ?? [];
    options.replaceChildren(...buttons, question ? button("No answer", () => say("")) : "");
    if (question) element.scrollTop = element.scrollHeight;
  }

  return { element, add, ask };
}
