// Runs the wasm build of the player on standard input.
import { readFileSync } from "node:fs";

/** @typedef {{ memory: WebAssembly.Memory, buffer(length: number): number, play(): number }} Player */

const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]));
const player = /** @type {Player} */ (instance.exports);

/** @param {number} length */
function buffer(length) {
  // Asked first, because memory may grow.
  const start = player.buffer(length);
  return new Uint8Array(player.memory.buffer, start, length);
}

const input = readFileSync(0);
buffer(input.length).set(input);
process.stdout.write(buffer(player.play()));
