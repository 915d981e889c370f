// Fixtures as an architect's symbols. Each is drawn about the origin, with its front up the page.
import { svg } from "common/dom.js";

const MATERIALS = {
  soft: /^(Sofa|ArmChair|Bed|DogBed|Ottoman|Footstool|Curtains|ShowerCurtain)$/,
  wet: /^(Sink|Bathtub|Toilet)$/,
  water: /Basin|Window|Mirror|Shower(Door|Glass)/,
  wood: /Table|Desk$|Dresser|Chair|Stool|Shel|TVStand|Cabinet|Drawer/,
  stone: /CounterTop/,
  plant: /Plant/,
  person: /^Person$/,
};
const ROUND = /Lamp|Plant|StoveBurner|StoveKnob|Stool$|Faucet|ShowerHead/;
const LEAST_PIXELS = 5;
const [DRAWER_OUT, WIDEST_DOOR] = [0.22, 0.55];
/** What hangs above this many metres is drawn in outline, so that it hides nothing. */
const OVERHEAD = 1.45;

const block = (x, y, width, height, rx = 2) => svg("rect", { x, y, width, height, rx });
const slab = (width, depth, rx) => block(-width / 2, -depth / 2, width, depth, rx);

function seat(width, depth) {
  const rim = 0.2 * Math.min(width, depth);
  const count = Math.max(1, Math.round(width / depth));
  const each = (width - 2 * rim) / count;
  const cushion = (_, index) => block(rim - width / 2 + index * each, -depth / 2, each, depth - 1.3 * rim, 5);
  return [slab(width, depth, 9), Array.from({ length: count }, cushion)];
}

const SYMBOLS = {
  Sofa: seat,
  ArmChair: seat,
  Bed: (width, depth) => [slab(width, depth, 6), slab(width - 12, depth - 12, 8)],
  Bathtub: (width, depth) => slab(width, depth, 10),
  BathtubBasin: (width, depth) => slab(width, depth, Math.min(width, depth) / 2.5),
  Sink: (width, depth) => slab(width, depth, 7),
  SinkBasin: (width, depth) => slab(width, depth, 9),
  Toilet: (width, depth) => slab(width, depth, Math.min(width, depth) / 2.5),
  Chair: (width, depth) => slab(width, depth, 9),
  Window: (width, depth) => slab(width, Math.min(depth, 12), 1),
  GarbageCan: (width, depth) => [slab(width, depth, 7), slab(0.75 * width, 0.75 * depth, 5)],
  Person: (width, depth) => [slab(width, depth, depth / 2), svg("circle", { r: 0.55 * depth })],
  StoveBurner: (width) => [svg("circle", { r: width / 2 }), svg("circle", { r: width / 4 })],
};

export function fixture(thing, room, view) {
  const material = Object.keys(MATERIALS).find((name) => MATERIALS[name].test(thing.kind)) ?? "metal";
  const round = (width, depth) => svg("ellipse", { rx: width / 2, ry: depth / 2 });
  const symbol = SYMBOLS[thing.kind] ?? (ROUND.test(thing.kind) ? round : slab);
  const parts = (thing.parts.length ? thing.parts : [thing.box]).map((box) =>
    shaped(box, room, view, symbol),
  );
  const overhead = thing.box.centre[1] - thing.box.size[1] / 2 > OVERHEAD ? " overhead" : "";
  return svg(
    "g",
    { class: `fixture ${material}${overhead}`, "data-thing": thing.id },
    svg("title", {}, room.episode.names.of(thing)),
    parts,
  );
}

/** The marks of a thing that is open or switched on. */
export function fixtureState(thing, room, view) {
  const marks = [];
  if (thing.states.includes("on")) {
    marks.push(shaped(thing.box, room, view, () => svg("circle", { class: "glow", r: 10 })));
  }
  if (isAjar(thing, room)) {
    marks.push(shaped(thing.box, room, view, thing.kind === "Drawer" ? drawer : door));
  }
  return marks;

  function drawer(width, depth) {
    const out = DRAWER_OUT * view.scale;
    return svg("rect", {
      class: "door",
      x: 2 - width / 2,
      y: -depth / 2 - out,
      width: Math.max(width - 4, 1),
      height: out,
    });
  }

  function door(width, depth) {
    const leaf = Math.min(width, WIDEST_DOOR * view.scale);
    const d = `M${-width / 2} ${-depth / 2}v${-leaf}a${leaf} ${leaf} 0 0 1 ${leaf} ${leaf}z`;
    return svg("path", { class: "door", d });
  }
}

/** The space that an open door or drawer takes, as a label with no text, which keeps others off it. */
export function swing(thing, room, view) {
  if (!isAjar(thing, room)) return [];
  const { x, z, heading, width, depth } = room.facing(thing.box);
  const out = thing.kind === "Drawer" ? DRAWER_OUT : Math.min(width, WIDEST_DOOR);
  const [ahead, aside] = [(depth + out) / 2, thing.kind === "Drawer" ? 0 : (out - width) / 2];
  const [sin, cos] = [Math.sin, Math.cos].map((part) => part((heading * Math.PI) / 180));
  const point = view.at(x + ahead * sin + aside * cos, z + ahead * cos - aside * sin);
  return [{ point, radius: (out * view.scale) / 2, rank: 1 }];
}

const isAjar = (thing, room) =>
  thing.states.includes("open") && room.isFixture(thing) && !/Blinds|Curtain|Toilet/.test(thing.kind);

function shaped(box, room, view, symbol) {
  const { x, z, heading, width, depth } = room.facing(box);
  const pixels = (metres) => Math.max(metres * view.scale, LEAST_PIXELS);
  return svg("g", { transform: view.place(x, z, heading) }, symbol(pixels(width), pixels(depth)));
}
