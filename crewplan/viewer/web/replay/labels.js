// Writes names on the picture so that none covers another, or a robot.
//
// A label is { text, point, radius, rank, room?, faint? }, in pixels. Rank 1 matters to the task, 2 is a
// landmark and 3 is the rest. One with `room` (width, height) is written on its subject where it can be.
import { svg } from "common/dom.js";
import { shortened, textWidth } from "common/measure.js";
import { beside, boxAround, fitsIn, nearestPoint, overlap, within } from "replay/placing.js";

/** By rank; 0 is a robot. `reach` is how far from its subject a label may go. */
const LOOKS = [
  { name: "tag", size: 12, weight: 700, padding: 6, height: 19, reach: [0, 14, 30, 50, 75] },
  { name: "task", size: 11.5, weight: 600, padding: 4, height: 17, reach: [3, 12, 24, 40, 58, 80, 110] },
  { name: "landmark", size: 11, weight: 400, padding: 1, height: 14, reach: [2, 12] },
  { name: "minor", size: 10, weight: 400, padding: 1, height: 13, reach: [2, 10, 22] },
];
const LONGEST = 44;

export function labels(view, detail, reserved) {
  const element = svg("g", { class: "labels" });
  const sides = new Map();
  let [wanted, settled] = [null, []];

  const firstFree = (label, taken) =>
    label.spots.find((spot) => fitsIn(view, spot) && !taken.some((box) => overlap(box, spot)));

  /** The world's labels keep their places for as long as the world stands still. */
  function settle() {
    const shown = wanted.filter(({ rank }) => rank <= detail).map(prepared);
    const dots = wanted
      .filter(({ room }) => !room)
      .map(({ point, radius, rank }) => [rank, boxAround(point, 2 * radius - 2)]);
    const [allDots, taskDots] = [dots, dots.filter(([rank]) => rank === 1)].map((some) =>
      some.map(([, box]) => box),
    );
    const taken = [...reserved];
    return shown
      .sort((a, b) => a.rank - b.rank)
      .flatMap((label) => {
        const box =
          firstFree(label, [...taken, ...allDots]) ??
          (label.rank < 3 && firstFree(label, [...taken, ...taskDots]));
        if (!box) return [];
        taken.push(box);
        return [{ ...label, box, drawn: written(label, box), taskDots }];
      });
  }

  function update(worldLabels, robotLabels) {
    if (worldLabels !== wanted) {
      wanted = worldLabels;
      settled = settle();
    }
    const bodies = robotLabels.map(({ point, radius }) => boxAround(point, 2 * radius - 4));
    const clear = settled.filter(({ box }) => !bodies.some((body) => overlap(body, box)));
    const taken = [...reserved, ...bodies];
    const tags = robotLabels.map((robot, index) => {
      const label = prepared({ ...robot, rank: 0 });
      // A tag keeps to its side while that is free, so that it does not flicker as the robot drives.
      const near = label.spots.slice(0, 16);
      const polite = { spots: [near[sides.get(index) ?? 0], ...near] };
      const box =
        firstFree(polite, [...taken, ...clear.map((each) => each.box)]) ??
        firstFree(polite, [...taken, ...clear.filter(({ rank }) => rank === 1).map((each) => each.box)]) ??
        firstFree(label, taken);
      if (!box) return null;
      sides.set(index, Math.max(near.indexOf(box), 0) % 8);
      taken.push(box);
      return written(label, box);
    });
    const isCovered = ({ box }) => taken.some((other) => overlap(other, box));
    const [covered, kept] = [settled.filter(isCovered), settled.filter((label) => !isCovered(label))];
    taken.push(...kept.map(({ box }) => box));
    const moved = covered.map((label) => {
      const box = label.rank === 1 && firstFree(label, [...taken, ...label.taskDots]);
      if (box) taken.push(box);
      return box && written(label, box);
    });
    const all = [...kept.map(({ drawn }) => drawn), ...moved, ...tags].filter(Boolean);
    element.replaceChildren(...all.map(({ leader }) => leader), ...all.map(({ plate }) => plate));
  }
  return { element, update };
}

function prepared(label) {
  const look = LOOKS[label.rank];
  const text = shortened(label.text, LONGEST);
  const size = { width: textWidth(text, look.size, look.weight) + 2 * look.padding, height: look.height };
  const around = beside(
    label.point,
    size,
    look.reach.map((distance) => distance + label.radius),
  );
  return {
    ...label,
    text,
    look,
    spots: [...(label.room ? within(label.point, size, label.room) : []), ...around],
  };
}

function written({ text, look, point, radius, style, faint }, box) {
  const end = nearestPoint(box, point);
  const distance = Math.hypot(end[0] - point[0], end[1] - point[1]);
  const start = point.map((value, axis) => value + ((end[axis] - value) * radius) / distance);
  const isApart = look.name === "task" ? distance > radius : distance > radius + 6;
  const type = { "font-size": look.size, "font-weight": look.weight };
  return {
    leader: svg("path", { class: "leader", d: isApart && `M${start}L${end}` }),
    plate: svg(
      "g",
      { class: `label ${look.name}${faint ? " faint" : ""}`, style },
      svg("rect", { ...box, rx: 4 }),
      svg("text", { x: box.x + box.width / 2, y: box.y + box.height / 2 + 0.35 * look.size, ...type }, text),
    ),
  };
}
