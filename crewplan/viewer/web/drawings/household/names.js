// Which things of a room get a label, and what it says.
import { spaced } from "common/words.js";

/** Metres within which one label serves for several landmarks of a kind. */
const NEIGHBOURLY = 1.3;
/** More of one kind than this in the task, and those that lie together share a label. */
const CROWD = 4;
/** Pixels to the metre below which loose things, and then furniture, go unnamed unless in the task. */
const [CLOSE, FAR] = [50, 42];
const MINOR = /Knob|Holder|Hanger|Faucet|Curtain|Blinds|ShowerHead/;
const ALWAYS_TOLD = new Set(["on", "open"]);

export function namesOf(present, seen, room, view, moment) {
  const [{ episode }, step] = [room, moment.shown];
  const atFirst = new Map(episode.record.scene.things.map((thing) => [thing.id, thing.states]));
  const inUse = new Set(Object.values(step.outcomes).map((outcome) => outcome.target));
  const inTask = present.filter(room.inTask);
  const isCrowded = (thing) => inTask.filter(({ kind }) => kind === thing.kind).length > CROWD;
  const heaps = Map.groupBy(
    inTask.filter((thing) => thing.place && isCrowded(thing)),
    ({ kind, place }) => `${kind} ${place}`,
  );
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
      const where = room.whereabouts(thing, step);
      const heap = heaps.get(`${thing.kind} ${thing.place}`) ?? [];
      const standsOut = inUse.has(thing.id) || room.isUnmet(thing, step);
      if (heap.length > 1 && heap.includes(thing) && !standsOut) {
        const text = `${heap.length} × ${spaced(thing.kind)} · ${where}`;
        const speaker = heap.find((each) => !inUse.has(each.id) && !room.isUnmet(each, step));
        return thing === speaker ? [{ ...place, rank: 1, text, faint: !seen.has(thing) }] : [];
      }
      if (standsOut || (room.inTask(thing) && !(room.isFixture(thing) && isCrowded(thing)))) {
        const isSwitch = thing.abilities.includes("toggle") && room.isWanted(thing);
        const states = thing.states.filter(
          (state) => isNews(state) || ALWAYS_TOLD.has(state) || (isSwitch && state === "off"),
        );
        const remarks = [...(room.container(thing, step) ? [] : states.sort()), where].filter(Boolean);
        const name = seen.has(thing) ? episode.names.told(thing, moment) : thing.kind;
        return [{ ...place, rank: 1, text: [name, ...remarks].join(" · "), faint: !seen.has(thing) }];
      }
      const text = spaced(thing.kind);
      if (view.scale < (room.isFixture(thing) ? FAR : CLOSE) && !room.inTask(thing)) return [];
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

export function roomNames({ rooms = [] }, view) {
  return rooms.map(({ kind, outline }) => {
    const corners = outline.map((corner) => view.at(...corner));
    const sides = [0, 1].map((axis) => corners.map((corner) => corner[axis]));
    const point = sides.map((all) => (Math.min(...all) + Math.max(...all)) / 2);
    const room = sides.map((all) => Math.max(...all) - Math.min(...all));
    return {
      text: spaced(kind).replaceAll("_", " ").toUpperCase(),
      point,
      room,
      radius: 0,
      rank: 1,
      isArea: true,
    };
  });
}

/** Large fixtures are written on; small ones, beside. */
function onFixture({ size, yaw }, point, view) {
  const turned = Math.abs(Math.sin((yaw * Math.PI) / 180)) > Math.SQRT1_2;
  const room = (turned ? [size[2], size[0]] : [size[0], size[2]]).map((side) => side * view.scale);
  const radius = Math.max(Math.min(...room) / 2, 4);
  return Math.min(...room) > 20 && Math.max(...room) > 34 ? { point, radius, room } : { point, radius };
}
