// Where a town's files come from: memory, a web server or Node's file system.

import type { Bytes } from "./arguments.js";
import { TownclockError } from "./error.js";

type Soon<T> = T | Promise<T>;

/** A source of files. Paths have `/` between their parts. What a method throws becomes an issue about that file. */
export interface Files {
  /** The whole of a file, or `undefined` if there is none. */
  read(path: string): Soon<Bytes | string | undefined>;
  /**
   * The names in a folder, or `undefined` if there is none. The names of folders end with `/`, and so does `folder`
   * unless it is empty. Only patterns need it.
   */
  list?(folder: string): Soon<string[] | undefined>;
}

/** Paths and their contents. */
export type InMemory = Record<string, Bytes | string> | Map<string, Bytes | string>;

/** Gives the files, and the path of the town file, which `path` may name by its folder. */
export function inMemory(files: InMemory, path: string): [Files, string] {
  const entries = files instanceof Map ? [...files] : Object.entries(files);
  const byPath = new Map(entries.map(([path, file]) => [plain(path), file]));
  const inFolder = plain(path).replace(/[^/]$/, "$&/") + "town.json";
  const source = { read: (path: string) => byPath.get(path), list: listOf([...byPath.keys()]) };
  return [source, byPath.has(inFolder) ? inFolder : plain(path)];
}

/** As a listing from Windows or from a bundler may not have it. */
export function plain(path: string): string {
  return String(path).replaceAll("\\", "/").replace(/^\.\//, "");
}

/** `paths` lead from the town file's folder. */
export function onServer(town: URL, paths: readonly string[] | undefined): Files {
  const cannotList = (): never => {
    throw new Error("a web server lists no folders, so give `Content.fetch` the town's `files`");
  };
  return {
    // The dot keeps a town from naming another host.
    read: (path) => bytesAt(new URL(`./${path.split("/").map(encodeURIComponent).join("/")}`, town)),
    list: paths ? listOf(paths.map(plain)) : cannotList,
  };
}

export async function onDisk(path: string, mods: readonly string[]): Promise<[Files, string]> {
  const fs = nodeFiles();
  const isFolder = (path: string): Promise<boolean> =>
    fs.stat(path).then(
      (file) => file.isDirectory(),
      () => false,
    );
  const isWithin = (path: string, folder: string): boolean => {
    const paths = process.getBuiltinModule("node:path");
    return paths.resolve(path).startsWith(paths.resolve(folder) + paths.sep);
  };
  // The library keeps a mod to its folder by the text of each path, and cannot see links.
  const checkLinks = async (path: string): Promise<void> => {
    for (const folder of mods.filter((one) => isWithin(path, one))) {
      if (!isWithin(await fs.realpath(path), await fs.realpath(folder)))
        throw new Error("it is a link that leads outside the mod's folder");
    }
  };
  const files: Files = {
    read: async (path) => {
      const file = await fs.stat(path).catch(unlessMissing);
      // A pipe would block, and a device may never end.
      if (file && !file.isFile()) throw new Error("it is not a file");
      if (file) await checkLinks(path);
      return file && fs.readFile(path);
    },
    list: async (folder) => {
      const names = await fs.readdir(folder || ".").catch(unlessMissing);
      return names && Promise.all(names.map(async (name) => ((await isFolder(folder + name)) ? `${name}/` : name)));
    },
  };
  const town = process.platform === "win32" ? path.replaceAll("\\", "/") : path;
  return [files, (await isFolder(town)) ? town.replace(/\/?$/, "/town.json") : town];
}

export async function bytesAt(url: URL): Promise<Uint8Array<ArrayBuffer> | undefined> {
  if (url.protocol === "file:" && typeof document === "undefined")
    return nodeFiles().readFile(url).catch(unlessMissing);
  const response = await fetch(url);
  // Many servers answer a missing file with the game's own page.
  const isPage = response.ok && response.headers.get("content-type")?.startsWith("text/html");
  if (response.status === 404 || isPage) return undefined;
  if (!response.ok) throw new Error(`the server answered ${response.status} for ${url.href}`);
  return new Uint8Array(await response.arrayBuffer());
}

function listOf(paths: readonly string[]): (folder: string) => string[] {
  return (folder) => {
    const inside = paths.filter((path) => path.startsWith(folder));
    const names = new Set(inside.map((path) => path.slice(folder.length).replace(/\/.*/s, "/")));
    // A listing of a disk has its folders too, with no slash.
    return [...names].filter((name) => !names.has(`${name}/`));
  };
}

/** An `import` would make bundlers for browsers look for it. */
function nodeFiles(): typeof import("node:fs/promises") {
  const fs = globalThis.process?.getBuiltinModule?.("node:fs/promises");
  if (!fs) throw new TownclockError("refused", "only Node.js 20.16 or later can open a path; use `Content.fetch`");
  return fs;
}

function unlessMissing(error: { code?: string }): undefined {
  if (error.code !== "ENOENT" && error.code !== "ENOTDIR") throw error;
}
