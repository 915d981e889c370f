// Each world's drawing: drawings/NAME/drawing.js, with any CSS beside it. It exports:
//   sight     { degrees, metres } of a robot's wedge
//   legend    [shape, words] for each symbol, where a shape returns SVG about the origin
//   draw(episode, view), which returns { ground, above, walls, update(moment) }: SVG under and over the
//             shade, boxes for labels to avoid, and a function that redraws. That returns the labels (see
//             labels.js), as the same array for as long as nothing changes. A shape with `data-thing`, a
//             thing's id, can be clicked. An `overlay`, if it returns one, goes over the robots
// and, where they apply:
//   cell      for a grid, whose rows run down the page and are revealed by the cell: its side in metres
//   allKnown  true where nothing is unseen, so that nothing is shaded
//   eventsAtEnd  true where a step's `events` happen as it ends
//   load(episode, robot, moment)      what a robot carries, as { words, style }, where `held_by` cannot say
//   doers(episode, subtask, moment)   the robots that have worked on a subtask, where several share one

const DRAWINGS = new Map([
  ["household", "household"],
  ["ai2thor", "household"],
  ["rescue", "rescue"],
  ["airspace", "airspace"],
]);

export const drawingFor = (env) => import(`drawings/${DRAWINGS.get(env) ?? "plain"}/drawing.js`);

export function loadOf(episode, drawing, robot, moment) {
  if (drawing.load) return drawing.load(episode, robot, moment);
  const held = episode.heldBy(robot, moment.shown);
  return held && { words: `holds ${episode.names.told(held, moment)}` };
}
