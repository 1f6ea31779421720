// What surrounds the open photo: its name, its boxes as a list, and what to do next.
import { byId, counted, listItem, setChildren, setText } from "./dom.js";
import { select } from "./edits.js";
import { colourOf } from "./labels.js";
import { caption, modelsClaim } from "./overlay.js";
import { allBoxes, isProposal, onChange, state } from "./state.js";

/** @param {import("./state.js").Photo} photo */
function hint({ objection, objects, proposals }) {
  if (objection) return objection;
  if (state.hidesBoxes) return "The boxes are hidden. H shows them.";
  if (proposals?.length) return "The model's boxes are not saved until accepted.";
  if (objects?.length === 0) return "Marked as having no object.";
  return objects ? "Drag a box or its edges. Shift draws over a box." : "Drag a box around each object.";
}

function draw() {
  const { photo, size, selected } = state;
  if (!photo) return;
  setText("name", photo.name);
  const place = [state.photos.indexOf(photo) + 1, state.photos.length].map((n) => n.toLocaleString("en")).join(" of ");
  setText("place", size ? `${place} · ${size.width}×${size.height}` : place);
  setText("hint", hint(photo));
  const waiting = photo.proposals?.length;
  setText("confirm-text", waiting ? `Accept ${counted(waiting, "box", "boxes")}` : "Next");
  byId("empty").ariaPressed = String(photo.objects?.length === 0);
  byId("ignore").ariaPressed = String(Boolean(selected?.ignore));
  byId("ignore").hidden = !state.album.hasLabels;

  const rows = allBoxes().map((box) => ({
    dot: isProposal(box) ? "proposed" : "filled",
    colour: isProposal(box) ? undefined : colourOf(box),
    name: caption(box),
    detail: isProposal(box) ? modelsClaim(box) : `${Math.round(box.width)}×${Math.round(box.height)}`,
    current: box === selected,
  }));
  setChildren("objects", rows, (row, index) => listItem(row, () => select(allBoxes()[index])));
  byId("objects").dataset.otherwise = photo.objects ? "No object" : "Not labelled yet";
}

export const setUpPhotoPanel = () => onChange(draw);
