/** Source text in an address: UTF-8, deflated, in URL-safe base 64. */

// TypeScript 4 does not know these.
const { CompressionStream, DecompressionStream } = /** @type {any} */ (window);

const LARGEST_SOURCE = 1 << 20;

/** @param {string} source */
export async function pack(source) {
  const deflated = new Blob([source]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(deflated).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** @param {string} packed Throws if it is damaged, or unpacks to too much. */
export async function unpack(packed) {
  const binary = atob(packed.replaceAll("-", "+").replaceAll("_", "/"));
  const reader = new Blob([Uint8Array.from(binary, (byte) => byte.charCodeAt(0))])
    .stream()
    .pipeThrough(new DecompressionStream("deflate"))
    .pipeThrough(new TextDecoderStream())
    .getReader();
  let source = "";
  for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
    source += piece.value;
    if (source.length > LARGEST_SOURCE) throw new RangeError("the source is too long");
  }
  return source;
}
