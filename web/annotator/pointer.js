// The mouse, pen or finger on the stage: draws, moves and resizes boxes, pans and zooms.
import { byId } from "./dom.js";
import { accepted, put, select } from "./edits.js";
import { between, moved, resized } from "./geometry.js";
import { allBoxes, changed, state } from "./state.js";
import { pan, toPhoto, zoom } from "./viewport.js";

/** @typedef {import("./geometry.js").Point} Point */

/** A press that moves by fewer screen pixels is a click. */
const SLACK = 4;

const stage = byId("stage");
/** @type {((point: Point) => void) | undefined} Set while a button is down. */
let drag;
let holdsSpace = false;

/** @param {MouseEvent} event @returns {Point} */
function onStage(event) {
  const { left, top } = stage.getBoundingClientRect();
  return { x: event.clientX - left, y: event.clientY - top };
}

/** @param {Point} a @param {Point} b */
const minus = (a, b) => ({ x: a.x - b.x, y: a.y - b.y });

/** @param {Point} last */
function startPanning(last) {
  return (/** @type {Point} */ point) => {
    pan(minus(point, last));
    last = point;
  };
}

/** @param {PointerEvent} event */
function startShaping(event) {
  const target = /** @type {HTMLElement} */ (event.target);
  const old = event.shiftKey ? undefined : allBoxes()[target.closest(".box")?.dataset.index];
  const sides = target.dataset.handle;
  const { size } = state;
  const pressed = onStage(event);
  const start = toPhoto(pressed);
  let hasBegun = false;
  select(old);
  return (/** @type {Point} */ point) => {
    const travel = minus(point, pressed);
    // Esc, or a key that opens another photo, calls the drag off.
    if (state.size !== size || (hasBegun ? !state.dragged : Math.hypot(travel.x, travel.y) < SLACK)) return;
    hasBegun = true;
    const by = minus(toPhoto(point), start);
    const box = old
      ? { ...accepted(old), ...(sides ? resized(old, sides, by, size) : moved(old, by, size)) }
      : { ...between(start, toPhoto(point), size), label: state.label, ignore: false };
    state.dragged = { box, replaces: old };
    changed();
  };
}

/** @param {PointerEvent} event */
function finish(event) {
  const { dragged } = state;
  drag = state.dragged = undefined;
  stage.classList.toggle("panning", holdsSpace);
  if (dragged && event.type === "pointerup") put(dragged.box, dragged.replaces);
  changed();
}

/** @param {boolean} isHeld */
function holdSpace(isHeld) {
  holdsSpace = isHeld;
  stage.classList.toggle("panning", isHeld);
}

export function setUpPointer() {
  stage.onpointerdown = (/** @type {PointerEvent} */ event) => {
    // First, so that a label being typed goes to the box that it was meant for.
    document.activeElement.blur();
    if (!state.size || drag) return;
    const pans = event.button !== 0 || holdsSpace;
    stage.classList.toggle("panning", pans);
    stage.setPointerCapture(event.pointerId);
    drag = pans ? startPanning(onStage(event)) : startShaping(event);
  };
  stage.onpointermove = (/** @type {PointerEvent} */ event) => {
    const point = onStage(event);
    byId("crosshair").style.setProperty("--x", `${point.x}px`);
    byId("crosshair").style.setProperty("--y", `${point.y}px`);
    if (state.size) drag?.(point);
  };
  stage.onpointerup = stage.onpointercancel = finish;
  stage.oncontextmenu = () => false;
  stage.onwheel = (/** @type {WheelEvent} */ event) => {
    event.preventDefault();
    // A pinch on a touchpad comes as small turns with Ctrl.
    const turn = event.ctrlKey && Math.abs(event.deltaY) < 50 ? 5 * event.deltaY : event.deltaY;
    if (state.size) zoom(Math.exp(-turn / 500), onStage(event));
  };
  addEventListener("keydown", ({ key, target }) => key === " " && target === document.body && holdSpace(true));
  addEventListener("keyup", ({ key }) => key === " " && holdSpace(false));
  addEventListener("blur", () => holdSpace(false));
}
