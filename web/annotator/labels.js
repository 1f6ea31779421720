// The labels in use, their colours, and the panel that chooses one.
import { byId, listItem, setChildren } from "./dom.js";
import { useLabel } from "./edits.js";
import { isProposal, onChange, state } from "./state.js";

/** Bright enough for black text. Amber is kept for proposals, and red for conflicts. */
const COLOURS = ["#3ddc84", "#4cc2ff", "#f78fe0", "#b8a1ff", "#c6e84a", "#3fe0d4", "#ffab91", "#9db8ff", "#e8d9a0"];

/** @type {Map<string, number>} Each label's boxes. A label keeps its place, and so its colour and key. */
const counts = new Map();

/** @param {number} index @returns {string | undefined} */
export const labelAt = (index) => [...counts.keys()][index];

/** @param {import("./state.js").Box} box */
export function colourOf(box) {
  if (isProposal(box)) return "#ffc233";
  if (box.ignore) return "#c9ced6";
  return COLOURS[Math.max([...counts.keys()].indexOf(box.label), 0) % COLOURS.length];
}

function count() {
  for (const label of counts.keys()) counts.set(label, 0);
  for (const { objects } of state.photos) {
    for (const { label } of objects ?? []) {
      if (label) counts.set(label, (counts.get(label) ?? 0) + 1);
    }
  }
  if (state.album.hasLabels && state.photos.length > 0 && !state.label) {
    state.label = [...counts].sort((a, b) => b[1] - a[1])[0]?.[0] ?? "object";
  }
  for (const [label, boxes] of counts) {
    if (boxes === 0 && label !== state.label) counts.delete(label);
  }
}

function draw() {
  byId("labelling").hidden = !state.album.hasLabels;
  if (document.activeElement !== byId("label")) byId("label").value = state.label;
  const rows = [...counts].map(([label, boxes], index) => ({
    dot: "filled",
    colour: COLOURS[index % COLOURS.length],
    name: label,
    detail: boxes.toLocaleString("en"),
    current: label === state.label,
  }));
  setChildren("labels", rows, (row, index) => {
    const item = listItem(row, () => useLabel(row.name));
    if (index < 9) item.append(Object.assign(document.createElement("kbd"), { textContent: index + 1 }));
    return item;
  });
}

export function setUpLabels() {
  const input = byId("label");
  const take = () => useLabel(input.value.trim() || state.label);
  input.onfocus = () => input.select();
  input.onchange = take;
  input.onkeydown = (/** @type {KeyboardEvent} */ { key, isComposing }) => {
    if (key === "Enter" && !isComposing) take();
    if (key === "Escape") input.value = state.label;
  };
  onChange(count);
  onChange(draw);
}
