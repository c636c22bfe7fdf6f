// The real binary and the real browsers. `cargo xtask test viewer` names them in TOWNCLOCK, CHROMIUM and FIREFOX.

import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import path from "node:path";
import { createInterface } from "node:readline";

export const root = path.resolve(import.meta.dirname, "../../../../..");
export const target = path.resolve(root, process.env.CARGO_TARGET_DIR ?? "target");
export const MILLBROOK = "examples/millbrook";
export const binary = process.env.TOWNCLOCK ?? path.join(target, "debug/townclock");

const onPath = (...names) =>
  process.env.PATH.split(path.delimiter)
    .flatMap((folder) => names.map((name) => path.join(folder, name)))
    .find(existsSync);

export const firefox = process.env.FIREFOX ?? onPath("firefox-esr", "firefox");
export const launchOptions = {
  executablePath: process.env.CHROMIUM ?? onPath("chromium"),
  args: ["--disable-gpu", "--disable-quic"],
};

/** Runs the command line to its end. */
export const call = (args, input) =>
  spawnSync(binary, args, { cwd: root, input, encoding: "utf8", timeout: 60_000, maxBuffer: 2 ** 28 });

/** The command line's answer, which is what the page must agree with. */
export const cli = (...args) => JSON.parse(call([...args, "--json"]).stdout);

/** Starts `townclock view`, on any free port unless one is named. */
export async function startViewer(town, ...args) {
  const port = args.includes("--port") ? [] : ["--port", "0"];
  const child = spawn(binary, ["view", town, "--no-open", "--json", ...port, ...args], {
    cwd: root,
    stdio: ["ignore", "pipe", "pipe"],
  });
  let said = "";
  child.stderr.on("data", (text) => (said += text));
  const ended = once(child, "exit");
  const [line] = await Promise.race([once(createInterface(child.stdout), "line"), ended]);
  const { url, edit_url: editUrl } = JSON.parse(line) ?? {};
  if (!url) throw new Error(`the viewer did not start: ${line} ${said}`);
  const stop = async () => {
    child.kill();
    await ended;
    if (said.includes("panicked")) throw new Error(said);
  };
  return { url, editUrl, stop, pid: child.pid };
}

/** The address of a view. */
export function address(url, view = {}) {
  const parts = Object.entries(view).map(([key, value]) => [
    key,
    typeof value === "string" ? value : JSON.stringify(value),
  ]);
  return `${url}#${new URLSearchParams(parts)}`;
}

export const scriptOf = (...lines) => lines.map((line) => JSON.stringify(line)).join("\n");

/** A what-if, as the URL has it. */
export const whatIf = (line, from = null) => ({ from, line });

/** A clock time in milliseconds. */
export const at = (clock) =>
  clock.split(":").reduce((sum, part, index) => sum + part * [3_600_000, 60_000, 1000][index], 0);
