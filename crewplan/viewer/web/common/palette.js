const HUES = 8;

/** A style that gives an element the colour of the robot or planner with this index, as `--hue`. */
export const hue = (index) => `--hue: var(--hue-${index % HUES})`;
