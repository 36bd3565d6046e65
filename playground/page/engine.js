/** The page's side of the engine, and the shapes of its replies. */

/**
 * @typedef {[number, number, number, number]} Wave The group's x, y and z, and the wave in it.
 *
 * @typedef {object} Finding
 * @property {"error" | "warning" | "note"} severity
 * @property {string | null} id
 * @property {string} message
 * @property {string | null} fix
 * @property {number} line From 1; 0 if it has none.
 * @property {number} column From 1, in bytes.
 * @property {number} length
 * @property {string} text All of it, as the command line prints it.
 *
 * @typedef {object} Buffer
 * @property {number} number
 * @property {string} name
 * @property {string} type
 * @property {number[]} shape
 * @property {string | null} picture A .png to save it as, if it holds colours.
 * @property {boolean} changed
 * @property {string} text
 * @property {Float64Array} values Empty if there are too many to draw.
 *
 * @typedef {object} Write
 * @property {number} launch
 * @property {number} moment
 * @property {number} line
 * @property {string | null} source
 * @property {Wave} wave
 * @property {number} lane
 * @property {string} before
 * @property {string} after
 *
 * @typedef {object} Row A register, or a block of shared memory.
 * @property {string} name
 * @property {string | null} alias
 * @property {boolean} vector
 * @property {boolean} pending A load into it has not been waited for.
 * @property {number[]} words
 *
 * @typedef {{wave: Wave, line: number, active: boolean[], registers: Row[], shared: Row[]}} Focus
 */

/** @type {Promise<WebAssembly.Module>} */
const compiled = fetch("lanewise.wasm")
  .then((response) => response.arrayBuffer())
  .then(WebAssembly.compile);

export class Stopped extends Error {}

/** One worker, which answers one call at a time. */
export class Engine {
  /** @type {Worker | null} */
  #worker = null;
  /** @type {((error: Error) => void) | null} */
  #reject = null;

  get busy() {
    return this.#reject !== null;
  }

  /**
   * Stops the call before it, if that is still going.
   * @param {string} name
   * @param {...(string | number | boolean)} values
   * @returns {Promise<any>}
   */
  call(name, ...values) {
    if (this.busy) this.stop();
    const worker = (this.#worker ??= new Worker("worker.js"));
    return new Promise((resolve, reject) => {
      this.#reject = reject;
      const fail = (/** @type {unknown} */ why) =>
        worker === this.#worker && this.stop(new Error(String(why)));
      worker.onerror = () => fail("its worker did not load");
      worker.onmessage = ({ data }) => {
        if (data.failure) return fail(data.failure);
        this.#reject = null;
        resolve(data.reply);
      };
      compiled.then((module) => worker.postMessage({ module, name, values }), fail);
    });
  }

  /** Ends the worker, and whatever it held. The next call starts another. */
  stop(reason = new Stopped()) {
    if (this.#worker) this.#worker.onmessage = null;
    this.#worker?.terminate();
    this.#reject?.(reason);
    this.#worker = this.#reject = null;
  }
}

/** @param {Wave} wave */
export const waveName = ([x, y, z, wave]) => `group (${x},${y},${z}), wave ${wave}`;
