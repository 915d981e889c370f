// A record, arranged to answer "how did things stand at this moment?".
//
// The clock counts seconds of film. They are the simulator's seconds, except that a step which took no time
// gets a short span, so that it can be seen and chosen. Step 0 is the start; a step includes its own end.
import { hue } from "common/palette.js";

const INSTANT = 0.4;
const SLACK = 1e-6;

export class Episode {
  constructor(record) {
    this.record = record;
    this.robots = team(Object.keys(record.start.tracks));
    this.steps = [];
    /** By id: the name that the team gave a thing, and when. */
    this.sightings = new Map();
    /** By "i,j": when a square was first looked at. */
    this.revealed = new Map();
    let [end, time] = [0, 0];
    for (const { report, notes } of [{ report: record.start, notes: [] }, ...record.steps]) {
      const number = this.steps.length;
      const ticks = Math.max(...Object.values(report.tracks).map((track) => track.poses.length)) - 1;
      const start = end;
      end += ticks * record.period || (number && INSTANT);
      this.steps.push({ ...report, number, notes, ticks, start, end, time });
      time += ticks * record.period;
      const when = (tick) => start + Math.max(tick * record.period, number && 2 * SLACK);
      for (const { id, name, tick } of report.discovered) this.sightings.set(id, { name, at: when(tick) });
      for (const [i, j, tick] of report.revealed) this.revealed.set(`${i},${j}`, when(tick));
    }
    this.duration = end;
  }

  /** The step, the tick within it (a fraction), and the simulator's time. */
  moment(film) {
    const at = Math.min(film, this.duration) + SLACK / 2;
    const step = this.steps.find((each) => film <= each.end + SLACK) ?? this.steps.at(-1);
    const tick = Math.min(Math.max((film - step.start) / this.record.period, 0), step.ticks);
    return {
      at,
      step,
      tick,
      time: step.time + tick * this.record.period,
      over: film >= this.duration - SLACK,
    };
  }

  /** The film time of a link's step and simulator time. Either may be NaN. A step alone means its end. */
  find(number, time) {
    const timed = (step) => time <= step.time + step.ticks * this.record.period + SLACK;
    const step =
      this.steps[number] ?? this.steps.find(timed) ?? this.steps.at(number > 0 || time > 0 ? -1 : 0);
    if (Number.isNaN(time) || !step.ticks) return step.end;
    return Math.min(Math.max(step.start + time - step.time, opening(step)), step.end);
  }

  /** Acceleration is constant between two poses, as in the simulator. */
  pose(robot, { step, tick }) {
    const { poses, baseline, heights } = step.tracks[robot.name];
    const index = Math.min(Math.floor(tick + SLACK), poses.length - 1);
    const [from, to] = [poses[index], poses[index + 1] ?? poses[index]];
    const share = index + 1 < poses.length ? tick - index : 0;
    const along = (axis) =>
      from[axis] +
      share * this.record.period * (from[axis + 2] + (share * (to[axis + 2] - from[axis + 2])) / 2);
    const turn = ((to[4] - from[4] + 540) % 360) - 180;
    return {
      x: along(0),
      z: along(1),
      height: heights?.length ? heights[index][0] + share * this.record.period * heights[index][1] : 0,
      heading: from[4] + share * turn,
      onBaseline: baseline.includes(index),
    };
  }

  /** Every thing by id, with the changes of `step` made. */
  things(step) {
    if (this.cached?.step !== step) {
      const changes = this.steps.slice(0, step.number + 1).flatMap((each) => each.changed);
      const things = new Map([...this.record.scene.things, ...changes].map((thing) => [thing.id, thing]));
      this.cached = { step, things };
    }
    return this.cached.things;
  }

  isSeen(thing, moment) {
    return this.sightings.get(thing.id)?.at <= moment.at;
  }

  nameOf(thing) {
    return this.sightings.get(thing.id)?.name ?? thing.kind;
  }

  /** A robot that has broken down acts no more, so it has no outcome. */
  isBroken(robot, step) {
    return step.number > 0 && !step.outcomes[robot.name];
  }

  heldBy(robot, step) {
    return [...this.things(step).values()].find((thing) => thing.held_by === robot.name);
  }
}

/** The first moment that belongs to a step. */
export const opening = (step) => Math.min(step.start + 10 * SLACK, step.end);

/** Each robot's mark is its initial, or its number where initials repeat. */
function team(names) {
  const initials = names.map((name) => name.charAt(0));
  const distinct = new Set(initials).size === names.length;
  return names.map((name, index) => ({
    name,
    mark: distinct ? initials[index] : `${index + 1}`,
    hue: hue(index),
  }));
}
