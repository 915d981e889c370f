// What the drawing needs to know about the things of a room.
import { spaced } from "common/words.js";

/** Set into larger furniture, and so drawn beneath it. */
const BUILT_IN = new Set(["Cabinet", "Drawer", "Shelf"]);
const SEATS = new Set(["Chair", "Stool"]);
const CONTAINERS = new Set(["Box", "Cabinet", "Drawer", "Fridge", "LaundryHamper", "Microwave", "Safe"]);
const HOLLOW = /Basin|Sink|Bathtub|GarbageCan|Bowl|Pot|Pan$|Mug|Cup|Toaster|CoffeeMachine/;
const NEAR_WALL = 0.25;
const SIDES = [0, 90, 180, 270];
const PROBES = Array.from({ length: 14 }, (_, index) => 0.1 * (index + 1));

export class Room {
  #facings = new WeakMap();

  constructor(episode) {
    this.episode = episode;
    this.wanted = new Set(episode.parts.flatMap((part) => part.things));
  }

  isFixture = (thing) =>
    thing.kind !== "Floor" && !thing.abilities.includes("pickup") && !thing.states.includes("sliced");

  isBuiltIn = (thing) => BUILT_IN.has(thing.kind);

  isSeat = (thing) => SEATS.has(thing.kind);

  isWanted = (thing) => this.wanted.has(thing.id) || this.wanted.has(thing.cut_from);

  /** Whether a part of the goal has failed, by this step, on its account. */
  isUnmet = (thing, step) =>
    this.episode.parts.some(
      (part) =>
        !part.holds && part.step <= step.number && [thing.id, thing.cut_from].includes(part.things[0] ?? ""),
    );

  /** Whether the goal needs it, or a robot acts on it, or on its whole, at some time. */
  inTask = (thing) =>
    this.episode.targets.has(thing.id) ||
    this.episode.targets.has(thing.cut_from ?? thing.id) ||
    this.isWanted(thing);

  dotRadius = (thing) => (this.inTask(thing) ? 5.5 : 3.5);

  /** Lower layers are drawn first. Chairs tuck under tables, and a counter's box may run under a fridge. */
  layer(thing) {
    if (this.isBuiltIn(thing)) return -2;
    if (this.isSeat(thing)) return -1;
    if (thing.kind === "CounterTop") return -0.5;
    if (thing.kind === "Person") return 9;
    const { centre, size } = thing.box;
    if (/Sink|Basin/.test(thing.kind)) return thing.kind === "Sink" ? 0.97 : 0.98;
    const bottom = centre[1] - size[1] / 2;
    return size[0] * size[2] > 0.5 ? bottom / 10 : 1 + bottom;
  }

  /** Not the floor, nor carried, nor replaced by its slices. */
  isPresent(thing, step) {
    const cutUp = thing.states.includes("sliced") && !thing.cut_from;
    return thing.kind !== "Floor" && !cutUp && ![thing, ...this.supports(thing, step)].at(-1).held_by;
  }

  /** What it is in or on, from the innermost outwards. */
  supports(thing, step) {
    const place = this.episode.things(step).get(thing.place);
    return place ? [place, ...this.supports(place, step)] : [];
  }

  /** The nearest container that it is inside, and not just on top of. */
  container(thing, step) {
    const chain = [thing, ...this.supports(thing, step)];
    return chain.slice(1).find((support, index) => CONTAINERS.has(support.kind) && !chain[index].on_top);
  }

  /** In words: in a container, or else in or on what it rests on. Nothing for a fixture. */
  whereabouts(thing, step) {
    const container = this.container(thing, step);
    const place = container ?? this.supports(thing, step)[0];
    if (!place || this.isFixture(thing)) return null;
    return `${container || (HOLLOW.test(place.kind) && !thing.on_top) ? "in" : "on"} ${spaced(place.kind)}`;
  }

  facing(box) {
    if (!this.#facings.has(box)) this.#facings.set(box, this.#turned(box));
    return this.#facings.get(box);
  }

  /** A box turned to face its front: by preference a long side, near open floor and away from a wall. */
  #turned({ centre, size, yaw }) {
    const { floor, outline } = this.episode.record.scene;
    const views = SIDES.map((side) => {
      const [width, depth] = side % 180 ? [size[2], size[0]] : [size[0], size[2]];
      const angle = ((yaw + side) * Math.PI) / 180;
      const point = (away) => [centre[0] + away * Math.sin(angle), centre[2] + away * Math.cos(angle)];
      const open = PROBES.map((away) => isInside(floor, point(depth / 2 + away)));
      const backsOntoWall = !isInside([outline], point(-depth / 2 - NEAR_WALL));
      const gap = open.includes(true) ? open.indexOf(true) : 2 * PROBES.length;
      const merit = open.filter(Boolean).length / 4 - gap + 4 * (width > 1.1 * depth) + 3 * backsOntoWall;
      return { x: centre[0], z: centre[2], heading: yaw + side, width, depth, merit };
    });
    return views.reduce((best, view) => (view.merit > best.merit ? view : best));
  }
}

function isInside(rings, [x, z]) {
  const crossings = rings.flatMap((ring) =>
    ring.filter(([x1, z1], index) => {
      const [x2, z2] = ring.at(index - 1);
      return z1 > z !== z2 > z && x < x1 + ((z - z1) / (z2 - z1)) * (x2 - x1);
    }),
  );
  return crossings.length % 2 === 1;
}
