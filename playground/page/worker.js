/** Runs the engine's calls, which are those that playground/engine exports. */

const NOT_SUPPORTED = 52;
const BAD_DESCRIPTOR = 8;

/** @type {Record<string, any>} */
let engine;

/** The C library asks for a few system calls. There are no files and no environment. */
const system = {
  environ_sizes_get(/** @type {number} */ count, /** @type {number} */ size) {
    const memory = new DataView(engine.memory.buffer);
    memory.setUint32(count, 0);
    memory.setUint32(size, 0);
    return 0;
  },
  clock_time_get(
    /** @type {number} */ _clock,
    /** @type {bigint} */ _precision,
    /** @type {number} */ time,
  ) {
    new DataView(engine.memory.buffer).setBigUint64(time, BigInt(Date.now()) * 1000000n, true);
    return 0;
  },
  fd_prestat_get: () => BAD_DESCRIPTOR,
};

/** @param {WebAssembly.Module} module */
async function start(module) {
  const calls = new Proxy(system, {
    get: (known, name) => Reflect.get(known, name) ?? (() => NOT_SUPPORTED),
  });
  engine = (await WebAssembly.instantiate(module, { wasi_snapshot_preview1: calls })).exports;
  engine._initialize();
}

/** @param {string} text */
function store(text) {
  const bytes = new TextEncoder().encode(text);
  const address = engine.allocate(bytes.length + 1) >>> 0;
  new Uint8Array(engine.memory.buffer, address).set(bytes);
  return address;
}

/** @param {number} address */
function load(address) {
  const bytes = new Uint8Array(engine.memory.buffer, address >>> 0);
  return new TextDecoder().decode(bytes.subarray(0, bytes.indexOf(0)));
}

/** @type {(name: string, values: unknown[]) => any} */
function call(name, values) {
  const passed = values.map((value) => (typeof value === "string" ? store(value) : value));
  const reply = JSON.parse(load(engine[name](...passed)));
  values.forEach((value, i) => typeof value === "string" && engine.release(passed[i]));
  for (const buffer of reply.buffers ?? []) {
    buffer.values = new Float64Array(engine.memory.buffer, buffer.address, buffer.count).slice();
  }
  return reply;
}

/** @type {Promise<void> | undefined} */
let started;

onmessage = async ({ data }) => {
  try {
    await (started ??= start(data.module));
    postMessage({ reply: call(data.name, data.values) });
  } catch (error) {
    postMessage({ failure: String(error) });
  }
};
