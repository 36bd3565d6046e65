/** Building elements. Strings always become text, never markup. */

/**
 * @param {string} tag
 * @param {Record<string, unknown>} properties
 * @param {...(Node | string | false | null | undefined)} children
 * @returns {any}
 */
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  for (const child of children) if (child) element.append(child);
  return element;
}

/** @type {(id: string) => any} */
export const byId = (id) => document.getElementById(id);

/** @type {(label: string, onclick: () => unknown, className?: string) => HTMLButtonElement} */
export const button = (label, onclick, className = "") =>
  make("button", { onclick, className }, label);

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** @param {string} text Something wrong with the page itself, or "" once that is past. */
export function notify(text) {
  Object.assign(byId("notice"), { textContent: text, hidden: !text });
}
