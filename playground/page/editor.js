/** CodeMirror, with findings under their lines, breakpoints and the line that runs next. */
import { make } from "./dom.js";

/** @typedef {import("./engine.js").Finding} Finding */

const CodeMirror = /** @type {any} */ (window).CodeMirror;
const MOST_INLINE = 10;

CodeMirror.defineSimpleMode("lanewise", {
  start: [
    { regex: /(?:;|\/\/)\s*(?:run|expect):.*/, token: "meta" },
    { regex: /(?:;|\/\/).*/, token: "comment" },
    { regex: /"(?:[^\\"]|\\.)*"?/, token: "string" },
    { regex: /[.\w$]+:(?!:)/, token: "tag", sol: true },
    { regex: /\.(?!L)\w+/, token: "def" },
    { regex: /(?:[sv]|ds|global|flat|scratch|buffer|tbuffer|image)_\w+/, token: "keyword" },
    { regex: /[sv](?:\d+\b|\[[^\]]*\])|(?:(?:exec|vcc)(?:_lo|_hi)?|scc|m0|null)\b/, token: "atom" },
    { regex: /-?(?:0x[\da-f]+|\d+(?:\.\d*)?)\b/i, token: "number" },
    { regex: /[.\w$]+/, token: null },
  ],
  meta: { lineComment: ";" },
});

/** @param {HTMLElement} code Its text is coloured in place. */
export function colour(code) {
  code.classList.add("cm-s-lanewise");
  CodeMirror.runMode(code.textContent, "lanewise", code);
}

/** @type {(line: string, bytes: number) => number} */
const characters = (line, bytes) =>
  new TextDecoder().decode(new TextEncoder().encode(line).subarray(0, bytes)).length;

export class Editor {
  #view;
  /** @type {{clear(): void}[]} */
  #marks = [];
  /** @type {unknown} */
  #current = null;

  /**
   * @param {HTMLElement} parent
   * @param {() => void} onEdit
   */
  constructor(parent, onEdit) {
    this.#view = CodeMirror(parent, {
      mode: "lanewise",
      theme: "lanewise",
      lineNumbers: true,
      indentUnit: 4,
      gutters: ["breakpoints", "CodeMirror-linenumbers"],
      screenReaderLabel: "Source",
      // Tab moves on, as everywhere else, so that the keyboard is not trapped here.
      extraKeys: {
        Tab: false,
        "Shift-Tab": false,
        "Ctrl-/": "toggleComment",
        "Cmd-/": "toggleComment",
      },
    });
    this.#view.on("changes", onEdit);
    this.#view.on("gutterClick", (/** @type {unknown} */ _, /** @type {number} */ line) =>
      this.toggleBreakpoint(line),
    );
    new ResizeObserver(() => this.#view.refresh()).observe(parent);
  }

  /** @returns {string} */
  get text() {
    return this.#view.getValue();
  }

  /** An edit, which can be undone. */
  set text(text) {
    this.#view.setValue(text);
  }

  /** @returns {string} The one that the cursor is on. */
  get line() {
    return this.#view.getLine(this.#view.getCursor().line);
  }

  /** @param {string} text A new document, with no past. */
  load(text) {
    this.showFindings([]);
    this.showCurrent(0);
    this.#view.swapDoc(CodeMirror.Doc(text, "lanewise"));
  }

  /** @param {number} [line] From 1. */
  focus(line) {
    if (line) this.#view.setCursor(line - 1, 0);
    this.#view.refresh();
    this.#view.focus();
  }

  /** @param {number} line From 0. */
  toggleBreakpoint(line = this.#view.getCursor().line) {
    const isSet = this.#view.lineInfo(line).gutterMarkers?.breakpoints;
    this.#view.setGutterMarker(
      line,
      "breakpoints",
      isSet ? null : make("span", { title: "Breakpoint" }, "●"),
    );
  }

  /** From 1. */
  get breakpoints() {
    const lines = Array.from({ length: this.#view.lineCount() }, (_, line) => line + 1);
    return lines.filter((line) => this.#view.lineInfo(line - 1).gutterMarkers?.breakpoints);
  }

  /** @param {number} line From 1; 0 for none. */
  showCurrent(line) {
    if (this.#current) this.#view.removeLineClass(this.#current, "wrap", "current");
    this.#current = line ? this.#view.addLineClass(line - 1, "wrap", "current") : null;
    if (this.#current) this.#view.scrollIntoView({ line: line - 1, ch: 0 }, 48);
  }

  /** @param {Finding[]} findings */
  showFindings(findings) {
    const placed = findings.filter(({ line }) => line && line <= this.#view.lineCount());
    this.#view.operation(() => {
      this.#marks.forEach((mark) => mark.clear());
      this.#marks = placed.slice(0, MOST_INLINE).flatMap((finding) => this.#mark(finding));
    });
  }

  /** @param {Finding} finding */
  #mark({ line: number, column, length, severity, message, fix, id }) {
    const line = number - 1;
    const text = this.#view.getLine(line);
    const from = column ? characters(text, column - 1) : Math.max(text.search(/\S/), 0);
    const to = column && length ? characters(text, column - 1 + length) : text.length;
    const note = make(
      "div",
      { className: `inline ${severity}` },
      id ? `${message} [${id}]` : message,
      fix && make("small", {}, fix),
    );
    return [
      this.#view.markText({ line, ch: from }, { line, ch: to }, { className: `mark-${severity}` }),
      this.#view.addLineWidget(line, note, { noHScroll: true }),
    ];
  }
}
