/** A buffer as a picture, in which the pointer or the arrow keys pick an element. */
import { button, make } from "./dom.js";
import { hexText, singleText } from "./numbers.js";

/** @typedef {import("./engine.js").Buffer} Buffer */
/** @typedef {{width: number, height: number, channels: number}} Frame */

const WAVE = 32;
const LARGEST_CELL = 20;
const TALLEST_VH = 36;
/** From the least value to the greatest, growing lighter. */
const RAMP = [
  [28, 32, 84],
  [38, 100, 140],
  [31, 158, 137],
  [132, 206, 88],
  [250, 230, 80],
];
const NOT_FINITE = [226, 50, 120, 255];

/** @type {(buffer: Buffer) => Frame} */
function frameOf({ shape, picture, values }) {
  const hasChannels = picture && shape.length === 3 && shape[2] <= 4;
  const channels = hasChannels ? shape[2] : 1;
  const pixels = values.length / channels;
  // A list is folded into rows of whole waves, and stays wider than it is high.
  let width = WAVE;
  while (width * width < 2 * pixels) width *= 2;
  width = shape.length < 2 ? Math.min(width, pixels) : shape[shape.length - (hasChannels ? 2 : 1)];
  return { width, height: Math.ceil(pixels / width), channels };
}

/** @param {Float64Array} values */
function rangeOf(values) {
  let [least, most] = [Infinity, -Infinity];
  for (const value of values) {
    if (!Number.isFinite(value)) continue;
    least = Math.min(least, value);
    most = Math.max(most, value);
  }
  return [least, most];
}

/** @type {(values: Float64Array, range: number[]) => (pixel: number) => number[]} */
const heat =
  (values, [least, most]) =>
  (pixel) => {
    if (!Number.isFinite(values[pixel])) return NOT_FINITE;
    const place = ((values[pixel] - least) / (most - least) || 0) * (RAMP.length - 1);
    const below = Math.min(Math.floor(place), RAMP.length - 2);
    return [
      ...RAMP[below].map((low, i) => low + (RAMP[below + 1][i] - low) * (place - below)),
      255,
    ];
  };

/**
 * The colours that `--save NAME=FILE.png` gives.
 * @type {(buffer: Buffer, frame: Frame) => (pixel: number) => number[]}
 */
const trueColour =
  ({ type, values }, { channels }) =>
  (pixel) => {
    if (type === "u32" || type === "i32")
      return [0, 8, 16, 24].map((bit) => (values[pixel] >>> bit) & 255);
    const scale = { u8: 1, u16: 1 / 257 }[type] ?? 255;
    const [a, b, c, d] = values
      .slice(pixel * channels, (pixel + 1) * channels)
      .map((x) => x * scale);
    return channels < 3 ? [a, a, a, b ?? 255] : [a, b, c, d ?? 255];
  };

/** @type {(frame: Frame, pixels: number, colourOf: (pixel: number) => number[]) => HTMLCanvasElement} */
function paint({ width, height }, pixels, colourOf) {
  const image = new ImageData(width, height);
  for (let pixel = 0; pixel < pixels; pixel++) image.data.set(colourOf(pixel), pixel * 4);
  const canvas = make("canvas", { width, height });
  canvas.getContext("2d").putImageData(image, 0, 0);
  return canvas;
}

/**
 * A word that holds a colour reads better in hex.
 * @type {(buffer: Buffer, text: string) => string}
 */
export const pixelText = ({ type, picture }, text) =>
  picture && type === "u32" ? hexText(Number(text)) : text;

/** @type {(buffer: Buffer, value: number) => string} */
const valueText = (buffer, value) =>
  pixelText(buffer, buffer.type === "f32" ? singleText(value) : String(value));

/** @type {(buffer: Buffer, index: number) => string} */
export function elementName({ name, shape }, index) {
  const indices = shape.map(
    (length, axis) => Math.floor(index / shape.slice(axis + 1).reduce((a, b) => a * b, 1)) % length,
  );
  return `${name}[${indices}]`;
}

/** @type {(canvas: HTMLCanvasElement, path: string) => void} */
function download(canvas, path) {
  make("a", { href: canvas.toDataURL(), download: path.split("/").pop() }).click();
}

/**
 * @param {Buffer} buffer
 * @param {(index: number, answer: HTMLElement) => void} onPick
 */
function pickable(buffer, onPick) {
  const { values, picture } = buffer;
  const frame = frameOf(buffer);
  const { width, height, channels } = frame;
  const pixels = values.length / channels;
  const range = rangeOf(values);
  const canvas = paint(frame, pixels, picture ? trueColour(buffer, frame) : heat(values, range));
  const cursor = make("div", { className: "cursor", hidden: true });
  const answer = make("div", { className: "history", ariaLive: "polite" });
  const reading = make(
    "span",
    { className: "reading", ariaLive: "polite" },
    picture || range[0] > range[1]
      ? ""
      : `${valueText(buffer, range[0])} to ${valueText(buffer, range[1])}. `,
    "Click an element for its history.",
  );
  let chosen = 0;

  const choose = (/** @type {number} */ pixel) => {
    if (!(pixel >= 0 && pixel < pixels)) return false;
    chosen = pixel;
    cursor.hidden = false;
    Object.assign(cursor.style, {
      left: `${((pixel % width) / width) * 100}%`,
      top: `${(Math.floor(pixel / width) / height) * 100}%`,
      width: `${100 / width}%`,
      height: `${100 / height}%`,
    });
    const index = pixel * channels;
    const texts = Array.from(values.subarray(index, index + channels), (value) =>
      valueText(buffer, value),
    );
    reading.textContent = `${elementName(buffer, index)} = ${texts.join(", ")}`;
    return true;
  };
  const chooseUnder = (/** @type {MouseEvent} */ { clientX, clientY }) => {
    const box = canvas.getBoundingClientRect();
    const column = Math.min(Math.floor(((clientX - box.left) / box.width) * width), width - 1);
    return choose(
      Math.floor(((clientY - box.top) / box.height) * height) * width + Math.max(column, 0),
    );
  };

  const area = make(
    "div",
    {
      className: "picture",
      tabIndex: 0,
      role: "application",
      ariaLabel: `${buffer.name}: the arrow keys pick an element, and Enter shows its history`,
      onfocus: () => choose(chosen),
      onmousemove: chooseUnder,
      onclick: (/** @type {MouseEvent} */ event) =>
        chooseUnder(event) && onPick(chosen * channels, answer),
      onkeydown(/** @type {KeyboardEvent} */ event) {
        const move = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -width, ArrowDown: width }[event.key];
        if (move) choose(chosen + move * (event.shiftKey ? 16 : 1));
        else if (event.key === "Enter" && !event.ctrlKey && !event.metaKey)
          onPick(chosen * channels, answer);
        else return;
        event.preventDefault();
      },
    },
    canvas,
    cursor,
  );
  area.style.width = `min(100%, ${width * LARGEST_CELL}px, ${(TALLEST_VH * width) / height}vh)`;
  const save = picture && button(`Save ${picture}`, () => download(canvas, picture), "quiet");
  return [area, make("p", {}, reading, save), answer];
}

/**
 * @param {Buffer} buffer
 * @param {(index: number, answer: HTMLElement) => void} onPick `answer` is for the history.
 * @returns {HTMLElement}
 */
export function bufferView(buffer, onPick) {
  const view = make(
    "section",
    { className: "buffer" },
    make(
      "h3",
      {},
      buffer.name,
      make("small", {}, ` ${buffer.type}[${buffer.shape}]`, buffer.changed && ", changed"),
    ),
    ...(buffer.values.length
      ? pickable(buffer, onPick)
      : [make("p", {}, "It is too large to draw.")]),
    make(
      "details",
      { open: buffer.changed },
      make("summary", {}, "Values"),
      make("pre", {}, buffer.text),
    ),
  );
  view.dataset.name = buffer.name;
  return view;
}
