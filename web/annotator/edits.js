// Every change to a photo's boxes.
import { toast } from "./dom.js";
import { between, isUsable, moved, resized } from "./geometry.js";
import { remember, travel } from "./history.js";
import { open, step } from "./navigation.js";
import { allBoxes, changed, isProposal, state } from "./state.js";
import { save } from "./sync.js";
import { toPhoto, visibleCentre } from "./viewport.js";

/** @typedef {import("./state.js").Box} Box */

/**
 * @param {{objects?: import("./state.js").Objects, proposals?: Box[]}} change
 * @param {Box} [selected]
 * @param {string} [run] See `remember`.
 */
function edit(change, selected, run) {
  const { photo } = state;
  if (photo.objection) return toast(photo.objection);
  const before = photo.objects;
  remember(photo, run);
  Object.assign(photo, change);
  Object.assign(state, { selected, hidesBoxes: false });
  if (photo.objects !== before) save(photo);
  changed();
}

/** The same box as the user's own. @param {Box} box @returns {Box} */
export const accepted = ({ score, ...box }) => (score === undefined ? box : { ...box, label: labelOfProposals() });

export const labelOfProposals = () => state.model.label || state.label;

/** @param {Box[] | null | undefined} boxes @param {Box[]} gone */
const without = (boxes, gone) => boxes?.filter((box) => !gone.includes(box));

/**
 * Adds a box, or puts it in the place of an object or a proposal.
 * @param {Box} box @param {Box} [old] @param {string} [run]
 */
export function put(box, old, run) {
  if (!isUsable(box, state.size)) return;
  const objects = state.photo.objects ?? [];
  if (objects.includes(old)) edit({ objects: objects.map((one) => (one === old ? box : one)) }, box, run);
  else edit({ objects: [...objects, box], proposals: without(state.photo.proposals, [old]) }, box, run);
}

/** @param {Partial<Box>} change @param {string} [run] */
function alterSelected(change, run) {
  if (state.selected) put({ ...accepted(state.selected), ...change }, state.selected, run);
}

export function addInTheMiddle() {
  const { x, y } = visibleCentre();
  const [a, b] = [-60, 60].map((by) => toPhoto({ x: x + by, y: y + by }));
  put({ ...between(a, b, state.size), label: state.label, ignore: false });
}

/** @param {import("./geometry.js").Point} by */
export const nudge = (by) => alterSelected(moved(state.selected, by, state.size), "nudge");

/** @param {import("./geometry.js").Point} by */
export const stretch = (by) => alterSelected(resized(state.selected, "se", by, state.size), "nudge");

export const toggleIgnore = () =>
  alterSelected({ ignore: !state.selected.ignore, label: accepted(state.selected).label || state.label });

/** Names the selected box and those to come. @param {string} label */
export function useLabel(label) {
  if (state.selected && accepted(state.selected).label !== label) alterSelected({ label });
  state.label = label;
  changed();
}

/** Removes the selected box, or else the last. Only `markEmpty` says that a photo has no object. */
export function remove() {
  const { objects, proposals } = state.photo;
  const box = state.selected ?? allBoxes().at(-1);
  if (isProposal(box)) edit({ proposals: without(proposals, [box]) });
  else edit({ objects: objects.length > 1 ? without(objects, [box]) : null });
}

/** @param {Box[]} boxes Proposals. */
export function accept(boxes) {
  const { objects, proposals } = state.photo;
  if (boxes.length === 0) return;
  edit({ objects: [...(objects ?? []), ...boxes.map(accepted)], proposals: without(proposals, boxes) });
}

/** Says that the photo has no object and goes on, or takes that back. */
export function markEmpty() {
  if (state.photo.objection) return toast(state.photo.objection);
  if (state.photo.objects?.length === 0) return edit({ objects: null });
  edit({ objects: [], proposals: [] });
  toast(`No object in ${state.photo.name}`);
  step(1);
}

/** @param {number} by */
export function selectNext(by) {
  const boxes = allBoxes();
  const at = boxes.indexOf(state.selected);
  select(boxes.at(at < 0 ? Math.min(by, 0) : (at + by) % boxes.length));
}

/** @param {Box | undefined} box */
export function select(box) {
  Object.assign(state, { selected: box, dragged: undefined });
  changed();
}

/** @param {"undo" | "redo"} way */
export function goThroughHistory(way) {
  const photo = travel(way);
  save(photo);
  open(photo);
  select(undefined);
}

export const firstConflict = () => [state.photo, ...state.unsaved].find((photo) => photo?.theirs);

/** Shows the photo that someone else changed too, or settles it if it is open. @param {"mine" | "theirs"} winner */
export function settleConflict(winner) {
  const photo = firstConflict();
  if (photo !== state.photo) return open(photo);
  const { revision, objects } = photo.theirs;
  Object.assign(photo, { revision, theirs: undefined });
  // Either way, undo brings back the side that lost.
  const [lost, kept] = winner === "mine" ? [objects, photo.objects] : [photo.objects, objects];
  photo.objects = lost;
  edit({ objects: kept });
  save(photo);
}
