// Says where the work is saved, and says plainly when it is not.
import { byId, counted, element, setChildren, setText } from "./dom.js";
import { firstConflict } from "./edits.js";
import { onChange, state } from "./state.js";

/** @param {import("./state.js").Photo} photo */
function describeConflict({ name, theirs }) {
  const { objects } = theirs;
  const version = objects ? `${counted(objects.length, "box", "boxes")}, shown dotted` : "no labels";
  return `${name} was also changed in another tab or program, so your change is not saved. Theirs has ${version}.`;
}

function draw() {
  const { album, unsaved, fault } = state;
  const conflict = firstConflict();
  const isStuck = unsaved.size > 0 && Boolean(fault || conflict);
  if (isStuck) setText("saving", `${counted(unsaved.size, "photo")} not saved`);
  else setText("saving", unsaved.size > 0 ? "Saving…" : "Saved");
  byId("saving").classList.toggle("bad", isStuck);

  byId("fault").hidden = !fault;
  const comfort = unsaved.size > 0 ? "\nYour changes are kept in this tab, and tried again every second." : "";
  setText("fault", fault + comfort);
  byId("conflict").hidden = !conflict;
  if (conflict) setText("conflict-text", describeConflict(conflict));

  document.title = `${isStuck ? "Not saved · " : ""}${album.folder} · haarrier`;
  setText("folder", album.folder);
  setChildren("file", album.file.split(/(?<=\/)/), (part) => element("span", "", part, element("wbr", "")));
  setChildren("notes", album.notes, (note) => element("p", "", note));
}

export const setUpStatus = () => onChange(draw);
