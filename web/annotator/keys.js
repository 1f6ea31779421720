// Ties the commands to the keyboard, the buttons and the help sheet.
import { GROUPS } from "./commands.js";
import { byId, element } from "./dom.js";
import { onChange } from "./state.js";

/** @typedef {import("./commands.js").Command} Command */

const COMMANDS = Object.values(GROUPS).flat();
const NAMES = { ArrowLeft: "←", ArrowRight: "→", ArrowUp: "↑", ArrowDown: "↓", Delete: "Del", Escape: "Esc" };

/** @param {Command} command */
const canRun = ({ when }) => !when || Boolean(when());

/** Such as "Ctrl+Z". Shift is left out where it only serves to type a sign. @param {KeyboardEvent} event */
function nameOf({ key, ctrlKey, metaKey, altKey, shiftKey }) {
  const name = NAMES[key] ?? (key.length === 1 ? key.toUpperCase() : key);
  const modifiers = [(ctrlKey || metaKey) && "Ctrl", altKey && "Alt", shiftKey && /^[a-z]/i.test(key) && "Shift"];
  return [...modifiers.filter(Boolean), name].join("+");
}

/** @param {KeyboardEvent} event */
function press(event) {
  const target = /** @type {HTMLElement} */ (event.target);
  const key = nameOf(event);
  if (byId("help").open || event.isComposing || (key === "Enter" && target.matches("button"))) return;
  if (target.matches("input, select")) {
    if (key === "Enter" || key === "Esc") target.blur();
    return;
  }
  const matching = COMMANDS.filter(({ keys }) => keys.includes(key));
  if (matching.length > 0) event.preventDefault();
  const command = matching.find(canRun);
  if (command && (command.repeats || !event.repeat)) command.run(key);
}

/** @param {Command} command */
function helpLine({ help, keys, shown = keys }) {
  return element("p", "", element("span", "", help), ...shown.map((key) => element("kbd", "", key)));
}

export function setUpKeys() {
  addEventListener("keydown", press);
  // A clicked button takes no focus, or Enter would press it again in place of accepting.
  addEventListener("mousedown", (event) => {
    if (!event.target.closest("button")) return;
    event.preventDefault();
    document.activeElement.blur();
  });
  for (const button of document.querySelectorAll("button[data-command]")) {
    const command = COMMANDS.find(({ id }) => id === button.dataset.command);
    button.title = `${command.help} (${command.keys[0]})`;
    button.onclick = () => command.run(command.keys[0]);
    onChange(() => (button.disabled = !canRun(command)));
  }
  for (const [title, commands] of Object.entries(GROUPS)) {
    byId("key-groups").append(element("section", "", element("h3", "", title), ...commands.map(helpLine)));
  }
}
