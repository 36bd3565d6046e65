/** What the browser keeps: edited sources, and the best count for each solved puzzle. */
import { notify } from "./dom.js";

const KEY = "lanewise";
const FORMAT = 1;

/** @typedef {{format: number, drafts: Record<string, string>, solved: Record<string, number>}} Progress */

/** @type {Progress} */
let progress = { format: FORMAT, drafts: {}, solved: {} };
let keeping = true;

/** @param {string} why */
function giveUp(why) {
  keeping = false;
  notify(`Your work here lasts only until this tab closes: ${why}.`);
}

/** Reads afresh, since another tab may have written. What cannot be read is never overwritten. */
export function readProgress() {
  try {
    const text = keeping && localStorage.getItem(KEY);
    if (!text) return progress;
    const stored = JSON.parse(text);
    if (stored.format > FORMAT) giveUp("a newer playground saved the progress in this browser");
    else if (
      stored.format === FORMAT &&
      [stored.drafts, stored.solved].every((part) => part?.constructor === Object)
    )
      progress = stored;
    else giveUp("the progress saved in this browser is damaged");
  } catch {
    giveUp("the progress saved in this browser cannot be read");
  }
  return progress;
}

/** @param {(progress: Progress) => unknown} change */
export function changeProgress(change) {
  change(readProgress());
  try {
    if (keeping) localStorage.setItem(KEY, JSON.stringify(progress));
  } catch {
    giveUp("the browser's storage is full or turned off");
  }
}
