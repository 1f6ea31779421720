// Keeps the page and the server alike. One loop does it, so that answers cannot overtake each other.
import { request } from "./api.js";
import { forget } from "./history.js";
import { changed, state } from "./state.js";

/** @typedef {import("./state.js").Photo} Photo */
/** @typedef {import("./state.js").StoredPhoto} StoredPhoto */

/** How far the server's news has been read. */
let cursor = { session: "", changes: 0, model: 0, proposed: 0 };
/** @type {Map<string, Photo>} */
const known = new Map();
let isWanted = false;
let wake = () => {};

export function syncNow() {
  isWanted = true;
  wake();
}

/** @param {Photo} photo */
export function save(photo) {
  state.unsaved.add(photo);
  syncNow();
}

/** @param {Photo} photo */
async function send(photo) {
  const { key, revision, objects } = photo;
  const response = await request("save", { photo: key }, { revision, objects });
  /** @type {StoredPhoto} */
  const stored = await response.json();
  if (!response.ok) {
    photo.theirs = stored;
    return;
  }
  photo.revision = stored.revision;
  if (photo.objects === objects) state.unsaved.delete(photo);
}

/** @param {StoredPhoto} stored */
function adopt(stored) {
  const photo = known.get(stored.key) ?? stored;
  known.set(photo.key, photo);
  if (photo.theirs) {
    photo.theirs = stored;
  } else if (photo.revision !== stored.revision && !state.unsaved.has(photo)) {
    Object.assign(photo, stored, { proposals: undefined, model: undefined });
    // Undoing past someone else's change would silently undo theirs too.
    forget(photo);
    if (photo === state.photo) state.selected = undefined;
  }
  return photo;
}

async function receive() {
  const news = await (await request("news", cursor)).json();
  const photos = news.photos.map(adopt);
  if (news.cursor.session !== cursor.session) state.photos = photos;
  if (news.cursor.model !== cursor.model) state.proposed.clear();
  for (const [key, count] of news.proposed) state.proposed.set(key, count);
  ({ album: state.album, model: state.model } = news);
  cursor = news.cursor;
}

/** One photo that cannot be saved does not hold up the others. */
async function exchange() {
  let fault = "";
  const note = (/** @type {Error} */ error) => (fault ||= error.message);
  for (const photo of [...state.unsaved]) {
    if (!photo.theirs) await send(photo).catch(note);
  }
  await receive().catch(note);
  state.fault = fault;
  changed();
}

export async function keepInSync() {
  addEventListener("focus", syncNow);
  addEventListener("beforeunload", (event) => state.unsaved.size > 0 && event.preventDefault());
  for (;;) {
    isWanted = false;
    await exchange();
    if (isWanted) continue;
    await new Promise((resolve) => {
      wake = () => resolve(undefined);
      setTimeout(wake, state.model.work === "idle" ? 1000 : 250);
    });
  }
}
