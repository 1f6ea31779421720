// Boxes in a photo's pixels. Whatever the user moves lands on a whole pixel inside the photo.

/** @typedef {{x: number, y: number}} Point */
/** @typedef {{width: number, height: number}} Size */
/** @typedef {Point & Size} Rect */

/** @param {number} value @param {number} least @param {number} most */
export const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

/** @param {number} value @param {number} limit */
const snap = (value, limit) => clamp(Math.round(value), 0, limit);

/** @param {Point} a @param {Point} b @returns {Rect} */
function span(a, b) {
  return { x: Math.min(a.x, b.x), y: Math.min(a.y, b.y), width: Math.abs(a.x - b.x), height: Math.abs(a.y - b.y) };
}

/** The box between two opposite corners. @param {Point} a @param {Point} b @param {Size} photo */
export function between(a, b, photo) {
  const inside = (/** @type {Point} */ { x, y }) => ({ x: snap(x, photo.width), y: snap(y, photo.height) });
  return span(inside(a), inside(b));
}

/**
 * A box that overhangs may stay so, but goes no further out.
 * @param {Rect} box @param {Point} by @param {Size} photo
 */
export function moved({ x, y, width, height }, by, photo) {
  return {
    x: clamp(x + Math.round(by.x), Math.min(x, 0), Math.max(x, photo.width - width)),
    y: clamp(y + Math.round(by.y), Math.min(y, 0), Math.max(y, photo.height - height)),
    width,
    height,
  };
}

/** @param {Rect} box @param {string} sides Of n, s, w and e. @param {Point} by @param {Size} photo */
export function resized(box, sides, by, photo) {
  const a = { x: box.x, y: box.y };
  const b = { x: box.x + box.width, y: box.y + box.height };
  if (sides.includes("w")) a.x = snap(a.x + by.x, photo.width);
  if (sides.includes("e")) b.x = snap(b.x + by.x, photo.width);
  if (sides.includes("n")) a.y = snap(a.y + by.y, photo.height);
  if (sides.includes("s")) b.y = snap(b.y + by.y, photo.height);
  return span(a, b);
}

/** Whether at least two pixels each way lie in the photo. @param {Rect} box @param {Size} photo */
export function isUsable(box, photo) {
  const { width, height } = between(box, { x: box.x + box.width, y: box.y + box.height }, photo);
  return width >= 2 && height >= 2;
}

/** @param {Size} size */
export const area = ({ width, height }) => width * height;

/** Intersection over union. @param {Rect} a @param {Rect} b */
export function overlap(a, b) {
  const width = Math.min(a.x + a.width, b.x + b.width) - Math.max(a.x, b.x);
  const height = Math.min(a.y + a.height, b.y + b.height) - Math.max(a.y, b.y);
  const shared = Math.max(width, 0) * Math.max(height, 0);
  return shared / (area(a) + area(b) - shared);
}
