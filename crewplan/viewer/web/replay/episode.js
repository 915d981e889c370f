// A record, arranged to answer "how did things stand at this moment?". It can grow a step at a time.
//
// The clock counts seconds of film. They are the simulator's seconds, except that a step which took no time
// gets a short span, so that it can be seen and chosen. Step 0 is the start; a step includes its own end.
import { hue } from "common/palette.js";
import { Names } from "replay/names.js";

const INSTANT = 0.4;
const SLACK = 1e-6;

export class Episode {
  steps = [];
  duration = 0;
  names = new Names();
  /** By "i,j": when a square was first looked at. */
  revealed = new Map();
  /** The ids of what robots act on. */
  targets = new Set();
  #states = new Map();

  /** `explanation` is what crewplan.viewer.explanation found, where there is one. */
  constructor(record, explanation) {
    this.record = record;
    this.parts = explanation?.parts ?? [];
    this.lateness = explanation?.lateness;
    this.falseBeliefs = explanation?.false_beliefs ?? [];
    this.robots = team(Object.keys(record.start.tracks));
    for (const step of [{ report: record.start, notes: [] }, ...record.steps]) this.extend(step);
  }

  /** Take in one more step of the record. If that took no time, it is shown for `instant` seconds. */
  extend({ report, notes }, instant = INSTANT) {
    const { period } = this.record;
    const [number, start, last] = [this.steps.length, this.duration, this.steps.at(-1)];
    const ticks = Math.max(...Object.values(report.tracks).map((track) => track.poses.length)) - 1;
    this.duration += ticks * period || (number && instant);
    const time = last ? last.time + last.ticks * period : 0;
    const step = { under_way: {}, people: [], broken: [], ...report, number, notes, ticks, start, time };
    this.steps.push(Object.assign(step, { end: this.duration }));
    for (const found of report.discovered) this.names.add(found, number, this.during(step, found.tick));
    for (const [i, j, tick] of report.revealed) this.revealed.set(`${i},${j}`, this.during(step, tick));
    for (const { target } of Object.values(report.outcomes)) this.targets.add(target);
  }

  /** The film time of a tick of a step. */
  during(step, tick) {
    return step.start + Math.max(tick * this.record.period, step.number && 2 * SLACK);
  }

  /** Under the free clock, an action may span steps, and its effect comes at its end. */
  get isFree() {
    return Number.isInteger(this.steps[1]?.steps_used);
  }

  /**
   * The step, the tick within it (a fraction), and the simulator's time. `ended` is the last step that has
   * run its course, and `shown` the last whose effects have come about.
   */
  moment(film) {
    const at = Math.min(film, this.duration) + SLACK / 2;
    const step = this.steps.find((each) => film <= each.end + SLACK) ?? this.steps.at(-1);
    const tick = Math.min(Math.max((film - step.start) / this.record.period, 0), step.ticks);
    const ended = tick < step.ticks - 0.5 ? this.steps[step.number - 1] : step;
    const [time, over] = [step.time + tick * this.record.period, film >= this.duration - SLACK];
    return { at, step, tick, time, over, ended, shown: this.isFree ? ended : step };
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
    return this.#state(step).things;
  }

  heldBy(robot, step) {
    return this.#state(step).held.get(robot.name);
  }

  #state({ number }) {
    if (!this.#states.has(number)) {
      // A frame asks about two steps at most, and a long talk has too many to keep.
      if (this.#states.size > 3) this.#states.clear();
      const changes = this.steps.slice(0, number + 1).flatMap((each) => each.changed);
      const things = new Map([...this.record.scene.things, ...changes].map((thing) => [thing.id, thing]));
      const held = new Map([...things.values()].map((thing) => [thing.held_by, thing]));
      this.#states.set(number, { things, held });
    }
    return this.#states.get(number);
  }

  /** What a robot is doing in a step, in the words that it was given. */
  action(robot, step) {
    return step.outcomes[robot.name]?.action ?? step.under_way[robot.name];
  }

  /** Where all robots act in every step, one that does not has broken down. */
  isBroken(robot, step) {
    if (this.isFree) return step.broken.includes(robot.name);
    return step.number > 0 && !this.action(robot, step);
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
