/** The workbench: the source being edited, and running, grading and stepping it. */
import { button, byId, counted, make } from "./dom.js";
import { Editor } from "./editor.js";
import { Engine, Stopped, waveName } from "./engine.js";
import { showLanes } from "./lanes.js";
import { bufferView, elementName, pixelText } from "./picture.js";
import { changeProgress, readProgress } from "./progress.js";

/** @typedef {import("./engine.js").Buffer} Buffer */
/** @typedef {import("./engine.js").Finding} Finding */
/** @typedef {import("./engine.js").Write} Write */
/** @typedef {import("./reader.js").Puzzle} Puzzle */
/** @typedef {{key: string, name: string, source: string, puzzle?: Puzzle}} Sheet Its edits are kept under `key`. */

const TYPING_PAUSE_MS = 500;
const MOST_LISTED = 50;

// Each has a worker of its own, so that a long run holds up nothing else.
const runner = new Engine();
const checker = new Engine();
const teacher = new Engine();
export const editor = new Editor(byId("editor"), edited);

/** @type {Sheet} */
export let sheet;
/** @type {{launch: number, furthest: number, state?: any, before?: any, lane?: number} | null} */
let stepping = null;
/** @type {number[]} The length of each launch in the last run of this text. */
let lengths = [];
let checkTimer = 0;
let turn = 0;

/** @param {string} text */
export function say(text, kind = "") {
  Object.assign(byId("status"), { textContent: text, className: kind });
}

/** @param {boolean} busy */
function showBusy(busy) {
  byId("stop").disabled = !busy;
  byId("bench").ariaBusy = String(busy);
}

/**
 * Does some work with the runner, in place of any that is going on.
 * @param {string | null} doing
 * @param {() => Promise<void>} work
 */
async function act(doing, work) {
  const mine = ++turn;
  if (runner.busy) endStepping();
  if (doing) say(doing);
  showBusy(true);
  try {
    await work();
  } catch (error) {
    if (mine !== turn) return;
    endStepping();
    if (error instanceof Stopped) say("Stopped.");
    else say(`The engine failed, perhaps for want of memory. ${error}`, "error");
  } finally {
    if (mine === turn) showBusy(false);
  }
}

export function stop() {
  if (runner.busy) runner.stop();
}

function checkSoon() {
  clearTimeout(checkTimer);
  checkTimer = setTimeout(async () => {
    const source = editor.text;
    const reply = await checker.call("check", source).catch(() => null);
    if (reply && source === editor.text) editor.showFindings(reply.findings);
  }, TYPING_PAUSE_MS);
}

function showName() {
  const isEdited = editor.text !== sheet.source;
  byId("name").textContent = sheet.name + (isEdited ? " (edited)" : "");
  byId("reset").disabled = !isEdited;
}

function textChanged() {
  stop();
  endStepping();
  lengths = [];
  showName();
  checkSoon();
}

function edited() {
  const text = editor.text;
  changeProgress(({ drafts }) =>
    text === sheet.source ? delete drafts[sheet.key] : (drafts[sheet.key] = text),
  );
  if (stepping) say("The source changed, so stepping has ended.");
  byId("results").classList.add("stale");
  textChanged();
}

/** @param {Sheet} next */
export function open(next) {
  if (sheet?.key === next.key) return;
  sheet = next;
  editor.load(String(readProgress().drafts[next.key] ?? next.source));
  byId("grade").hidden = !next.puzzle;
  byId("run").classList.toggle("primary", !next.puzzle);
  byId("report").replaceChildren();
  byId("buffers").replaceChildren();
  say(
    next.puzzle
      ? "Check grades your answer. Run and Step use the run: line."
      : "Ctrl+Enter runs the kernel, and F10 steps through it.",
  );
  textChanged();
}

/** @param {string} what A finding's id, or a mnemonic. */
async function explanation(what) {
  const target = /^[ \t]*\.target\s+(\w+)/m.exec(editor.text)?.[1] ?? "gfx1100";
  const reply = await teacher.call("explain", what, target).catch(() => null);
  return reply?.text || reply?.findings[0]?.text || "";
}

export async function explainLine() {
  const mnemonic = /^\s*(?:[.\w$]+:\s*)?([a-z]\w*)(?![\w:])/i.exec(editor.line)?.[1];
  if (!mnemonic) return say("Put the cursor on a line with an instruction.");
  const text = await explanation(mnemonic);
  byId("report").querySelector(".explanation")?.remove();
  byId("report").prepend(make("pre", { className: "explanation note" }, text));
  byId("results").classList.remove("stale");
  byId("results").scrollTop = 0;
}

/** @param {Finding} finding */
function findingView({ severity, id, line, text }) {
  const lesson = make("pre", { className: "lesson", hidden: true });
  const teach = async () => {
    lesson.textContent = await explanation(id ?? "");
    lesson.hidden = !lesson.hidden;
  };
  return make(
    "div",
    { className: `finding ${severity}` },
    make("pre", {}, text),
    line > 0 && button(`Go to line ${line}`, () => editor.focus(line), "quiet"),
    id && button(`Explain ${id}`, teach, "quiet"),
    lesson,
  );
}

/**
 * @param {{findings: Finding[], buffers?: Buffer[]}} reply
 * @param {string} source That which the reply is about.
 * @param {HTMLElement[]} more Shown after the findings.
 */
function showResults({ findings, buffers = [] }, source, ...more) {
  // A run finds more than a check does, so a late check must not replace what it found.
  if (findings.length) {
    clearTimeout(checkTimer);
    if (checker.busy) checker.stop();
  }
  if (findings.length || stepping) editor.showFindings(findings);
  byId("results").classList.remove("stale");
  byId("report").replaceChildren(...findings.slice(0, MOST_LISTED).map(findingView), ...more);
  const isOutput = (/** @type {Buffer} */ buffer) =>
    Number(buffer.changed || buffer.picture !== null);
  const sorted = stepping ? buffers : [...buffers].sort((a, b) => isOutput(b) - isOutput(a));
  const wasOpen = [...byId("buffers").querySelectorAll("details")].map(({ open }) => open);
  byId("buffers").replaceChildren(
    ...sorted.map((buffer) =>
      bufferView(buffer, (index, answer) => showHistory(source, buffer, index, answer)),
    ),
  );
  if (!stepping?.state?.moment) return;
  [...byId("buffers").querySelectorAll("details")].forEach(
    (values, i) => (values.open ||= wasOpen[i]),
  );
}

/** @param {Finding[]} findings */
const errorsIn = (findings) =>
  counted(findings.filter(({ severity }) => severity === "error").length, "error");

export const run = () =>
  act("Running…", async () => {
    endStepping();
    const source = editor.text;
    const reply = await runner.call("run", source, byId("stats").checked);
    /** @type {{steps: number, stats: string}[]} */
    const launches = reply.launches;
    const stats = launches
      .filter(({ stats }) => stats)
      .map(({ stats }) => make("pre", { className: "stats" }, stats));
    showResults(reply, source, ...stats);
    byId("results").scrollTop = 0;
    lengths = launches.map(({ steps }) => steps);
    const steps = lengths.reduce((a, b) => a + b, 0);
    if (reply.status) say(`${errorsIn(reply.findings)}.`, "error");
    else say(`Ran ${counted(steps, "wave instruction")}.`, "good");
  });

/** @param {string} line Takes the place of the source's `run:` line. */
function runWith(line) {
  const old = /^[ \t]*(;|\/\/) run:.*/m;
  editor.text = old.test(editor.text) ? editor.text.replace(old, line) : `${line}\n${editor.text}`;
  run();
}

export const grade = () =>
  act("Checking…", async () => {
    const { puzzle, key } = sheet;
    if (!puzzle) return say("Only a puzzle can be checked.");
    endStepping();
    const source = editor.text;
    const [seed] = crypto.getRandomValues(new Uint32Array(1));
    const reply = await runner.call("grade", puzzle.name, puzzle.target, source, seed);
    const verdict = make(
      "pre",
      { className: `verdict ${reply.status ? "error" : "good"}` },
      reply.verdict,
    );
    const repeat = reply.runLine
      ? [
          button(
            "Put this launch in the run: line, and run it",
            () => runWith(reply.runLine),
            "repeat",
          ),
        ]
      : [];
    showResults(reply, source);
    // The verdict on a rejected answer speaks of "the errors above".
    byId("report")[reply.runLine ? "prepend" : "append"](verdict, ...repeat);
    byId("results").scrollTop = 0;
    say(reply.status ? "Not solved yet." : "Solved.", reply.status ? "error" : "good");
    if (reply.status || key !== puzzleKey(puzzle)) return;
    changeProgress(
      ({ solved }) => (solved[key] = Math.min(solved[key] ?? Infinity, reply.instructions)),
    );
    dispatchEvent(new Event("solved"));
  });

/** @param {Puzzle} puzzle */
export const puzzleKey = ({ name, target }) => `puzzle/${target}/${name}`;

/** @type {(source: string, buffer: Buffer, index: number, answer: HTMLElement) => Promise<void>} */
function showHistory(source, buffer, index, answer) {
  const name = elementName(buffer, index);
  return act(`Finding the writes to ${name}…`, async () => {
    const { writes, total, findings } = await runner.call("history", source, buffer.number, index);
    const row = (/** @type {Write} */ write) =>
      make(
        "li",
        {},
        make(
          "button",
          {
            disabled: source !== editor.text,
            title: "Step to this write",
            onclick: () => visit(write),
          },
          make(
            "b",
            {},
            [write.before, write.after].map((text) => pixelText(buffer, text)).join(" → "),
          ),
          make("span", {}, `line ${write.line}, ${waveName(write.wave)}, lane ${write.lane}`),
          make("code", {}, write.source?.trim()),
        ),
      );
    const summary = total ? `${counted(total, "write")} to ${name}` : `Nothing writes ${name}`;
    answer.replaceChildren(
      make("h4", {}, summary, total > writes.length && `; these are the first ${writes.length}`),
      make("ol", {}, ...writes.map(row)),
    );
    answer.scrollIntoView({ block: "nearest" });
    say(findings.length ? `${summary}, before the run fails.` : `${summary}.`);
  });
}

function endStepping() {
  stepping = null;
  byId("stepping").hidden = true;
  byId("lanes").replaceChildren();
  editor.showCurrent(0);
}

export function drawLanes() {
  if (!stepping) return;
  const { state, before, lane } = stepping;
  showLanes(byId("lanes"), state.focus, { before, format: byId("format").value, lane });
}

/** @param {{reason: string, moment: number, focus?: import("./engine.js").Focus}} state */
function describe({ reason, moment, focus }) {
  const done = `${counted(moment, "wave instruction")} run.`;
  if (!focus) return `The launch has ended. ${done}`;
  const why = {
    breakpoint: "Breakpoint. ",
    finding: "The checker found something. ",
    fault: "The kernel faults. ",
    "wave ended": "That wave ended. ",
  }[reason];
  return `${why ?? ""}Line ${focus.line} is next in ${waveName(focus.wave)}. ${done}`;
}

/**
 * @param {any} state
 * @param {number} [lane] One to point out.
 */
function showState(state, lane) {
  if (!stepping) return;
  const before = stepping.state ?? state;
  const sameWave = String(before.focus?.wave) === String(state.focus?.wave);
  stepping.state = state;
  stepping.before = sameWave ? before.focus : undefined;
  stepping.lane = lane ?? (sameWave ? stepping.lane : undefined);
  stepping.furthest = Math.max(stepping.furthest, state.moment);
  byId("stepping").hidden = false;
  Object.assign(byId("moment"), { max: stepping.furthest, value: state.moment });
  byId("wave").replaceChildren(
    ...state.waves.map(
      (/** @type {any} */ { wave, waiting }) =>
        new Option(
          waveName(wave) + (waiting ? ", at a barrier" : ""),
          wave,
          false,
          String(wave) === String(state.focus?.wave),
        ),
    ),
  );
  byId("wave").hidden = !state.waves.length;
  byId("launch").replaceChildren(
    ...state.kernels.map(
      (/** @type {string} */ name, /** @type {number} */ i) =>
        new Option(`${i + 1}: ${name}`, String(i), false, i === stepping?.launch),
    ),
  );
  byId("launch").hidden = state.kernels.length < 2;
  showResults(state, editor.text);
  drawLanes();
  editor.showCurrent(state.focus?.line ?? 0);
  say(describe(state), state.status ? "error" : "");
}

/** @param {number} launch */
async function begin(launch) {
  endStepping();
  const state = await runner.call("start", editor.text, launch);
  if (state.status) {
    showResults(state, editor.text);
    say(`${errorsIn(state.findings)}.`, "error");
    return false;
  }
  stepping = { launch, furthest: lengths[launch] ?? 0 };
  showState(state);
  byId("results").scrollTop = 0;
  return true;
}

export const startStepping = (launch = 0) =>
  act("Starting…", async () => void (await begin(launch)));

/** @param {Write} write */
const visit = ({ launch, moment, wave, lane }) =>
  act("Going to the write…", async () => {
    if (!(await begin(launch))) return;
    await runner.call("seek", moment);
    const state = await runner.call("focus", ...wave);
    if (stepping) stepping.state = undefined;
    showState(state, lane);
    byId("forward").focus();
  });

/**
 * One of the engine's moves. While a key repeats faster than they end, some are dropped.
 * @param {"step" | "resume" | "seek" | "focus"} name
 * @param {...(string | number | boolean)} values
 */
export async function move(name, ...values) {
  if (runner.busy) return;
  if (!stepping) {
    await startStepping();
    if (name === "step" || !stepping) return;
  }
  await act(name === "resume" ? "Running…" : null, async () =>
    showState(await runner.call(name, ...values)),
  );
}

/** @param {boolean} backwards */
export const resume = (backwards) => move("resume", backwards, editor.breakpoints.join(" "));
