// What undo and redo bring back, across all photos.

/** @typedef {import("./state.js").Photo} Photo */
/** @typedef {Pick<Photo, "objects" | "proposals" | "model"> & {photo: Photo, run?: string}} Step */

/** @type {{undo: Step[], redo: Step[]}} */
const steps = { undo: [], redo: [] };

/** @param {Photo} photo @returns {Step} */
const snapshot = (photo) => ({ photo, objects: photo.objects, proposals: photo.proposals, model: photo.model });

/**
 * Call it before a change.
 * @param {Photo} photo
 * @param {string} [run] Changes of the same run, one after another, are undone together.
 */
export function remember(photo, run) {
  const last = steps.undo.at(-1);
  if (!run || last?.run !== run || last.photo !== photo) steps.undo.push({ ...snapshot(photo), run });
  steps.redo = [];
}

/** @param {"undo" | "redo"} way */
export const canTravel = (way) => steps[way].length > 0;

/** @param {"undo" | "redo"} way @returns {Photo | undefined} The photo that it changed. */
export function travel(way) {
  const step = steps[way].pop();
  if (!step) return undefined;
  const { photo, objects, proposals, model } = step;
  steps[way === "undo" ? "redo" : "undo"].push(snapshot(photo));
  return Object.assign(photo, { objects, proposals, model });
}

/** @param {Photo} photo */
export function forget(photo) {
  steps.undo = steps.undo.filter((step) => step.photo !== photo);
  steps.redo = steps.redo.filter((step) => step.photo !== photo);
}
