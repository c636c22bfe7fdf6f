// The server's guards, against a viewer that the test itself has started.

import { existsSync, readFileSync, readdirSync } from "node:fs";
import { request } from "node:http";
import path from "node:path";

import { expect, test } from "./support/fixtures.js";
import { MILLBROOK, call } from "./support/programs.js";
import { ferry } from "./support/towns.js";

/** Unlike `fetch`, it sends the path and the headers as they are given. */
function send(url, target, { headers, body } = {}) {
  return new Promise((resolve, reject) => {
    const sent = request(
      url,
      { path: target, method: body === undefined ? "GET" : "POST", headers, agent: false },
      async (response) => {
        resolve({
          status: response.statusCode,
          headers: response.headers,
          text: Buffer.concat(await response.toArray()).toString(),
        });
        sent.destroy();
      },
    );
    sent.on("error", reject).end(body);
  });
}

async function ask(url, question, scenario) {
  const { revision } = JSON.parse((await send(url, "/api/status")).text);
  return JSON.parse((await send(url, "/api/ask", { body: JSON.stringify({ revision, scenario, question }) })).text);
}

test("it listens on loopback only", async ({ millbrook }) => {
  test.skip(process.platform !== "linux", "The sockets are read from /proc.");
  const port = Number(new URL(millbrook).port).toString(16).toUpperCase().padStart(4, "0");
  const tables = ["/proc/net/tcp", "/proc/net/tcp6"].filter(existsSync).map((table) => readFileSync(table, "utf8"));
  const listeners = [...tables.join().matchAll(new RegExp(`: (\\w+):${port} \\w+:0000 0A `, "g"))];
  expect(listeners.map(([, address]) => address)).toEqual(["0100007F"]);
});

test("a foreign Host or Origin is refused", async ({ millbrook }) => {
  const { host, port, origin } = new URL(millbrook);
  const statuses = (headers) =>
    Promise.all(
      [["/"], ["/api/status"], ["/api/open", ""]].map(
        async ([target, body]) => (await send(millbrook, target, { headers, body })).status,
      ),
    );
  for (const own of [{ host }, { host, origin }, { host: `localhost:${port}`, origin: `http://localhost:${port}` }]) {
    expect(await statuses(own)).toEqual([200, 200, 200]);
  }
  const hosts = [`other.example:${port}`, `localhost.other.example:${port}`, "127.0.0.1", `127.0.0.1:${port}0`];
  const origins = ["http://other.example", "null", `${origin}.other.example`, `https://${host}`, "http://127.0.0.1"];
  for (const foreign of [...hosts.map((name) => ({ host: name })), ...origins.map((name) => ({ origin: name }))]) {
    expect(await statuses(foreign), JSON.stringify(foreign)).toEqual([403, 403, 403]);
  }
});

test("it serves each of the page's files from the binary, and no other file", async ({ serve }) => {
  const { url, file } = await serve(ferry());
  const folder = path.join(import.meta.dirname, "../page");
  const names = readdirSync(folder, { recursive: true }).filter((name) => /\.(js|css|html|svg)$/.test(name));
  expect(names).toContain("index.html");
  for (const name of names) {
    expect((await send(url, `/${name.replaceAll("\\", "/")}`)).text, name).toBe(
      readFileSync(path.join(folder, name), "utf8"),
    );
  }
  for (const target of [
    "/town.json",
    "/Cargo.toml",
    "/../package.json",
    "/js/%2e%2e/%2e%2e/package.json",
    encodeURI(`/${file}`),
  ]) {
    expect((await send(url, target)).status, target).toBe(404);
  }
  expect((await send(url, "/")).headers["content-security-policy"]).toContain("default-src 'self'");
});

test("no request makes it read or write a file", async ({ millbrook, write }, info) => {
  const [real, unwritten] = [write("real.save", ""), info.outputPath("unwritten.save")];
  expect(call(["run", MILLBROOK], JSON.stringify({ op: "save", path: real })).status).toBe(0);
  const open = async (line) => {
    const { file } = JSON.parse((await send(millbrook, "/api/open", { body: JSON.stringify(line) })).text);
    return ask(millbrook, { opening: {} }, { file });
  };
  expect((await open({ op: "load", path: real })).error).toContain("reads no file that a script names");
  expect((await ask(millbrook, { opening: {} }, { file: real })).error).toContain("no longer open");
  for (const line of [
    { op: "save", path: unwritten },
    { op: "SAVE", path: unwritten },
    { op: "save", Path: unwritten },
  ]) {
    await open(line);
    expect((await ask(millbrook, { day: { day: 1 } }, { changes: [{ from: null, line }] })).error).toContain(
      "a what-if is one of",
    );
  }
  expect(existsSync(unwritten)).toBe(false);
});

test("requests are limited in size", async ({ millbrook }) => {
  const status = async (target, headers, body = "") => (await send(millbrook, target, { headers, body })).status;
  expect(await status("/api/ask", { "content-length": 256 * 1024 + 1 })).toBe(413);
  expect(await status("/api/ask", { "transfer-encoding": "chunked" }, " ".repeat(256 * 1024 + 1))).toBe(413);
  expect(await status("/api/ask", {}, " ".repeat(256 * 1024))).toBe(400);
  expect(await status("/api/open", { "content-length": 64 * 2 ** 20 + 1 })).toBe(413);
  expect(await status("/api/open", { padding: "x".repeat(64 * 1024) })).toBe(431);
});

test("a question with no answer is refused in words", async ({ millbrook }) => {
  const questions = [
    [{ day: { day: 0 } }, "day 0"],
    [{ day: { day: 4_000_000_000 } }, "day"],
    [{ moment: { time: -1 } }, "not a moment"],
    [{ frames: { day: 1, times: Array(31).fill(0) } }, "at most 30 frames"],
    [{ frames: { day: 1, times: [86_400_000] } }, "within the day"],
    [{ moment: { time: 2 ** 53 } }, "days run from 1 to"],
    [{ npc: { day: 1, npc: "nobody" } }, "no NPC `nobody`"],
    [{ cells: { world: "atlantis" } }, "atlantis"],
    [{ heat: { day: 1, days: 0, world: "town" } }, "1 to 31 days"],
    [{ art: { world: "town" } }, "not a map of Tiled or LDtk"],
  ];
  for (const [question, cause] of questions) expect((await ask(millbrook, question)).error).toContain(cause);
});

test("a port that is taken, or a town that is not there, ends it with the reason", async ({ millbrook }) => {
  const { port } = new URL(millbrook);
  const taken = call(["view", MILLBROOK, "--no-open", "--port", port]);
  expect([taken.status, taken.stderr]).toEqual([1, expect.stringContaining(`cannot listen on port ${port}`)]);
  const missing = call(["view", "no/such/town", "--no-open", "--port", "0"]);
  expect([missing.status, missing.stderr]).toEqual([2, expect.stringContaining("no/such/town")]);
});
