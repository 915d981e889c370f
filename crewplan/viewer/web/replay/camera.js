// Which part of the plan is in the frame, and the gestures that change it.
import { set } from "common/dom.js";

const MOST_ZOOM = 12;
/** A press that moves fewer pixels than this is a click. */
const JITTER = 4;
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** The plan is drawn `zoom` times the frame's size. `centre` is the point in the middle, as shares of that. */
export class Camera {
  zoom = 1;
  centre = [0.5, 0.5];

  aim(centre, zoom = this.zoom) {
    this.zoom = clamp(zoom, 1, MOST_ZOOM);
    const edge = 0.5 / this.zoom;
    this.centre = centre.map((share) => clamp(share, edge, 1 - edge));
  }

  /** `about` stays where it is. It is a point of the frame, as shares of its size from its middle. */
  zoomBy(factor, about = [0, 0]) {
    const zoom = clamp(this.zoom * factor, 1, MOST_ZOOM);
    this.aim(
      this.centre.map((share, axis) => share + about[axis] * (1 / this.zoom - 1 / zoom)),
      zoom,
    );
  }

  /** The box of a view's pixels that shows. */
  window(view) {
    const [width, height] = [view.width / this.zoom, view.height / this.zoom];
    const [x, y] = [this.centre[0] * view.width - width / 2, this.centre[1] * view.height - height / 2];
    return { x: Math.round(x), y: Math.round(y), width, height };
  }
}

/** `onDrag` gets the move and `onZoom` its factor and point, in shares of the frame; `onClick` an element. */
export function gestures(frame, { onDrag, onZoom, onClick }) {
  let press = null;

  function pointOf({ clientX, clientY }) {
    const { left, top, width, height } = frame.getBoundingClientRect();
    return [(clientX - left) / width - 0.5, (clientY - top) / height - 0.5];
  }

  function move(event) {
    if (press?.down.pointerId !== event.pointerId) return;
    const { clientX, clientY } = press.down;
    press.drags ||= Math.hypot(event.clientX - clientX, event.clientY - clientY) > JITTER;
    if (!press.drags) return;
    frame.setPointerCapture(event.pointerId);
    const [from, to] = [pointOf(press.last), pointOf(event)];
    press.last = event;
    onDrag(to.map((share, axis) => share - from[axis]));
  }

  set(frame, {
    onpointerdown: (event) => {
      press = event.button === 0 ? { down: event, last: event, target: event.target } : null;
    },
    onpointermove: move,
    onpointerup: () => {
      if (press && !press.drags) onClick(press.target);
      press = null;
    },
    onpointercancel: () => {
      press = null;
    },
    onwheel: (event) => {
      // Where the page itself scrolls, the plain wheel is left to it. A pinch comes with ctrlKey.
      if (!event.ctrlKey && document.documentElement.scrollHeight > innerHeight) return;
      event.preventDefault();
      onZoom(2 ** clamp(-event.deltaY / (event.ctrlKey ? 100 : 240), -1, 1), pointOf(event));
    },
    ondblclick: (event) => onZoom(2, pointOf(event)),
  });
}
