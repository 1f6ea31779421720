// Draws the boxes over the photo.
import { element, setChildren } from "./dom.js";
import { labelOfProposals } from "./edits.js";
import { area } from "./geometry.js";
import { colourOf } from "./labels.js";
import { allBoxes, isProposal, onChange, state } from "./state.js";
import { view } from "./viewport.js";

/** @typedef {import("./state.js").Box} Box */

/** Each handle and its cursor. The corners come last, to lie on top. */
const HANDLES = { n: "ns", s: "ns", w: "ew", e: "ew", nw: "nwse", se: "nwse", ne: "nesw", sw: "nesw" };

/** @param {Box} proposal */
export const modelsClaim = ({ score }) => `model ${Math.round(100 * score)}%`;

/** @param {Box} box */
export function caption(box) {
  if (isProposal(box)) return `${labelOfProposals() || "object"}?`;
  return (box.label || "object") + (box.ignore ? " (ignored)" : "");
}

/** @param {Box} box @param {number} index In allBoxes(). @param {boolean} [isTheirs] */
function describe(box, index, isTheirs = false) {
  const { x, y, scale } = view();
  const size = { width: box.width * scale, height: box.height * scale };
  const place = { left: x + box.x * scale, top: y + box.y * scale, ...size };
  const classes = {
    box: true,
    proposal: isProposal(box),
    ignored: box.ignore,
    theirs: isTheirs,
    selected: box === (state.dragged?.box ?? state.selected),
    "at-top": place.top < 20,
    tiny: place.width < 28,
  };
  return {
    index,
    place,
    classes: Object.keys(classes).filter((name) => classes[name]),
    colour: isTheirs ? "#ff7d7d" : colourOf(box),
    text: isProposal(box) ? modelsClaim(box) : (isTheirs ? "theirs: " : "") + caption(box),
  };
}

/** @param {[string, string]} handle */
function buildHandle([sides, cursor]) {
  const handle = element("div", sides.length > 1 ? "handle corner" : "handle");
  handle.dataset.handle = sides;
  handle.style.cursor = `${cursor}-resize`;
  return handle;
}

/** @param {ReturnType<typeof describe>} box */
function build({ index, place, classes, colour, text }) {
  const handles = classes.includes("tiny") && !classes.includes("selected") ? [] : Object.entries(HANDLES);
  const box = element("div", classes.join(" "), element("span", "tag", text), ...handles.map(buildHandle));
  box.dataset.index = String(index);
  box.style.setProperty("--colour", colour);
  for (const [side, pixels] of Object.entries(place)) box.style.setProperty(side, `${pixels}px`);
  return box;
}

function visibleBoxes() {
  if (!state.size || state.hidesBoxes) return [];
  const boxes = allBoxes().flatMap((box, index) => (box === state.dragged?.replaces ? [] : describe(box, index)));
  // Small boxes lie over large ones, so that each can be reached.
  boxes.sort((a, b) => area(b.place) - area(a.place));
  if (state.dragged) boxes.push(describe(state.dragged.box, -1));
  return [...boxes, ...(state.photo.theirs?.objects ?? []).map((box) => describe(box, -1, true))];
}

export const setUpOverlay = () => onChange(() => setChildren("boxes", visibleBoxes(), build));
