// All that a key or a button can do. The help sheet is made from this table.
import { byId } from "./dom.js";
import * as edits from "./edits.js";
import { canTravel } from "./history.js";
import { labelAt } from "./labels.js";
import { trainOrStop } from "./model.js";
import { listed, open, openNextUnlabelled, step } from "./navigation.js";
import { allBoxes, changed, isProposal, state } from "./state.js";
import { fit, pan, view, zoom } from "./viewport.js";

/**
 * @typedef {object} Command
 * @property {string} help
 * @property {string[]} keys As keys.js names them.
 * @property {string[]} [shown] What the help sheet gives in their place.
 * @property {string} [id] The data-command of its button.
 * @property {boolean} [repeats] Whether it goes on while the key is held.
 * @property {() => unknown} [when] Whether it can run now.
 * @property {(key: string) => void} [run]
 */

const ARROWS = { "←": [-1, 0], "→": [1, 0], "↑": [0, -1], "↓": [0, 1] };

/** @param {string} modifier */
const arrows = (modifier) => ({
  keys: Object.keys(ARROWS).map((arrow) => `${modifier}+${arrow}`),
  shown: [`${modifier}+arrows`],
  repeats: true,
});

/** @param {string} key @param {number} length */
function towards(key, length) {
  const [x, y] = ARROWS[key.at(-1)];
  return { x: x * length, y: y * length };
}

/** A few pixels of the screen; zoomed in, one of the photo. @param {string} key */
const nudgeFor = (key) => towards(key, Math.ceil(3 / view().scale));

// Nothing is decided about a photo that is not on the screen.
const isShown = () => state.size;
const hasSelection = () => state.size && state.selected;
const proposals = () => (state.size && !state.hidesBoxes && state.photo.proposals) || [];

function acceptSome() {
  edits.accept(state.selected && isProposal(state.selected) ? [state.selected] : proposals());
}

function acceptAndGoOn() {
  edits.accept(proposals());
  step(1);
}

function toggleBoxes() {
  state.hidesBoxes = !state.hidesBoxes;
  changed();
}

/** @type {Record<string, Command[]>} */
export const GROUPS = {
  Photos: [
    { id: "next", help: "Next", keys: ["→", "↓", "N"], repeats: true, run: () => step(1) },
    { id: "previous", help: "Previous", keys: ["←", "↑", "P"], repeats: true, run: () => step(-1) },
    { help: "Next unlabelled", keys: ["U"], run: openNextUnlabelled },
    { help: "First, last", keys: ["Home", "End"], run: (key) => open(listed().at(key === "Home" ? 0 : -1)) },
    { help: "Find by name", keys: ["/"], run: () => byId("search").select() },
    {
      id: "empty",
      help: "No object here, and go on",
      keys: ["E"],
      when: () => isShown() && !state.photo.objects?.length,
      run: edits.markEmpty,
    },
  ],
  Boxes: [
    { help: "Draw; over another box", keys: [], shown: ["drag", "Shift+drag"] },
    { help: "New box in the middle", keys: ["B"], when: isShown, run: edits.addInTheMiddle },
    {
      help: "Select the next, the previous",
      keys: ["S", "Shift+S"],
      run: (key) => edits.selectNext(key === "S" ? 1 : -1),
    },
    { help: "Deselect, or call off a drag", keys: ["Esc"], run: () => edits.select(undefined) },
    { help: "Move", ...arrows("Shift"), when: hasSelection, run: (key) => edits.nudge(nudgeFor(key)) },
    { help: "Resize", ...arrows("Alt"), when: hasSelection, run: (key) => edits.stretch(nudgeFor(key)) },
    {
      id: "remove",
      help: "Delete it, or the last box",
      keys: ["Del", "Backspace", "D"],
      when: () => isShown() && allBoxes().length,
      run: edits.remove,
    },
    {
      id: "ignore",
      help: "Ignore: neither object nor background",
      keys: ["I"],
      when: () => state.album.hasLabels && hasSelection(),
      run: edits.toggleIgnore,
    },
    { help: "Type a label", keys: ["L"], run: () => byId("label").focus() },
    {
      help: "Choose a label",
      keys: [..."123456789"],
      shown: ["1…9"],
      run: (key) => edits.useLabel(labelAt(Number(key) - 1) ?? state.label),
    },
  ],
  Model: [
    { id: "train", help: "Train and propose, or stop", keys: ["T"], run: trainOrStop },
    { id: "confirm", help: "Accept all proposals, and go on", keys: ["Enter"], run: acceptAndGoOn },
    { help: "Accept the selected one, or all", keys: ["A", "C"], run: acceptSome },
  ],
  View: [
    {
      help: "Zoom",
      keys: ["+", "=", "-"],
      shown: ["wheel", "+", "-"],
      repeats: true,
      when: isShown,
      run: (key) => zoom(key === "-" ? 0.8 : 1.25),
    },
    { id: "fit", help: "Fit", keys: ["F", "0"], run: fit },
    { help: "Pan", keys: [], shown: ["right drag", "Space+drag"] },
    { help: "Pan, with no box selected", ...arrows("Shift"), when: isShown, run: (key) => pan(towards(key, -60)) },
    { help: "Hide or show the boxes", keys: ["H"], run: toggleBoxes },
    { id: "help", help: "This sheet", keys: ["?"], run: () => byId("help").showModal() },
  ],
  Changes: [
    {
      id: "undo",
      help: "Undo",
      keys: ["Ctrl+Z"],
      repeats: true,
      when: () => canTravel("undo"),
      run: () => edits.goThroughHistory("undo"),
    },
    {
      id: "redo",
      help: "Redo",
      keys: ["Ctrl+Shift+Z", "Ctrl+Y"],
      repeats: true,
      when: () => canTravel("redo"),
      run: () => edits.goThroughHistory("redo"),
    },
    {
      id: "mine",
      help: "In a conflict, keep mine",
      keys: ["M"],
      when: edits.firstConflict,
      run: () => edits.settleConflict("mine"),
    },
    {
      id: "theirs",
      help: "In a conflict, take theirs",
      keys: ["O"],
      when: edits.firstConflict,
      run: () => edits.settleConflict("theirs"),
    },
  ],
};
