/** The lane grid: one wave's registers, with a column for each lane, and its group's shared memory. */
import { make } from "./dom.js";
import { wordTexts } from "./numbers.js";

/** @typedef {import("./engine.js").Focus} Focus */
/** @typedef {import("./engine.js").Row} Row */

const BANKS = 32;

/** @type {(flags: Record<string, unknown>) => string} */
const classes = (flags) =>
  Object.keys(flags)
    .filter((name) => flags[name])
    .join(" ");

/** @type {(row: Row, before: Row[] | undefined) => number[]} */
const wordsBefore = (row, before) => (before?.find(({ name }) => name === row.name) ?? row).words;

/** @param {Row} row */
const label = ({ name, alias }) => [name, alias && make("i", {}, ` ${alias}`)];

/**
 * @param {string} title
 * @param {number} columns
 * @param {HTMLElement[]} rows
 * @param {number} [chosen]
 * @returns {HTMLElement}
 */
function grid(title, columns, rows, chosen) {
  const numbers = Array.from({ length: columns }, (_, i) =>
    make("th", { scope: "col", className: classes({ chosen: i === chosen }) }, String(i)),
  );
  return make(
    "div",
    { className: `grid by-${title}`, tabIndex: 0, role: "group", ariaLabel: `Words by ${title}` },
    make(
      "table",
      {},
      make("thead", {}, make("tr", {}, make("th", {}, title), ...numbers)),
      make("tbody", {}, ...rows),
    ),
  );
}

/** @type {(row: Row, before: Focus | undefined, format: string) => HTMLElement} */
function scalar(row, before, format) {
  const changed = String(row.words) !== String(wordsBefore(row, before?.registers));
  const isMask = /^(exec|vcc)/.test(row.name);
  return make(
    "div",
    { className: classes({ changed, pending: row.pending }) },
    make("dt", {}, ...label(row)),
    make("dd", {}, wordTexts(row.words, isMask ? "hex" : format).join(" ")),
  );
}

/** @type {(row: Row, focus: Focus, before: Focus | undefined, format: string) => HTMLElement} */
function vector(row, focus, before, format) {
  const old = wordsBefore(row, before?.registers);
  const cells = wordTexts(row.words, format).map((text, lane) =>
    make(
      "td",
      { className: classes({ off: !focus.active[lane], changed: old[lane] !== row.words[lane] }) },
      text,
    ),
  );
  return make(
    "tr",
    { className: classes({ pending: row.pending }) },
    make("th", { scope: "row" }, ...label(row)),
    ...cells,
  );
}

/** @type {(block: Row, before: Focus | undefined, format: string) => HTMLElement[]} */
function sharedRows(block, before, format) {
  const old = wordsBefore(block, before?.shared);
  const cells = wordTexts(block.words, format).map((text, i) =>
    make("td", { className: classes({ changed: old[i] !== block.words[i] }) }, text),
  );
  return Array.from({ length: Math.ceil(cells.length / BANKS) }, (_, i) =>
    make(
      "tr",
      {},
      make("th", { scope: "row" }, `${block.name}+${i * BANKS * 4}`),
      ...cells.slice(i * BANKS, (i + 1) * BANKS),
    ),
  );
}

/**
 * @param {HTMLElement} parent
 * @param {Focus | undefined} focus
 * @param {{before?: Focus, format: string, lane?: number}} view What differs from `before` is marked.
 */
export function showLanes(parent, focus, { before, format, lane }) {
  const scrolled = parent.querySelector(".grid")?.scrollLeft ?? 0;
  if (!focus) return parent.replaceChildren();
  const mask = make(
    "tr",
    { className: "mask" },
    make("th", { scope: "row" }, "exec"),
    ...focus.active.map((on) => make("td", { className: on ? "on" : "off" }, on ? "1" : "0")),
  );
  const vectors = focus.registers
    .filter((row) => row.vector)
    .map((row) => vector(row, focus, before, format));
  const scalars = focus.registers
    .filter((row) => !row.vector)
    .map((row) => scalar(row, before, format));
  const shared = focus.shared.flatMap((block) => sharedRows(block, before, format));
  const lanes = grid("lane", focus.active.length, [mask, ...vectors], lane);
  parent.replaceChildren(
    lanes,
    make("dl", { className: "scalars" }, ...scalars),
    make(
      "p",
      { className: "legend" },
      make("span", { className: "changed" }, "changed"),
      make("span", { className: "pending" }, "loaded, but not waited for"),
      make("span", { className: "off" }, "lane switched off"),
    ),
    ...(shared.length ? [grid("word", BANKS, shared)] : []),
  );
  lanes.scrollLeft = scrolled;
  if (!scrolled)
    lanes.querySelector(".chosen")?.scrollIntoView({ block: "nearest", inline: "center" });
}
