import { ReadContent } from "./content.js";

export * from "./common.js";

/** A town as its designers wrote it, in a smaller build that cannot check it, or read maps from Tiled or LDtk. */
export class Content extends ReadContent {
  /** Where the wasm is loaded from. Set it before reading a town if your bundler puts the file elsewhere. */
  static wasm = new URL("./townclock.slim.wasm", import.meta.url);
}
