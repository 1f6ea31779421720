// Shows the open photo, and loads its neighbours ahead.
import { request } from "./api.js";
import { byId, setText } from "./dom.js";
import { neighbour } from "./navigation.js";
import { changed, onChange, state } from "./state.js";
import { view } from "./viewport.js";

/** @typedef {import("./state.js").Photo} Photo */

/** Browsers allow few connections, and a save must always find a free one. */
const MOST_REQUESTS = 2;

/** @type {Map<Photo, HTMLImageElement | Error>} */
const loaded = new Map();
/** @type {Set<Photo>} */
const loading = new Set();
let hadFault = false;

/** @param {Photo} photo */
async function fetchImage(photo) {
  const image = new Image();
  image.alt = "";
  image.src = URL.createObjectURL(await (await request("image", { photo: photo.key })).blob());
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  return image;
}

/** @param {Photo} photo */
async function load(photo) {
  loading.add(photo);
  loaded.set(photo, await fetchImage(photo).catch((error) => error));
  loading.delete(photo);
  changed();
}

function loadAhead() {
  const wanted = [state.photo, ...[1, 2, -1].map(neighbour)].filter(Boolean);
  const isBack = hadFault && !state.fault;
  hadFault = Boolean(state.fault);
  for (const [photo, image] of loaded) {
    if (!wanted.includes(photo) || (isBack && image instanceof Error)) loaded.delete(photo);
  }
  for (const photo of wanted) {
    if (loading.size < MOST_REQUESTS && !loaded.has(photo) && !loading.has(photo)) load(photo);
  }
}

function draw() {
  const image = loaded.get(state.photo);
  const frame = byId("picture");
  frame.classList.toggle("stale", !image);
  frame.hidden = image instanceof Error;
  byId("unreadable").hidden = !frame.hidden;
  if (image instanceof Error) setText("unreadable", image.message);
  if (!(image instanceof HTMLImageElement)) return;
  if (!state.size) {
    state.size = { width: image.naturalWidth, height: image.naturalHeight };
    frame.replaceChildren(image);
  }
  const { x, y, scale } = view();
  image.style.transform = `translate(${x}px, ${y}px) scale(${scale})`;
  frame.classList.toggle("close", scale >= 6);
  setText("zoom", `${Math.round(100 * scale)}%`);
}

export function setUpPicture() {
  onChange(loadAhead);
  onChange(draw);
  new ResizeObserver(changed).observe(byId("stage"));
}
