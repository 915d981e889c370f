// The bar of playback controls, and their keys.
import { button, choice, html, set, setText, svg } from "common/dom.js";
import { hasAddress, writeLink } from "common/link.js";
import { themeButton } from "common/theme.js";
import { seconds } from "common/words.js";

const SPEEDS = ["0.25", "0.5", "1", "2", "4", "8"];
const TYPED = "select, [type=search]";
const ICONS = {
  play: "M4 2l10 6-10 6z",
  pause: "M3 2h4v12H3zM9 2h4v12H9z",
  previous: "M3 3h2v10H3zM13 3v10L5.5 8z",
  next: "M11 3h2v10h-2zM3 3v10l7.5-5z",
};

let clicked = null;
addEventListener("click", (event) => {
  clicked = event.detail ? event.target.closest("button") : null;
});
addEventListener("focusout", () => {
  clicked = null;
});

const icon = (d) =>
  svg("svg", { viewBox: "0 0 16 16", class: "icon", "aria-hidden": true }, svg("path", { d }));

/** `link()` gives the address of what shows, and `marks` are the moments to flag on the time bar. */
export function controls(clock, episode, { back, link, marks }) {
  const control = (name, label, key, act) =>
    button(icon(ICONS[name]), act, { class: name, "aria-label": label, title: `${label} (${key})` });
  const play = control("play", "Play", "space", () => clock.toggle());
  const scrubber = html("input", {
    type: "range",
    "aria-label": "Time",
    max: clock.duration,
    step: "any",
    oninput: () => clock.jump(scrubber.valueAsNumber),
  });
  const readout = html("span", { class: "readout" });
  const speed = choice(
    "Speed",
    SPEEDS.map((each) => [each, `${each}×`]),
    setSpeed,
    "1",
  );
  const copy = button("Copy link", async () => {
    writeLink(link());
    const copied = await navigator.clipboard?.writeText(location.href).then(
      () => true,
      () => false,
    );
    setText(copy, copied ? "Copied" : "See the address bar");
  });

  function setSpeed(value) {
    speed.value = value ?? speed.value;
    clock.speed = Number(speed.value);
  }

  const flags = marks.map(({ kind, text, at }) => {
    const style = `left: ${(100 * at) / (clock.duration || 1)}%`;
    return button("", () => clock.jump(at), { class: `flag ${kind}`, style, title: text, tabindex: -1 });
  });

  const keys = {
    " ": () => clock.toggle(),
    ArrowLeft: () => clock.previous(),
    ArrowRight: () => clock.next(),
    ",": () => clock.jump(clock.at - episode.record.period),
    ".": () => clock.jump(clock.at + episode.record.period),
    Home: () => clock.jump(0),
    End: () => clock.jump(clock.duration),
    "-": () => setSpeed(SPEEDS[speed.selectedIndex - 1]),
    "+": () => setSpeed(SPEEDS[speed.selectedIndex + 1]),
  };

  function onKey(event) {
    // Space presses a button that the keyboard has reached, but not one that was only clicked.
    const isClicked = event.target === clicked;
    const ownsKey = event.key === " " && !isClicked ? `${TYPED}, summary, button` : `${TYPED}, pre`;
    if (!keys[event.key] || event.ctrlKey || event.metaKey || event.altKey || event.target.matches?.(ownsKey))
      return;
    event.preventDefault();
    if (isClicked) event.target.blur();
    keys[event.key]();
  }

  clock.follow(() => {
    const { step, time } = episode.moment(clock.at);
    const words = `Step ${step.number} of ${episode.steps.length - 1} · ${seconds(time)}`;
    scrubber.value = clock.at;
    set(scrubber, { "aria-valuetext": words });
    setText(readout, words);
    setText(copy, "Copy link");
    set(play, { "aria-label": clock.playing ? "Pause" : "Play" });
    set(play.querySelector("path"), { d: clock.playing ? ICONS.pause : ICONS.play });
  });

  const element = html(
    "nav",
    { class: "controls", "aria-label": "Playback" },
    back,
    control("previous", "Previous step", "←", () => clock.previous()),
    play,
    control("next", "Next step", "→", () => clock.next()),
    speed,
    html("div", { class: "scrubber" }, scrubber, html("div", {}, flags)),
    readout,
    hasAddress && copy,
    themeButton(),
  );
  return { element, onKey };
}
