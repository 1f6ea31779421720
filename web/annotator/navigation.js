// Which photos are listed, and which one is open.
import { byId, toast } from "./dom.js";
import { changed, onChange, state } from "./state.js";

/** @typedef {import("./state.js").Photo} Photo */

/** The photos that pass the search and the filter, and the open one. @returns {Photo[]} */
export function listed() {
  const text = byId("search").value.toLowerCase();
  const filter = byId("filter").value;
  return state.photos.filter(
    (photo) =>
      photo === state.photo ||
      ((filter === "all" || (filter === "todo") === (photo.objects === null)) &&
        (!text || photo.name.toLowerCase().includes(text))),
  );
}

/** @param {Photo | undefined} photo */
export function open(photo) {
  if (!photo || photo === state.photo) return;
  Object.assign(state, { photo, size: undefined, selected: undefined, dragged: undefined, hidesBoxes: false });
  sessionStorage.setItem(state.album.id, photo.key);
  changed();
}

/** @param {number} by @returns {Photo | undefined} */
export function neighbour(by) {
  const photos = listed();
  return photos[photos.indexOf(state.photo) + by];
}

/** @param {number} by */
export function step(by) {
  const photo = neighbour(by);
  if (photo) open(photo);
  else toast(by > 0 ? "This is the last photo" : "This is the first photo");
}

export function openNextUnlabelled() {
  const at = state.photos.indexOf(state.photo);
  const around = [...state.photos.slice(at + 1), ...state.photos.slice(0, at + 1)];
  const photo = around.find(({ objects }) => objects === null);
  if (photo) open(photo);
  else toast("Every photo is labelled");
}

export function setUpNavigation() {
  byId("search").oninput = changed;
  byId("search").onkeydown = (/** @type {KeyboardEvent} */ { key }) => {
    if (key === "Enter" && byId("search").value) open(listed().find((photo) => photo !== state.photo));
  };
  byId("filter").onchange = () => {
    byId("filter").blur();
    changed();
  };
  // A reloaded tab returns to its photo; a new one goes on where the work stopped.
  onChange(() => {
    if (state.photos.includes(state.photo)) return;
    const last = sessionStorage.getItem(state.album.id);
    const find = state.photos.find.bind(state.photos);
    open(find(({ key }) => key === last) ?? find(({ objects }) => objects === null) ?? state.photos[0]);
  });
}
