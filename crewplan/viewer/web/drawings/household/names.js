// Which things of a room get a label, and what it says.
import { spaced } from "common/words.js";

/** Metres within which one label serves for several landmarks of a kind. */
const NEIGHBOURLY = 1.3;
/** More of one kind than this in the task, and only those in use just now get a label of their own. */
const CROWD = 4;
const MINOR = /Knob|Holder|Hanger|Faucet|Curtain|Blinds|ShowerHead/;
const ALWAYS_TOLD = new Set(["on", "open"]);

export function namesOf(present, seen, room, view, step) {
  const { episode } = room;
  const atFirst = new Map(episode.record.scene.things.map((thing) => [thing.id, thing.states]));
  const inUse = new Set(Object.values(step.outcomes).map((outcome) => outcome.target));
  const inTask = present.filter(room.inTask);
  const isCrowded = (thing) => inTask.filter(({ kind }) => kind === thing.kind).length > CROWD;
  const area = ({ box }) => box.size[0] * box.size[2];
  const landmarks = [];

  return present
    .toSorted((a, b) => area(b) - area(a))
    .flatMap((thing) => {
      const box = thing.parts.toSorted((a, b) => area({ box: b }) - area({ box: a }))[0] ?? thing.box;
      const point = view.at(box.centre[0], box.centre[2]);
      const place = room.isFixture(thing)
        ? onFixture(box, point, view)
        : { point, radius: room.dotRadius(thing) };
      const isNews = (state) => !atFirst.get(thing.id)?.includes(state);
      if (inUse.has(thing.id) || (room.inTask(thing) && !isCrowded(thing))) {
        const isSwitch = thing.abilities.includes("toggle") && room.isWanted(thing);
        const states = thing.states.filter(
          (state) => isNews(state) || ALWAYS_TOLD.has(state) || (isSwitch && state === "off"),
        );
        const container = room.container(thing, step);
        const remarks = container ? [`in ${spaced(container.kind)}`] : states.sort();
        const name = seen.has(thing) ? episode.nameOf(thing) : thing.kind;
        return [{ ...place, rank: 1, text: [name, ...remarks].join(" · "), faint: !seen.has(thing) }];
      }
      const text = spaced(thing.kind);
      if (!room.isFixture(thing)) return room.container(thing, step) ? [] : [{ ...place, rank: 3, text }];
      if ((room.isBuiltIn(thing) || thing.kind.endsWith("Basin")) && !room.inTask(thing)) return [];
      const isNear = (other) =>
        Math.hypot(other.point[0] - point[0], other.point[1] - point[1]) < NEIGHBOURLY * view.scale;
      if (landmarks.some((other) => other.text === text && isNear(other))) return [];
      const covers = (other) =>
        other.room?.every((side, axis) => Math.abs(other.point[axis] - point[axis]) < side / 2);
      if (room.isSeat(thing) && landmarks.some(covers)) return [];
      landmarks.push({ ...place, text });
      return [{ ...place, rank: MINOR.test(thing.kind) && !room.inTask(thing) ? 3 : 2, text }];
    });
}

/** Large fixtures are written on; small ones, beside. */
function onFixture({ size, yaw }, point, view) {
  const turned = Math.abs(Math.sin((yaw * Math.PI) / 180)) > Math.SQRT1_2;
  const room = (turned ? [size[2], size[0]] : [size[0], size[2]]).map((side) => side * view.scale);
  const radius = Math.max(Math.min(...room) / 2, 4);
  return Math.min(...room) > 20 && Math.max(...room) > 34 ? { point, radius, room } : { point, radius };
}
