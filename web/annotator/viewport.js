// Zoom and pan: where the photo lies on the stage.
import { byId } from "./dom.js";
import { clamp } from "./geometry.js";
import { changed, state } from "./state.js";

/** @typedef {import("./geometry.js").Point} Point */

const MARGIN = 24;
const CLOSEST = 40;

/** @type {(Point & {scale: number, size: object}) | undefined} Unset, the photo fits the stage. */
let chosen;

/** @returns {Point} On the stage. */
export const visibleCentre = () => ({ x: byId("stage").clientWidth / 2, y: byId("stage").clientHeight / 2 });

function fitted() {
  const { width, height } = state.size;
  const { x, y } = visibleCentre();
  const scale = clamp(2 * Math.min((x - MARGIN) / width, (y - MARGIN) / height), 0.001, CLOSEST);
  return { x: x - (scale * width) / 2, y: y - (scale * height) / 2, scale };
}

/** The photo's corner on the stage, and its scale. A zoom lasts while its photo is open. */
export const view = () => (chosen?.size === state.size ? chosen : fitted());

/** @param {Point} point On the stage. @returns {Point} */
export function toPhoto(point) {
  const { x, y, scale } = view();
  return { x: (point.x - x) / scale, y: (point.y - y) / scale };
}

/** Keeps the stage's centre over the photo, so that it cannot get lost. @param {Point} corner @param {number} scale */
function place({ x, y }, scale) {
  const { size } = state;
  const centre = visibleCentre();
  chosen = {
    x: clamp(x, centre.x - scale * size.width, centre.x),
    y: clamp(y, centre.y - scale * size.height, centre.y),
    scale,
    size,
  };
  changed();
}

export function fit() {
  chosen = undefined;
  changed();
}

/** @param {number} factor @param {Point} [pivot] On the stage. */
export function zoom(factor, pivot = visibleCentre()) {
  const scale = Math.min(view().scale * factor, CLOSEST);
  if (scale <= Math.min(fitted().scale, 1)) return fitted().scale <= 1 ? fit() : undefined;
  const { x, y } = toPhoto(pivot);
  place({ x: pivot.x - x * scale, y: pivot.y - y * scale }, scale);
}

/** @param {Point} by */
export function pan(by) {
  const { x, y, scale } = view();
  place({ x: x + by.x, y: y + by.y }, scale);
}
