// A room from above: floor, walls, furniture and loose objects.
import { svg } from "common/dom.js";
import { fixture, fixtureState, swing } from "drawings/household/furniture.js";
import { namesOf, roomNames } from "drawings/household/names.js";
import { Room } from "drawings/household/room.js";

import { boxAround } from "replay/placing.js";

const WALL = 10;
/** Each episode's room outlasts a zoom, as it is slow to work out. */
const rooms = new WeakMap();

export const sight = { degrees: 90, metres: 1.9 };

export const legend = [
  [() => svg("circle", { class: "item task", r: 5 }), "in the task"],
  [() => svg("circle", { class: "item", r: 3.5 }), "other"],
  [() => svg("circle", { class: "item unseen", r: 3.5 }), "not found"],
  [() => svg("circle", { class: "item task unmet", r: 5 }), "unmet"],
  [() => svg("circle", { class: "glow", r: 6 }), "on"],
  [() => svg("path", { class: "door", d: "M-6 6V-6A12 12 0 0 1 6 6z" }), "open"],
];

export function draw(episode, view) {
  if (!rooms.has(episode)) rooms.set(episode, new Room(episode));
  const room = rooms.get(episode);
  const { outline, floor, things, walls = [] } = episode.record.scene;
  const partitions = walls.map(endsOf);
  const fixtures = things
    .filter((thing) => room.isFixture(thing))
    .sort((a, b) => room.layer(a) - room.layer(b));
  const ground = svg(
    "g",
    {},
    svg("path", { class: "wall", "stroke-width": WALL, d: view.rings([outline]) }),
    svg("path", { class: "built-in", d: view.rings([outline]) }),
    svg("path", { class: "floor", d: view.rings(floor), "fill-rule": "evenodd" }),
    fixtures.map((thing) => fixture(thing, room, view)),
    partitions.map((ends) => svg("path", { class: "wall", "stroke-width": WALL / 2, d: view.rings([ends]) })),
  );
  const above = svg("g");
  let [shown, labels, present, latest] = ["", [], [], null];

  function update(moment) {
    const step = moment.shown;
    if (step !== latest)
      present = [...episode.things(step).values()].filter((each) => room.isPresent(each, step));
    latest = step;
    const seen = new Set(present.filter((thing) => episode.names.isSeen(thing, moment)));
    const state = `${step.number} ${seen.size} ${moment.over}`;
    if (state === shown) return labels;
    shown = state;
    const isPutAway = (thing) =>
      !room.inTask(thing) && room.container(thing, step)?.states.includes("closed");
    const loose = present.filter((thing) => !room.isFixture(thing) && !isPutAway(thing));
    loose.sort((a, b) => room.inTask(a) - room.inTask(b));
    above.replaceChildren(
      ...present.flatMap((thing) => fixtureState(thing, room, view)),
      ...loose.map((thing) => item(thing, room, view, seen.has(thing), moment)),
    );
    labels = [
      ...namesOf(present, seen, room, view, moment),
      ...roomNames(episode.record.scene, view),
      ...present.flatMap((thing) => swing(thing, room, view)),
    ];
    return labels;
  }
  return { ground, above, walls: [outline, ...partitions].flatMap((ring) => wallBoxes(ring, view)), update };
}

/** The two ends of a wall inside a house. */
function endsOf({ centre, size, yaw }) {
  const angle = (yaw * Math.PI) / 180;
  const at = (along) => [centre[0] + along * Math.sin(angle), centre[2] + along * Math.cos(angle)];
  return [at(-size[2] / 2), at(size[2] / 2)];
}

function wallBoxes(outline, view) {
  return outline.map((corner, index) => {
    const [[x1, y1], [x2, y2]] = [view.at(...corner), view.at(...outline.at(index - 1))];
    return boxAround([(x1 + x2) / 2, (y1 + y2) / 2], Math.abs(x2 - x1) + WALL, Math.abs(y2 - y1) + WALL);
  });
}

function item(thing, room, view, seen, moment) {
  const [cx, cy] = view.at(thing.box.centre[0], thing.box.centre[2]);
  const classes = [
    "item",
    room.inTask(thing) && "task",
    !seen && "unseen",
    room.isUnmet(thing, moment.shown) && "unmet",
  ]
    .filter(Boolean)
    .join(" ");
  const words = [
    room.episode.names.told(thing, moment),
    ...thing.states,
    room.whereabouts(thing, moment.shown),
  ];
  const title = svg("title", {}, words.filter(Boolean).join(", "));
  return svg("circle", { class: classes, "data-thing": thing.id, cx, cy, r: room.dotRadius(thing) }, title);
}
