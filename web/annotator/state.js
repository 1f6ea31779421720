// All that the page knows. Whoever changes it calls `changed`, and every view then draws itself again.

/** @typedef {import("./geometry.js").Rect & {label: string, ignore: boolean, score?: number}} Box Never altered. */
/** @typedef {Box[] | null} Objects Null until the photo is labelled; empty if it shows no object. */
/**
 * @typedef {object} StoredPhoto
 * @property {string} key
 * @property {string} name
 * @property {string} objection Why it cannot be labelled; empty if it can.
 * @property {string} revision
 * @property {Objects} objects
 */
/**
 * @typedef {object} Draft
 * @property {Box[]} [proposals] The model's boxes that are still undecided. They are never saved.
 * @property {number} [model] The number of the model that made them.
 * @property {StoredPhoto} [theirs] What someone else saved meanwhile.
 */
/** @typedef {StoredPhoto & Draft} Photo */
/**
 * @typedef {object} Model
 * @property {number} number Changes with each model; 0 if there is none.
 * @property {"idle" | "training" | "proposing"} work
 * @property {number} done From 0 to 1.
 * @property {string} label Of its proposals; empty if the user chooses.
 * @property {string} message
 * @property {boolean} failed
 */

export const state = {
  /** What the server says of itself. An info file has no labels or ignore flags. */
  album: { id: "", folder: "", file: "", hasLabels: true, /** @type {string[]} */ notes: [] },
  /** @type {Photo[]} */
  photos: [],
  /** @type {Photo | undefined} */
  photo: undefined,
  /** @type {import("./geometry.js").Size | undefined} Set once that photo is on the screen. */
  size: undefined,
  /** @type {Box | undefined} One of its objects or proposals. */
  selected: undefined,
  /** @type {{box: Box, replaces?: Box} | undefined} The box being dragged. */
  dragged: undefined,
  hidesBoxes: false,
  /** For new boxes. */
  label: "",
  /** @type {Set<Photo>} */
  unsaved: new Set(),
  /** Why the server cannot be reached or cannot save. */
  fault: "",
  /** @type {Model} */
  model: { number: 0, work: "idle", done: 0, label: "", message: "", failed: false },
  /** @type {Map<string, number>} How many boxes it proposes, by the photo's key. */
  proposed: new Map(),
};

/** @type {(() => void)[]} */
const views = [];
let isDue = false;

/** @param {() => void} view */
export const onChange = (view) => views.push(view);

export function changed() {
  if (isDue) return;
  isDue = true;
  queueMicrotask(() => {
    isDue = false;
    for (const view of views) view();
  });
}

/** The current photo's objects, then its proposals. @returns {Box[]} */
export const allBoxes = () => [...(state.photo?.objects ?? []), ...(state.photo?.proposals ?? [])];

/** @param {Box} box */
export const isProposal = (box) => box.score !== undefined;
