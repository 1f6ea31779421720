// The list of photos. Only the rows in sight exist, so its length costs nothing.
import { byId, counted, listItem, setChildren, setText } from "./dom.js";
import { clamp } from "./geometry.js";
import { listed, open } from "./navigation.js";
import { onChange, state } from "./state.js";

/** @typedef {import("./state.js").Photo} Photo */

const ROW_HEIGHT = 30;
const SPARE_ROWS = 8;

const list = byId("list");
/** @type {Photo[]} */
let photos = [];
/** Which photo was last scrolled into sight, in which row, and how high the list was. */
let revealed = "";

/** @param {Photo} photo @returns {{dot: string, detail: string}} */
function standing(photo) {
  if (photo.theirs || (state.fault && state.unsaved.has(photo))) return { dot: "unsaved", detail: "not saved" };
  if (photo.objects?.length === 0) return { dot: "empty", detail: "none" };
  if (photo.objects) return { dot: "done", detail: String(photo.objects.length) };
  const proposals = photo.proposals?.length ?? state.proposed.get(photo.key);
  return proposals ? { dot: "proposed", detail: `${proposals}?` } : { dot: "", detail: "" };
}

function drawRows() {
  const first = Math.max(Math.floor(list.scrollTop / ROW_HEIGHT) - SPARE_ROWS, 0);
  const inSight = photos.slice(first, first + list.clientHeight / ROW_HEIGHT + 2 * SPARE_ROWS);
  const rows = inSight.map((photo, index) => ({
    ...standing(photo),
    key: photo.key,
    name: photo.name,
    current: photo === state.photo,
    top: (first + index) * ROW_HEIGHT,
  }));
  setChildren("rows", rows, (row, index) => {
    const item = listItem(row, () => open(inSight[index]));
    item.style.top = `${row.top}px`;
    item.tabIndex = -1;
    return item;
  });
}

function draw() {
  photos = listed();
  byId("rows").style.height = `${photos.length * ROW_HEIGHT}px`;
  const row = photos.indexOf(state.photo);
  const place = `${state.photo?.key} ${row} ${list.clientHeight}`;
  if (revealed !== place) {
    revealed = place;
    list.scrollTop = clamp(list.scrollTop, (row + 3) * ROW_HEIGHT - list.clientHeight, (row - 1) * ROW_HEIGHT);
  }
  drawRows();

  const labelled = state.photos.filter(({ objects }) => objects).length;
  byId("labelled").value = labelled / (state.photos.length || 1);
  setText("tally", `${labelled.toLocaleString("en")} of ${counted(state.photos.length, "photo")} labelled`);
}

export function setUpPhotoList() {
  list.onscroll = drawRows;
  onChange(draw);
}
