/** What is read beside the workbench: the book, the manual, the puzzles and the lists of them. */
import { puzzleKey } from "./bench.js";
import { button, counted, make } from "./dom.js";
import { colour } from "./editor.js";
import { readProgress } from "./progress.js";

/**
 * @typedef {{path: string, html: string}} Page
 * @typedef {{path: string, source: string}} Example
 *
 * @typedef {object} Puzzle
 * @property {string} name
 * @property {string} target
 * @property {string} title
 * @property {string} chapter
 * @property {string} task
 * @property {string} starter
 * @property {string} solution
 * @property {string[]} hints
 *
 * @typedef {{book: Page[], manual: Page[], puzzles: Puzzle[], examples: Example[]}} Content
 * @typedef {(sheet: import("./bench.js").Sheet, action: "run" | "step" | "edit") => void} Opener
 */

/** @type {(route: Record<string, string>) => string} */
export const address = (route) => `#${new URLSearchParams(route)}`.replaceAll("%2F", "/");

/** @type {(route: Record<string, string>, ...children: any[]) => HTMLAnchorElement} */
const link = (route, ...children) => make("a", { href: address(route) }, ...children);

/**
 * The only markup that the page parses. The build makes it from the project's own Markdown.
 * @type {(page: Page) => DocumentFragment}
 */
const parse = ({ html }) => make("template", { innerHTML: html }).content;

/** @param {Page} page */
const titleOf = (page) => parse(page).querySelector("h1")?.textContent ?? page.path;

/** @type {(content: Content, path: string) => Page | undefined} */
export const findPage = ({ book, manual }, path) =>
  [...book, ...manual].find((page) => page.path === path);

/** @type {(anchor: HTMLAnchorElement, page: Page, content: Content) => void} */
function redirect(anchor, page, content) {
  const site = "https://site.invalid";
  const target = new URL(anchor.getAttribute("href") ?? "", `${site}/${page.path}`);
  if (target.origin !== site) return;
  const path = target.pathname.slice(1);
  if (findPage(content, path))
    anchor.href = address({ page: path, ...(target.hash && { at: target.hash.slice(1) }) });
  else if (path === "course/README.md") anchor.href = address({ list: "book" });
  else if (content.examples.some((example) => example.path === path))
    anchor.href = address({ example: path });
  else anchor.replaceWith(...anchor.childNodes);
}

/** @type {(code: HTMLElement, key: string, open: Opener) => void} */
function enliven(code, key, open) {
  const source = code.textContent ?? "";
  colour(code);
  if (!/^\s*\.kernel\b/m.test(source)) return;
  const name = /^; (\S+\.s)\n/.exec(source)?.[1] ?? "listing";
  const sheet = { key, name, source };
  const buttons = /^\s*(;|\/\/) run:/m.test(source)
    ? [
        button("Run", () => open(sheet, "run"), "primary"),
        button("Step", () => open(sheet, "step")),
      ]
    : [];
  const listing = make(
    "figure",
    { className: "listing" },
    make(
      "figcaption",
      {},
      make("span", {}, name),
      ...buttons,
      button("Edit", () => open(sheet, "edit")),
    ),
  );
  const block = /** @type {HTMLElement} */ (code.parentElement);
  block.replaceWith(listing);
  listing.append(block);
}

/** @param {Puzzle} puzzle */
function scoreText(puzzle) {
  const best = readProgress().solved[puzzleKey(puzzle)];
  return best === undefined ? "" : `✓ solved in ${counted(best, "instruction")}`;
}

/**
 * What an address calls it.
 * @param {Puzzle} puzzle
 */
export const puzzleId = ({ name, target }) => (target === "gfx1100" ? name : `${name}.${target}`);

/** @param {Puzzle[]} puzzles */
const puzzleList = (puzzles) =>
  make(
    "ul",
    { className: "index" },
    ...puzzles.map((puzzle) =>
      make(
        "li",
        {},
        link(
          { puzzle: puzzleId(puzzle) },
          make("code", {}, puzzle.name),
          make("span", {}, puzzle.title),
          make("small", { className: "score" }, scoreText(puzzle)),
        ),
      ),
    ),
  );

/** @type {(content: Content, page: Page) => Puzzle[]} */
const puzzlesOf = ({ puzzles }, { path }) =>
  puzzles.filter(({ chapter }) => `course/${chapter}` === path);

/** @type {(before: HTMLElement | undefined, after: HTMLElement | undefined) => HTMLElement} */
const turning = (before, after) =>
  make(
    "nav",
    { className: "turning", ariaLabel: "Previous and next" },
    before ?? make("span"),
    after,
  );

/** @type {(content: Content, page: Page, open: Opener) => Node[]} */
export function pageView(content, page, open) {
  const body = document.importNode(parse(page), true);
  body.querySelectorAll("a").forEach((anchor) => redirect(anchor, page, content));
  body
    .querySelectorAll("code.language-asm")
    .forEach((code, i) => enliven(/** @type {HTMLElement} */ (code), `${page.path}/${i}`, open));
  for (const heading of /** @type {NodeListOf<HTMLElement>} */ (body.querySelectorAll("h2, h3"))) {
    heading.dataset.anchor = heading.textContent
      ?.toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-");
  }
  const puzzles = puzzlesOf(content, page);
  const shelf = content.book.includes(page) ? content.book : content.manual;
  const [before, after] = [-1, 1].map((offset) => shelf[shelf.indexOf(page) + offset]);
  return [
    body,
    ...(puzzles.length ? [make("h2", {}, "Solve them here"), puzzleList(puzzles)] : []),
    turning(
      before && link({ page: before.path }, `‹ ${titleOf(before)}`),
      after && link({ page: after.path }, `${titleOf(after)} ›`),
    ),
  ];
}

/** @param {string} text Paragraphs, with `code` in backquotes. One that is indented keeps its lines. */
const prose = (text) =>
  text
    .trimEnd()
    .split(/\n\n+/)
    .map((paragraph) =>
      /^ {2}/m.test(paragraph)
        ? make("pre", {}, paragraph)
        : make(
            "p",
            {},
            ...paragraph.split("`").map((part, i) => (i % 2 ? make("code", {}, part) : part)),
          ),
    );

/** @type {(content: Content, puzzle: Puzzle, open: Opener) => Node[]} */
export function puzzleView(content, puzzle, open) {
  const chapter = findPage(content, `course/${puzzle.chapter}`);
  const solution = make("code", {}, puzzle.solution);
  const revealed = make(
    "details",
    {},
    make("summary", {}, "The solution"),
    make("pre", {}, solution),
  );
  enliven(solution, `${puzzleKey(puzzle)}/solution`, (sheet, action) =>
    open({ ...sheet, name: `${puzzle.name}.s, the solution`, puzzle }, action),
  );
  const score = make("p", { className: "score" }, scoreText(puzzle));
  score.refresh = () => (score.textContent = scoreText(puzzle));
  const [before, after] = [-1, 1].map(
    (offset) => content.puzzles[content.puzzles.indexOf(puzzle) + offset],
  );
  return [
    make("h1", {}, puzzle.title),
    score,
    ...prose(puzzle.task),
    make(
      "p",
      {},
      button("Edit your answer", () => open(puzzleSheet(puzzle), "edit"), "primary"),
      " ",
      chapter &&
        make(
          "span",
          {},
          "It needs the book up to ",
          link({ page: chapter.path }, titleOf(chapter)),
          ".",
        ),
    ),
    ...puzzle.hints.map((hint, i) =>
      make("details", {}, make("summary", {}, `Hint ${i + 1}`), ...prose(hint)),
    ),
    revealed,
    turning(
      before && link({ puzzle: puzzleId(before) }, `‹ ${before.title}`),
      after && link({ puzzle: puzzleId(after) }, `${after.title} ›`),
    ),
  ];
}

/** @param {Puzzle} puzzle */
export const puzzleSheet = (puzzle) => ({
  key: puzzleKey(puzzle),
  name: `${puzzle.name}.s`,
  source: puzzle.starter,
  puzzle,
});

/** @param {Example} example */
export const exampleSheet = ({ path, source }) => ({
  key: path,
  name: path.replace(/.*\//, ""),
  source,
});

/** @param {Page[]} pages */
const pageList = (pages) =>
  make(
    "ul",
    { className: "index" },
    ...pages.map((page) => make("li", {}, link({ page: page.path }, titleOf(page)))),
  );

/** @type {Record<string, (content: Content) => Node[]>} */
export const lists = {
  book: ({ book }) => [
    make("h1", {}, "GPUs for the assembly programmer"),
    make(
      "p",
      {},
      "You know x86 or ARM, and have never programmed a GPU. Here real AMD machine code is " +
        "assembled, checked and run in your browser. Run any listing, change it, and step through it both ways.",
    ),
    pageList(book),
  ],
  manual: ({ manual }) => [make("h1", {}, "Manual"), pageList(manual)],
  puzzles(content) {
    const solved = content.puzzles.filter(scoreText).length;
    const chapters = [...new Set(content.puzzles.map(({ chapter }) => `course/${chapter}`))];
    return [
      make("h1", {}, "Puzzles"),
      make("p", {}, `You have solved ${solved} of ${content.puzzles.length}.`),
      ...chapters.flatMap((path) => {
        const page = findPage(content, path) ?? { path, html: "" };
        return [make("h3", {}, titleOf(page)), puzzleList(puzzlesOf(content, page))];
      }),
    ];
  },
  examples: ({ examples }) => [
    make("h1", {}, "Examples"),
    make(
      "ul",
      { className: "index" },
      ...examples.map((example) =>
        make(
          "li",
          {},
          link(
            { example: example.path },
            exampleSheet(example).name,
            make("small", {}, /^; (.*?)(?:[.:] |[.:]?$)/m.exec(example.source)?.[1]),
          ),
        ),
      ),
    ),
  ],
};
