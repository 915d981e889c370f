// The one playhead that every part of a replay follows.

const SLACK = 1e-4;

export class Clock {
  at = 0;
  speed = 1;
  playing = false;
  #listeners = [];
  #frame = 0;

  /** `stops` are the times at which steps end, in order. */
  constructor(stops) {
    this.stops = stops;
    this.duration = stops.at(-1);
  }

  follow(listener) {
    this.#listeners.push(listener);
  }

  seek(at) {
    this.at = Math.min(Math.max(at, 0), this.duration);
    if (this.at === this.duration) this.halt();
    for (const listener of this.#listeners) listener(this);
  }

  /** Pause at a time. */
  jump(at) {
    this.halt();
    this.seek(at);
  }

  next() {
    this.jump(this.stops.find((stop) => stop > this.at + SLACK) ?? this.duration);
  }

  previous() {
    this.jump(this.stops.findLast((stop) => stop < this.at - SLACK) ?? 0);
  }

  toggle() {
    if (this.playing) return this.jump(this.at);
    let before = performance.now();
    const advance = () => {
      const now = performance.now();
      this.#frame = requestAnimationFrame(advance);
      this.seek(this.at + ((now - before) / 1000) * this.speed);
      before = now;
    };
    if (this.at === this.duration) this.at = 0;
    this.playing = true;
    advance();
  }

  halt() {
    this.playing = false;
    cancelAnimationFrame(this.#frame);
  }
}
