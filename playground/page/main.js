/** Joins the address, the buttons and the keys to the reader and the workbench. */
import * as bench from "./bench.js";
import { byId, make, notify } from "./dom.js";
import { pack, unpack } from "./link.js";
import * as reader from "./reader.js";

/** @type {import("./reader.js").Content} */
const content = await fetch("content.json")
  .then((response) => response.json())
  .catch((error) => {
    notify(`The book did not load. ${error}`);
    throw error;
  });

/** Too narrow for the reader and the workbench side by side; style.css has the same width. */
const narrow = matchMedia("(max-width: 900px)");

/** @param {boolean} only */
function showOnlyCode(only) {
  document.body.classList.toggle("only-code", only);
  byId("view").ariaPressed = String(only);
}

function revealCode() {
  if (narrow.matches) showOnlyCode(true);
}

/** @type {import("./reader.js").Opener} */
function open(sheet, action) {
  bench.open(sheet);
  revealCode();
  if (action === "edit") bench.editor.focus();
  else if (action === "run") bench.run();
  else bench.startStepping().then(() => byId("forward").focus());
}

/** @type {(packed: string, puzzle?: import("./reader.js").Puzzle) => Promise<void>} */
async function openLink(packed, puzzle) {
  try {
    // The deflated text ends with its checksum, so each link keeps its own edits.
    open(
      {
        key: `link/${packed.slice(-12)}`,
        name: "from a link",
        source: await unpack(packed),
        puzzle,
      },
      "edit",
    );
  } catch {
    revealCode();
    bench.say("The source in this link is cut short, damaged or over 1 MB.", "error");
  }
}

/** @param {Record<string, string>} route */
function viewOf(route) {
  const page = reader.findPage(content, route.page);
  const puzzle = content.puzzles.find((each) => reader.puzzleId(each) === route.puzzle);
  if (page)
    return {
      list: content.book.includes(page) ? "book" : "manual",
      nodes: reader.pageView(content, page, open),
    };
  if (puzzle) return { list: "puzzles", nodes: reader.puzzleView(content, puzzle, open), puzzle };
  const list = route.example
    ? "examples"
    : Object.hasOwn(reader.lists, route.list)
      ? route.list
      : "book";
  const lost = route.page ?? route.puzzle;
  const apology = lost ? [make("p", { className: "error" }, `There is no ${lost} here.`)] : [];
  return { list, nodes: [...apology, ...reader.lists[list](content)] };
}

/** @param {boolean} byUser */
function follow(byUser) {
  const route = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  const { list, nodes, puzzle } = viewOf(route);
  const pane = byId("reader");
  showOnlyCode(false);
  pane.replaceChildren(...nodes);
  pane.scrollTop = 0;
  if (byUser) pane.focus();
  if (route.at) pane.querySelector(`[data-anchor="${CSS.escape(route.at)}"]`)?.scrollIntoView();
  document.title = `${pane.querySelector("h1")?.textContent} · lanewise`;
  for (const tab of document.querySelectorAll("header nav a")) {
    tab.ariaCurrent = tab.getAttribute("href") === reader.address({ list }) ? "page" : null;
  }

  const example = content.examples.find(({ path }) => path === route.example);
  const first =
    content.examples.find(({ path }) => path.endsWith("/saxpy.s")) ?? content.examples[0];
  if (puzzle) bench.open(reader.puzzleSheet(puzzle));
  else if (example) open(reader.exampleSheet(example), "run");
  else if (!bench.sheet) bench.open(reader.exampleSheet(first));
  if (route.source) openLink(route.source, puzzle);
}

async function share() {
  const { puzzle } = bench.sheet;
  const source = await pack(bench.editor.text);
  history.pushState(null, "", reader.address({ ...(puzzle && { puzzle: reader.puzzleId(puzzle) }), source }));
  try {
    await navigator.clipboard.writeText(location.href);
    bench.say("Copied a link that carries this source.", "good");
  } catch {
    bench.say("The address of this page now carries this source.", "good");
  }
}

const clicks = {
  run: bench.run,
  grade: bench.grade,
  stop: bench.stop,
  explain: bench.explainLine,
  share,
  debug: () => bench.startStepping().then(() => byId("forward").focus()),
  forward: () => bench.move("step", false),
  back: () => bench.move("step", true),
  resume: () => bench.resume(false),
  rewind: () => bench.resume(true),
  reset: () => {
    bench.editor.text = bench.sheet.source;
    bench.editor.focus();
  },
  view: () => showOnlyCode(!document.body.classList.contains("only-code")),
  skip: () => open(bench.sheet, "edit"),
};
for (const [id, action] of Object.entries(clicks)) byId(id).onclick = () => action();

byId("format").onchange = bench.drawLanes;
byId("launch").onchange = () => bench.startStepping(Number(byId("launch").value));
byId("wave").onchange = () => bench.move("focus", ...byId("wave").value.split(",").map(Number));

/** @type {number | null} */
let wantedMoment = null;
let seeking = false;
byId("moment").oninput = async () => {
  // A drag outruns the engine, so this chases the last place asked for.
  wantedMoment = Number(byId("moment").value);
  if (seeking) return;
  for (seeking = true; wantedMoment !== null; ) {
    const moment = wantedMoment;
    wantedMoment = null;
    await bench.move("seek", moment);
  }
  seeking = false;
};

addEventListener(
  "keydown",
  (event) => {
    const { key, shiftKey } = event;
    if (key === "Escape") return bench.stop();
    if (key === "Enter" && (event.ctrlKey || event.metaKey)) (shiftKey ? bench.grade : bench.run)();
    else if (key === "F10") bench.move("step", shiftKey);
    else if (key === "F8") bench.resume(shiftKey);
    else if (key === "F1") bench.explainLine();
    else if (key === "F9") bench.editor.toggleBreakpoint();
    else return;
    event.preventDefault();
    revealCode();
  },
  { capture: true },
);

addEventListener("solved", () => byId("reader").querySelector("p.score")?.refresh());
addEventListener("hashchange", () => follow(true));
// A link to where the page already is changes no address, but should still show that place.
addEventListener("click", ({ target }) => {
  if (target instanceof Element && target.closest("a")?.href === location.href) follow(true);
});
follow(false);
