// Writes names on the picture so that none covers another, or a robot.
//
// A label is { text, point, radius, rank, room?, faint?, isArea? }, in pixels. Rank 1 matters to the task, 2 is a
// landmark and 3 is the rest. One with `room` (width, height) is written on its subject where it can be.
// One with no text only keeps its spot clear.
import { svg } from "common/dom.js";
import { boxAround, firstFree, overlap } from "replay/placing.js";
import { prepared, written } from "replay/plates.js";

const SIDES = 8;

/** `walls` are avoided where there is a choice. */
export function labels(view, detail, walls) {
  const [still, moving] = [svg("g"), svg("g")];
  const element = svg("g", { class: "labels" }, still, moving);
  const sides = new Map();
  let [wanted, settled, shown] = [null, [], []];

  /** The world's labels keep their places for as long as the world stands still. */
  function settle(reserved) {
    const size = ({ room, radius }) => (room ? room[0] * room[1] : radius ** 2);
    const footprint = ({ point, room, radius }) =>
      boxAround(point, ...(room ?? [2 * radius]).map((side) => side - 3));
    const dots = wanted.filter(({ room }) => !room);
    const taskDots = dots.filter(({ rank }) => rank === 1).map(footprint);
    const taken = [...reserved];
    const inTurn = wanted
      .filter(({ rank, text }) => text && rank <= detail)
      .sort((a, b) => a.rank - b.rank || size(a) - size(b));
    return inTurn.map(prepared).flatMap((label) => {
      // On another landmark, a name would be read as that one's, unless its subject stands there.
      const misleads = (other) =>
        label.room
          ? size(other) < size(label)
          : label.rank === 2 && !overlap(footprint(other), boxAround(label.point, 0));
      const others = wanted.filter(
        (other) => other.room && !other.isArea && other.rank < 3 && misleads(other),
      );
      const clutter = [...walls, ...others.map(footprint)];
      const choices = [
        [...clutter, ...dots.map(footprint)],
        ...(label.rank < 3 ? [[...clutter, ...taskDots], taskDots] : []),
      ];
      const box = choices.reduce(
        (found, avoid) => found ?? firstFree(view, label.spots, [...taken, ...avoid]),
        null,
      );
      if (!box) return [];
      taken.push(box);
      return [{ ...label, box, drawn: written(label, box), taskDots }];
    });
  }

  /** A tag keeps to its side while that is free, so that it does not flicker as the robot drives. */
  function tag(robot, index, taken, others) {
    const label = prepared({ ...robot, rank: 0 });
    const near = [label.spots[sides.get(index) ?? 1], ...label.spots.slice(0, 2 * SIDES)];
    const sparing = (rank) => [
      ...taken,
      ...others.filter((each) => each.rank <= rank).map(({ box }) => box),
      ...(others[0]?.taskDots ?? []),
    ];
    const box =
      firstFree(view, near, sparing(2)) ??
      firstFree(view, near, sparing(1)) ??
      firstFree(view, label.spots, taken);
    if (!box) return null;
    sides.set(index, label.spots.indexOf(box) % SIDES);
    taken.push(box);
    return written(label, box);
  }

  /** `reserved` boxes are never written on. */
  function update(worldLabels, robotLabels, reserved) {
    if (worldLabels !== wanted) {
      const differ = JSON.stringify(worldLabels) !== JSON.stringify(wanted);
      wanted = worldLabels;
      if (differ) settled = settle(reserved);
    }
    const taken = [...reserved, ...robotLabels.map(({ point, radius }) => boxAround(point, 2 * radius - 4))];
    const isClear = ({ box }) => !taken.some((other) => overlap(other, box));
    const clear = settled.filter(isClear);
    const tags = robotLabels.map((robot, index) => robot.text && tag(robot, index, taken, clear));
    const covered = settled.filter((label) => label.rank === 1 && !isClear(label));
    // What matters to the task gives way to a robot, and lesser names give way to that.
    const firm = settled.filter((label) => label.rank === 1 && isClear(label)).map(({ box }) => box);
    const moved = covered.map((label) => {
      const box = firstFree(view, label.spots, [...taken, ...firm, ...label.taskDots]);
      if (box) taken.push(box);
      return box && written(label, box);
    });
    const kept = clear.filter(isClear);
    if (kept.length !== shown.length || kept.some((label, index) => label !== shown[index])) {
      shown = kept;
      write(
        still,
        kept.map(({ drawn }) => drawn),
      );
    }
    write(moving, [...moved, ...tags].filter(Boolean));
  }
  return { element, update };
}

const write = (group, all) =>
  group.replaceChildren(...all.map(({ leader }) => leader), ...all.map(({ plate }) => plate));
