// The model: training it, and fetching its proposals for the open photo.
import { request } from "./api.js";
import { byId, setText, toast } from "./dom.js";
import { overlap } from "./geometry.js";
import { neighbour } from "./navigation.js";
import { changed, onChange, state } from "./state.js";
import { syncNow } from "./sync.js";

/** @typedef {import("./state.js").Photo} Photo */
/** @typedef {import("./state.js").Box} Box */

/** A proposal that overlaps one of the user's boxes by more is the same object. */
const SAME_OBJECT = 0.3;

let isAsking = false;
let wantsTraining = false;

/** @param {string} path @param {object} body */
const order = (path, body) => request(path, {}, body).then(syncNow, (error) => toast(error.message));

export function trainOrStop() {
  if (state.model.work === "training") order("stop", {});
  else wantsTraining = true;
  changed();
}

/** The server trains on what it has saved, so the last box must get there first. */
function trainOnceSaved() {
  const isSaving = !state.fault && [...state.unsaved].some(({ theirs }) => !theirs);
  if (!wantsTraining || isSaving) return;
  wantsTraining = false;
  order("train", { label: state.label });
}

/** @param {Photo} photo */
async function ask(photo) {
  const { number } = state.model;
  isAsking = true;
  /** @type {Box[]} A photo that cannot be read gets none, and says why in place of its picture. */
  const boxes = await request("proposals", { photo: photo.key }).then((response) => response.json()).catch(() => []);
  if (photo.objects === null) Object.assign(photo, { proposals: boxes, model: number });
  if (photo === state.photo && state.selected?.score !== undefined) state.selected = undefined;
  isAsking = false;
  changed();
}

function propose() {
  const { photo, model } = state;
  if (photo?.objects && photo.proposals) {
    photo.proposals = photo.proposals.filter((box) => photo.objects.every((one) => overlap(one, box) <= SAME_OBJECT));
  }
  if (isAsking || state.fault || model.number === 0) return;
  const waiting = [photo, neighbour(1)].find((one) => one?.objects === null && one.model !== model.number);
  if (waiting) ask(waiting);
}

function draw() {
  const { work, done, message, failed } = state.model;
  setText("train-text", work === "training" ? "Stop" : "Train and propose");
  setText("model", message || "Label about 20 objects, then let a model propose the rest.");
  byId("model").classList.toggle("bad", failed);
  byId("training").hidden = work === "idle";
  byId("training").value = done;
}

export function setUpModel() {
  onChange(trainOnceSaved);
  onChange(propose);
  onChange(draw);
}
