// Metres to pixels. Seen from above, x runs to the right and z up the page, or down it on a grid.

const MARGIN = 26;

export class View {
  /** Centres the points in a picture of `zoom` times this size. */
  constructor(points, width, height, rowsDown, zoom) {
    this.up = rowsDown ? -1 : 1;
    const [xs, zs] = [0, 1].map((axis) => points.map((point) => point[axis]));
    this.bounds = {
      left: Math.min(...xs),
      right: Math.max(...xs),
      near: Math.min(...zs),
      far: Math.max(...zs),
    };
    const { left, right, near, far } = this.bounds;
    this.width = width * zoom;
    this.height = height * zoom;
    this.scale = zoom * Math.min((width - 2 * MARGIN) / (right - left), (height - 2 * MARGIN) / (far - near));
    this.centre = [(left + right) / 2, (near + far) / 2];
  }

  at(x, z) {
    return [
      this.width / 2 + (x - this.centre[0]) * this.scale,
      this.height / 2 - (z - this.centre[1]) * this.scale * this.up,
    ];
  }

  line(points) {
    const pixels = points.map(([x, z]) => this.at(x, z).map((value) => value.toFixed(1)));
    return pixels.length ? `M${pixels.join("L")}` : "";
  }

  rings(rings) {
    return rings.map((ring) => `${this.line(ring)}Z`).join("");
  }

  /** Puts a shape that was drawn about the origin, facing up, at a point and heading. */
  place(x, z, heading = 0) {
    return `translate(${this.at(x, z).map((value) => value.toFixed(2))}) rotate(${heading.toFixed(1)})`;
  }
}
