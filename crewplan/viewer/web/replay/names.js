// What the team calls each thing. One that it took for another type is named again when it sees better.
import { spaced } from "common/words.js";

export class Names {
  /** By id: each sighting that gave the thing a name, in order. */
  sightings = new Map();

  add({ id, name, robot }, step, at) {
    this.sightings.set(id, [...(this.sightings.get(id) ?? []), { name, robot, step, at }]);
  }

  isSeen(thing, moment) {
    return this.sightings.get(thing.id)?.[0].at <= moment.at;
  }

  /** The name in use at a moment, or at the end. A new one is not used until its step is over. */
  of(thing, moment) {
    const all = this.sightings.get(thing.id) ?? [{ name: thing.kind }];
    const inUse = ({ step }) => !moment || moment.over || step < moment.step.number;
    return (all.findLast(inUse) ?? all[0]).name;
  }

  /** The same, with what the thing really is if the name is a mistake. */
  told(thing, moment) {
    const name = this.of(thing, moment);
    return isMistake(name, thing) ? `${name} (really ${withArticle(thing)})` : name;
  }
}

export const withArticle = ({ kind }) => `${/^[AEIOU]/.test(kind) ? "an" : "a"} ${spaced(kind)}`;

/** A name is a type and a number. "Unknown" stands for a type that planners are not told. */
export function isMistake(name, { id, kind }) {
  const takenFor = name !== id && name.match(/^(.+)_\d+$/)?.[1];
  return Boolean(takenFor) && ![kind, "Unknown"].includes(takenFor);
}
