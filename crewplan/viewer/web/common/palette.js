const HUES = 8;
const GOLDEN_ANGLE = 137.5;

/** A style that gives an element the colour of the robot or planner with this index, as `--hue`. */
export function hue(index) {
  if (index < HUES) return `--hue: var(--hue-${index})`;
  const [angle, shade] = [(index * GOLDEN_ANGLE) % 360, 0.05 * (index % 3)];
  return `--hue: light-dark(oklch(${0.53 - shade} 0.15 ${angle}), oklch(${0.74 + shade} 0.12 ${angle}))`;
}
