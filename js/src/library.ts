// An instance of the wasm, whose other side is `crates/townclock-js`.

import type { Bytes, Issue } from "./arguments.js";
import { type ErrorKind, TownclockError } from "./error.js";
import { bytesAt } from "./files.js";

interface Exports {
  memory: WebAssembly.Memory;
  buffer(length: number): number;
  call(jsonLength: number): number;
  frame(town: number): number;
}

const NO_BYTES = new Uint8Array();
const encoder = new TextEncoder();
const decoder = new TextDecoder();
const instances = new Map<string, Promise<Library>>();

/** Keeps what JSON would lose or change without a word. */
function exactly(key: string, value: unknown): unknown {
  if (typeof value === "bigint") return value.toString();
  if (ArrayBuffer.isView(value)) return Array.from(value as Float64Array);
  const isLost =
    typeof value === "function" || typeof value === "symbol" || value instanceof Map || value instanceof Set;
  if (isLost || (typeof value === "number" && !Number.isFinite(value))) {
    const name = /^\d+$/.test(key) ? "an argument" : `\`${key}\``;
    throw new TownclockError("bad-value", `${name} cannot be ${String(value).slice(0, 60)}`);
  }
  return value;
}

export class Library {
  #exports!: Exports;
  /** The message of a panic. The wasm cannot go on after one. */
  #fault: string | undefined;
  #numbers: Float64Array = new Float64Array();

  /** All content of one build shares an instance, for as long as that has had no fault. */
  static async load(wasm: URL): Promise<Library> {
    const known = instances.get(wasm.href);
    const library = known && (await known.catch(() => undefined));
    if (library && library.#fault === undefined) return library;
    const started = Library.#start(wasm);
    instances.set(wasm.href, started);
    return started;
  }

  static async #start(wasm: URL): Promise<Library> {
    const module = await WebAssembly.compile(await wasmAt(wasm));
    const library = new Library();
    const fault = (text: number, length: number): void => {
      library.#fault = decoder.decode(library.#bytes(text, length));
    };
    const instance = await WebAssembly.instantiate(module, { host: { now: () => performance.now(), fault } });
    library.#exports = instance.exports as unknown as Exports;
    return library;
  }

  call(name: string, handle: number, values: unknown[], given: Bytes = NO_BYTES): unknown {
    return JSON.parse(decoder.decode(this.callForBytes(name, handle, values, given)));
  }

  /** The reply is the wasm's own memory, and lasts until the next call. */
  callForBytes(name: string, handle: number, values: unknown[], given: Bytes = NO_BYTES): Uint8Array {
    const bytes = given instanceof ArrayBuffer ? new Uint8Array(given) : given;
    if (!(bytes instanceof Uint8Array))
      throw new TownclockError("bad-value", "the bytes must be a Uint8Array or an ArrayBuffer");
    // The calls of a frame need no replacer, and are quicker without.
    const json = JSON.stringify([name, handle, values], values.every(Number.isFinite) ? undefined : exactly);
    const length = this.#guarded(() => {
      // JSON may end in spaces, so the most room that it could need is no harm.
      const room = json.length * 3;
      const request = this.#buffer(room + bytes.length);
      request.fill(0x20, encoder.encodeInto(json, request).written, room).set(bytes, room);
      return this.#exports.call(room);
    });
    const reply = this.#buffer(Math.abs(length));
    if (length >= 0) return reply;
    const failure = JSON.parse(decoder.decode(reply)) as { kind: ErrorKind; message: string; issues: Issue[] };
    throw new TownclockError(failure.kind, failure.message, failure.issues);
  }

  /** Updates a town's puppets, and gives the index of their numbers among `numbers`. */
  frame(town: number): number {
    const pointer = this.#guarded(() => this.#exports.frame(town));
    if (pointer === 0) throw new TownclockError("refused", "the town has been freed");
    return (pointer >>> 0) / Float64Array.BYTES_PER_ELEMENT;
  }

  /** All the wasm's memory. It lasts until the next call, in which memory may grow. */
  get numbers(): Float64Array {
    if (this.#numbers.length === 0) this.#numbers = new Float64Array(this.#exports.memory.buffer);
    return this.#numbers;
  }

  /** After a fault there is nothing to do. */
  free(handle: number): void {
    if (this.#fault === undefined) this.call("free", handle, []);
  }

  #buffer(length: number): Uint8Array {
    return this.#bytes(this.#exports.buffer(length), length);
  }

  #bytes(pointer: number, length: number): Uint8Array {
    return new Uint8Array(this.#exports.memory.buffer, pointer >>> 0, length);
  }

  #guarded(work: () => number): number {
    if (this.#fault === undefined) {
      try {
        return work();
      } catch (trap) {
        this.#fault ??= String(trap);
      }
    }
    throw new TownclockError("internal", `a fault in Townclock, which needs its content read again: ${this.#fault}`);
  }
}

async function wasmAt(url: URL): Promise<Uint8Array<ArrayBuffer>> {
  const bytes = await bytesAt(url);
  if (bytes?.[0] === 0) return bytes;
  const cures = `set \`Content.wasm\` to where it is, or in Vite add \`optimizeDeps: { exclude: ["townclock"] }\``;
  throw new TownclockError("refused", `Townclock's wasm is not at ${url.href}; ${cures}`);
}

/** Something inside the wasm. It is freed when the garbage collector takes this. */
export class Handle {
  static #forgotten = new FinalizationRegistry<[Library, number]>(([library, number]) => library.free(number));

  constructor(
    readonly library: Library,
    readonly number: number,
  ) {
    Handle.#forgotten.register(this, [library, number]);
  }

  call(name: string, values: unknown[] = [], bytes?: Bytes): unknown {
    return this.library.call(name, this.number, values, bytes);
  }

  /** The handle that a call has answered. */
  beside(number: unknown): Handle {
    return new Handle(this.library, number as number);
  }

  free(): void {
    this.library.free(this.number);
  }
}
