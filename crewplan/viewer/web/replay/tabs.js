import { button, html, set } from "common/dom.js";

/** One card for several panels, of which one shows. Each is { element, tools }, under its title. */
export function tabs(panels) {
  const entries = Object.entries(panels);
  const buttons = entries.map(([title]) => button(title, () => open(title)));

  function open(chosen) {
    for (const [index, [title, { element, tools }]] of entries.entries()) {
      set(buttons[index], { "aria-pressed": `${title === chosen}` });
      for (const part of [element, tools]) part.hidden = title !== chosen;
    }
  }
  open(entries[0][0]);
  const parts = (name) => entries.map(([, panel]) => panel[name]);
  const head = html("div", { class: "card-head" }, html("div", { class: "tools" }, buttons), parts("tools"));
  return { element: html("section", { class: "card story" }, head, parts("element")), open };
}
