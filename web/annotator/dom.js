// Builds elements. Text only ever becomes text nodes, so no name or label can turn into markup.

/** @param {string} id @returns {any} */
export const byId = (id) => document.getElementById(id);

/**
 * @param {string} tag
 * @param {string} classes
 * @param {...(Node|string)} children
 * @returns {HTMLElement}
 */
export function element(tag, classes, ...children) {
  const made = document.createElement(tag);
  made.className = classes;
  made.append(...children);
  return made;
}

/** Leaves equal text alone, which keeps a selection in it. @param {string} id @param {string} text */
export function setText(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

/** @type {Map<string, string>} */
const shownData = new Map();

/**
 * Gives an element a child for each item, if they differ from last time: a child that is replaced while the
 * button is down would lose its click.
 * @template T
 * @param {string} id
 * @param {T[]} items Plain data.
 * @param {(item: T, index: number) => Node} build
 */
export function setChildren(id, items, build) {
  const data = JSON.stringify(items);
  if (shownData.get(id) === data) return;
  shownData.set(id, data);
  byId(id).replaceChildren(...items.map(build));
}

/**
 * A row of one of the lists.
 * @param {{dot: string, colour?: string, name: string, detail: string, current: boolean}} row
 * @param {() => void} choose
 */
export function listItem({ dot, colour, name, detail, current }, choose) {
  const mark = element("span", `dot ${dot}`);
  if (colour) mark.style.setProperty("--colour", colour);
  const item = element("button", "item", mark, element("span", "name", name), element("span", "quiet", detail));
  item.title = name;
  item.ariaCurrent = String(current);
  item.onclick = choose;
  return item;
}

/** @param {number} count @param {string} one @param {string} [many] */
export const counted = (count, one, many = `${one}s`) => `${count.toLocaleString("en")} ${count === 1 ? one : many}`;

/** Shows a short message over the photo. @param {string} text */
export function toast(text) {
  setText("toast", text);
  byId("toast").animate({ opacity: [1, 1, 0], offset: [0, 0.9] }, 3000);
}
