import type { Bytes, Issue } from "./arguments.js";
import { TownclockError } from "./error.js";
import { type Files, type InMemory, inMemory, onDisk, onServer, plain } from "./files.js";
import { Handle, Library } from "./library.js";

/** More files than this at once would exhaust a system's handles or a browser's requests. */
const AT_ONCE = 64;

interface Described {
  name: string;
  worlds: string[];
  mods: string[];
  files: string[];
  warnings: Issue[];
}

interface Wanted {
  wantedFiles: string[];
  wantedFolders: string[];
}

/** Mods are named by their folders. They apply in this order, but for what their `needs` and `after` require. */
export interface WithMods {
  mods?: readonly string[];
}

/** A class of content. Each build of the wasm has its own. */
export interface Build<T> {
  readonly wasm: URL;
  readonly prototype: T;
}

/**
 * A town as its designers wrote it, validated. It never changes, and many running towns can share it.
 *
 * Each way of reading one rejects with a `TownclockError` that has all its `issues`.
 */
export abstract class ReadContent {
  /** The town's name. */
  readonly name: string;
  /** The id of every world, in authored order. */
  readonly worlds: readonly string[];
  /** The ids of its mods, in the order in which they apply. */
  readonly mods: readonly string[];
  /** The paths of the files that it was read from. */
  readonly files: readonly string[];
  /** What reading found that is no error, but is worth showing. */
  readonly warnings: readonly Issue[];
  /** @internal */
  readonly handle: Handle;

  protected constructor(handle: unknown, described: unknown) {
    if (!(handle instanceof Handle)) throw new TownclockError("refused", "get content from `Content.open` or `fetch`");
    this.handle = handle;
    const { name, worlds, mods, files, warnings } = described as Described;
    [this.name, this.worlds, this.mods, this.files, this.warnings] = [name, worlds, mods, files, warnings];
  }

  /** In Node, reads a folder with a `town.json`, or that file. */
  static async open<T>(this: Build<T>, path: string | URL, options: WithMods = {}): Promise<T> {
    const text = path instanceof URL ? globalThis.process?.getBuiltinModule?.("node:url").fileURLToPath(path) : path;
    if (typeof text !== "string") throw new TownclockError("bad-value", "`path` is a string, or in Node a file's URL");
    return read(this, ...(await onDisk(text, modsOf(options))), options);
  }

  /**
   * Reads a town file from a web server, with the files that it names. If it names any by a pattern, give the paths
   * of all its `files`. Those and its `mods` lead from its folder.
   */
  static async fetch<T>(
    this: Build<T>,
    url: string | URL,
    options: WithMods & { files?: readonly string[] } = {},
  ): Promise<T> {
    const town = new URL(url, globalThis.document?.baseURI ?? globalThis.location?.href);
    if (!/\.\w+$/.test(town.pathname)) town.pathname = town.pathname.replace(/\/?$/, "/town.json");
    return read(this, onServer(town, options.files), decodeURIComponent(town.pathname.replace(/.*\//, "")), options);
  }

  /** Reads the town file at `path` from your own source, or from an object or a map of paths and their contents. */
  static async read<T>(
    this: Build<T>,
    files: Files | InMemory,
    path = "town.json",
    options: WithMods = {},
  ): Promise<T> {
    if (typeof files !== "object" || files === null) throw new TownclockError("bad-value", "`files` is an object");
    const isSource = "read" in files && typeof files.read === "function";
    return read(this, ...(isSource ? ([files as Files, path] as const) : inMemory(files as InMemory, path)), options);
  }

  /** Reads a town that is all in one text, file or object. */
  static async fromJson<T>(this: Build<T>, json: string | Bytes | object): Promise<T> {
    if (json instanceof Uint8Array || json instanceof ArrayBuffer)
      return read(this, ...inMemory({ "town.json": json }, ""));
    const reader = await newReader(this);
    return make(
      this,
      reader,
      reader.call("fromJson", [typeof json === "string" ? json : JSON.stringify(json, null, 2)]),
    );
  }

  /** Frees its memory now, and not when the garbage collector comes to it. Towns that were made from it go on. */
  free(): void {
    this.handle.free();
  }
}

function modsOf({ mods = [] }: WithMods): string[] {
  const isFolder = (folder: unknown): folder is string => typeof folder === "string";
  if (!Array.isArray(mods) || !mods.every(isFolder))
    throw new TownclockError("bad-value", "`mods` is a list of folders");
  return mods.map(plain);
}

async function newReader(build: Build<unknown>): Promise<Handle> {
  const library = await Library.load(build.wasm);
  return new Handle(library, library.call("newReader", 0, []) as number);
}

/** A reader's handle becomes that of its content. */
function make<T>(build: Build<T>, reader: Handle, described: unknown): T {
  return new (build as unknown as new (...parts: unknown[]) => T)(reader, described);
}

/** The wasm cannot wait for a file. So it names those that it lacks, and tries again once they have come. */
async function read<T>(build: Build<T>, files: Files, path: string, options: WithMods = {}): Promise<T> {
  const mods = modsOf(options);
  const reader = await newReader(build);
  const addFile = async (path: string): Promise<unknown> => {
    const file = await files.read(path);
    // The mark says that a string is UTF-8, whatever `encoding` the town's files once had.
    const bytes = typeof file === "string" ? new TextEncoder().encode(`\uFEFF${file.replace(/^\uFEFF/, "")}`) : file;
    return reader.call(bytes ? "addFile" : "lackFile", [path], bytes);
  };
  const addFolder = async (folder: string): Promise<unknown> => {
    if (!files.list) throw new Error("the game's files have no `list`");
    const names = await files.list(folder);
    return reader.call(names ? "addFolder" : "lackFolder", [folder, ...(names ?? [])]);
  };
  const each = async (paths: string[], add: typeof addFile, lack: string): Promise<void> => {
    const addOrLack = (path: string): Promise<unknown> =>
      add(path).catch((error: unknown) => reader.call(lack, [path, (error as Error)?.message ?? String(error)]));
    while (paths.length > 0) await Promise.all(paths.splice(0, AT_ONCE).map(addOrLack));
  };
  for (;;) {
    const round = reader.call("read", [path, ...mods]) as Described | Wanted;
    if ("name" in round) return make(build, reader, round);
    await Promise.all([
      each(round.wantedFiles, addFile, "lackFile"),
      each(round.wantedFolders, addFolder, "lackFolder"),
    ]);
  }
}
