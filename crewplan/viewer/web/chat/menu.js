// What the robot that you steer can do with the thing that you clicked.
import { button, html } from "common/dom.js";

const MARGIN = 8;

function choicesFor({ id, abilities, states }, held) {
  const [can, is] = [new Set(abilities), new Set(states)];
  return [
    can.has("pickup") && !held && ["Pick up", "PickupObject"],
    can.has("receptacle") && held && held.id !== id && ["Put it here", "PutObject"],
    can.has("open") && (is.has("open") ? ["Close", "CloseObject"] : ["Open", "OpenObject"]),
    can.has("toggle") && (is.has("on") ? ["Switch off", "ToggleObjectOff"] : ["Switch on", "ToggleObjectOn"]),
    can.has("slice") && !is.has("sliced") && ["Slice", "SliceObject"],
    is.has("dirty") && ["Clean", "CleanObject"],
    ["Go to", "NavigateTo"],
  ].filter(Boolean);
}

export function thingMenu(onChoice) {
  const element = html("div", { class: "card menu", role: "dialog", "aria-label": "Actions", hidden: true });
  let pointer = [0, 0];

  addEventListener("pointerdown", (event) => {
    pointer = [event.clientX, event.clientY];
    if (!element.contains(event.target)) element.hidden = true;
  });
  addEventListener("keydown", (event) => {
    if (event.key === "Escape") element.hidden = true;
  });

  function show(...children) {
    element.replaceChildren(...children);
    element.hidden = false;
    element.style.left = `${Math.min(pointer[0] + MARGIN, innerWidth - element.offsetWidth - MARGIN)}px`;
    element.style.top = `${Math.min(pointer[1] + MARGIN, innerHeight - element.offsetHeight - MARGIN)}px`;
  }

  function offer(thing, name, held) {
    const choose = (verb) => () => {
      element.hidden = true;
      onChoice(verb, name);
    };
    show(
      html("h3", {}, name),
      ...choicesFor(thing, held).map(([words, verb]) => button(words, choose(verb))),
    );
  }

  return { element, offer, tell: (words) => show(html("p", { class: "muted" }, words)) };
}
