// Finds room for labels. A box is { x, y, width, height } in pixels.

/** In order of preference: below, above, the sides, then the corners. */
const DIRECTIONS = [
  [0, 1],
  [0, -1],
  [1, 0],
  [-1, 0],
  [1, 1],
  [-1, 1],
  [1, -1],
  [-1, -1],
];
const GAP = 1.5;

export const overlap = (a, b) =>
  a.x < b.x + b.width + GAP &&
  b.x < a.x + a.width + GAP &&
  a.y < b.y + b.height + GAP &&
  b.y < a.y + a.height + GAP;

export const boxAround = ([x, y], width, height = width) => ({
  x: x - width / 2,
  y: y - height / 2,
  width,
  height,
});

const fitsIn = (view, box) =>
  box.x >= 0 && box.y >= 0 && box.x + box.width <= view.width && box.y + box.height <= view.height;

export const firstFree = (view, spots, taken) =>
  spots.find((spot) => fitsIn(view, spot) && !taken.some((box) => overlap(box, spot)));

/** Boxes on all sides of a point, at each distance in turn. */
export function beside([x, y], { width, height }, distances) {
  return distances.flatMap((distance) =>
    DIRECTIONS.map(([dx, dy]) => {
      const away = distance / Math.hypot(dx, dy);
      return boxAround([x + dx * (away + width / 2), y + dy * (away + height / 2)], width, height);
    }),
  );
}

/** Boxes centred on a point, then shifted as far as an area of `room` (width, height) about it allows. */
export function within([x, y], { width, height }, [roomX, roomY]) {
  const [spareX, spareY] = [Math.max(roomX - width, 0) / 2, Math.max(roomY - height, 0) / 2];
  return [0, 0.3, 0.6, 0.9].flatMap((share) =>
    DIRECTIONS.map(([dx, dy]) =>
      boxAround([x + dx * share * spareX, y + dy * share * spareY], width, height),
    ),
  );
}

export const nearestPoint = (box, [x, y]) => [
  Math.min(Math.max(x, box.x), box.x + box.width),
  Math.min(Math.max(y, box.y), box.y + box.height),
];
