/** Values as text. */

/** @param {number} word */
export const hexText = (word) => `0x${word.toString(16).padStart(8, "0")}`;

/** @param {number} value Gets the fewest digits that read back as the same f32. */
export function singleText(value) {
  if (Object.is(value, -0)) return "-0";
  for (let digits = 1; digits < 9; digits++) {
    const short = Number(value.toPrecision(digits));
    if (Math.fround(short) === value) return String(short);
  }
  return String(Number(value.toPrecision(9)));
}

/**
 * A register has no type, so "auto" takes a row for floats if all but its zeros look like them.
 * @param {number[]} words
 * @param {string} format
 */
export function wordTexts(words, format) {
  const floats = new Float32Array(Uint32Array.from(words).buffer);
  if (format === "auto") {
    const ordinary = (/** @type {number} */ x) => Math.abs(x) > 1e-9 && Math.abs(x) < 1e12;
    if (floats.some(ordinary) && floats.every((x) => x === 0 || ordinary(x))) format = "f32";
    else format = words.every((word) => Math.abs(word | 0) < 1 << 24) ? "i32" : "hex";
  }
  return words.map((word, i) => {
    if (format === "hex") return hexText(word);
    if (format === "f32") return singleText(floats[i]).replace(/^-?\d+$/, "$&.0");
    return String(format === "i32" ? word | 0 : word);
  });
}
