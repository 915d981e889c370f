// The live page: the room on the left, and the talk beside it.
import { talkLines } from "chat/lines.js";
import { thingMenu } from "chat/menu.js";
import { liveRoom } from "chat/room.js";
import { listen, send } from "chat/server.js";
import { data } from "common/data.js";
import { button, card, choice, html, set, setText } from "common/dom.js";
import { drawingFor } from "replay/drawings.js";

const HINT = data.model
  ? `Say what you want, or ask. ${data.model} plans.`
  : 'Give a plain order, such as "put the apple in the fridge". Free speech needs --model.';
let steered = null;

const complain = (error) => lines.add([{ kind: "problem", text: error.message }]);
const post = (path, body) => send(path, body).catch(complain);
const say = (text) => post("say", { text });

function onThing(thing, name) {
  if (!steered) menu.tell("Choose a robot under “Steer” to act on things.");
  else if (!name) menu.tell("No robot has seen this yet.");
  else menu.offer(thing, name, room.holds(steered));
}

function submit(event) {
  event.preventDefault();
  const text = input.value;
  if (!text.trim()) return;
  input.value = "";
  send("say", { text }).catch((error) => {
    input.value ||= text;
    complain(error);
  });
}

const lines = talkLines(say);
const menu = thingMenu((verb, name) => post("steer", { verb, name }));
const room = liveRoom(await drawingFor("household"), data.speed, { onThing });
const state = html("span", { class: "pill plain", role: "status" });
const stop = button("Stop", () => say("stop"), { class: "stop" });
const undo = button("Undo", () => say("undo"));
const tools = html("div", { class: "tools" }, state, undo, stop);
const hint = html("p", { class: "muted" });
const input = html("input", { "aria-label": "Your words", maxlength: data.longest, autocomplete: "off" });
const form = html("form", { onsubmit: submit }, input, html("button", {}, "Send"));
const main = html(
  "main",
  { class: "chat" },
  room.element,
  card("talk", "Talk", tools, lines.element, hint, form),
);
document.body.append(main, menu.element);
input.focus();
let takeOver;

function showStatus(status) {
  const [words, tone] = status.question ? ["asking", "warn"] : status.working ? ["working", "busy"] : [];
  setText(state, words ?? "ready");
  set(state, { class: `pill ${tone ?? "plain"}` });
  ({ steered } = status);
  takeOver.value = steered ?? "";
  setText(takeOver.options[0], steered ? "Give back" : "Steer…");
  setText(hint, steered ? `You steer ${steered}: click on a thing. The others take your orders.` : HINT);
  undo.disabled = !(status.can_undo || status.working);
  lines.ask(status.question);
}

await listen((news) => {
  room.update(news);
  if (!takeOver) {
    const robots = room.robots().map(({ name }) => [name, name]);
    takeOver = choice("Steer", [["", ""], ...robots], (robot) => post("take", { robot: robot || null }));
    undo.before(takeOver);
  }
  lines.add(news.lines);
  showStatus(news.status);
  main.dataset.ready = "";
});
setText(state, "ended");
setText(hint, "crewplan chat has ended. Its terminal says how to go on from here.");
for (const control of [input, stop, undo, takeOver, form.lastChild]) if (control) control.disabled = true;
