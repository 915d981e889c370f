// One label: its size, the spots where it might go, and its drawing.
import { svg } from "common/dom.js";
import { shortened, textWidth } from "common/measure.js";
import { beside, nearestPoint, within } from "replay/placing.js";

/** By rank; 0 is a robot. `reach` is how far from its subject a label may go. */
const LOOKS = [
  { name: "tag", size: 12, weight: 700, padding: 6, height: 19, reach: [0, 14, 30, 50, 75] },
  { name: "task", size: 11.5, weight: 600, padding: 4, height: 17, reach: [3, 12, 24, 40, 58, 80, 110] },
  { name: "landmark", size: 11, weight: 400, padding: 1, height: 14, reach: [2, 9, 18] },
  { name: "minor", size: 10, weight: 400, padding: 1, height: 12, reach: [2, 9] },
];
const AREA = { name: "area", size: 12, weight: 700, padding: 2, height: 15, reach: [] };
const LONGEST = 60;

export function prepared(label) {
  const look = label.isArea ? AREA : LOOKS[label.rank];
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

export function written({ text, look, point, radius, room, style, faint }, box) {
  const end = nearestPoint(box, point);
  const distance = Math.hypot(end[0] - point[0], end[1] - point[1]);
  const start = point.map((value, axis) => value + ((end[axis] - value) * radius) / distance);
  const isOnIt = room?.every((side, axis) => Math.abs(end[axis] - point[axis]) < side / 2);
  const isApart = !isOnIt && distance > radius + (look.name === "task" ? 0 : 6);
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
